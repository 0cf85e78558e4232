// Package runs keeps the output of `mechanic run` where the log job finds it. Each run has a folder in
// the project's state, and holds a lock there while it lives, so a killed one is known for what it is.
package runs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/secret"
)

const (
	aboutFile = "run.json"
	lockFile  = "lock"
	logFile   = "output.log"

	// A run that has ended still counts, since a crash at start ends it.
	keptFor   = 24 * time.Hour
	mostEnded = 8
)

// Run is a command that is running, or lately was.
type Run struct {
	Command string `json:"command"` // masked
	Dir     string `json:"dir"`
	Log     string `json:"-"`

	written time.Time
}

func folder(stateDir string) string { return filepath.Join(stateDir, "runs") }

// Owns reports whether a log is, or was, a run's.
func Owns(stateDir, log string) bool { return strings.HasPrefix(log, folder(stateDir)+"/") }

// List returns a project's runs, and deletes those that ended long ago.
func List(stateDir string) []Run {
	return slices.DeleteFunc(all(stateDir), func(r Run) bool {
		return time.Since(r.written) > keptFor && r.removeIfEnded() || r.Command == ""
	})
}

// all includes a run that is only half made, which has no Command.
func all(stateDir string) (runs []Run) {
	entries, _ := os.ReadDir(folder(stateDir)) // There is none before the first run.
	for _, entry := range entries {
		dir := filepath.Join(folder(stateDir), entry.Name())
		about, _ := os.ReadFile(filepath.Join(dir, aboutFile))
		r, _ := task.Decode[Run](about)
		r.Log = filepath.Join(dir, logFile)
		for _, path := range []string{dir, r.Log} {
			if info, err := os.Stat(path); err == nil {
				r.written = info.ModTime()
			}
		}
		runs = append(runs, r)
	}
	return runs
}

func (r Run) lock() *flock.Flock {
	return flock.New(filepath.Join(filepath.Dir(r.Log), lockFile))
}

func (r Run) ended() bool {
	lock := r.lock()
	defer lock.Close()
	free, _ := lock.TryRLock()
	return free
}

func (r Run) removeIfEnded() bool { return r.ended() && os.RemoveAll(filepath.Dir(r.Log)) == nil }

// Start begins the record of a command. It replaces the ended runs of the same command, whose failures are then over.
func Start(stateDir, dir string, args []string, masker *secret.Masker) (*Recorder, error) {
	command := strings.Join(args, " ")
	prefix := fmt.Sprintf("%08x-", uint32(xxhash.Sum64String(dir+"\x00"+command)))
	ended := slices.DeleteFunc(List(stateDir), func(r Run) bool { return !r.ended() })
	slices.SortFunc(ended, func(a, b Run) int { return b.written.Compare(a.written) })
	for i, r := range ended {
		if i >= mostEnded || strings.HasPrefix(filepath.Base(filepath.Dir(r.Log)), prefix) {
			r.removeIfEnded()
		}
	}

	if err := os.MkdirAll(folder(stateDir), 0o700); err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp(folder(stateDir), prefix)
	if err != nil {
		return nil, err
	}
	r := Run{Command: clip.Words(masker.Mask(command), 80), Dir: dir, Log: filepath.Join(home, logFile)}
	lock := r.lock()
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	if err := errors.Join(os.WriteFile(r.Log, nil, 0o600), config.WritePrivate(filepath.Join(home, aboutFile), task.Encode(r))); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return newRecorder(r.Log, lock, masker), nil
}
