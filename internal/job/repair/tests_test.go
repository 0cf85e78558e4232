package repair

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
	"testing/synctest"

	"mechanic/internal/config"
	"mechanic/internal/tree/files"
)

func TestPrepareWaitsForNoTestsIfTheFilesCannotBeListed(t *testing.T) {
	cfg := config.Default()
	cfg.Root = filepath.Join(t.TempDir(), "gone")
	synctest.Test(t, func(t *testing.T) { // which fails if it waits for ever
		j := NewTests(Project{Config: cfg}, MonitoredDeps{Files: files.Set{Root: cfg.Root}}, nil, nil)
		defer j.Close()
		if err := j.Prepare(t.Context()); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	})
}
