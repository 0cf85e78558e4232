package suite

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"mechanic/internal/lang"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

func isGo(l *lang.Language) bool { return l == lang.Of("a.go") }

func goArguments(x *run) ([]string, bool) {
	flags := slices.Concat([]string{"-json", "-vet=off"}, x.Flags)
	var folders, names []string
	switch changed, all := x.changedSources(isGo); {
	case all || x.everything():
		return append(flags, x.Paths...), true
	case len(changed) > 0:
		folders = x.goImporters(changed)
	case len(x.Select.Tests) > 0:
		whole := false
		for _, d := range x.Select.Tests {
			if !isGo(lang.Of(d.File)) {
				continue
			}
			top, _, _ := strings.Cut(d.Test, "/")
			folders, names, whole = append(folders, path.Dir(d.File)), append(names, regexp.QuoteMeta(top)), whole || d.FailedToLoad()
		}
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		if flags = append(flags, "-count=1"); !whole && len(names) <= mostSelected {
			flags = append(flags, shell.Quoted("-run=^("+strings.Join(names, "|")+")$"))
		}
	}
	var packages []string
	for _, folder := range folders {
		if !slices.Contains(packages, folder) && len(x.goTestFiles(folder)) > 0 && x.goPathsReach(folder) {
			packages = append(packages, folder)
		}
	}
	return append(flags, x.words(packages)...), len(packages) > 0
}

// goPathsReach reports whether a package is in the suite's module, and among those that its command names.
func (x *run) goPathsReach(folder string) bool {
	if x.goModuleOf(folder) != x.goModuleOf(x.Suite.Dir) {
		return false
	}
	name := x.fromSuite(folder)
	return len(x.Paths) == 0 && name == "." || slices.ContainsFunc(x.Paths, func(word string) bool {
		pattern, below := strings.CutSuffix(shell.Unquoted(word), "/...")
		return !strings.HasPrefix(pattern, ".") || path.Clean(pattern) == name || below && strings.HasPrefix("./"+name, pattern+"/")
	})
}

// goModuleOf returns the folder of the go.mod that a folder comes under.
func (x *run) goModuleOf(folder string) string {
	for dir := range pathname.FoldersAbove(path.Join(folder, "file")) {
		if x.own[path.Join(dir, "go.mod")] {
			return dir
		}
	}
	return "."
}

// goImportPaths gives the import path of each folder that has Go files.
func (x *run) goImportPaths() map[string]string {
	modules, paths := map[string]string{}, map[string]string{}
	for _, name := range slices.Concat(x.Files, x.Select.Changed) {
		if folder := path.Dir(name); path.Ext(name) == ".go" && paths[folder] == "" {
			dir := x.goModuleOf(folder)
			if modules[dir] == "" {
				modules[dir] = modfile.ModulePath(x.read(path.Join(dir, "go.mod")))
			}
			paths[folder] = path.Join(modules[dir], strings.TrimPrefix(folder+"/", dir+"/"))
		}
	}
	return paths
}

func (x *run) goTestFiles(folder string) (files []string) {
	for _, name := range x.Files {
		if strings.HasSuffix(name, "_test.go") && path.Dir(name) == folder && !toolchain.GoIgnores(name) {
			files = append(files, name)
		}
	}
	return files
}

// goImporters lists the folders of the changed files, and then those whose tests are built with them, nearest first.
// Reading the imports here is quicker than go list, and takes in the project's other modules.
func (x *run) goImporters(changed []string) (folders []string) {
	paths, importers := x.goImportPaths(), map[string][]string{}
	for _, name := range x.Files {
		if path.Ext(name) != ".go" || toolchain.GoIgnores(name) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, string(x.read(name)), parser.ImportsOnly|parser.SkipObjectResolution) // as far as it parses
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, "\"`")
			importers[imported] = append(importers[imported], name)
		}
	}
	for queue := slices.Clone(changed); len(queue) > 0; queue = queue[1:] {
		folder := path.Dir(queue[0])
		folders = append(folders, folder)
		if !strings.HasSuffix(queue[0], "_test.go") { // which nothing imports
			queue = append(queue, importers[paths[folder]]...)
			delete(importers, paths[folder])
		}
	}
	return folders
}

// goFolders is goImportPaths the other way round.
func (x *run) goFolders() map[string]string {
	paths, folders := x.goImportPaths(), map[string]string{}
	for _, folder := range slices.Sorted(maps.Keys(paths)) {
		if folders[paths[folder]] == "" || x.goModuleOf(folder) == x.Suite.Dir {
			folders[paths[folder]] = folder
		}
	}
	return folders
}
