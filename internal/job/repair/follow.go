package repair

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"mechanic/internal/files"
	"mechanic/internal/logs"
	"mechanic/internal/pm2"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// memory is what the log job carries across restarts. Its text is masked.
type memory struct {
	Positions map[string]logs.Position `json:"positions"`
	Failures  map[string]*sighting     `json:"failures"` // by signature
}

const memoryKey = "logs"

// sighting is a failure, and the code that it came from.
type sighting struct {
	logs.Failure
	Log string `json:"log"`
	// Code is the suspects as they were when the failure happened, less any that had changed before it was read.
	Code code `json:"suspects"`
}

// source is a log, and the PM2 process that writes it, if one does.
type source struct {
	logs.Log
	process *pm2.Process
}

// sources lists the configured logs and the error logs of the project's PM2 apps.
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
	// The apps' secrets are learned here, before any line of their logs is read.
	processes, err := j.PM2.List(ctx, j.Masker.LearnVariable)
	if j.trouble = ""; err != nil && !errors.Is(err, pm2.ErrNotRunning) {
		j.trouble = "PM2's logs are not being followed: " + err.Error()
	}
	for _, p := range processes {
		if !p.In(root) {
			continue
		}
		for _, path := range []string{p.ErrorLog, p.OutLog} {
			path = files.Rel(root, path)
			if _, named := sources[path]; named || path == files.Rel(root, p.ErrorLog) && p.ErrorLog != os.DevNull {
				sources[path] = source{logs.Log{Path: path, Root: root, Dir: p.Dir, Eager: !j.Following}, &p}
			}
		}
	}
	return sources, nil
}

// follow takes in what the logs have gained.
func (j *Logs) follow(ctx context.Context) (err error) {
	if j.memory.Positions == nil {
		if j.memory, err = store.Recall[memory](j.Store, memoryKey); err != nil {
			return err
		}
		if j.memory.Positions == nil {
			j.memory = memory{map[string]logs.Position{}, map[string]*sighting{}}
		}
	}
	if j.followed, err = j.sources(ctx); err != nil {
		return err
	}
	for path, s := range j.followed {
		failures, position, err := s.Read(j.memory.Positions[path])
		if err != nil {
			j.trouble = fmt.Sprintf("%s is not being followed: %v", path, err)
			continue
		}
		j.unsaved = j.unsaved || position != j.memory.Positions[path]
		j.memory.Positions[path] = position
		for _, f := range failures {
			j.sight(f, path)
		}
	}
	return nil
}

func (j *Logs) sight(f logs.Failure, log string) {
	const mostFailures = 100
	thrower := task.HashOf(j.read(f.File))
	// One line of code that fails is one failure, whichever user, record or caller the trace names.
	for signature, other := range j.memory.Failures {
		if other.File == f.File && other.Line == f.Line && other.Outage == f.Outage && thrower != "" && other.Code[f.File].Hash == thrower {
			f.Signature = signature
		}
	}
	known := j.memory.Failures[f.Signature]
	if known == nil && len(j.memory.Failures) >= mostFailures {
		oldest := slices.MinFunc(slices.Collect(maps.Values(j.memory.Failures)), func(a, b *sighting) int { return a.At.Compare(b.At) })
		delete(j.memory.Failures, oldest.Signature)
	}
	if known != nil {
		// It came from the code already on record if the disk still holds that, or the app still runs it.
		if since := j.code(known.Failure, known.Code); since.same(known.Code) || runsOldCode(j.followed[log].process, since, f.At) {
			known.At, known.Log = f.At, log
			return
		}
	}
	j.Masker.Refresh()
	f.Message, f.Trace, f.Address = j.Masker.Mask(f.Message), j.Masker.Mask(f.Trace), j.Masker.Mask(f.Address)
	now := j.code(f, nil)
	maps.DeleteFunc(now, func(_ string, v version) bool { return v.Written.After(f.At) })
	j.memory.Failures[f.Signature] = &sighting{Failure: f, Log: log, Code: now}
}

// save stores the memory, less the logs that have gone.
func (j *Logs) save() error {
	if !j.unsaved || j.ReadOnly {
		return nil
	}
	maps.DeleteFunc(j.memory.Positions, func(path string, _ logs.Position) bool {
		_, followed := j.followed[path]
		return !followed && j.modified(path).IsZero()
	})
	j.unsaved = false
	return store.Remember(j.Store, memoryKey, j.memory)
}
