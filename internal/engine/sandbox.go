package engine

import (
	"cmp"
	"context"

	"mechanic/internal/check"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// holdCopy waits for a copy of the checkout, and lays some changes over it. The checkout is not held
// meanwhile, since the copy may be busy for long. So if some task writes to it, the copy is made again.
func (r *Run) holdCopy(ctx context.Context, copy check.Copy, files []diff.File) (release func(), err error) {
	r.Say("waiting for the copy")
	for {
		still, err := r.e.original.Hold(ctx)
		if err != nil {
			return nil, err
		}
		writes := r.e.original.Writes()
		still()
		if release, err = check.HoldWith(ctx, copy, files); r.e.original.Writes() == writes {
			return release, err
		} else if err == nil {
			release()
		}
	}
}

// inSandbox runs the generators and then a check, on some changes in the copy.
func (x editing) inSandbox(ctx context.Context, c check.Check, files []diff.File) task.Check {
	return x.inCopy(ctx, c, files, nil)
}

// inCopy is inSandbox, perhaps with some files as they were before the step's cause. What it prints names the checkout's files.
func (x editing) inCopy(ctx context.Context, c check.Check, files []diff.File, earlier map[string][]byte) (result task.Check) {
	skip := func(why string) task.Check { return task.Check{Name: c.Name, Status: task.Skip, Summary: why} }
	release, err := x.holdCopy(ctx, x.e.Sandbox, files)
	if err != nil {
		return skip(err.Error())
	}
	defer release()
	root, all := tree.Dir(x.e.Sandbox.Root()), append(x.generators(), c)
	for path, content := range earlier {
		now, err := root.Read(path)
		if err = cmp.Or(err, root.Swap(diff.File{Path: path, Before: now, After: content})); err != nil {
			return skip(err.Error())
		}
	}
	for i, c := range all {
		if why := check.Needs(c.Command, x.e.Live.Dir, root); why != "" {
			x.enter(x.Name).Unrehearsed = why
			return skip(why)
		}
		if i > 0 && !c.Prepares && earlier == nil {
			if err := x.regeneratedInCopy(root); err != nil {
				return skip(err.Error())
			}
		}
		c.Name = "rehearsing " + c.Name
		result = x.runCheck(ctx, c, check.Target{Dir: root, Files: files, Sandbox: x.e.Sandbox.Run})
		if result.Name = all[i].Name; result.Status != task.Pass {
			break
		}
	}
	return check.AsInCheckout(result, x.e.Live.Dir, root)
}

// inSandboxUnlessLacking is inSandbox for a command that may not work there. Once that shows, the step skips it.
func (x editing) inSandboxUnlessLacking(ctx context.Context, c check.Check, files []diff.File) task.Check {
	step := x.enter(x.Name)
	var result task.Check
	if step.Unrehearsed == "" {
		result = x.inSandbox(ctx, c, files)
	}
	if step.Unrehearsed == "" && ctx.Err() == nil {
		step.Unrehearsed = check.Lacks(result, x.e.Live.Dir, tree.Dir(x.e.Sandbox.Root()))
	}
	if step.Unrehearsed != "" {
		return task.Check{Status: task.Skip, Summary: step.Unrehearsed}
	}
	return result
}

// measureCopy runs a check on the unedited copy, and records the result if there is one.
func (x editing) measureCopy(ctx context.Context, c check.Check) task.Check {
	step, result := x.enter(x.Name), x.inSandboxUnlessLacking(ctx, c, nil)
	generates := len(x.generators()) > 0
	if x.Earlier != nil && step.Old == nil && (check.MayBeOld(result) || generates && result.Status == task.Fail) {
		_ = x.measureEarlier(ctx, result) // it fails only as ctx ends
	}
	if result.Status == task.Skip || ctx.Err() != nil {
		return result
	}
	// No generator may run in the checkout unasked, so the copy has to show by itself that it has all it needs.
	sound := result.Status == task.Pass || step.Old != nil && (step.Old.Status == task.Pass || check.MayBeOld(*step.Old))
	if sound || !generates {
		x.locate(ctx, result, nil)
	}
	result.Output, step.InCopy = "", &result
	if sound && generates && step.Before == nil {
		step.Before = &result
	}
	return result
}

// measureEarlier runs the step's judge in the copy, with the files as they were before the step's cause.
func (x editing) measureEarlier(ctx context.Context, failed task.Check) error {
	result := task.Check{Status: task.Skip}
	if earlier, err := x.Earlier(ctx, failed); err == nil && x.e.Sandbox != nil && x.e.Sandbox.Unusable() == nil {
		result = x.inCopy(ctx, x.judge(), nil, earlier)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	x.enter(x.Name).Old = &result
	x.addErrors(ctx, nil)
	return nil
}

// inSandboxIfAlike gives a command's result in the copy only if that can stand for the checkout's.
func (x editing) inSandboxIfAlike(ctx context.Context, c check.Check, files []diff.File) task.Check {
	step := x.enter(x.Name)
	if step.InCopy == nil {
		if unedited := x.measureCopy(ctx, c); step.InCopy == nil {
			return unedited
		}
	}
	result := x.inSandboxUnlessLacking(ctx, c, files)
	if result.Status == task.Skip {
		return result
	}
	if x.Earlier != nil {
		result = x.excused(result)
	} else if c.OnlyNew {
		result = check.OnlyOld(*step.InCopy, result)
	}
	// A copy that fails without the diff and passes with it has all that it needs, so the checkout is not disturbed to compare.
	turned := step.InCopy.Status == task.Fail && result.Status == task.Pass && result.Failures == nil
	if !turned && x.baseline() == nil {
		if len(x.generators()) > 0 {
			return task.Check{Status: task.Skip, Summary: "it fails in a copy, with or without the diff"}
		}
		step.Before = x.inCheckout(ctx, c)
	}
	if before := x.baseline(); before != nil && !check.Alike(*step.InCopy, *before) {
		step.Unrehearsed = "a copy of the checkout gives another result"
		return task.Check{Status: task.Skip, Summary: step.Unrehearsed}
	}
	return result
}

// inCheckout runs a check on the checkout as it is. It returns nil if ctx ends first.
func (x editing) inCheckout(ctx context.Context, c check.Check) *task.Check {
	release, err := x.hold(ctx)
	if err != nil {
		return nil
	}
	defer release()
	result := x.runCheck(ctx, c, check.Target{Dir: x.e.Live.Dir})
	if result.Output = ""; ctx.Err() != nil {
		return nil
	}
	return &result
}
