package guard

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"

	"mechanic/internal/lang/syntax"
	"mechanic/internal/tree/files"
)

// available reports whether a file can import name with nothing new installed.
func (g *Guard) available(ctx context.Context, file, name string) bool {
	switch path.Ext(file) {
	case ".go":
		return g.goHas(file, name)
	case ".py", ".pyi":
		return g.pythonHas(ctx, file, name)
	}
	return g.nodeHas(file, name)
}

func (g *Guard) goHas(file, name string) bool {
	if host, _, _ := strings.Cut(name, "/"); !strings.Contains(host, ".") {
		return true
	}
	var modules []string
	for dir := range foldersAbove(file) {
		// Only the nearest go.mod counts.
		if mod, err := modfile.ParseLax("go.mod", g.read(dir, "go.mod"), nil); err == nil && mod.Module != nil && modules == nil {
			modules = append(modules, mod.Module.Mod.Path)
			for _, required := range mod.Require {
				modules = append(modules, required.Mod.Path)
			}
		}
		if work, err := modfile.ParseWork("go.work", g.read(dir, "go.work"), nil); err == nil {
			for _, used := range work.Use {
				modules = append(modules, modfile.ModulePath(g.read(dir, used.Path, "go.mod")))
			}
		}
	}
	return inAny(modules, name)
}

func (g *Guard) pythonHas(ctx context.Context, file, name string) bool {
	top := topModule(name)
	if top == "" || slices.Contains(strings.Fields(pythonBuiltins), top) {
		return true
	}
	required := regexp.MustCompile(`(?im)(^|["'])` + strings.ReplaceAll(regexp.QuoteMeta(top), "_", "[-_.]") + `\s*($|["'\[=<>~!;@#])`)
	for dir := range foldersAbove(file) {
		for _, own := range []string{top, top + ".py", "src/" + top, "src/" + top + ".py"} {
			if g.exists(path.Join(dir, own)) {
				return true
			}
		}
		for _, manifest := range []string{"requirements.txt", "pyproject.toml", "Pipfile"} {
			if required.Match(g.read(dir, manifest)) {
				return true
			}
		}
	}
	// A distribution's name need not be its module's: PyYAML is yaml. So the code is asked too.
	sources, _ := files.Set{Root: g.root}.List(ctx)
	return slices.ContainsFunc(sources, func(source string) bool {
		if path.Ext(source) != ".py" {
			return false
		}
		src := g.read(source)
		return bytes.Contains(src, []byte(top)) &&
			slices.ContainsFunc(syntax.SurfaceOf(source, src).Imports, func(other string) bool { return topModule(other) == top })
	})
}

func topModule(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

func (g *Guard) nodeHas(file, name string) bool {
	// No package's name starts with one of these: they are paths, aliases and built-in modules.
	for _, prefix := range []string{".", "@/", "~", "#", "$", "node:", "bun:"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	if inAny(strings.Fields(nodeBuiltins), name) {
		return true
	}
	for dir := range foldersAbove(file) {
		manifest := g.read(dir, "package.json")
		var own struct{ Name string }
		_ = json.Unmarshal(manifest, &own) // Without it, the package cannot import itself.
		if inAny(append(dependencies(manifest), own.Name), name) || g.isAlias(dir, name) {
			return true
		}
	}
	return false
}

// isAlias reports whether the compiler's settings in dir lead name to the project's own code.
func (g *Guard) isAlias(dir, name string) bool {
	for _, settings := range []string{"tsconfig.json", "tsconfig.base.json", "tsconfig.app.json", "jsconfig.json"} {
		var config struct {
			CompilerOptions struct {
				BaseURL string
				Paths   map[string]any
			}
		}
		plain, _ := hujson.Standardize(g.read(dir, settings))
		_ = json.Unmarshal(plain, &config) // One that is missing or broken has no aliases.
		for alias := range config.CompilerOptions.Paths {
			if prefix, wild := strings.CutSuffix(alias, "*"); alias == name || wild && prefix != "" && strings.HasPrefix(name, prefix) {
				return true
			}
		}
		top, _, _ := strings.Cut(name, "/")
		isOwn := func(ext string) bool { return g.exists(path.Join(dir, config.CompilerOptions.BaseURL, top+ext)) }
		if config.CompilerOptions.BaseURL != "" && slices.ContainsFunc([]string{"", ".ts", ".tsx", ".js", ".jsx"}, isOwn) {
			return true
		}
	}
	return false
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

// foldersAbove goes from a file's folder up to the top.
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(file); yield(dir) && dir != path.Dir(dir); {
			dir = path.Dir(dir)
		}
	}
}

// read takes a file that cannot be read for an empty one.
func (g *Guard) read(parts ...string) []byte {
	content, _ := os.ReadFile(filepath.Join(g.root, path.Join(parts...)))
	return content
}
