package gate

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/lang/toolchain"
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
	var parts []toolchain.Command
	var checks []task.Check
	for i, p := range b.Plan.Gates[Tests] {
		own := pathsIn(p.Dir, paths)
		if len(own) == 0 {
			continue
		}
		was := b.Outcomes[Tests][i]
		was.NoVerdict = "" // there is a test to run now
		only, narrowed := p.Narrow(own)
		if !narrowed || b.Plan.OpaqueScripts && p.Script != "" {
			parts, checks = append(parts, p), append(checks, check.Compare(p, was, g.runTool(ctx, Tests, p, live)))
			continue
		}
		// Fewer tests run, and a file that the base lacks has no old failures.
		was.Report.Passed, was.OK = 0, was.OK || !g.hasAny(ctx, base, paths)
		now := g.runTool(ctx, Tests, only, live)
		result := check.Compare(only, was, now)
		if mochaFailed := strings.Contains(result.Output, " failing"); now.Ended && !now.OK && len(now.Report.Failures) == 0 && !mochaFailed {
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

// pathsIn returns the paths in a folder, as a command there would name them.
func pathsIn(dir string, paths []string) (own []string) {
	for _, name := range paths {
		if inside, ok := strings.CutPrefix(path.Clean(name), dir+"/"); ok || dir == "." {
			own = append(own, "./"+inside) // so that none is taken for a flag
		}
	}
	return own
}
