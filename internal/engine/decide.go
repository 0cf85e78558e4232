package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/api"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// decision changes a claimed task as a person asked. It leaves the task Running
// if it should go on, and returns whatever must be stored with it.
type decision func(r *Run, ctx context.Context, cmd api.Command) (store.Change, error)

var decisions = map[api.Op]decision{
	api.Approve: (*Run).approve,
	api.Own:     (*Run).reflag,
	api.Reject:  (*Run).reject,
	api.Retry:   (*Run).retry,
	api.Edit:    (*Run).edited,
	api.Recheck: (*Run).repeat,
	api.Keep:    (*Run).repeat,
	api.Undo:    (*Run).revert,
}

// decide carries out a person's decision. Of two about one attempt, the first wins.
func (e *Engine) decide(ctx context.Context, cmd api.Command, batched bool) (*Run, error) {
	apply, ok := decisions[cmd.Op]
	if !ok {
		return nil, fmt.Errorf("unknown command %q", cmd.Op)
	}
	// A decision that names an attempt was made about a diff that waited, and must not stop its successor.
	r, err := e.acquire(ctx, cmd.Task, cmd.Op != api.Approve && cmd.Op != api.Undo && cmd.Attempt == 0)
	if err != nil {
		return nil, err
	}
	if err := e.blocking(r.task.Finding); err != nil && cmd.Op != api.Reject { // what waits can go on waiting
		r.release()
		return nil, err
	}
	// The search that lifts a block for want of trust may be yet to come.
	if r.task.Untrusted {
		r.task.Blocked, r.task.Untrusted = "", false
	}
	if r, err = r.follow(ctx, cmd.Op); err != nil {
		return nil, err
	}
	if t := &r.task; !t.Kind.Traits().Resumes { // a person is attending now, so the limits are off
		t.Mode = task.Mode{NoModel: t.Mode.NoModel && cmd.Op != api.Retry, NoRules: t.Mode.NoRules}
	}
	r.awaited, r.batched = cmd.Wait, batched
	change, err := apply(r, ctx, cmd)
	if err == nil && r.task.State == task.Running {
		return r, r.start(change)
	}
	defer r.release()
	if err != nil {
		return nil, err
	}
	return r, r.save(change)
}

// reflag asks the step again why each diff that waits needs a person, now that the config has changed.
func (r *Run) reflag(ctx context.Context, _ api.Command) (store.Change, error) {
	x, err := r.editing(ctx)
	if err != nil {
		return store.Change{}, err
	}
	a := r.task.Pending()
	for i := range len(a.Others) + 1 {
		option := &a.Option
		if i > 0 {
			option = &a.Others[i-1]
		}
		files, err := r.Load(option.Changes)
		if err != nil {
			return store.Change{}, err
		}
		x.flag(option, files)
	}
	r.task.Reason = a.Flag
	r.event("its files were added to owns")
	return store.Change{}, nil
}

func (r *Run) approve(ctx context.Context, cmd api.Command) (change store.Change, err error) {
	if action := r.task.PendingAction(); action != nil && cmd.Attempt == 0 {
		action.Status, r.task.State = task.StepRunning, task.Running
		r.event(action.Name + ": approved")
		return change, nil
	}
	if _, err := r.task.Offered(cmd.Attempt, cmd.Option); err != nil {
		return change, err
	}
	a := r.task.Pending()
	if err := r.confirmChecks(ctx, a); err != nil {
		return change, err
	}
	if cmd.Option > 0 {
		chosen := a.Others[cmd.Option-1]
		if !chosen.Checked {
			chosen.Checks = a.Checks // as the plan
		}
		a.Option, a.Others[cmd.Option-1], a.Sure = chosen, a.Option, false
	}
	if len(cmd.Drop) > 0 {
		if change, err = r.dropHunks(ctx, a, cmd.Drop); err != nil {
			return change, err
		}
		a = r.task.Last()
	}
	if a.Rehearsed(task.NotRun) {
		a.Rehearsal = nil
	}
	a.Outcome, r.task.State = task.Approved, task.Running
	r.event(fmt.Sprintf("attempt %d approved", a.Number))
	return change, nil
}

// confirmChecks refuses an approval that was given for other commands than would run now, and shows those.
func (r *Run) confirmChecks(ctx context.Context, a *task.Attempt) error {
	if r.task.OnBranch() && a.Checked { // they will not run again
		return nil
	}
	x, err := r.editing(ctx)
	if err != nil {
		return nil // the next move ends the task, with the reason
	}
	files, err := r.Load(a.Changes)
	if err != nil {
		return err
	}
	plan := x.plan(files)
	shown, now := commandsOf(a.Checks), commandsOf(plan)
	// A job switches a check off and on by itself, as other files break and are mended.
	byJob := (shown == "" || now == "") && r.e.Configured.Before(a.At)
	if shown == now || byJob {
		return nil
	}
	a.Checks, a.Checked = plan, false
	r.task.Reason = "its checks have changed, and now run " + cmp.Or(now, "nothing") + "; approve it again to go on"
	r.event(r.task.Reason)
	return cmp.Or(r.save(store.Change{}), fmt.Errorf("task %d still waits: %s", r.task.ID, r.task.Reason))
}

