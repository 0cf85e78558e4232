package stack

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/lang"
	"mechanic/internal/lang/module"
)

// target is some code whose users are looked for. It need not be there: git may ignore it.
type target struct {
	paths   config.Paths
	modules []string        // the installed packages and the workspaces that hold it
	folders map[string]bool // its Go packages
	// words has the last names in its paths. Resolving an import is slow, and one without any of these leads elsewhere.
	words []string
}

func (p *Project) target(paths []string, installed string) target {
	t := target{paths: paths, folders: map[string]bool{}}
	if installed != "" {
		t.modules = []string{installed}
	}
	for _, pattern := range paths {
		files := slices.Concat(p.matching(pattern), p.under(pattern))
		if files == nil && path.Ext(pattern) == "" {
			t.words = append(t.words, path.Base(pattern))
		}
		for _, name := range firstOf(files, []string{pattern}) {
			stem, _, _ := strings.Cut(path.Base(name), ".")
			t.words = append(t.words, strings.Trim(stem, "*"), path.Base(path.Dir(name)))
			if path.Ext(name) == ".go" {
				t.folders[path.Dir(name)] = true
			} else if workspace := p.packages[p.nearest(name, "package.json")].Name; workspace != "" && (files == nil || isScript(name)) {
				t.modules = append(t.modules, workspace)
			}
		}
	}
	t.words, t.modules = sortedSet(t.words), sortedSet(t.modules)
	return t
}

// uses reports whether a file imports some of a target, or is in the same Go package.
func (p *Project) uses(name string, s source, t target) bool {
	if path.Ext(name) == ".go" {
		return t.folders[path.Dir(name)] || slices.ContainsFunc(s.imports, func(imported string) bool {
			dir := p.goFolder(imported)
			return t.folders[dir] || dir != "" && t.paths.Match(dir)
		})
	}
	likely := filter(s.imports, func(imported string) bool {
		return strings.Trim(imported, "./") == "" || slices.ContainsFunc(t.words, func(word string) bool { return strings.Contains(imported, word) })
	})
	exists := func(name string) bool { return p.has(name) || len(p.under(name)) == 0 && t.paths.Match(name) }
	if path.Ext(name) == ".py" {
		return likely != nil && slices.ContainsFunc(module.PythonImported(module.Project{Exists: exists}, lang.Of(name).File(name, p.read(name))), t.paths.Match)
	}
	byName := func(imported string) bool {
		return slices.ContainsFunc(t.modules, func(m string) bool { return within(m, imported) })
	}
	byPath := func(imported string) bool {
		return slices.ContainsFunc(p.imported(name, imported, exists), t.paths.Match)
	}
	return isScript(name) && (slices.ContainsFunc(s.imports, byName) || slices.ContainsFunc(likely, byPath))
}

// imported returns the file that one import of a script leads to, if any.
func (p *Project) imported(script, specifier string, exists func(string) bool) []string {
	return module.NodeImported(module.Project{Root: p.root, Exists: exists}, lang.JavaScript.File(script, []byte("import "+strconv.Quote(specifier))))
}

// goFolder returns the folder of one of the project's own Go packages, or "".
func (p *Project) goFolder(imported string) string {
	for prefix := imported; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if dir, ok := p.goModules[prefix]; ok {
			return path.Join(dir, strings.TrimPrefix(imported, prefix))
		}
	}
	return ""
}
