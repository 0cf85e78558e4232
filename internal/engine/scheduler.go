package engine

import (
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
)

// Serve has the engine look for work when it is poked, and start it unasked, until Close.
func (e *Engine) Serve() {
	for _, job := range e.jobs {
		e.workers.Go(func() {
			for {
				select {
				case <-job.poked:
					if err := e.search(e.ctx, job); e.ctx.Err() == nil && e.OnLook != nil {
						e.OnLook(job.Kind(), err)
					}
				case <-e.ctx.Done():
					return
				}
			}
		})
	}
	e.workers.Go(e.schedule)
	for _, t := range e.Board.InView() {
		e.followWithRehearsal(&t)
	}
}

// SetPaused stops or resumes the starting of tasks unasked.
func (e *Engine) SetPaused(paused bool) {
	e.mu.Lock()
	e.paused = paused
	e.mu.Unlock()
	signal(e.wake)
}

func (e *Engine) schedule() {
	for {
		starts, next := e.choose(time.Now())
		for _, r := range starts {
			if err := r.start(store.Change{}); err != nil && e.OnLook != nil {
				e.OnLook(r.kind, err)
				time.Sleep(time.Second) // the state cannot be written; do not spin
			}
		}
		var due <-chan time.Time
		if !next.IsZero() {
			// Timers stand still while the machine sleeps, so none is trusted for long.
			due = time.After(min(time.Until(next), time.Minute))
		}
		select {
		case <-e.wake:
		case <-due:
		case <-e.ctx.Done():
			return
		}
	}
}

// A lane runs one unasked task at a time. Repairs share one, so that their limits
// can be counted. Looking for a repair by rule has its own, so that it never waits for a model.
type lane string

const rulesLane, repairLane lane = "rules", "repair"

func laneOf(kind task.Kind, rulesOnly bool) lane {
	switch {
	case rulesOnly && kind.Traits().SlowRules:
		return rulesLane + lane(kind)
	case rulesOnly:
		return rulesLane
	case kind.Traits().Repair:
		return repairLane
	}
	return lane(kind)
}

// backlog is how many of the model's repairs may wait for a person before no more are made unasked.
const backlog = 3

// choose claims the tasks to start now, and says when another will be due.
func (e *Engine) choose(now time.Time) (starts []*Run, next time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.paused {
		return nil, next
	}
	busy := map[lane]bool{}
	for _, r := range e.runs {
		busy[laneOf(r.kind, r.rulesOnly)] = true
	}
	tasks, undecided := e.Board.InView(), 0
	for _, t := range tasks {
		if a := t.Pending(); a != nil && a.By == task.Model && laneOf(t.Kind, false) == repairLane {
			undecided++
		}
	}
	for _, job := range e.jobs {
		for _, t := range tasks {
			if t.Kind != job.Kind() {
				continue
			}
			p, ok := planFor(t)
			lane := laneOf(t.Kind, p.rulesOnly)
			switch {
			case !ok || busy[lane] || lane == repairLane && !p.mode.Yes && undecided >= backlog:
			case p.at.After(now):
				if next.IsZero() || p.at.Before(next) {
					next = p.at
				}
			default:
				if r, err := e.claimLocked(t.ID); err == nil {
					r.task.Mode, r.unasked, r.rulesOnly = p.mode, true, p.rulesOnly
					busy[lane], starts = true, append(starts, r)
				}
			}
		}
	}
	return starts, next
}

// plan is how and when a task is started unasked.
type plan struct {
	mode      task.Mode
	at        time.Time
	rulesOnly bool
}

func planFor(t task.Task) (plan, bool) {
	p := plan{mode: task.Mode{Yes: t.Start == task.Unattended, Run: task.Cycle}, at: t.Settles}
	if t.RetryAt.After(p.at) {
		p.at = t.RetryAt
	}
	switch pending := t.Pending(); {
	case t.State == task.Waiting:
		return p, p.mode.Yes && pending != nil && pending.Sure && pending.By == task.Rule && pending.Flag == ""
	case t.State != task.Queued || t.Blocked != "":
		return p, false
	case t.Kind.Traits().Resumes && (t.Asked || len(t.Steps) > 0): // it was interrupted
		p.mode = t.Mode
		return p, true
	case t.Kind.Traits().RulesFirst && t.RetryAt.IsZero() && len(t.Attempts) == 0:
		return plan{rulesOnly: true}, true
	}
	return p, t.Start != task.OnRequest
}
