package engine

import (
	"context"
	"errors"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/check"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// heldRehearsal is a rig whose rehearsals end as they are told to, with a diff waiting on the first.
func heldRehearsal(t *testing.T, replies ...string) (*rig, chan<- task.CheckStatus) {
	verdicts := make(chan task.CheckStatus)
	verify := check.Check{Name: "verify", Rehearsal: check.Always, Run: func(ctx context.Context, in check.Target) task.Check {
		if in.Sandbox == nil {
			return task.Check{Status: task.Pass}
		}
		select {
		case status := <-verdicts:
			return task.Check{Status: status}
		case <-ctx.Done():
			return task.Check{Status: task.Fail}
		}
	}}
	r := newRig(t, map[string]string{"a.txt": "a\n"}, func(task.Task) Step {
		step := modelEdit("only", "a.txt", verify)
		step.Last = true
		return step
	})
	r.model.Say(replies...)
	_, err := r.engine.Do(t.Context(), api.Command{Op: api.Request, Kind: r.kind})
	r.must(err)
	r.awaitOffer(1, task.NotRun)
	return r, verdicts
}

func (r *rig) awaitOffer(attempt int, rehearsal task.CheckStatus) {
	r.t.Helper()
	testenv.Eventually(r.t, "the diff to be on offer", func() bool {
		t, _ := r.engine.Store.Task(1)
		return t.Pending() != nil && t.Pending().Number == attempt && t.Pending().Rehearsed(rehearsal)
	})
}

func TestApprovalDoesNotWaitForARehearsal(t *testing.T) {
	r, _ := heldRehearsal(t, block("a", "first"))
	r.do(api.Command{Op: api.Approve, Attempt: 1}, task.Applied)
	r.holds("a.txt", "first\n")
}

func TestADiffThatFailsWhileItIsReadGivesWayToTheNextCandidate(t *testing.T) {
	r, verdicts := heldRehearsal(t, block("a", "first"), block("a", "second"))
	verdicts <- task.Fail
	verdicts <- task.Pass
	r.awaitOffer(2, task.Pass)
	if _, err := r.try(api.Command{Op: api.Approve, Attempt: 1}); err == nil {
		t.Fatal("an approval of the withdrawn diff was taken")
	}
	r.holds("a.txt", "a\n")
	if done := r.do(api.Command{Op: api.Approve, Attempt: 2}, task.Applied); done.Last().Try != 1 || done.Last().Candidate != 2 {
		t.Fatalf("it is candidate %d of attempt %d", done.Last().Candidate, done.Last().Try)
	}
	r.holds("a.txt", "second\n")
}

func TestARehearsalGoesOnAfterARestart(t *testing.T) {
	r, verdicts := heldRehearsal(t, block("a", "first"))
	r.restart()
	r.engine.Serve()
	verdicts <- task.Pass
	r.awaitOffer(1, task.Pass)
}

func TestOnlyAModelsDiffFacesVetModel(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": "a\n"}, func(task.Task) Step {
		step := modelEdit("only", "a.txt")
		step.VetModel = func([]diff.File) error { return errors.New("it silences the check") }
		return step
	})
	r.model.Say(block("a", "b"), block("a", "c"))
	r.do(api.Command{Op: api.Request}, task.Failed)
	edit := api.Command{Op: api.Edit, Files: []api.File{{Path: "a.txt", Base: task.HashOf([]byte("a\n")), Content: []byte("b\n")}}}
	if r.do(edit, task.Waiting).Pending() == nil {
		t.Fatal("a person's edit was refused")
	}
	r.do(api.Command{Op: api.Retry}, task.Failed)
}
