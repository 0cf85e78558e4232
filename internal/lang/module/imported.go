package module

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"mechanic/internal/lang/parse"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// NodeImported returns the project's files that a script imports, by a relative path or one of the compiler's aliases.
func NodeImported(p Project, f parse.File) (found []string) {
	for _, name := range Script(f).Imports {
		targets := []string{path.Join(path.Dir(f.Path), name)}
		if !strings.HasPrefix(name, ".") {
			targets = p.aliased(f.Path, name)
		}
		var candidates []string
		for _, target := range targets {
			// TypeScript imports a.ts as "a.js".
			for _, stem := range []string{target, strings.TrimSuffix(target, path.Ext(target)), path.Join(target, "index")} {
				for _, ext := range []string{"", ".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".json"} {
					candidates = append(candidates, stem+ext)
				}
			}
		}
		found = append(found, p.firstOf(candidates...)...)
	}
	return found
}

// aliased returns the paths that the compiler's settings make of an import.
func (p Project) aliased(file, name string) (targets []string) {
	for dir := range pathname.FoldersAbove(file) {
		for _, options := range p.compilerOptions(dir) {
			for _, alias := range slices.Backward(slices.Sorted(maps.Keys(options.Paths))) { // "@/ui/*" goes before "@/*"
				prefix, wild := strings.CutSuffix(alias, "*")
				if rest, ok := strings.CutPrefix(name, prefix); ok && (wild || rest == "") {
					for _, target := range options.Paths[alias] {
						targets = append(targets, path.Join(dir, options.BaseURL, strings.Replace(target, "*", rest, 1)))
					}
				}
			}
			if options.BaseURL != "" {
				targets = append(targets, path.Join(dir, options.BaseURL, name))
			}
		}
	}
	return targets
}

// GoImported returns the other files of a file's package, then those of the packages that it imports from its own module.
func GoImported(p Project, f parse.File) (found []string) {
	folders := []string{path.Dir(f.Path)}
	for dir := range pathname.FoldersAbove(f.Path) {
		own := modfile.ModulePath(p.read(dir, "go.mod"))
		if own == "" {
			continue
		}
		for _, name := range Go(f).Imports {
			if rest, ok := strings.CutPrefix(name+"/", own+"/"); ok {
				folders = append(folders, path.Join(dir, rest))
			}
		}
		break
	}
	sources := p.Sources()
	for _, folder := range folders {
		for _, source := range sources {
			if strings.HasSuffix(source, ".go") && !strings.HasSuffix(source, "_test.go") && source != f.Path && path.Dir(source) == folder {
				found = append(found, source)
			}
		}
	}
	return found
}

var (
	fromImport  = lazy.Regexp(`^[ \t]*from +([\w.]+) +import *(\([^)]*|.*)`)
	wordPattern = lazy.Regexp(`\w+`)
)

// PythonImported returns the project's modules that a file imports. In "from a import b", b may be one too.
func PythonImported(p Project, f parse.File) (found []string) {
	names := Python(f).Imports
	// A pattern that searched the whole file would be many times slower.
	rest := f.Src
	for line := range bytes.Lines(f.Src) {
		if bytes.Contains(line, []byte("from ")) {
			names = append(names, fromImported(rest)...)
		}
		rest = rest[len(line):]
	}
	for _, name := range names {
		dotted := strings.TrimLeft(name, ".")
		var roots, candidates []string
		if dots := len(name) - len(dotted); dots > 0 {
			roots = []string{path.Join(f.Path, strings.Repeat("../", dots))}
		} else {
			for dir := range pathname.FoldersAbove(f.Path) {
				roots = append(roots, dir, path.Join(dir, "src"))
			}
		}
		for _, root := range roots {
			stem := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
			candidates = append(candidates, stem+".py", path.Join(stem, "__init__.py"))
		}
		found = append(found, p.firstOf(candidates...)...)
	}
	return found
}

// fromImported returns "a.b" and "a.c" for code that starts with "from a import b, c".
func fromImported(code []byte) (names []string) {
	m := fromImport().FindSubmatch(code)
	if m == nil {
		return nil
	}
	for _, word := range wordPattern().FindAll(m[2], -1) {
		names = append(names, strings.TrimSuffix(string(m[1]), ".")+"."+string(word))
	}
	return names
}

// firstOf returns the first of some paths that exists, or none.
func (p Project) firstOf(paths ...string) []string {
	if i := slices.IndexFunc(paths, p.Exists); i >= 0 {
		return paths[i : i+1]
	}
	return nil
}
