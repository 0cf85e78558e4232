package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"mechanic/internal/edit"
	"mechanic/internal/git"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// Live is the developer's own checkout. Every write to it is journaled.
type Live struct {
	Dir
	store   *store.Store
	backups string
	held    chan struct{}
	gitDir  atomic.Pointer[string]
}

// NewLive returns the tree at root. It saves what it cannot take back under stateDir.
func NewLive(root, stateDir string, s *store.Store) *Live {
	return &Live{Dir: Dir(root), store: s, backups: filepath.Join(stateDir, "backups"), held: make(chan struct{}, 1)}
}

// Root is the tree's folder.
func (l *Live) Root() string { return string(l.Dir) }

// Hold waits until no step is between its write and its verdict, and keeps it so until release.
func (l *Live) Hold(ctx context.Context) (release func(), err error) {
	if ctx.Err() == nil {
		select {
		case l.held <- struct{}{}:
			return func() { <-l.held }, nil
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

// Busy returns an error while git is in the middle of something that owns the tree.
func (l *Live) Busy(ctx context.Context) error {
	if l.gitDir.Load() == nil {
		dir, err := git.Open(l.Root()).GitDir(ctx)
		if err != nil {
			return nil // it is no repository, for now
		}
		l.gitDir.Store(&dir)
	}
	if what := git.Busy(*l.gitDir.Load()); what != "" {
		return fmt.Errorf("a git %s is in progress; finish or abort it first", what)
	}
	return nil
}

// Write is one all-or-nothing change.
type Write struct {
	Task  *task.Task // it is saved with the journal, and keeps the originals
	Files []edit.File
	// Generated are files, as they are now, that commands may rewrite before the verdict.
	Generated []edit.File
	Undo      bool
}

// Write records the originals and then writes the files. It leaves the journal
// open, even when it fails: the caller keeps the write or calls TakeBack, and
// closes the journal together with the outcome.
func (l *Live) Write(w Write) error {
	journal := &store.Journal{Task: w.Task.ID, Undo: w.Undo}
	var contents [][]byte
	for _, f := range w.Files {
		if now, err := l.Read(f.Path); err != nil {
			return err
		} else if !edit.Same(now, f.Before) {
			return &StaleError{f.Path}
		}
		journal.Changes, contents = append(journal.Changes, Record(f)), append(contents, f.Before, f.After)
		journal.Folders = append(journal.Folders, l.missingFolders(f.Path)...)
	}
	for _, f := range w.Generated {
		journal.Generated, contents = append(journal.Generated, Record(f)), append(contents, f.Before)
		journal.Folders = append(journal.Folders, l.missingFolders(f.Path)...)
	}
	if err := l.store.Commit(store.Change{Tasks: []*task.Task{w.Task}, Contents: contents, Opens: journal}); err != nil {
		return err
	}
	for i, f := range w.Files {
		if err := l.Swap(f); err != nil {
			// The rest were never written, so whatever they hold now is someone else's.
			journal.Changes, journal.Generated = journal.Changes[:i], nil
			_ = l.store.Commit(store.Change{Closes: true, Opens: journal}) // the wider journal is safe too
			return err
		}
	}
	return nil
}

// ConflictError means that a change could not be taken back, and nothing was touched.
type ConflictError struct {
	Path   string
	Backup string // a folder with the originals
	Task   int64
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s was edited where mechanic had changed it, so nothing was taken back; the originals are in %s (`mechanic reject %d` dismisses this)",
		e.Path, e.Backup, e.Task)
}

// TakeBack reverses the write in the journal, if there is one, keeping whatever
// was saved since. It is safe to repeat.
func (l *Live) TakeBack() error {
	journal, err := l.store.Journal()
	if journal == nil {
		return err
	}
	// A save during the attempt makes it stale; the next one merges that save too.
	const tries = 20
	for range tries {
		err = l.takeBack(journal)
		if _, stale := errors.AsType[*StaleError](err); !stale {
			break
		}
	}
	return err
}

func (l *Live) takeBack(journal *store.Journal) error {
	written, err := Load(l.store, slices.Concat(journal.Changes, journal.Generated))
	if err != nil {
		return err
	}
	for i := range written {
		f := &written[i]
		if err := l.tidy(*f); err != nil {
			return err
		}
		if i >= len(journal.Changes) { // whatever a generated file holds now is the step's doing
			if f.After, err = l.Read(f.Path); err != nil {
				return err
			}
		}
	}
	reversed, err := l.Reverse(journal.Task, written)
	for _, f := range reversed {
		if err == nil {
			err = l.Swap(f)
		}
	}
	for _, folder := range journal.Folders {
		os.Remove(l.abs(folder)) // only if it is empty
	}
	return err
}

// Reverse returns the writes that would take back a task's changes, given in the
// order they were made. Each is a three-way merge with the file as it is now.
func (l *Live) Reverse(id int64, changes []edit.File) ([]edit.File, error) {
	var reversed []edit.File
	for _, c := range slices.Backward(changes) {
		i := slices.IndexFunc(reversed, func(f edit.File) bool { return f.Path == c.Path })
		if i < 0 {
			now, err := l.Read(c.Path)
			if err != nil {
				return nil, err
			}
			i, reversed = len(reversed), append(reversed, edit.File{Path: c.Path, Before: now, After: now})
		}
		merged, ok := edit.Merge(c.After, reversed[i].After, c.Before)
		if !ok {
			return nil, l.conflict(id, c.Path, changes)
		}
		reversed[i].After = merged
	}
	return slices.DeleteFunc(reversed, func(f edit.File) bool { return !f.Changed() }), nil
}

func (l *Live) conflict(id int64, path string, changes []edit.File) error {
	backup := filepath.Join(l.backups, fmt.Sprint(id))
	for _, c := range slices.Backward(changes) { // so that the oldest version of a file stays
		if err := backUp(backup, c.Path, c.Before); err != nil {
			return err
		}
	}
	return &ConflictError{Path: path, Backup: backup, Task: id}
}

// SetAside copies the generated files that TakeBack is about to overwrite, and returns
// their folder, or "". Long after a crash, they may hold more than the step's own doing.
func (l *Live) SetAside(journal *store.Journal) (folder string, err error) {
	for _, c := range journal.Generated {
		if now, _ := l.Read(c.Path); now != nil && task.HashOf(now) != c.Before { // TakeBack reports one that cannot be read
			folder = filepath.Join(l.backups, fmt.Sprint(journal.Task, "-replaced"))
			err = errors.Join(err, backUp(folder, c.Path, now))
		}
	}
	return folder, err
}

func backUp(folder, path string, content []byte) error {
	if content == nil {
		return nil
	}
	file := filepath.Join(folder, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600)); err != nil {
		return fmt.Errorf("back up %s: %w", path, err)
	}
	return nil
}
