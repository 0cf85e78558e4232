package logs

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
	"mechanic/internal/text/words"
)

// project turns the places in a trace into the project's own files.
type project struct {
	root     string   // With links resolved: on macOS /tmp is /private/tmp in every trace.
	bases    []string // What a relative path may be relative to.
	found    map[string]string
	maps     map[string]sourceMap
	guessed  map[guess]string
	packages func() []string
}

func newProject(root, dir string) *project {
	root = pathname.Real(root)
	return &project{
		root: root, bases: []string{pathname.Abs(root, dir), root},
		found: map[string]string{}, maps: map[string]sourceMap{}, guessed: map[guess]string{},
		packages: sync.OnceValue(func() []string { return packageFolders(root, packageDepth) }),
	}
}

// locate reports false for a frame outside the project, or in its dependencies.
func (p *project) locate(f Frame, t trace) (Frame, bool) {
	path := p.find(f.File)
	if path == "" && t.language == "go" {
		path = p.findTrimmed(f.File)
	}
	if path == "" {
		path = p.findMoved(guess{f, t.lines[0].label})
	}
	if path == "" || isDependency(pathname.Rel(p.root, path)) {
		return f, false
	}
	if t.language == "node" {
		if source, mapped, ok := p.original(path, f); ok {
			mapped.Built = pathname.Rel(p.root, path)
			f, path = mapped, source
		}
	}
	f.File = pathname.Rel(p.root, path)
	return f, filepath.IsLocal(f.File) && !isDependency(f.File)
}

func isDependency(path string) bool {
	return words.ContainsAny("/"+path, "/node_modules/", "/site-packages/", "/dist-packages/", "/vendor/", "/.venv/", "/venv/", "/.git/")
}

// find returns the real path of the file that a trace names, or nothing if there is none.
func (p *project) find(name string) string {
	path, known := p.found[name]
	if known || name == "" || strings.HasPrefix(name, "node:") {
		return path
	}
	plain := plainPath(name)
	for _, base := range p.bases {
		resolved := pathname.Real(pathname.Abs(base, plain))
		if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() {
			path = resolved
			break
		}
	}
	p.found[name] = path
	return path
}

// What bundlers and dev servers put before a source's path: "webpack-internal:///(rsc)/./", "turbopack:///[project]/", "http://localhost:5173/".
var sourceURL = lazy.Regexp(`^(?:(?:webpack|rspack)[\w-]*://.*?/\./|(?:turbopack:/+)?\[project\]/|https?://(?:localhost|127\.0\.0\.1)(?::\d+)?/(?:@fs)?)([^?]+)`)

// plainPath turns a URL in a trace into a path.
func plainPath(name string) string {
	if m := sourceURL().FindStringSubmatch(name); m != nil {
		return m[1]
	}
	if u, err := url.Parse(name); err == nil && u.Scheme == "file" {
		return u.Path
	}
	return name
}

var dependencyName = lazy.Regexp(`.*/(?:node_modules|site-packages|dist-packages)/((?:@[^/]+/)?[^/]+)|/pkg/mod/([^@]+)@`)

func outermostDependency(frames []Frame) string {
	for _, f := range slices.Backward(frames) {
		if m := dependencyName().FindStringSubmatch("/" + f.File); m != nil && f.Function != "" {
			return m[1] + m[2]
		}
	}
	return ""
}

// findTrimmed finds a file of a program built with -trimpath, which names it by its module.
func (p *project) findTrimmed(name string) string {
	if filepath.IsAbs(name) {
		return ""
	}
	for _, base := range p.bases {
		text, _ := os.ReadFile(filepath.Join(base, "go.mod"))
		if module := modfile.ModulePath(text); module != "" && strings.HasPrefix(name, module+"/") {
			return p.find(base + name[len(module):])
		}
	}
	return ""
}
