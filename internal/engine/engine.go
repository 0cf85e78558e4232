// Package engine runs the one loop that every job shares: propose, guard, decide,
// write, verify, then keep, or revert and retry. A task is data that is stored
// before it is shown, and one that waits holds no goroutine, so it survives a restart.
package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/engine/board"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree/live"
)

// Parts are what an engine works with. The caller must be the project's only writer.
type Parts struct {
	Store  *store.Store
	Live   *live.Tree
	Guard  *guard.Guard
	Masker *secret.Masker
	Model  *llm.Client
	Board  *board.Board
	// Sandbox is where diffs for the checkout are rehearsed, and may be nil. Candidates is the most that a model gives in one attempt.
	Sandbox    check.Sandbox
	Candidates int
	// Definitions returns where the names on a line of a file in the checkout are defined. If it is nil
	// or finds nothing, the file's imports are followed instead.
	Definitions func(ctx context.Context, file string, line int) []prompt.File
	// Withheld says what work on a finding needs that the project is not trusted with. It may be nil.
	Withheld func(task.Finding) error
	// Configured is when the settings in force were last changed.
	Configured time.Time
	// OnState is told of each task that has just changed state. It must not block.
	OnState func(task.Task)
	// OnLook is told how each unasked search for work went.
	OnLook func(task.Kind, error)
	// OnRecover is told, in words for a person, of a write that a crash had left.
	OnRecover func(string)
}

// Engine runs one project's tasks.
type Engine struct {
	Parts
	jobs []*jobState
	// original is the developer's checkout, which copies are made of. It is Live, except in a twin.
	original *live.Tree

	ctx     context.Context
	stop    context.CancelCauseFunc
	workers sync.WaitGroup
	wake    chan struct{} // for the scheduler
	// unrecovered means that a crash left a write which could not yet be rolled back.
	unrecovered atomic.Bool

	// mu guards what follows, and every change to a task that no Run has claimed.
	// It is never held while waiting for a tree.
	mu      sync.Mutex
	runs    map[int64]*Run
	paused  bool
	changes int // to the set of tasks, for pacing the pruning

	rehearsing sync.Mutex
	rehearsals map[int64]waitingRehearsal
}

type jobState struct {
	Job
	searching sync.Mutex
	// endings counts its tasks that have ended, so that a search can tell if one did meanwhile.
	endings atomic.Int64
	poked   chan struct{}
}

// Why a run was cancelled.
var (
	errShutdown   = errors.New("mechanic was stopped")
	errTakenOver  = errors.New("a person took over")
	errSuperseded = errors.New("what it was about has changed")
)

// New returns an engine, having first taken back any write that a crash left behind.
func New(parts Parts) (*Engine, error) {
	e := &Engine{Parts: parts, original: parts.Live, runs: map[int64]*Run{}, rehearsals: map[int64]waitingRehearsal{}, wake: make(chan struct{}, 1)}
	e.ctx, e.stop = context.WithCancelCause(context.Background())
	if err := e.recover(); err != nil {
		return nil, err
	}
	tasks, err := e.Store.InView()
	if err != nil {
		return nil, err
	}
	e.Board.Put(tasks)
	for _, t := range tasks {
		if t.State == task.Running {
			r := e.handle(t)
			r.pause(errShutdown)
			if err := r.save(store.Change{}); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}

// recover rolls back the write in the journal, if there is one and git is not in the way.
func (e *Engine) recover() error {
	journal, err := e.Store.Journal()
	if e.unrecovered.Store(journal != nil); journal == nil || e.Live.Busy(e.ctx, journal.Paths()...) != nil {
		return err
	}
	t, err := e.Store.Task(journal.Task)
	if err != nil {
		return err
	}
	r := e.handle(t)
	if !journal.Undo && t.State == task.Running {
		r.pause(errShutdown)
	}
	news := fmt.Sprintf("task %d was interrupted, and its write has been rolled back", t.ID)
	if err := r.rollBack(); err != nil {
		return fmt.Errorf("roll back task %d, which was interrupted: %w", t.ID, err)
	}
	if r.aside != "" {
		news += "; " + r.aside
	}
	if e.unrecovered.Store(false); r.task.Backup != "" {
		news = r.task.Reason
	}
	if e.OnRecover != nil {
		e.OnRecover(news)
	}
	return nil
}

// Add gives the engine its jobs, the most urgent first. Call it before anything else.
func (e *Engine) Add(jobs ...Job) {
	for _, job := range jobs {
		e.jobs = append(e.jobs, &jobState{Job: job, poked: make(chan struct{}, 1)})
	}
}

func (e *Engine) job(kind task.Kind) (*jobState, error) {
	for _, job := range e.jobs {
		if job.Kind() == kind {
			return job, nil
		}
	}
	return nil, fmt.Errorf("mechanic has no %s job here", kind)
}

// Close stops every task, takes back any unverified write, and waits for that to finish.
func (e *Engine) Close() {
	e.mu.Lock()
	e.rehearsing.Lock()
	e.stop(errShutdown)
	e.rehearsing.Unlock()
	e.mu.Unlock()
	e.workers.Wait()
}

// Note adds a line to a task's timeline, such as what became of its pull request.
func (e *Engine) Note(id int64, text string) error {
	r, err := e.claim(id)
	if err != nil {
		return err
	}
	defer r.release()
	return r.Note(text)
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
