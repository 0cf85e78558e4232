package workspace

import (
	"errors"

	"mechanic/internal/edit"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// Record names a change by its hashes.
func Record(f edit.File) task.Change {
	return task.Change{Path: f.Path, Before: task.HashOf(f.Before), After: task.HashOf(f.After)}
}

// Load returns the bytes of recorded changes.
func Load(s *store.Store, changes []task.Change) ([]edit.File, error) {
	var files []edit.File
	for _, c := range changes {
		before, errBefore := s.Content(c.Before)
		after, errAfter := s.Content(c.After)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		files = append(files, edit.File{Path: c.Path, Before: before, After: after})
	}
	return files, nil
}

// Paths lists the files' paths.
func Paths(files []edit.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}
