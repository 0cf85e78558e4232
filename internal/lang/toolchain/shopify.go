package toolchain

import (
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/lazy"
)

// ThemeCheck is the program that runs Shopify's linter from mechanic's own tools. The gates provide it.
const ThemeCheck = "mechanic-theme-check"

var shopify = Toolchain{
	Name: "Shopify",
	Builtin: func(p Project, check Check) (commands []Command) {
		if check != Lint {
			return nil
		}
		for _, dir := range p.Themes() {
			commands = append(commands, Command{Dir: dir, Line: ThemeCheck, Builtin: true})
		}
		return commands
	},
	Readers: []diagnostic.Reader{readThemeCheck},
}

// Themes lists the folders that hold a Shopify theme, apart from those that are only an example or a test's.
func (p Project) Themes() []string {
	var dirs []string
	for _, name := range p.Files {
		for _, mark := range []string{"/.theme-check.yml", "/layout/theme.liquid"} {
			if dir, found := strings.CutSuffix("./"+name, mark); found && !slices.ContainsFunc(strings.Split(dir, "/"), holdsSamples().MatchString) {
				dirs = append(dirs, path.Clean(dir))
			}
		}
	}
	return outermost(dirs)
}

var (
	holdsSamples = lazy.Regexp(`^(\.\.|node_modules|testdata|_*tests?_*|examples?|.*fixture.*)$`)
	offense      = lazy.Regexp(`^(.+?):(\d+):(\d+): theme-check (?:error|warning) (\w+): (.*)`)
	number       = lazy.Regexp(`\b\d+\b`)
)

// readThemeCheck reads what ThemeCheck prints.
func readThemeCheck(r *diagnostic.Reading) {
	for _, line := range r.Lines {
		if !strings.Contains(line, "theme-check") {
			continue
		}
		if m := offense().FindStringSubmatch(line); m != nil {
			r.Add(diagnostic.Diagnostic{
				// A number in a message is a line, a size or a count, which any edit may change.
				ID: diagnostic.ID(m[1], m[4], number().ReplaceAllString(m[5], "")), Tool: "theme-check", File: m[1],
				Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]), Code: m[4], Message: m[5], Title: line, Detail: line,
			})
		} else if strings.HasPrefix(line, "theme-check: ") {
			r.Counted += diagnostic.Count(line, "offenses")
		}
	}
}
