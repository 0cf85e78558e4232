package toolchain

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// typeScriptTools has a server for each installed TypeScript, which serves all the projects below it.
func typeScriptTools(p Project) (tools []Tool) {
	dirs := p.foldersHolding("tsconfig.json", "jsconfig.json")
	for _, dir := range dirs {
		tool := Tool{
			Name: "tsc", Check: Types, Dir: dir, Scope: Importers,
			Extensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"},
			Settings:   []string{"tsconfig*.json", "jsconfig.json", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock*"},
		}
		switch installed := p.nearest(dir, "node_modules/typescript"); {
		case installed != "":
			tool.Dir = "."
			if owner, err := filepath.Rel(p.Root, filepath.Join(installed, "../..")); err == nil && filepath.IsLocal(owner) {
				tool.Dir = owner
			}
			tool.Protocol, tool.Args = typeScriptServer(installed)
		case !p.Has(path.Join(dir, "tsconfig.json")): // A jsconfig.json is usually for the editor alone.
			continue
		default:
			tool.Missing = notInstalled(p, Types, "typescript")
		}
		if !slices.ContainsFunc(tools, func(t Tool) bool { return t.Dir == tool.Dir }) {
			tools = append(tools, tool)
		}
	}
	tools = sharedByWorkspaces(tools)
	for _, dir := range uninstalled(p, dirs) {
		for i, tool := range tools {
			if dir != tool.Dir && pathname.IsUnder(dir, tool.Dir) {
				tools[i].Uninstalled = append(tools[i].Uninstalled, dir)
			}
		}
	}
	return tools
}

// uninstalled returns those of some folders that are packages outside any workspace, and lack their dependencies.
// Another folder's TypeScript would fail on their imports, or on their settings, and take every verdict with it.
func uninstalled(p Project, dirs []string) []string {
	project := nodeProjectOf(p)
	members := project.members()
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		m := project.Manifest(dir)
		needs := slices.AppendSeq(slices.Collect(maps.Keys(m.Dependencies)), maps.Keys(m.DevDependencies))
		lacks := func(name string) bool { return p.nearest(dir, "node_modules/"+name) == "" }
		hasOwn := p.nearest(dir, "node_modules") == filepath.Join(p.Root, dir, "node_modules")
		return hasOwn || slices.Contains(members, dir) || !slices.ContainsFunc(needs, lacks)
	})
}

// typeScriptServer returns how to run the server of the TypeScript in a folder.
func typeScriptServer(installed string) (protocol string, args []string) {
	typescript := In(pathname.Real(installed))
	if typescript.Has("lib/tsserver.js") {
		return "tsserver", []string{"node", filepath.Join(typescript.Root, "lib/tsserver.js")}
	}
	// From version 7 it is a native program, in a package for each platform. Its launcher would keep Node running too.
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	native := typescript.nearest(".", "node_modules/@typescript/typescript-"+platform+"/lib/tsc")
	return "tsc", []string{cmp.Or(native, filepath.Join(typescript.Root, "bin/tsc")), "--lsp", "--stdio"}
}

// sharedByWorkspaces makes one tool of several that run the same program, as under pnpm,
// where each workspace has its own link to one TypeScript.
func sharedByWorkspaces(tools []Tool) []Tool {
	if len(tools) < 2 || slices.ContainsFunc(tools, func(t Tool) bool { return t.Missing != "" || !slices.Equal(t.Args, tools[0].Args) }) {
		return tools
	}
	for _, t := range tools {
		tools[0].Dir = pathname.CommonFolder(tools[0].Dir, t.Dir)
	}
	return tools[:1]
}
