package live

import (
	"os"
	"slices"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/files"
)

// Generated returns the generated files in the journal, as they were before any producer.
func (l *Tree) Generated() ([]diff.File, error) {
	journal, err := l.store.Journal()
	if journal == nil {
		return nil, err
	}
	if err := l.addCreated(journal); err != nil {
		return nil, err
	}
	return Load(l.store, journal.Generated)
}

// addCreated adds to a journal's generated files those that have appeared since its write.
func (l *Tree) addCreated(journal *store.Journal) error {
	now, err := files.Within(l.Root(), journal.Generates)
	known := journal.Paths()
	slices.Sort(known)
	for _, path := range now {
		if _, found := slices.BinarySearch(known, path); !found {
			journal.Generated = append(journal.Generated, task.Change{Path: path})
		}
	}
	return err
}

// changedEarly returns the generated files that have changed before any producer began. Before is what each holds now.
func (l *Tree) changedEarly() (journal *store.Journal, changed []diff.File, err error) {
	if journal, err = l.store.Journal(); journal == nil || !journal.Unproduced {
		return journal, nil, err
	}
	for _, c := range journal.Generated {
		now, err := l.Read(c.Path)
		if err != nil {
			return nil, nil, err
		}
		if task.HashOf(now) != c.Before {
			changed = append(changed, diff.File{Path: c.Path, Before: now})
		}
	}
	return journal, changed, nil
}

// WrittenBy tells the checks' writes to generated files from a person's saves, which nothing on the disk does. If
// any has changed, it is copied to aside and the checks are run again. Those that they write the same again are theirs.
func (l *Tree) WrittenBy(runChecks func()) (paths []string, aside string, err error) {
	journal, changed, err := l.changedEarly()
	if len(changed) == 0 {
		return nil, "", err
	}
	if aside, err = l.SetAside(journal.Task, slices.Clone(changed)); err != nil {
		return nil, "", err
	}
	modified := map[string]time.Time{}
	for _, f := range changed {
		modified[f.Path] = l.modified(f.Path)
	}
	runChecks()
	for _, f := range changed {
		if now, err := l.Read(f.Path); err == nil && diff.Same(now, f.Before) && !l.modified(f.Path).Equal(modified[f.Path]) {
			paths = append(paths, f.Path)
		}
	}
	return paths, aside, nil
}

func (l *Tree) modified(path string) (at time.Time) {
	if info, err := os.Stat(l.Abs(path)); err == nil {
		at = info.ModTime()
	}
	return at
}

// Claim has TakeBack restore some generated files, and no others, though no producer has begun.
func (l *Tree) Claim(paths []string) error {
	journal, err := l.store.Journal()
	if journal == nil || len(paths) == 0 {
		return err
	}
	journal.Generated = slices.DeleteFunc(journal.Generated, func(c task.Change) bool { return !slices.Contains(paths, c.Path) })
	journal.Generates, journal.Unproduced = nil, false
	return l.store.Commit(store.Change{Closes: true, Opens: journal})
}

// BeginProducing notes that from now on a change to a generated file is the step's doing.
// One that has changed since the write, and is not among the claimed, is a save and becomes the original.
func (l *Tree) BeginProducing(t *task.Task, claimed []string) error {
	journal, changed, err := l.changedEarly()
	if journal == nil || len(journal.Generated)+len(journal.Generates) == 0 {
		return err
	}
	change := store.Change{Tasks: []*task.Task{t}, Closes: true, Opens: journal}
	for _, f := range changed {
		if !slices.Contains(claimed, f.Path) {
			i := slices.IndexFunc(journal.Generated, func(c task.Change) bool { return c.Path == f.Path })
			journal.Generated[i].Before, change.Contents = task.HashOf(f.Before), append(change.Contents, f.Before)
		}
	}
	journal.Unproduced = false
	return l.store.Commit(change)
}

// EndGenerating adds the generators' changes, whose contents are stored, to the write in the journal. They are then taken
// back by merging, as its own are. Only the files in later are left for producers, which have yet to begin.
func (l *Tree) EndGenerating(changes []task.Change, later []string) error {
	journal, err := l.store.Journal()
	if journal == nil {
		return err
	}
	journal.Generated = slices.DeleteFunc(journal.Generated, func(c task.Change) bool { return !slices.Contains(later, c.Path) })
	journal.Changes, journal.Generates, journal.Unproduced = append(journal.Changes, changes...), nil, true
	return l.store.Commit(store.Change{Closes: true, Opens: journal})
}
