package toolchain

import (
	"cmp"
	"regexp"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

func readMypy(r *diagnostic.Reading) {
	problem := regexp.MustCompile(`^(.+?\.pyi?)(?::(\d+))?(?::(\d+))?(?::(\d+):(\d+))?: error: (.*?)(?:  \[([a-z-]+)\])?$`)
	total := regexp.MustCompile(`^Found (\d+) errors? in \d+ files? \(checked`) // not "(errors prevented further checking)"
	next := regexp.MustCompile(`: error: |^Found |^$`)
	for i, line := range r.Lines {
		if !strings.Contains(line, " error") {
			continue
		}
		if m := total.FindStringSubmatch(line); m != nil {
			r.Counted += diagnostic.Number(m[1])
		} else if m := problem.FindStringSubmatch(line); m != nil {
			d := diagnostic.Diagnostic{
				ID: diagnostic.ID(m[1], m[7], withoutLineNumbers(m[6])), Tool: "mypy", File: m[1], Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]),
				Code: m[7], Message: m[6], Title: line, Detail: r.Block(i, next),
			}
			if m[4] != "" {
				d.EndLine, d.EndColumn = diagnostic.Number(m[4]), diagnostic.Number(m[5])+1
			}
			r.Add(d)
		}
	}
}

func readRuff(r *diagnostic.Reading) {
	readAstral(r, "ruff", `([A-Z]+\d+|[a-z]+(?:-[a-z]+)+):? (?:\[\*\] )?(.*)`, `^Found (\d+) errors?(?: \(\d+ fixed, (\d+) remaining\))?\.$`)
}

// readTy takes warnings too, since they fail a run.
func readTy(r *diagnostic.Reading) {
	readAstral(r, "ty", `(?:error|warning|info)\[([a-z-]+)\]:? (.*)`, `^Found (\d+) diagnostics?$`)
}

// readAstral reads the two layouts that ruff and ty share: the place before the rule, or on the next line after an arrow.
// The rule's groups are its code and message. The last of the totals' that matches is the count.
func readAstral(r *diagnostic.Reading, tool, rule, totals string) {
	const place = `(.+?\.(?:pyi?|ipynb|toml)):(\d+):(\d+)`
	concise, arrow := regexp.MustCompile(`^`+place+`: `+rule), regexp.MustCompile(`^ *--> `+place+`$`)
	total, end := regexp.MustCompile(totals), regexp.MustCompile(`^$|^\S+:\d+:\d+: |^Found `)
	counted := 0
	for i, line := range r.Lines {
		if !strings.Contains(line, ".py") && !strings.HasPrefix(line, "Found ") {
			continue
		}
		if m := arrow.FindStringSubmatch(line); m != nil && i > 0 {
			i--
			line = m[1] + ":" + m[2] + ":" + m[3] + ": " + r.Lines[i]
		}
		if m := total.FindStringSubmatch(line); m != nil {
			counted += diagnostic.Number(cmp.Or(m[len(m)-1], m[1]))
		} else if m := concise.FindStringSubmatch(line); m != nil {
			r.Add(diagnostic.Diagnostic{
				ID: diagnostic.ID(m[1], m[4], withoutLineNumbers(m[5])), Tool: tool, File: m[1], Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]),
				Code: m[4], Message: m[5], Title: line, Detail: r.Block(i, end),
			})
		}
	}
	if len(r.Failures) > 0 { // other tools end with the same words
		r.Counted = counted
	}
}

func withoutLineNumbers(message string) string {
	return regexp.MustCompile(`\bline \d+`).ReplaceAllString(message, "")
}
