package repair

import (
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"time"

	"mechanic/internal/job/repair/logs"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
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

// suspectVersions is a snapshot of a failure's suspects, by path.
type suspectVersions map[string]version

// version is one file's content. Versions are compared by hash, since a reverted attempt changes the time but not the code.
type version struct {
	Hash    task.Hash `json:"hash"`
	Written time.Time `json:"written"`
	// Line is a checksum of the line that the trace names, by which to find it once it has moved.
	Line uint32 `json:"line,omitempty"`
}

// readSuspects takes a snapshot of a failure's suspects. A file that is unchanged since was keeps its earlier write time.
func (j *Logs) readSuspects(f logs.Failure, was suspectVersions) suspectVersions {
	now := suspectVersions{}
	for _, path := range suspects(f) {
		content := j.read(path)
		v := version{Hash: task.HashOf(content), Written: j.modified(path)}
		if v.Hash != "" && v.Hash == was[path].Hash {
			now[path] = was[path]
			continue
		}
		frame := f.Frames[slices.IndexFunc(f.Frames, func(frame logs.Frame) bool { return frame.File == path })]
		if lines := diff.Shown(content); frame.Line >= 1 && frame.Line <= len(lines) {
			v.Line = checksum(lines[frame.Line-1])
		}
		now[path] = v
	}
	return now
}

func checksum(line string) uint32 { return crc32.ChecksumIEEE([]byte(strings.TrimSpace(line))) }

func (c suspectVersions) same(other suspectVersions) bool {
	return maps.EqualFunc(c, other, func(a, b version) bool { return a.Hash == b.Hash })
}

// newest returns the file that was written last.
func (c suspectVersions) newest() (path string, written time.Time) {
	for _, p := range slices.Sorted(maps.Keys(c)) {
		if c[p].Written.After(written) {
			path, written = p, c[p].Written
		}
	}
	return path, written
}

// holds reports whether a task's changes are all in the code.
func (c suspectVersions) holds(kept []task.Change) bool {
	return len(kept) > 0 && !slices.ContainsFunc(kept, func(change task.Change) bool { return c[change.Path].Hash != change.After })
}

// outdated reports whether the code has moved on since a failure: the file that threw has changed,
// or a calling line has gone. Other edits to a caller's file do not count.
func (j *Logs) outdated(s *loggedFailure, now suspectVersions) bool {
	if hash := now[s.File].Hash; hash == "" || hash != s.Code[s.File].Hash {
		return true
	}
	for path, was := range s.Code {
		isCall := func(line string) bool { return checksum(line) == was.Line }
		if was.Line != 0 && was.Hash != now[path].Hash && !slices.ContainsFunc(diff.Shown(j.read(path)), isCall) {
			return true
		}
	}
	return false
}

// read treats an unreadable file as missing.
func (j *Logs) read(path string) []byte {
	content, _ := tree.ReadFile(pathname.Abs(j.Config.Root, path))
	return content
}
