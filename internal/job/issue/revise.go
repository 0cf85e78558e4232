package issue

import (
	"context"
	"fmt"
	"slices"

	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/prompt"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// revise returns the next step of a round: merge the base in, make the change that is asked for, push, and reply.
func (w *work) revise(ctx context.Context) engine.Step {
	r := w.Round
	if w.merging() {
		w.Base.Commit = r.Incoming
	}
	prepare := stepPrepare + " " + shortHash(w.Base.Commit)
	switch {
	case w.t.Done(stepReply):
		return engine.End{State: task.Applied, Reason: fmt.Sprintf("pushed %s to pull request #%d: %s", shortHash(w.Gated), w.Pull.Number, w.Pull.URL)}
	case w.Gated != "":
		return w.replyStep()
	case r.Refusal != "":
		return decline("%s", r.Refusal)
	case !w.t.Done(prepare):
		return w.readStep(prepare, w.prepare)
	case r.Merge != nil && !w.t.Done(stepMerge):
		return w.resolveConflicts(ctx)
	case r.Request != "" && !w.t.Done(stepRevision):
		return w.writeRevision(ctx)
	case len(w.t.Kept()) == 0:
		return decline("the model finds nothing to change")
	}
	return w.writeStep(stepPush, fmt.Sprintf("push to %s and reply on pull request #%d", w.branch(), w.Pull.Number), engine.Nobody, "", w.pushRevision)
}

// parent is the commit that edits are made on.
func (w *work) parent() string {
	switch {
	case w.merging():
		return w.Round.Merge.Draft
	case w.Revising:
		return w.Tip
	}
	return w.Base.Commit
}

// editBranch is the part that a round's two edits share. A person decides on each after the gates have run.
func (w *work) editBranch(name string, files []prompt.File) engine.Edit {
	step := w.edit(name, engine.Usual)
	step.Checks, step.Brief.Files = w.Gates.Checks(w.Base.Commit), files
	editable := pathsOf(slices.DeleteFunc(slices.Clone(files), func(f prompt.File) bool { return f.ReadOnly }))
	step.Rules = guard.Rules{Editable: editable, About: testsAmong(editable)}
	if len(editable) > 0 {
		step.Brief.Main = editable[0]
	}
	switch a := w.t.Last(); {
	case a != nil && a.Step == name && a.Outcome != task.Refused && len(a.Changes) == 0:
		step.Note, step.Approval, step.Checks = "the model finds nothing to change", engine.Nobody, nil
	case !step.CheckFirst:
		step.Note += ", and pushes it if it passes"
	case w.dry():
		step.Approval = engine.Nobody
	default:
		step.Note = fmt.Sprintf("for %s, on pull request #%d", describeEvents(w.Round.Events), w.Pull.Number)
	}
	return step
}

// revisionLead says what the pull request is for. The issue is cut short, since the request matters more now.
func (w *work) revisionLead() string {
	const longest = 1500
	brief := *w
	brief.Issue.Body = clip.Chars(w.Issue.Body, longest)
	return brief.issueForPrompt() + "The code below already has a fix for it, in a pull request.\n"
}

// writeRevision is the step that makes the change that maintainers or the checks ask for.
func (w *work) writeRevision(ctx context.Context) engine.Edit {
	step := w.editBranch(stepRevision, w.Plan.Files)
	lead := w.revisionLead() + w.Round.Request
	step.Brief.Lead, step.Brief.Task = lead, lead+"Make the smallest change that settles this, and keep the issue fixed."
	step.Brief.Places = func(files map[string][]byte) []prompt.Place { return w.revisionPlaces(files, lead) }
	step.Rules.Create = func(name string) bool { return w.mayCreate(ctx, name) }
	step.Vet, step.Optional = w.withinLimits, w.merging()
	// What is asked for may end the behaviour that an older test expects.
	failing := w.failingTests(ctx, stepRevision)
	step.Rules.Editable, step.Rules.About = slices.Concat(step.Rules.Editable, failing), slices.Concat(step.Rules.About, failing)
	step.NeedsPerson = func(files []diff.File) string {
		return whyAPersonDecides(slices.DeleteFunc(slices.Clone(files), func(f diff.File) bool { return w.editsOwnTests(ctx, f) }))
	}
	return step
}

// revisionPlaces is the fix step's places, asked about with the request.
func (w *work) revisionPlaces(files map[string][]byte, lead string) []prompt.Place {
	own := *w
	own.Plan.Files = slices.DeleteFunc(slices.Clone(w.Plan.Files), func(f prompt.File) bool { return f.ReadOnly })
	places := own.places(files)
	for _, place := range places {
		for i := range place.Spans {
			place.Spans[i].Lead, place.Spans[i].Task = lead, "Change the code above as little as it takes to settle that."
		}
	}
	return places
}

// editsOwnTests reports whether a change that a maintainer asked for touches none of the base's tests, beyond what the pull request had.
func (w *work) editsOwnTests(ctx context.Context, f diff.File) bool {
	onBase, err := w.Gates.Tree.Read(ctx, w.Base.Commit, f.Path)
	edits := func(now []byte) []guard.TestEdit {
		return guard.TestEdits([]diff.File{{Path: f.Path, Before: onBase, After: now}})
	}
	same := slices.EqualFunc(edits(f.Before), edits(f.After), func(a, b guard.TestEdit) bool { return slices.Equal(a.Was, b.Was) && slices.Equal(a.Now, b.Now) })
	return len(w.Round.By) > 0 && err == nil && same
}
