package stack

import (
	"bytes"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/modfile"

	"mechanic/internal/lang/npm"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/pathname"
)

// Project is a tree in which to look for generators. Paths are relative to its root.
type Project struct {
	root      string
	files     []string // sorted
	npm       npm.Project
	packages  map[string]npm.Manifest // by folder
	goModules map[string]string       // a module's path to its folder
	tasks     []*task
	tasksIn   map[string][]*task // by folder
	sources   map[string]source  // see code
}

// Open reads the package scripts, Makefiles and shell scripts among a project's files, which must be sorted.
func Open(root string, files []string) *Project {
	p := &Project{root: root, files: files, npm: npm.In(root), packages: map[string]npm.Manifest{}, goModules: map[string]string{}, tasksIn: map[string][]*task{}}
	for _, name := range p.named("go.mod") {
		p.goModules[modfile.ModulePath(p.read(name))] = path.Dir(name)
	}
	for _, name := range p.named("package.json") {
		p.packages[path.Dir(name)] = p.npm.Manifest(path.Dir(name))
	}
	p.tasks = slices.Concat(p.packageScripts(), p.makeTargets(), p.shellScripts(), p.goDirectives())
	for _, t := range p.tasks {
		p.tasksIn[t.dir] = append(p.tasksIn[t.dir], t)
	}
	for _, t := range p.tasks {
		t.calls = p.callsOf(t, map[*task]bool{})
	}
	return p
}

// Head returns the start of a file without its BOM, or nothing if it cannot be read.
func Head(path string, size int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, size))
	return bom.Trim(text)
}

func (p *Project) read(name string) []byte {
	return bytes.ReplaceAll(Head(filepath.Join(p.root, name), 256<<10), []byte("\r\n"), []byte("\n"))
}

// has reports whether a file is one of the project's, which one that git ignores is not.
func (p *Project) has(name string) bool {
	_, found := slices.BinarySearch(p.files, name)
	return found
}

// under returns the files in a folder, at any depth.
func (p *Project) under(dir string) []string {
	if dir == "." {
		return p.files
	}
	from, _ := slices.BinarySearch(p.files, dir+"/")
	to, _ := slices.BinarySearch(p.files, dir+"0") // the character after the slash
	return p.files[from:to]
}

// named returns the files whose base name matches one of some patterns.
func (p *Project) named(patterns string) []string {
	return filter(p.files, func(name string) bool { return among(patterns, path.Base(name)) })
}

// matching returns the files that a glob matches.
func (p *Project) matching(glob string) []string {
	if p.has(glob) {
		return []string{glob}
	}
	base, _ := doublestar.SplitPattern(glob)
	return filter(p.under(base), func(name string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// nearest returns the closest folder above a file that has one of some files, or "".
func (p *Project) nearest(file string, names ...string) string {
	for dir := range pathname.FoldersAbove(file) {
		if slices.ContainsFunc(names, func(name string) bool { return p.has(path.Join(dir, name)) }) {
			return dir
		}
	}
	return ""
}

// resolve makes paths that are relative to dir relative to the root. It drops addresses,
// paths outside the project, and those that only running a command would tell.
func (p *Project) resolve(dir string, names ...string) (resolved []string) {
	for _, name := range names {
		if name == "" || strings.Contains(name, "://") || strings.Contains(dir+name, unknown) || strings.Contains(name, "${") {
			continue
		}
		if rest, ok := strings.CutPrefix(name, top); ok {
			name = path.Join(".", rest)
		} else if !path.IsAbs(name) {
			name = path.Join(dir, name)
		}
		if name = pathname.Rel(p.root, name); filepath.IsLocal(name) {
			resolved = append(resolved, name)
		}
	}
	return resolved
}

// contracts turns each folder among some paths into a glob for the contract files in it.
func (p *Project) contracts(paths []string, glob string) (patterns []string) {
	for _, name := range paths {
		if len(p.under(name)) > 0 {
			name = path.Join(name, glob)
		}
		patterns = append(patterns, name)
	}
	return patterns
}
