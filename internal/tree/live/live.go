// Package live writes an approved fix to the developer's checkout, and can take it back. The originals
// reach the disk first, because a crash during verify would lose a copy held in memory.
package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Tree is the developer's own checkout. Every write to it is journaled.
type Tree struct {
	tree.Dir
	store   *store.Store
	backups string
	held    chan struct{}
	folder  fs.FileInfo // what the root was at the start
	gitDirs sync.Map    // by repository
	writes  atomic.Int64
}

// New returns the tree at root. It saves what it cannot take back under stateDir.
func New(root, stateDir string, s *store.Store) *Tree {
	folder, _ := os.Stat(root) // Hold reports one that is not there
	return &Tree{Dir: tree.Dir(root), folder: folder, store: s, backups: filepath.Join(stateDir, "backups"), held: make(chan struct{}, 1)}
}

// Root is the tree's folder.
func (l *Tree) Root() string { return string(l.Dir) }

// Hold waits until no step is between its write and its verdict, and keeps it so until release.
func (l *Tree) Hold(ctx context.Context) (release func(), err error) {
	if ctx.Err() == nil {
		select {
		case l.held <- struct{}{}:
			if err := l.present(); err != nil {
				<-l.held
				return nil, err
			}
			return func() { <-l.held }, nil
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

// Writes counts the writes that have begun.
func (l *Tree) Writes() int64 { return l.writes.Load() }

// Write is one all-or-nothing change.
type Write struct {
	Task  *task.Task // it is saved with the journal, and keeps the originals
	Files []diff.File
	// Generated are files, as they are now, that producers may rewrite before the verdict.
	Generated []diff.File
	// Generates are the files, folders and globs in which generators may also create files.
	Generates []string
	Heads     task.Heads
	Undo      bool
}

// Write records the originals and then writes the files. It leaves the journal
// open, even when it fails: the caller keeps the write or calls TakeBack, and
// closes the journal together with the outcome.
func (l *Tree) Write(w Write) error {
	l.writes.Add(1)
	journal := &store.Journal{Task: w.Task.ID, Undo: w.Undo, Generates: w.Generates, Heads: w.Heads, Unproduced: true}
	var contents [][]byte
	for _, f := range w.Files {
		if now, err := l.Read(f.Path); err != nil {
			return err
		} else if !diff.Same(now, f.Before) {
			return &tree.StaleError{Path: f.Path}
		}
		journal.Changes, contents = append(journal.Changes, Record(f)), append(contents, f.Before, f.After)
		journal.Folders = append(journal.Folders, l.MissingFolders(f.Path)...)
	}
	for _, f := range w.Generated {
		journal.Generated, contents = append(journal.Generated, Record(f)), append(contents, f.Before)
		journal.Folders = append(journal.Folders, l.MissingFolders(f.Path)...)
	}
	if err := l.Busy(context.Background(), journal.Paths()...); err != nil {
		return &SwitchedError{err}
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

// TakeBack reverses the write in the journal, if there is one, keeping whatever was saved since.
// It is safe to repeat. A producer's output cannot be told from a save made while it ran, or
// after it was killed, so what the generated files held is copied to the folders that are returned.
func (l *Tree) TakeBack() (asides []string, err error) {
	journal, err := l.store.Journal()
	if journal == nil {
		return nil, err
	}
	if journal.Unproduced {
		journal.Generated = nil
	} else if err := l.addCreated(journal); err != nil {
		return nil, err
	}
	// A save during the attempt makes it stale; the next one merges that save too.
	const tries = 20
	for range tries {
		var aside string
		if aside, err = l.takeBack(journal); aside != "" {
			asides = append(asides, aside)
		}
		if _, stale := errors.AsType[*tree.StaleError](err); !stale {
			break
		}
	}
	return asides, err
}

func (l *Tree) takeBack(journal *store.Journal) (aside string, err error) {
	written, err := Load(l.store, slices.Concat(journal.Changes, journal.Generated))
	if err = errors.Join(err, l.present()); err != nil {
		return "", err
	}
	for i := range written {
		f := &written[i]
		if err := l.Recover(*f); err != nil {
			return "", err
		}
		if i >= len(journal.Changes) {
			if f.After, err = l.Read(f.Path); err != nil {
				return "", err
			}
		}
	}
	if written, err = l.sparingGit(journal.Heads, written, len(journal.Generated)); err != nil {
		return "", err
	}
	reversed, err := l.Reverse(journal.Task, written)
	if err == nil {
		aside, err = l.SetAside(journal.Task, slices.DeleteFunc(slices.Clone(reversed), func(f diff.File) bool {
			return !slices.ContainsFunc(journal.Generated, func(c task.Change) bool { return c.Path == f.Path })
		}))
	}
	for _, f := range reversed {
		if err == nil {
			err = l.Swap(f)
		}
	}
	for _, folder := range journal.Folders {
		os.Remove(l.Abs(folder)) // only if it is empty
	}
	return aside, err
}

// Reverse returns the writes that would take back a task's changes, given in the
// order they were made. Each is a three-way merge with the file as it is now.
func (l *Tree) Reverse(id int64, changes []diff.File) ([]diff.File, error) {
	var reversed []diff.File
	for _, c := range slices.Backward(changes) {
		i := diff.Index(reversed, c.Path)
		if i < 0 {
			now, err := l.Read(c.Path)
			if err != nil {
				return nil, err
			}
			i, reversed = len(reversed), append(reversed, diff.File{Path: c.Path, Before: now, After: now})
		}
		merged, ok := diff.Merge(c.After, reversed[i].After, c.Before)
		if !ok {
			return nil, l.conflict(id, c.Path, changes)
		}
		reversed[i].After = merged
	}
	return slices.DeleteFunc(reversed, func(f diff.File) bool { return !f.Changed() }), nil
}

func (l *Tree) conflict(id int64, path string, changes []diff.File) error {
	backup := filepath.Join(l.backups, fmt.Sprint(id))
	for _, c := range slices.Backward(changes) { // so that the oldest version of a file stays
		if err := backUp(backup, c.Path, c.Before); err != nil {
			return err
		}
	}
	return &ConflictError{Path: path, Backup: backup, Task: id}
}

// SetAside copies what files hold before they are replaced, and returns their folder, or "" if there are none.
func (l *Tree) SetAside(id int64, files []diff.File) (folder string, err error) {
	files = slices.DeleteFunc(files, func(f diff.File) bool { return len(f.Before) == 0 })
	if len(files) == 0 {
		return "", nil
	}
	folder = filepath.Join(l.backups, fmt.Sprintf("%d-replaced-%.8s", id, task.HashOf(task.Encode(files))))
	for _, f := range files {
		err = errors.Join(err, backUp(folder, f.Path, f.Before))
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

// Record names a change by its hashes.
func Record(f diff.File) task.Change {
	return task.Change{Path: f.Path, Before: task.HashOf(f.Before), After: task.HashOf(f.After)}
}

// Load returns the bytes of recorded changes.
func Load(s *store.Store, changes []task.Change) ([]diff.File, error) {
	var files []diff.File
	for _, c := range changes {
		before, errBefore := s.Content(c.Before)
		after, errAfter := s.Content(c.After)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		files = append(files, diff.File{Path: c.Path, Before: before, After: after})
	}
	return files, nil
}

// Paths lists the files' paths.
func Paths(files []diff.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}
