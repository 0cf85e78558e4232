package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// Formatter is a tool that lays code out.
type Formatter struct {
	// Line rewrites the files that are named after it.
	Line       string
	Extensions []string
	// Settings are files whose presence in a folder shows that it uses the tool.
	Settings []string
	// Mention, in one of the folder's Manifests, shows the same.
	Mention   string
	Manifests []string
}

// A project that has a formatter leaves layout to it, so the linters that can lay code out come last.
var nodeFormatters = []Formatter{
	nodeFormatter("prettier", "prettier --write --ignore-unknown", ".prettierrc", ".prettierrc.json", ".prettierrc.yaml", ".prettierrc.yml",
		".prettierrc.js", ".prettierrc.cjs", ".prettierrc.mjs", "prettier.config.js", "prettier.config.cjs", "prettier.config.mjs"),
	nodeFormatter("@biomejs/biome", "biome format --write --no-errors-on-unmatched", "biome.json", "biome.jsonc"),
	nodeFormatter("oxfmt", "oxfmt", ".oxfmtrc.json"),
	nodeFormatter("xo", "xo --fix"),
	nodeFormatter("standard", "standard --fix"),
	nodeFormatter("eslint", "eslint --fix --fix-type layout"),
}

func nodeFormatter(dependency, line string, settings ...string) Formatter {
	extensions := slices.Concat(lintedScripts, []string{".json", ".css", ".scss", ".md", ".yaml", ".yml"})
	return Formatter{Line: line, Extensions: extensions, Settings: settings, Mention: `"` + dependency + `"\s*:`, Manifests: []string{"package.json"}}
}

var goFormatters = []Formatter{{Line: "gofmt -w", Extensions: []string{".go"}, Settings: []string{"go.mod"}}}

var (
	pythonToolLists  = []string{"pyproject.toml", ".pre-commit-config.yaml", "tox.ini", "Makefile", "requirements-dev.txt"}
	pythonFormatters = []Formatter{
		{Line: "black --quiet", Extensions: pythonSources, Mention: `\[tool\.black\]|\bblack\b`, Manifests: pythonToolLists},
		{Line: "ruff format --force-exclude", Extensions: pythonSources, Settings: []string{"ruff.toml", ".ruff.toml"}, Mention: `\bruff\b`, Manifests: pythonToolLists},
	}
)

// Formatters returns the commands that could lay a file out, the likeliest first. Some may not be installed.
func (p Project) Formatters(file string) (commands []Command) {
	for dir := range pathname.FoldersAbove(file) {
		quoted := shell.Word("./" + strings.TrimPrefix(file, dir+"/"))
		for _, t := range Table {
			for _, f := range t.Formatters {
				if slices.Contains(f.Extensions, path.Ext(file)) && f.usedIn(p, dir) {
					commands = append(commands, Command{Dir: dir, Line: f.Line + " " + quoted})
				}
			}
		}
	}
	return commands
}

func (f Formatter) usedIn(p Project, dir string) bool {
	return slices.ContainsFunc(f.Settings, func(name string) bool { return p.Has(path.Join(dir, name)) }) ||
		slices.ContainsFunc(f.Manifests, func(name string) bool { return regexp.MustCompile(f.Mention).Match(p.Read(path.Join(dir, name))) })
}
