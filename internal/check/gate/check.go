package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree"
)

// Checks returns the types, lint and tests gates, always those three and in that order.
// They judge the copy as it stands against base, so run them while Copy(base, …) is held.
func (g *Gates) Checks(base string) []check.Check { return g.checks(base, check.Compare) }

// StrictChecks is Checks for a change that nobody needs, which a new warning fails too.
func (g *Gates) StrictChecks(base string) []check.Check { return g.checks(base, check.CompareStrictly) }

// comparison judges a command's outcome by its baseline.
type comparison func(c toolchain.Command, was, now check.Outcome) task.Check

func (g *Gates) checks(base string, compare comparison) []check.Check {
	known, _ := g.recall(base)
	var checks []check.Check
	for _, name := range toolchain.Checks {
		checks = append(checks, check.Check{
			Name: name, Command: describe(known.Plan.Gates[name]),
			Run: func(ctx context.Context, in check.Target) task.Check {
				return g.check(ctx, base, name, compare, in.Live)
			},
		})
	}
	return checks
}

func (g *Gates) check(ctx context.Context, base, name string, compare comparison, live io.Writer) task.Check {
	b, known := g.recall(base)
	if !known {
		return unmeasured(name)
	}
	var checks []task.Check
	for i, p := range b.Plan.Gates[name] {
		checks = append(checks, compare(p, b.Outcomes[name][i], g.runTool(ctx, name, p, live)))
		if checks[i].Status == task.Fail {
			break
		}
	}
	return combine(name, b.Plan.Gates[name], checks)
}

func unmeasured(name string) task.Check {
	return task.Check{Name: name, Status: task.Broken, Summary: "the gates have not run on the base"}
}

func describe(parts []toolchain.Command) string {
	var lines []string
	for _, p := range parts {
		lines = append(lines, p.String())
	}
	return strings.Join(lines, "; ")
}

// combine gives a gate the worst result of its parts.
func combine(name string, parts []toolchain.Command, checks []task.Check) task.Check {
	if len(checks) == 0 {
		lacks := map[string]string{Types: "type checker", Lint: "linter", Tests: "tests"}
		return task.Check{Name: name, Status: task.Skip, Summary: "the project has no " + lacks[name] + "; set " + config.GateKey(name) + " to add one"}
	}
	order := []task.CheckStatus{task.Pass, task.Unclear, task.Fail, task.Broken}
	if name != Tests { // A workspace may have no tests, but a linter with no verdict must not hide behind another's pass.
		order = slices.Insert(order, 1, task.Skip)
	}
	worst := slices.MaxFunc(checks, func(a, b task.Check) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status)), cmp.Compare(len(a.Summary), len(b.Summary)))
	})
	worst.Name, worst.Command, worst.Took = name, describe(parts), 0
	for _, c := range checks {
		worst.Took += c.Took
	}
	return worst
}

func (g *Gates) runTool(ctx context.Context, gate string, c toolchain.Command, live io.Writer) check.Outcome {
	announce(live, c)
	runner := check.Runner{Exec: g.Run, IfMissing: "set the command under gates in the config", TimeoutKey: "gates.timeout"}
	run := func() check.Outcome {
		return runner.RunTool(ctx, check.Target{Dir: tree.Dir(g.Tree.Root()), Live: live}, gate, c)
	}
	if c.Builtin {
		return runBuiltin(c, run)
	}
	return run()
}

// Commit runs the gates on a commit, against the base that it left, until one fails.
// One that cannot run is an error. It holds the copy meanwhile, so the caller must not.
func (g *Gates) Commit(ctx context.Context, base, commit string, live io.Writer) (results []task.Check, err error) {
	if _, err := g.Baseline(ctx, base, live); err != nil {
		return nil, err
	}
	release, err := g.Copy(base, commit).Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, name := range toolchain.Checks {
		result := g.check(ctx, base, name, check.Compare, live)
		results = append(results, result)
		if err := CannotRun(ctx, result); err != nil || result.Status == task.Fail {
			return results, err
		}
	}
	return results, nil
}

// CannotRun is an error if any result says nothing about the change: it is broken, or was cancelled.
func CannotRun(ctx context.Context, results ...task.Check) error {
	if broken := task.FirstWith(results, task.Broken); broken != nil && ctx.Err() == nil {
		return fmt.Errorf("the %s gate cannot run: %s", broken.Name, broken.Summary)
	}
	return context.Cause(ctx)
}

// ToKeep masks results for a job's own record, and keeps of their output only what explains a doubt or a failure.
func ToKeep(results []task.Check, masker *secret.Masker) (kept []task.Check) {
	const longest = 2500
	for _, c := range results {
		if c.Status == task.Pass {
			c.Output = ""
		}
		c = c.Masked(masker.Mask)
		c.Output = diagnostic.Excerpt(c.Output, longest)
		kept = append(kept, c)
	}
	return kept
}

// TestFiles runs only some test files, in the copy as it stands, while Copy(base, …)
// is held. The result is the tests gate's, so Fail means a failure that the base does
// not have, and Unclear that no test ran or that old and new cannot be told apart.
// If the test command cannot be narrowed, or there are no paths, all of it runs.
func (g *Gates) TestFiles(ctx context.Context, base string, paths []string, live io.Writer) task.Check {
	b, known := g.recall(base)
	if !known {
		return unmeasured(Tests)
	}
	var parts []toolchain.Command
	var checks []task.Check
	for i, own := range toolchain.Share(b.Plan.Gates[Tests], paths) {
		p := b.Plan.Gates[Tests][i]
		if len(own) == 0 && len(paths) > 0 {
			continue
		}
		was := b.Outcomes[Tests][i]
		was.NoVerdict = "" // there is a test to run now
		only, narrowed := p.Narrow(own)
		if len(paths) == 0 || !narrowed || b.Plan.OpaqueScripts && p.Script != "" {
			now := g.runTool(ctx, Tests, p, live)
			parts, checks = append(parts, p), append(checks, check.WithFailures(check.Compare(p, was, now), was, now))
			continue
		}
		// Fewer tests run, and a file that the base lacks has no old failures.
		was.Report.Passed, was.OK = 0, was.OK || !was.Report.Complete && !g.hasAny(ctx, base, paths)
		now := g.runTool(ctx, Tests, only, live)
		result := check.WithFailures(check.Compare(only, was, now), was, now)
		if now.Ended && !now.OK && len(now.Report.Failures) == 0 {
			result.Status, result.Summary = task.Unclear, "no test ran: "+now.Check.Summary
		}
		parts, checks = append(parts, only), append(checks, result)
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
