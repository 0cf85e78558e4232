package live

import (
	"errors"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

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
