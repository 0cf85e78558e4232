package engine

import (
	"context"
	"slices"

	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// mostRounds bounds how often the rules are asked again. A compiler that stops at the first broken package needs one for each.
const mostRounds = 20

// knowsMore reports whether the checks have placed errors that the rules have not been told of, while no one else has had a go.
func (x editing) knowsMore() bool {
	step, round := x.enter(x.Name), x.round()
	return len(step.Errors) > step.Suggested && len(round) < mostRounds &&
		!slices.ContainsFunc(round, func(a task.Attempt) bool { return a.By == task.Model || a.By == task.Person || a.Repeats > 0 })
}

// locate adds to the step's errors those that a failed check names. The check saw the files with edit in them.
func (x editing) locate(ctx context.Context, failed task.Check, edit []diff.File) {
	found := x.errorsOf(ctx, &failed)
	for i := range found {
		at := &found[i]
		at.Brought = len(edit) > 0
		if edited := diff.Index(edit, at.File); edited >= 0 {
			at.Line, at.Column = edit[edited].Origin(at.Line, at.Column)
		}
	}
	x.addErrors(ctx, found)
}

// addErrors leaves the step with each of its errors once, and none that was there before its cause.
func (x editing) addErrors(ctx context.Context, more []task.Located) {
	step := x.enter(x.Name)
	old := x.errorsOf(ctx, step.Old)
	var all []task.Located
	told := step.Suggested
	for i, at := range slices.Concat(step.Errors, more) {
		isOld := slices.ContainsFunc(old, func(o task.Located) bool { return o.File == at.File && o.Message == at.Message })
		unedited := at
		unedited.Brought = false
		if !isOld && !slices.Contains(all, at) && !slices.Contains(all, unedited) {
			all = append(all, at)
		} else if i < told {
			step.Suggested--
		}
	}
	step.Errors = all
}

func (x editing) errorsOf(ctx context.Context, result *task.Check) (found []task.Located) {
	if x.Locates && result != nil && result.Status == task.Fail {
		for _, m := range x.project(ctx, nil).ErrorsIn(result.Output) {
			found = append(found, task.Located{File: m.Path, Line: m.Line, Column: m.Column, Message: clip.Line(m.Message, 300)})
		}
	}
	return found
}
