package toolchain

import (
	"path"
	"regexp"
	"slices"
)

var lintedScripts = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro"}

func nodeLinters(p Project) []Tool {
	return slices.Concat(
		eslintTools(p),
		nativeLinters(p, "oxlint", "oxlint", lintedScripts, ".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.*"),
		nativeLinters(p, "biome", "@biomejs/biome", slices.Concat(lintedScripts, []string{".css", ".json", ".jsonc"}), "biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"),
	)
}

// dependents lists the outermost folders whose package.json depends on a package.
func dependents(p Project, dependency string) []string {
	s := nodeProjectOf(p)
	return outermost(p.foldersWith(func(name string) bool {
		if path.Base(name) != "package.json" {
			return false
		}
		m := s.Manifest(path.Dir(name))
		return m.Dependencies[dependency]+m.DevDependencies[dependency] != ""
	}))
}

func eslintTools(p Project) (tools []Tool) {
	s := nodeProjectOf(p)
	flat := p.foldersHolding("eslint.config.*")
	// The older kind of config cascades, so one process serves all that are below it.
	dirs := outermost(slices.Concat(flat, p.foldersWith(func(name string) bool {
		return named(name, ".eslintrc", ".eslintrc.*") || path.Base(name) == "package.json" && s.Manifest(path.Dir(name)).ESLintConfig != nil
	})))
	for _, dir := range flat {
		if p.Has(path.Join(dir, "package.json")) {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) == 0 {
		dirs = dependents(p, "eslint")
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		t := Tool{
			Name: "eslint", Check: Lint, Dir: dir, Extensions: lintedScripts, Protocol: "eslint", Args: []string{"node"},
			Settings: []string{"eslint.config.*", ".eslintrc*", ".eslintignore", "package.json", "tsconfig*.json"},
			Scope:    Importers, // rules can read types, and follow imports
		}
		if p.nearest(dir, "node_modules/eslint/package.json") == "" {
			t.Missing = notInstalled(p, Lint, "eslint")
		}
		tools = append(tools, t)
	}
	return tools
}

// nativeLinters finds a linter that is one program, and reads the settings in subfolders by itself.
func nativeLinters(p Project, name, dependency string, extensions []string, configs ...string) (tools []Tool) {
	for _, dir := range outermost(slices.Concat(p.foldersHolding(configs...), dependents(p, dependency))) {
		program := p.program(dir, name, "node_modules/.bin")
		t := Tool{
			Name: name, Check: Lint, Dir: dir, Extensions: extensions, Scope: Importers, Protocol: name, Args: []string{program},
			Settings: slices.Concat(configs, []string{".gitignore", ".eslintignore", "package.json", "tsconfig*.json"}),
		}
		t.WarningsFail = slices.ContainsFunc(configs, func(config string) bool {
			return regexp.MustCompile(`"denyWarnings":\s*true|"maxWarnings":\s*0`).Match(p.Read(path.Join(dir, config)))
		})
		if program == "" {
			t.Missing = notInstalled(p, Lint, name)
		}
		tools = append(tools, t)
	}
	return tools
}

func notInstalled(p Project, check Check, name string) string {
	s := nodeProjectOf(p)
	if p.Has(path.Join(s.manager.Dir, ".pnp.cjs")) {
		return name + " is not in node_modules, as Yarn uses Plug'n'Play: put its command in gates." + check
	}
	return name + " is not installed: run `" + s.manager.Name + " install`"
}
