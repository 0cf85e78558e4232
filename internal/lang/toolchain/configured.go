package toolchain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// plainCalls has, by a Tool's name, the command lines that do just what the tool does when it follows each save.
var plainCalls = map[string]string{
	"tsc":      `tsc( --noEmit| -b| --build| --pretty| (-p|--project) (\.|(\./)?tsconfig\.json))*`,
	"gopls":    `go build \./\.\.\.`,
	"go build": `go build \./\.\.\.`,
	"go vet":   `go vet \./\.\.\.`,
	"mypy":     `mypy( \.)?`,
	"ruff":     `ruff check( \.)?`,
	"eslint":   `eslint( \./?| --cache| --quiet| --max-warnings[ =]0)*`,
	"oxlint":   `oxlint( \./?| --quiet| --deny-warnings| --max-warnings[ =]0)*`,
	"biome":    `(@biomejs/)?biome lint( \./?| --error-on-warnings)*`,
}

// ToolsFor is Tools, unless the config has a line for the check. Then it is the tools
// that the line merely calls, or else one that runs the line.
func (p Project) ToolsFor(check Check, configured string) []Tool {
	found := p.Tools(check)
	if strings.TrimSpace(configured) == "" {
		return found
	}
	script := cmp.Or(p.Configured(configured).Script, configured)
	var called []Tool
	for call := range strings.SplitSeq(script, "&&") {
		tools := calledBy(strings.Join(strings.Fields(call), " "), found)
		if tools == nil {
			return []Tool{{
				Name: configured, Check: check, Dir: ".", Scope: Whole, Protocol: "command", Args: []string{"/bin/sh", "-c", strings.ReplaceAll(configured, "ruff check", "ruff check --no-fix")},
				Missing: whyUnfit(check, script),
			}}
		}
		called = append(called, tools...)
	}
	return called
}

// calledBy returns the installed tools that a line is a plain call of.
func calledBy(line string, found []Tool) (tools []Tool) {
	const launcher = `((npx|bunx|pnpm|yarn|npm exec|pnpm exec|(uv|poetry|pdm) run|python3? -m) |\S*bin/)?`
	strict := regexp.MustCompile(`--(max-warnings|deny-warnings|error-on-warnings)`).MatchString(line) && !strings.Contains(line, "--quiet")
	for _, t := range found {
		call := cmp.Or(plainCalls[t.Name], regexp.QuoteMeta(t.Name)+`( check)?( \.)?`)
		if t.Missing == "" && regexp.MustCompile(`^`+launcher+call+`$`).MatchString(line) {
			t.WarningsFail = t.WarningsFail || strict
			tools = append(tools, t)
		}
	}
	return tools
}

// whyUnfit says why a line may not be run in the checkout after each save, or returns "". In a copy, it would do no harm.
func whyUnfit(check Check, line string) string {
	for _, word := range strings.Fields(line) {
		if slices.Contains([]string{"--fix", "--write", "--apply", "--apply-unsafe", "-w", "--watch"}, word) || word == "format" && !strings.Contains(line, "--check") {
			return fmt.Sprintf("gates.%s is not run in the checkout, since `%s` may rewrite files or never end", check, word)
		}
	}
	return ""
}