func commandsOf(checks []task.Check) string {
	var commands []string
	for _, c := range checks {
		if c.Command != "" {
			commands = append(commands, "`"+c.Command+"`")
		}
	}
	return strings.Join(commands, " and ")
}

// dropHunks makes what is left of an attempt into a new one.
func (r *Run) dropHunks(ctx context.Context, a *task.Attempt, drop []int) (store.Change, error) {
	x, err := r.editing(ctx)
	if err != nil {
		return store.Change{}, err
	}
	files, err := r.Load(a.Changes)
	if err != nil {
		return store.Change{}, err
	}
	if files = diff.Without(files, drop); len(files) == 0 {
		return store.Change{}, errors.New("every hunk is skipped: reject the task instead")
	}
	if err := x.vet(ctx, files, true); err != nil {
		return store.Change{}, fmt.Errorf("without those hunks, %w", err)
	}
	summary := fmt.Sprintf("attempt %d with hunks left out", a.Number)
	r.dropAttempt("hunks were left out")
	return x.add(task.Attempt{By: task.Person}, Suggestion{Summary: summary, Files: files}), nil
}

func (r *Run) reject(_ context.Context, cmd api.Command) (store.Change, error) {
	switch t := &r.task; {
	case cmd.Attempt != 0 && cmd.Attempt != len(t.Attempts):
		return store.Change{}, fmt.Errorf("attempt %d is no longer on offer", cmd.Attempt)
	case t.Backup != "":
		r.event("dismissed; the originals stay in " + t.Backup)
		t.Backup = ""
	default:
		r.end(task.Rejected, "a person rejected it")
	}
	return store.Change{}, nil
}

func (r *Run) retry(_ context.Context, cmd api.Command) (store.Change, error) {
	t := &r.task
	r.dropAttempt("the developer asked for another edit")
	t.Round, t.Hint, t.State = len(t.Attempts), r.e.Masker.Mask(cmd.Hint), task.Running
	r.event("asked again")
	return store.Change{}, nil
}

// repeat writes a failed attempt again, to check it once more or to keep it as it is.
func (r *Run) repeat(ctx context.Context, cmd api.Command) (store.Change, error) {
	old := r.task.Attempt(cmd.Attempt)
	if old == nil || old.Outcome != task.CheckFailed || old.By == task.Nobody {
		return store.Change{}, fmt.Errorf("task %d has no attempt %d that failed its checks", r.task.ID, cmd.Attempt)
	}
	x, err := r.editing(ctx)
	if err != nil {
		return store.Change{}, err
	}
	if old.Step != x.Name {
		return store.Change{}, fmt.Errorf("attempt %d belongs to an earlier step", old.Number)
	}
	a := task.Attempt{By: old.By, Option: old.Option, Repeats: old.Number, Unverified: cmd.Op == api.Keep, Outcome: task.Approved}
	a.Checked, a.Rehearsal = false, nil
	r.dropAttempt(fmt.Sprintf("attempt %d was chosen", a.Repeats))
	r.task.State = task.Running
	return x.add(a), nil
}

// follow returns the claim that op is to act on, as the table in api/transitions.go says.
// If op is refused, the claim is released.
func (r *Run) follow(ctx context.Context, op api.Op) (*Run, error) {
	route, err := api.RouteOf(&r.task, op)
	switch route {
	case api.Successor:
		return r.successor()
	case api.Reclaim:
		err = r.reclaim(ctx)
	}
	if err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

// successor hands a standing task's finding to a new task, and claims that one instead.
func (r *Run) successor() (*Run, error) {
	defer r.release()
	e, fresh := r.e, r.e.newTask(r.task.Finding)
	e.mu.Lock()
	defer e.mu.Unlock()
	r.task.Standing = false
	if err := e.save(store.Change{}, r, fresh); err != nil {
		return nil, err
	}
	return e.claimLocked(fresh.task.ID)
}

// reclaim takes a finding back from the task made for it since, unless work on that one has begun.
func (r *Run) reclaim(ctx context.Context) error {
	e := r.e
	if !r.task.Asked {
		if err := e.Look(ctx, r.kind); err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	tasks := e.Board.InView()
	i := slices.IndexFunc(tasks, func(t task.Task) bool { return t.Key == r.task.Key && t.Kind == r.kind && t.Current() })
	switch {
	case i < 0 && r.task.Asked:
		return nil
	case i < 0 || tasks[i].Fingerprint != r.task.Fingerprint:
		return fmt.Errorf("task %d is stale: %w", r.task.ID, errSuperseded)
	case tasks[i].Tried() || e.runs[tasks[i].ID] != nil:
		return fmt.Errorf("task %d has taken over from task %d", tasks[i].ID, r.task.ID)
	}
	r.task.Standing = true
	return r.save(store.Change{Delete: []int64{tasks[i].ID}})
}
