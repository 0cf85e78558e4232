package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
)

// Scope is the part of a project that a check or a fix is about. The zero value is all of it.
type Scope struct {
	Paths []string    // files and folders, relative to the project
	Kinds []task.Kind // none is every kind
}

func (s Scope) wants(kind task.Kind) bool { return len(s.Kinds) == 0 || slices.Contains(s.Kinds, kind) }

func (s Scope) covers(f task.Finding) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(append([]string{f.File, f.Log}, f.Files...), func(file string) bool {
		return slices.ContainsFunc(s.Paths, func(path string) bool { return pathname.IsAtOrUnder(file, path) })
	})
}

// FixOptions say what Fix works on, and how. A cascade that starts in the Scope is followed out of it.
type FixOptions struct {
	Scope
	Mode task.Mode
	// Old takes up old failures too.
	Old bool
	// InCheckout runs the tests outside the sandbox.
	InCheckout bool
	// Warn is told what the first search could not cover.
	Warn func(notices []string)
	// OnSlow is called if the first search takes a while, as a type checker's first pass may.
	OnSlow func()
	// OnCap is told how many more tasks were skipped, without being started, for the same reason as the last.
	OnCap func(more int)
	// Run sends start, the command that starts t, and sees t to its end. With quit, Fix starts no more.
	Run func(ctx context.Context, t task.Task, start api.Command) (ended task.Task, quit bool, err error)
}

// ErrUnchecked is from a Fix that did all it could, and at its end had no verdict from some tool.
var ErrUnchecked = errors.New("not everything could be checked")

// Fix runs each finding's task once, and returns those tasks. The tests are run only after the
// other kinds have been seen to: they are the slowest, and any of those may be why they fail.
func Fix(ctx context.Context, client api.Client, options FixOptions) (done []task.Task, err error) {
	kinds := slices.DeleteFunc(slices.Clone(task.InCheckout), func(kind task.Kind) bool { return !options.wants(kind) })
	tests := slices.Index(append(kinds, task.Test), task.Test) // which come last
	for _, stage := range [][]task.Kind{kinds[:tests], kinds[tests:]} {
		if options.Kinds = stage; len(stage) == 0 {
			continue
		}
		more, quit, failure := fixKinds(ctx, client, options)
		if done, err = append(done, more...), cmp.Or(failure, err); quit || failure != nil && !errors.Is(failure, ErrUnchecked) {
			break
		}
	}
	return done, err
}

// fixKinds searches again after each task that may have changed something, which is how it follows a cascade.
func fixKinds(ctx context.Context, client api.Client, options FixOptions) (done []task.Task, quit bool, err error) {
	ranKey, ranID := map[string]bool{}, map[int64]bool{}
	unwanted := func(t task.Task) bool {
		return t.OnBranch() || !t.Current() || t.Old && !options.Old || !options.wants(t.Kind) || ranKey[string(t.Kind)+t.Key] || !ranID[t.Parent] && !options.covers(t.Finding)
	}
	search := api.Command{Op: api.Look, Paths: options.Paths, Kinds: options.Kinds, Old: options.Old, InCheckout: options.InCheckout, Afresh: true}
	slow := time.AfterFunc(2*time.Second, options.OnSlow)
	found, err := client.Do(ctx, search)
	slow.Stop()
	search.Afresh = false
	options.Warn(found.Notices)
	for err == nil && !quit {
		found.Tasks = slices.DeleteFunc(found.Tasks, unwanted)
		if len(found.Tasks) == 0 {
			break
		}
		next := slices.MinFunc(found.Tasks, byUrgency)
		t, quits, failure := options.Run(ctx, next, api.Command{Op: api.Start, Task: next.ID, Mode: options.Mode})
		if failure == nil {
			done = append(done, t)
			ranKey[string(t.Kind)+t.Key], ranID[t.ID] = true, true
		}
		if t.Capped {
			held := heldWith(t, found.Tasks)
			for _, t := range held {
				done, ranKey[string(t.Kind)+t.Key] = append(done, t), true
			}
			options.OnCap(len(held))
		}
		if t.State != task.Skipped && t.State != task.Proposed {
			found, err = client.Do(ctx, search)
		}
		// It is no failure if a running mechanic withdrew the task in the meantime.
		withdrawn := err == nil && !slices.ContainsFunc(found.Tasks, func(t task.Task) bool { return t.ID == next.ID && t.Current() })
		if failure != nil && !withdrawn {
			return done, quits, failure
		}
		quit = quits
	}
	if err == nil && found.Unchecked {
		err = ErrUnchecked
	}
	return done, quit, err
}

// heldWith returns, as skipped, the other tasks that a capped one's limit holds back.
func heldWith(capped task.Task, tasks []task.Task) (held []task.Task) {
	for _, t := range tasks {
		if t.Kind == capped.Kind && t.ID != capped.ID && t.State == task.Queued && t.Blocked == "" && !t.Tried() {
			t.State, t.Reason = task.Skipped, capped.Reason
			held = append(held, t)
		}
	}
	return held
}

// byUrgency goes by kind, and puts last what is blocked, since an earlier task may unblock it.
func byUrgency(a, b task.Task) int {
	rank := func(t task.Task) int {
		if t.Blocked != "" {
			return len(task.InCheckout)
		}
		return slices.Index(task.InCheckout, t.Kind)
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID))
}
