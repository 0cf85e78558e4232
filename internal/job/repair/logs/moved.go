package logs

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// A program in a container, or on a server, knows the project by another path, and a package of a
// monorepo names its files from its own folder. Such a file is found by the end of its path.

const packageDepth = 3

var (
	manifests    = []string{"package.json", "go.mod", "pyproject.toml", "requirements.txt", "Dockerfile"}
	buildFolders = []string{"dist", "build", "out", ".next", ".output"}
	// A runtime's own files have names that any project may have too, such as server.go.
	runtimeFile = lazy.Regexp(`/lib(?:64)?/python\d|/pkg/mod/|/(?:local/go|lib/go[^/]*|libexec|go/[\d.]+/\w+)/src/|@v\d|^[\w-]+:|^<`)
	// Names that a trace gives to a function which has none in the source.
	unnamed = lazy.Regexp(`^(?:|eval|default|exports|func\d+|\d+|.*\W.*)$`)
)

// guess is a frame whose file is not where it says, and the label of the program that logged it.
type guess struct {
	Frame
	label string
}

// findMoved returns the one file that a frame can mean, or nothing: an edit to the wrong file is worse than none.
func (p *project) findMoved(g guess) string {
	path, known := p.guessed[g]
	if !known {
		path = p.bySuffix(g)
		p.guessed[g] = path
	}
	return path
}

func (p *project) bySuffix(g guess) string {
	name := filepath.Clean(plainPath(g.File))
	if g.File == "" || isDependency(name) || runtimeFile().MatchString(name) || strings.HasPrefix(name, p.root+"/") {
		return ""
	}
	parts := strings.Split(strings.TrimPrefix(name, "/"), "/")
	for cut := range parts {
		if cut > 0 && !filepath.IsAbs(name) || cut > 1 && slices.Contains(buildFolders, parts[cut-1]) {
			break
		}
		suffix := filepath.Join(parts[cut:]...)
		var fitting []string
		for _, folder := range p.packages() {
			if path := filepath.Join(folder, suffix); fits(path, g.Frame) {
				fitting = append(fitting, path)
			}
		}
		if len(fitting) == 0 {
			continue
		}
		if len(fitting) > 1 { // A service is usually named after its folder.
			fitting = slices.DeleteFunc(fitting, func(path string) bool { return !labelNames(g.label, filepath.Base(strings.TrimSuffix(path, suffix))) })
		}
		if len(fitting) != 1 {
			break
		}
		return pathname.Real(fitting[0])
	}
	return ""
}

func labelNames(label, folder string) bool {
	words := func(s string) string { return " " + nonWord().ReplaceAllString(s, " ") + " " }
	return strings.Contains(words(label), words(folder))
}

var nonWord = lazy.Regexp(`[\W_]+`)

// fits reports whether a file has the frame's line and mentions its function.
func fits(path string, f Frame) bool {
	text, name := readBounded(path), plainName(strings.TrimPrefix(f.Function, "new "))
	return len(text) > 0 && bytes.Count(text, []byte("\n"))+1 >= f.Line && (unnamed().MatchString(name) || bytes.Contains(text, []byte(name)))
}

// packageFolders returns dir, and the folders under it that hold a manifest.
func packageFolders(dir string, depth int) (folders []string) {
	entries, _ := os.ReadDir(dir) // One that cannot be read has nothing to edit.
	if depth == packageDepth || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return slices.Contains(manifests, e.Name()) }) {
		folders = append(folders, dir)
	}
	for _, e := range entries {
		if name := e.Name(); depth > 0 && e.IsDir() && name[0] != '.' && !isDependency(name+"/") && !slices.Contains(buildFolders, name) {
			folders = append(folders, packageFolders(filepath.Join(dir, name), depth-1)...)
		}
	}
	return folders
}
