package gate

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mechanic/internal/task"
)

// TestFiles runs only some test files, in the copy as it stands, while Copy(base, …)
// is held. The result is the tests gate's, so Fail means a failure that the base does
// not have, and Unclear that no test ran or that old and new cannot be told apart.
// If the test command cannot be narrowed, all of it runs.
func (g *Gates) TestFiles(ctx context.Context, base string, paths []string, live io.Writer) task.Check {
	b, known := g.recall(base)
	if !known {
		return unmeasured(Tests)
	}
	var parts []part
	var checks []task.Check
	for i, p := range b.Plan.Gates[Tests] {
		own := p.own(paths)
		if len(own) == 0 {
			continue
		}
		was := b.Outcomes[Tests][i]
		was.NoVerdict = "" // there is a test to run now
		only, narrowed := p.narrow(own)
		if !narrowed || b.Plan.Berry && p.Script != "" {
			parts, checks = append(parts, p), append(checks, judge(p, was, g.runPart(ctx, Tests, p, live)))
			continue
		}
		// Fewer tests run, and a file that the base lacks has no old failures.
		was.Report.Passed, was.OK = 0, was.OK || !g.hasAny(ctx, base, paths)
		now := g.runPart(ctx, Tests, only, live)
		check := judge(only, was, now)
		if mochaFailed := strings.Contains(check.Output, " failing"); now.Ended && !now.OK && len(now.Report.Failures) == 0 && !mochaFailed {
			check.Status, check.Summary = task.Unclear, "no test ran: "+now.check.Summary
		}
		parts, checks = append(parts, only), append(checks, check)
	}
	if checks == nil && len(b.Plan.Gates[Tests]) > 0 {
		return task.Check{Name: Tests, Status: task.Unclear, Summary: "no test ran: no workspace with tests holds " + strings.Join(paths, ", ")}
	}
	return combine(Tests, parts, checks)
}

func (g *Gates) hasAny(ctx context.Context, commit string, paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool {
		content, err := g.Tree.Read(ctx, commit, name)
		return content != nil || err != nil
	})
}

// own returns the paths in a part's folder, as its command would name them.
func (p part) own(paths []string) (own []string) {
	for _, name := range paths {
		if inside, ok := strings.CutPrefix(path.Clean(name), p.Dir+"/"); ok || p.Dir == "." {
			own = append(own, "./"+inside) // so that none is taken for a flag
		}
	}
	return own
}

// valued are the runners' flags whose value is the next word, and harmless the others that
// cannot take one. Any other flag might, and then a path could not be told from its value.
const (
	valued   = "--config -c --import --require -r --loader --experimental-loader --project --root --dir --rootDir --environment --env --env-file --pool --timeout --testTimeout --maxWorkers --reporter --test-reporter"
	harmless = "--test --run --globals --ci --runInBand -i --forceExit --detectOpenHandles --verbose --silent --exit --no-warnings --enable-source-maps"
	dropped  = "--coverage --experimental-test-coverage --passWithNoTests --recursive"
)

// narrow rewrites a plain call of a known runner so that it runs only paths.
func (p part) narrow(paths []string) (part, bool) {
	line := p.Line
	if p.Script != "" {
		line = p.Script
	}
	words := strings.Fields(line)
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"vitest", "jest", "mocha"}, word) || (word == "node" || word == "tsx") && slices.Contains(words, "--test")
	})
	if at < 0 || strings.ContainsAny(line, "&|;<>`(") {
		return p, false
	}
	kept := slices.Clone(words[:at+1])
	kept = append(kept, map[string][]string{"vitest": {"run"}, "jest": {"--runTestsByPath"}}[words[at]]...)
	among := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	for i := at + 1; i < len(words); i++ {
		switch word := words[i]; {
		case among(dropped, word), word[0] != '-':
		case strings.ContainsAny(word, `'"`):
			return p, false
		case among(valued, word) && i+1 < len(words):
			kept, i = append(kept, word, words[i+1]), i+1
		case among(harmless, word), strings.Contains(word, "="), strings.HasPrefix(word, "--experimental-"):
			kept = append(kept, word)
		default:
			return p, false
		}
	}
	for _, name := range paths {
		quoted, err := syntax.Quote(name, syntax.LangPOSIX)
		if err != nil {
			return p, false
		}
		kept = append(kept, quoted)
	}
	return part{Dir: p.Dir, Line: strings.Join(kept, " ")}, true
}
