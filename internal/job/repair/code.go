package repair

import (
	"os"
	"slices"
	"time"

	"mechanic/internal/files"
	"mechanic/internal/logs"
	"mechanic/internal/task"
	"mechanic/internal/workspace"
)

// suspects are the files that may hold a failure's cause: the one that threw,
// then those of its nearest callers, which may have passed it a bad value.
func suspects(f logs.Failure) (paths []string) {
	const most = 3
	for _, frame := range f.Frames {
		if len(paths) < most && !slices.Contains(paths, frame.File) {
			paths = append(paths, frame.File)
		}
	}
	return paths
}

// code is a failure's suspects as they are now. A change to any of them may have ended it.
type code struct {
	hash    task.Hash // of them all; empty if there are none, or one has gone
	files   map[string]task.Hash
	newest  string
	written time.Time // when newest was
}

func (j *Logs) code(f logs.Failure) code {
	c := code{files: map[string]task.Hash{}}
	var all []byte
	for _, path := range suspects(f) {
		content, _ := workspace.ReadFile(files.Abs(j.Config.Root, path)) // unreadable is as good as gone
		if content == nil {
			return code{newest: path}
		}
		all, c.files[path] = append(all, content...), task.HashOf(content)
		if at := j.modified(path); at.After(c.written) {
			c.newest, c.written = path, at
		}
	}
	c.hash = task.HashOf(all)
	return c
}

// holds reports whether a task's changes are all still in the code.
func (c code) holds(kept []task.Change) bool {
	return len(kept) > 0 && !slices.ContainsFunc(kept, func(change task.Change) bool { return c.files[change.Path] != change.After })
}

func (j *Logs) modified(path string) time.Time {
	info, err := os.Stat(files.Abs(j.Config.Root, path))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
