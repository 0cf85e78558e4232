package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"mechanic/internal/job/repair/logs"
	"mechanic/internal/job/repair/runs"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// logState is what the log job carries across restarts. Its text is masked.
type logState struct {
	Positions map[string]logs.Position  `json:"positions"`
	Failures  map[string]*loggedFailure `json:"failures"` // by signature
	// LeftOut has the log of each failure for which there was no room, by signature.
	LeftOut map[string]string `json:"leftOut,omitempty"`
}

// Each failure holds a trace, and all are stored whenever a log grows.
const mostFailures, mostPinned = 100, 20

const stateKey = "logs"

// loggedFailure is a failure, and the code that it came from.
type loggedFailure struct {
	logs.Failure
	Log string `json:"log"`
	// Code is the suspects as they were when the failure happened, less any that had changed before it was read.
	Code suspectVersions `json:"suspects"`
	// Pinned keeps its place in a flood, which would otherwise replace each failure before its fix could be proposed.
	Pinned   bool `json:"pinned,omitempty"`
	unmasked bool
}

// source is a log, and the PM2 process that writes it, if one does.
type source struct {
	logs.Log
	process *pm2.Process
	command string // if it is the output of `mechanic run`
}

// sources lists the configured logs, the output of `mechanic run`, and the error logs of the project's PM2 apps.
func (j *Logs) sources(ctx context.Context) (map[string]source, error) {
	root := j.Config.Root
	paths, err := files.Glob(root, j.Config.Repair.Logs)
	if err != nil {
		return nil, j.Config.Wrong("repair.logs", err.Error(), "")
	}
	sources := map[string]source{}
	for _, path := range paths {
		sources[path] = source{Log: logs.Log{Path: path, Root: root, Eager: !j.Following}}
	}
	for _, run := range runs.List(j.Config.StateDir) {
		sources[run.Log] = source{Log: logs.Log{Path: run.Log, Root: root, Dir: run.Dir, Eager: !j.Following, Whole: true}, command: run.Command}
	}
	// The apps' secrets are learned here, before any line of their logs is read.
	processes, err := j.PM2.List(ctx, j.Masker.LearnVariable)
	j.pm2Problem = ""
	if err != nil && !errors.Is(err, pm2.ErrNotRunning) {
		j.pm2Problem = "PM2's logs are not being followed: " + err.Error()
	}
	for _, p := range processes {
		if !p.In(root) {
			continue
		}
		for _, path := range []string{p.ErrorLog, p.OutLog} {
			path = pathname.Rel(root, path)
			if _, named := sources[path]; named || path == pathname.Rel(root, p.ErrorLog) && p.ErrorLog != os.DevNull {
				sources[path] = source{Log: logs.Log{Path: path, Root: root, Dir: p.Dir, Eager: !j.Following}, process: &p}
			}
		}
	}
	return sources, nil
}

// follow reads the new failures in every log.
func (j *Logs) follow(ctx context.Context) (err error) {
	if j.state.Positions == nil {
		if j.state, err = store.Recall[logState](j.Store, stateKey); err != nil {
			return err
		}
		if j.state.Positions == nil {
			j.state = logState{Positions: map[string]logs.Position{}, Failures: map[string]*loggedFailure{}}
		}
	}
	if j.followed, err = j.sources(ctx); err != nil {
		return err
	}
	j.forgetReplacedRuns()
	j.unread = j.denied()
	for path, s := range j.followed {
		failures, position, err := s.Read(j.state.Positions[path])
		if err != nil {
			j.unread[path] = fmt.Sprintf("it is not being followed: %v", err)
			continue
		}
		if position.Unread > 0 {
			j.unread[path] = humanize.IBytes(uint64(position.Unread)) + " in the middle of what it has gained was not read"
		}
		j.unsaved = j.unsaved || position != j.state.Positions[path]
		j.state.Positions[path] = position
		for _, f := range failures {
			j.addFailure(f, path)
		}
	}
	j.maskNew()
	return nil
}

