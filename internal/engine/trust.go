package engine

import (
	"context"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/task"
)

// withheld says what work on a finding needs that the user has not trusted the project with, or returns nil.
func (e *Engine) withheld(f task.Finding) error {
	if e.Withheld == nil {
		return nil
	}
	return e.Withheld(f)
}

// blocking is withheld for work that cannot be done without it.
func (e *Engine) blocking(f task.Finding) error {
	if f.Kind.Traits().Untrusted {
		return nil
	}
	return e.withheld(f)
}

// nextUntrusted asks a job for a step, and lets through only what runs nothing.
func (e *Engine) nextUntrusted(ctx context.Context, job Job, t task.Task, why error) (Step, error) {
	wait := Later{why.Error(), time.Now().Add(time.Minute)}
	if t.OnBranch() || e.blocking(t.Finding) != nil && !t.Mode.DryRun {
		return wait, nil
	}
	step, err := job.Next(ctx, t)
	switch step := step.(type) {
	case Action:
		return wait, err
	case Edit:
		for i, c := range step.Checks {
			step.Checks[i] = check.Skipped(c.Name, why.Error())
		}
		step.Labels = append(step.Labels, task.Unverified)
		if a := t.Last(); a != nil && a.By != task.Rule { // with no check, nobody else would judge it
			step.Approval = Person
		}
		return step, err
	}
	return step, err
}
