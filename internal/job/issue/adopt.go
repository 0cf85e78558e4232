package issue

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
	"mechanic/internal/tree/live"
)

// adoption is work that was found on the issue's branch: an earlier run's, or a
// person's. The gates check it as it is, and mechanic adds nothing to it.
type adoption struct {
	Tip  string `json:"tip"`
	Fork string `json:"fork"` // where it left the base
	Log  string `json:"log"`
	Diff string `json:"diff"` // Markdown
}

// adopt returns the next step for a branch that already has work: read it, then run the gates on it.
func (w *work) adopt() engine.Step {
	read, checkBranch := "adopt "+shortHash(w.Tip), "gates on "+shortHash(w.Tip)
	switch {
	case !w.t.Done(read):
		return w.readStep(read, w.readBranch)
	case w.t.Done(checkBranch) || w.Adopted.Tip != w.Tip:
		return w.branchKeepsMoving()
	}
	step := w.readStep(checkBranch, w.checkBranch)
	if !w.Gates.Confined() {
		step.Approval, step.Harmless, step.Note, step.Detail = engine.Person, false, "run this code with no sandbox", w.Adopted.Diff
	}
	return step
}

// branchKeepsMoving ends a task whose branch has gone back to a commit that it has dealt with.
func (w *work) branchKeepsMoving() engine.End {
	return engine.End{State: task.Stale, Reason: w.branch() + " keeps moving; ask again once it is still"}
}

func (w *work) readBranch(ctx context.Context, _ *engine.Run) (result engine.Result, err error) {
	const longestLog, longestDiff = 4000, 200_000
	tree, a := w.Gates.Tree, adoption{Tip: w.Tip}
	if a.Fork, err = tree.MergeBase(ctx, w.Base.Commit, w.Tip); err != nil {
		return result, err
	}
	commits, err := tree.Log(ctx, a.Fork, w.Tip)
	if err != nil {
		return result, err
	}
	files, err := tree.Diff(ctx, a.Fork, w.Tip)
	if err != nil {
		return result, err
	} else if len(files) == 0 {
		return result, decline("%s has commits that change nothing; delete it to start afresh", w.branch())
	}
	for _, c := range commits {
		a.Log += fmt.Sprintf("%s %s\n\n", shortHash(c.Commit), strings.TrimSpace(c.Message))
	}
	a.Log = clip.Chars(w.Masker.Mask(strings.TrimSpace(a.Log)), longestLog)
	a.Diff = fence.Code("diff", clip.Chars(w.Masker.Mask(diff.Unified(files)), longestDiff))
	result = found(fmt.Sprintf("%s on %s: %s", english.Plural(len(commits), "commit", ""), w.branch(), sizeOf(files)), facts{Adopted: a})
	result.Files = live.Paths(files)
	return result, nil
}

func (w *work) checkBranch(ctx context.Context, r *engine.Run) (result engine.Result, err error) {
	checks, err := w.Gates.Commit(ctx, w.Adopted.Fork, w.Tip, r.Output())
	if err != nil {
		return result, err
	}
	if failed := task.FirstWith(checks, task.Fail); failed != nil {
		if w.Command != 0 && !w.mayQuoteGates() { // the reason is posted as the command's answer
			if err := r.Note(failed.Name + ": " + failed.Summary); err != nil {
				return result, err
			}
			failed.Summary = "mechanic's history says how"
		}
		return result, decline("%s is there already, and fails the %s gate: %s; mend it, or delete it to start afresh", w.branch(), failed.Name, failed.Summary)
	}
	return found(statuses(checks), facts{Gated: w.Tip, Regated: gate.ToKeep(checks, w.Masker)}), w.requireConfidence(confidenceIn("", checks, false, false))
}