// forgetReplacedRuns drops the failures of a run whose log has been deleted. If they are still there, the new run logs them.
func (j *Logs) forgetReplacedRuns() {
	for signature, f := range j.state.Failures {
		if _, followed := j.followed[f.Log]; !followed && runs.Owns(j.Config.StateDir, f.Log) {
			delete(j.state.Failures, signature)
			j.unsaved = true
		}
	}
}

// maskNew masks the failures that were just added. It is slow, so it waits until a flood has been cut down.
func (j *Logs) maskNew() {
	learnSecrets := sync.OnceFunc(j.Masker.Refresh)
	for _, f := range j.state.Failures {
		if f.unmasked {
			learnSecrets()
			f.Message, f.Trace, f.Address, f.unmasked = j.Masker.Mask(f.Message), j.Masker.Mask(f.Trace), j.Masker.Mask(f.Address), false
		}
	}
}

// denied returns the configured logs that cannot even be looked for, with the reasons.
func (j *Logs) denied() map[string]string {
	reasons := map[string]string{}
	for _, pattern := range j.Config.Repair.Logs {
		if base, glob := files.SplitGlob(j.Config.Root, pattern); glob != "" {
			if _, err := os.ReadDir(base); files.Denial(err) != nil {
				reasons[pattern] = "its folder " + files.Denial(err).Error()
			}
		}
	}
	return reasons
}

func (m *logState) pinned() (n int) {
	for _, f := range m.Failures {
		if f.Pinned {
			n++
		}
	}
	return n
}

// worth ranks failures by how much is lost with each.
func (f *loggedFailure) worth() int {
	switch {
	case f.Pinned:
		return 2
	case f.File != "":
		return 1
	}
	return 0
}

// dropOldest forgets the oldest of the failures that are worth least, and counts it as left out.
func (m *logState) dropOldest() {
	const mostCounted = 10_000
	oldest := slices.MinFunc(slices.Collect(maps.Values(m.Failures)), func(a, b *loggedFailure) int {
		return cmp.Or(a.worth()-b.worth(), a.At.Compare(b.At), cmp.Compare(a.Signature, b.Signature))
	})
	delete(m.Failures, oldest.Signature)
	if m.LeftOut == nil {
		m.LeftOut = map[string]string{}
	}
	if len(m.LeftOut) < mostCounted {
		m.LeftOut[oldest.Signature] = oldest.Log
	}
}

func (j *Logs) addFailure(f logs.Failure, log string) {
	fileHash := task.HashOf(j.read(f.File))
	// Failures at the same line of the same code are one failure, whatever their messages and callers.
	for signature, other := range j.state.Failures {
		if other.File == f.File && other.Line == f.Line && other.Outage == f.Outage && fileHash != "" && other.Code[f.File].Hash == fileHash {
			f.Signature = signature
		}
	}
	known := j.state.Failures[f.Signature]
	delete(j.state.LeftOut, f.Signature)
	if known == nil && len(j.state.Failures) >= mostFailures {
		j.state.dropOldest()
	}
	if known != nil {
		// It is a repeat if the recorded code is still on disk, or the app still runs it.
		if since := j.readSuspects(known.Failure, known.Code); since.same(known.Code) || runsOldCode(j.followed[log].process, since, f.At) {
			known.At, known.Log = f.At, log
			return
		}
	}
	now := j.readSuspects(f, nil)
	maps.DeleteFunc(now, func(_ string, v version) bool { return v.Written.After(f.At) })
	j.state.Failures[f.Signature] = &loggedFailure{
		Failure: f, Log: log, Code: now, unmasked: true,
		Pinned: known != nil && known.Pinned || f.File != "" && j.state.pinned() < mostPinned,
	}
}

// save stores the state, less the logs that have gone.
func (j *Logs) save() error {
	if !j.unsaved || j.ReadOnly {
		return nil
	}
	maps.DeleteFunc(j.state.Positions, func(path string, _ logs.Position) bool {
		_, followed := j.followed[path]
		return !followed && j.modified(path).IsZero()
	})
	j.unsaved = false
	return store.Remember(j.Store, stateKey, j.state)
}
