package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// typeScriptTools has a server for each installed TypeScript, which serves all the projects below it.
func typeScriptTools(p Project) (tools []Tool) {
	for _, name := range p.Files {
		base, dir := path.Base(name), path.Dir(name)
		if base != "tsconfig.json" && base != "jsconfig.json" {
			continue
		}
		tool := Tool{
			Name: "tsc", Check: Types, Dir: dir, Scope: Importers,
			Extensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"},
			Settings:   []string{"tsconfig*.json", "jsconfig.json", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock*"},
		}
		installed := nodePackageAbove(filepath.Join(p.Root, dir), "typescript")
		switch {
		case installed != "":
			tool.Dir = "."
			if owner, err := filepath.Rel(p.Root, filepath.Join(installed, "../..")); err == nil && filepath.IsLocal(owner) {
				tool.Dir = owner
			}
			tool.Protocol, tool.Args, tool.Missing = typeScriptServer(installed)
		case base == "jsconfig.json", isSample(dir):
			continue
		case p.Has(".pnp.cjs"):
			tool.Missing = "TypeScript cannot be run from Yarn's Plug'n'Play archives: set nodeLinker to node-modules"
		default:
			tool.Missing = "typescript is not installed: install the project's dependencies"
		}
		if !slices.ContainsFunc(tools, func(t Tool) bool { return t.Dir == tool.Dir }) {
			tools = append(tools, tool)
		}
	}
	return sharedByWorkspaces(tools)
}

// sharedByWorkspaces makes one tool of several that run the same program, as under pnpm,
// where each workspace has its own link to one TypeScript.
func sharedByWorkspaces(tools []Tool) []Tool {
	if len(tools) < 2 || slices.ContainsFunc(tools, func(t Tool) bool { return t.Missing != "" || !slices.Equal(t.Args, tools[0].Args) }) {
		return tools
	}
	shared := tools[0]
	for _, t := range tools {
		for shared.Dir != "." && !strings.HasPrefix(t.Dir+"/", shared.Dir+"/") {
			shared.Dir = path.Dir(shared.Dir)
		}
	}
	return []Tool{shared}
}

// isSample reports whether a folder holds material for tests or for copying, whose tools nobody installs.
func isSample(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
		return slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "templates", "examples", "vendor", "node_modules"}, part)
	})
}

// typeScriptServer returns how to run the server of an installed TypeScript, or else why it cannot be run.
func typeScriptServer(installed string) (protocol string, args []string, missing string) {
	installed, _ = filepath.EvalSymlinks(installed)
	if script := filepath.Join(installed, "lib/tsserver.js"); fileExists(script) {
		return "tsserver", []string{"node", script}, ""
	}
	// From version 7 it is a native program, in a package for each platform.
	platform := "@typescript/typescript-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	if native := nodePackageAbove(installed, platform); native != "" {
		return "tsc", []string{filepath.Join(native, "lib/tsc"), "--lsp", "--stdio"}, ""
	}
	if launcher := filepath.Join(installed, "bin/tsc"); fileExists(launcher) {
		return "tsc", []string{launcher, "--lsp", "--stdio"}, ""
	}
	return "", nil, "the installed typescript has no server: install the project's dependencies again"
}

// nodePackageAbove returns the folder of the package that Node would load from dir, or "".
func nodePackageAbove(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if folder := filepath.Join(dir, "node_modules", name); fileExists(filepath.Join(folder, "package.json")) {
			return folder
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func fileExists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
