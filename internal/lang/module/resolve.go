package module

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"

	"mechanic/internal/lang/parse"
	"mechanic/internal/text/pathname"
)

// Project is the tree in which an import is looked up.
type Project struct {
	Root   string
	Exists func(path string) bool
	// Sources lists its source files.
	Sources func() []string
}

// read takes a file that cannot be read for an empty one.
func (p Project) read(parts ...string) []byte {
	content, _ := os.ReadFile(filepath.Join(p.Root, path.Join(parts...)))
	return content
}

// GoHas looks in the standard library, go.mod and go.work.
func GoHas(p Project, file, name string) bool {
	if host, _, _ := strings.Cut(name, "/"); !strings.Contains(host, ".") {
		return true
	}
	var modules []string
	for dir := range pathname.FoldersAbove(file) {
		// Only the nearest go.mod counts.
		if mod, err := modfile.ParseLax("go.mod", p.read(dir, "go.mod"), nil); err == nil && mod.Module != nil && modules == nil {
			modules = append(modules, mod.Module.Mod.Path)
			for _, required := range mod.Require {
				modules = append(modules, required.Mod.Path)
			}
		}
		if work, err := modfile.ParseWork("go.work", p.read(dir, "go.work"), nil); err == nil {
			for _, used := range work.Use {
				modules = append(modules, modfile.ModulePath(p.read(dir, used.Path, "go.mod")))
			}
		}
	}
	return inAny(modules, name)
}

// PythonHas looks in the standard library, the project's modules and manifests, and its other imports.
func PythonHas(p Project, file, name string) bool {
	top := topModule(name)
	if top == "" || slices.Contains(strings.Fields(pythonBuiltins), top) {
		return true
	}
	required := regexp.MustCompile(`(?im)(^|["'])` + strings.ReplaceAll(regexp.QuoteMeta(top), "_", "[-_.]") + `\s*($|["'\[=<>~!;@#])`)
	for dir := range pathname.FoldersAbove(file) {
		for _, own := range []string{top, top + ".py", "src/" + top, "src/" + top + ".py"} {
			if p.Exists(path.Join(dir, own)) {
				return true
			}
		}
		for _, manifest := range []string{"requirements.txt", "pyproject.toml", "Pipfile"} {
			if required.Match(p.read(dir, manifest)) {
				return true
			}
		}
	}
	// A distribution's name need not be its module's: PyYAML is yaml. So the code is asked too.
	return slices.ContainsFunc(p.Sources(), func(source string) bool {
		if path.Ext(source) != ".py" {
			return false
		}
		src := p.read(source)
		return bytes.Contains(src, []byte(top)) &&
			slices.ContainsFunc(Python(parse.File{Src: src}).Imports, func(other string) bool { return topModule(other) == top })
	})
}

func topModule(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

// NodeHas looks in Node's own modules, each package.json above the file, and the compiler's aliases.
func NodeHas(p Project, file, name string) bool {
	// No package's name starts with one of these: they are paths, aliases and built-in modules.
	for _, prefix := range []string{".", "@/", "~", "#", "$", "node:", "bun:"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	if inAny(strings.Fields(nodeBuiltins), name) {
		return true
	}
	for dir := range pathname.FoldersAbove(file) {
		manifest := p.read(dir, "package.json")
		var own struct{ Name string }
		_ = json.Unmarshal(manifest, &own) // Without it, the package cannot import itself.
		if inAny(append(dependencies(manifest), own.Name), name) || p.isAlias(dir, name) {
			return true
		}
	}
	return false
}

// isAlias reports whether the compiler's settings in dir lead name to the project's own code.
func (p Project) isAlias(dir, name string) bool {
	for _, settings := range []string{"tsconfig.json", "tsconfig.base.json", "tsconfig.app.json", "jsconfig.json"} {
		var config struct {
			CompilerOptions struct {
				BaseURL string
				Paths   map[string]any
			}
		}
		plain, _ := hujson.Standardize(p.read(dir, settings))
		_ = json.Unmarshal(plain, &config) // One that is missing or broken has no aliases.
		for alias := range config.CompilerOptions.Paths {
			if prefix, wild := strings.CutSuffix(alias, "*"); alias == name || wild && prefix != "" && strings.HasPrefix(name, prefix) {
				return true
			}
		}
		top, _, _ := strings.Cut(name, "/")
		isOwn := func(ext string) bool { return p.Exists(path.Join(dir, config.CompilerOptions.BaseURL, top+ext)) }
		if config.CompilerOptions.BaseURL != "" && slices.ContainsFunc([]string{"", ".ts", ".tsx", ".js", ".jsx"}, isOwn) {
			return true
		}
	}
	return false
}

// Manifest takes the dependencies of a package.json for its imports. Other JSON has none.
func Manifest(f parse.File) (s Summary) {
	if path.Base(f.Path) == "package.json" {
		s.Imports = dependencies(f.Src)
	}
	return s
}

// dependencies lists the packages that a package.json names; none if it is not valid.
func dependencies(manifest []byte) (names []string) {
	var p struct{ Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string }
	_ = json.Unmarshal(bytes.TrimPrefix(manifest, []byte("\uFEFF")), &p)
	for _, group := range []map[string]string{p.Dependencies, p.DevDependencies, p.PeerDependencies, p.OptionalDependencies} {
		names = slices.AppendSeq(names, maps.Keys(group))
	}
	return names
}

// inAny reports whether name is one of packages, or a path inside one.
func inAny(packages []string, name string) bool {
	return slices.ContainsFunc(packages, func(p string) bool { return p != "" && strings.HasPrefix(name+"/", p+"/") })
}
