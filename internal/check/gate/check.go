package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Checks returns the types, lint and tests gates, always those three and in that order.
// They judge the copy as it stands against base, so run them while Copy(base, …) is held.
func (g *Gates) Checks(base string) []engine.Check {
	known, _ := g.recall(base)
	var checks []engine.Check
	for _, name := range names {
		checks = append(checks, engine.Check{
			Name: name, Command: describe(known.Plan.Gates[name]),
			Run: func(ctx context.Context, live io.Writer, _ []diff.File) task.Check {
				return g.check(ctx, base, name, live)
			},
		})
	}
	return checks
}

func (g *Gates) check(ctx context.Context, base, name string, live io.Writer) task.Check {
	b, known := g.recall(base)
	if !known {
		return unmeasured(name)
	}
	var checks []task.Check
	for i, p := range b.Plan.Gates[name] {
		check := judge(p, b.Outcomes[name][i], g.runPart(ctx, name, p, live))
		if checks = append(checks, check); check.Status == task.Fail {
			break
		}
	}
	return combine(name, b.Plan.Gates[name], checks)
}

func unmeasured(name string) task.Check {
	return task.Check{Name: name, Status: task.Broken, Summary: "the gates have not run on the base"}
}

// outcome is how one command went.
type outcome struct {
	OK bool `json:"ok"`
	// Ended means that it started, and stopped by itself.
	Ended   bool   `json:"ended"`
	Missing bool   `json:"missing"`
	Report  report `json:"report"`
	// NoVerdict says why tests that exited 0 have not passed.
	NoVerdict string `json:"noVerdict,omitempty"`

	check task.Check // with no regard to the base
}

func (g *Gates) runPart(ctx context.Context, gate string, p part, live io.Writer) outcome {
	announce(live, p)
	whole := &transcript{live: live}
	result, err := g.Run(ctx, shell.Command{Line: p.Line, Dir: p.Dir, Live: whole})
	o := outcome{OK: err == nil, Missing: errors.Is(err, shell.ErrNotFound), check: task.Check{Status: task.Fail, Output: result.Output, Took: result.Took}}
	o.Ended = result.Status >= 0 && !o.Missing && !errors.Is(err, shell.ErrTimeout)
	if !whole.cut {
		lines := plainLines(strings.ReplaceAll(whole.text.String(), g.Tree.Root()+"/", ""))
		o.Report = parse(lines)
		o.Report.hashSources(tree.Dir(g.Tree.Root()), p.Dir)
		if o.OK && gate == Tests {
			o.NoVerdict = noVerdict(p, lines, o.Report)
		}
	} else if o.OK && gate == Tests {
		o.NoVerdict = "it printed too much for its totals to be read"
	}
	switch {
	case o.NoVerdict != "":
		o.check.Status, o.check.Summary = task.Unclear, o.NoVerdict
	case o.OK:
		o.check.Status = task.Pass
	case o.Missing:
		o.check.Status, o.check.Summary = task.Broken, err.Error()+"; install it, or set the command under gates in the config"
	case errors.Is(err, shell.ErrTimeout):
		o.check.Summary = err.Error() + "; if it needs longer, raise gates.timeout"
	case len(o.Report.Failures) > 0:
		o.check.Summary = summarise(o.Report.Failures)
	default:
		o.check.Summary = cmp.Or(shell.Headline(result.Output), err.Error())
	}
	return o
}

// transcript keeps a command's whole output, since a new failure may be anywhere in it.
type transcript struct {
	live io.Writer
	text strings.Builder
	cut  bool
}

func (t *transcript) Write(p []byte) (int, error) {
	const limit = 32 << 20
	if t.cut = t.cut || t.text.Len()+len(p) > limit; !t.cut {
		t.text.Write(p)
	}
	if t.live != nil {
		return t.live.Write(p)
	}
	return len(p), nil
}

// judge blames a change only for failures that the base did not have.
func judge(p part, was, now outcome) task.Check {
	check := now.check
	if now.Missing && !was.Missing {
		check.Status = task.Fail // it ran on the base, so the change is to blame
	}
	// Code that ends the process early, with status 0, passes every test that it keeps from running.
	if now.OK && now.Report.Passed < was.Report.Passed {
		check.Status, check.Summary = task.Unclear, fewerPass(was, now)
	}
	if now.NoVerdict == noTestRan && was.NoVerdict == noTestRan {
		check.Status, check.Summary = task.Skip, "the project has no test that runs"
	}
	if now.OK || was.OK || now.Missing {
		return check
	}
	unclear := func(why string) task.Check {
		check.Status, check.Summary = task.Unclear, "it fails on the base too, and "+why
		return check
	}
	fresh, moved := now.Report.without(was.Report), now.Report.moved(was.Report)
	switch {
	case !was.Ended || !was.Report.Complete:
		return unclear("its output does not tell old failures from new")
	case len(fresh) > 0:
		check.Summary, check.Output = summarise(fresh), "New with this change:\n"+details(fresh)
		return check
	case !now.Ended:
		return check
	case !now.Report.Complete:
		return unclear("its output does not tell old failures from new")
	case now.Report.Passed < was.Report.Passed:
		return unclear(fewerPass(was, now))
	case moved != nil:
		return unclear(moved.title + " now fails at another line, which may be another test of that name")
	case now.Report.OfTests && now.Report.Passed == 0:
		return unclear("no test passes")
	case p.stopsEarly():
		return unclear("what comes after that failure is never run")
	}
	check.Status, check.Summary = task.Pass, fmt.Sprintf("no new failures (the base has %d)", len(was.Report.Failures))
	return check
}

func fewerPass(was, now outcome) string {
	return fmt.Sprintf("only %d tests pass where %d did", now.Report.Passed, was.Report.Passed)
}

// stopsEarly reports whether a command may give up at its first failure, or hide one tool's verdict behind another's.
func (p part) stopsEarly() bool {
	return regexp.MustCompile(`&&|;|\|\||--bail\b|\b(turbo|nx|lerna|run-[sp]|npm-run-all|concurrently)\b|\bpnpm\b.* (-r|--recursive)\b|\byarn workspaces\b`).
		MatchString(p.Line + " " + p.Script)
}

func summarise(failures []failure) string {
	if len(failures) == 1 {
		return failures[0].title
	}
	return fmt.Sprintf("%s, and %d more", failures[0].title, len(failures)-1)
}

func details(failures []failure) string {
	const shown = 20
	var text []string
	for _, f := range failures[:min(len(failures), shown)] {
		text = append(text, f.detail)
	}
	return strings.Join(text, "\n")
}

func describe(parts []part) string {
	var lines []string
	for _, p := range parts {
		lines = append(lines, p.String())
	}
	return strings.Join(lines, "; ")
}

// combine gives a gate the worst result of its parts.
func combine(name string, parts []part, checks []task.Check) task.Check {
	if len(checks) == 0 {
		lacks := map[string]string{Types: "type checker; set gates.types", Lint: "linter; set gates.lint", Tests: "test script; set gates.test"}
		return task.Check{Name: name, Status: task.Skip, Summary: "the project has no " + lacks[name] + " to add one"}
	}
	order := []task.CheckStatus{task.Pass, task.Unclear, task.Fail, task.Broken}
	worst := slices.MaxFunc(checks, func(a, b task.Check) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status)), cmp.Compare(len(a.Summary), len(b.Summary)))
	})
	worst.Name, worst.Command, worst.Took = name, describe(parts), 0
	for _, c := range checks {
		worst.Took += c.Took
	}
	return worst
}
