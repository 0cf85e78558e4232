package tree

import (
	"os"
	"path/filepath"
	"strings"

	"mechanic/internal/text/diff"
)

// Recover deals with the spare files that a crash left while f was being written or
// taken back. One that holds a person's save goes back in place.
func (d Dir) Recover(f diff.File) error {
	real, err := d.Resolve(f.Path)
	if err != nil {
		return err
	}
	path := d.Abs(real)
	entries, _ := os.ReadDir(filepath.Dir(path)) // no folder, no spare
	prefix := strings.TrimSuffix(filepath.Base(spare(path, nil)), ".tmp")
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		other := filepath.Join(filepath.Dir(path), entry.Name())
		now, _ := ReadFile(path)
		out, _ := ReadFile(other)
		exchanged := other == spare(path, now)
		if exchanged && !diff.Same(out, f.Before) && !diff.Same(out, f.After) {
			err = os.Rename(other, path)
		} else {
			err = os.Remove(other)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
