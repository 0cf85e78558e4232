package logs

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

const (
	tailSize    = 256 << 10 // How much of a new log is read, from its end.
	backlogSize = 64 << 20  // How much of a backlog is read from its end, besides its first part.
	partSize    = 1 << 20   // What is parsed at a time.
	overlap     = 4 << 10   // Read again next time, since it may be the start of a trace.
	oneRunSize  = 64 << 10
	markSize    = 1 << 10
	settleTime  = time.Second
)

// Position is where reading of a log stopped. It is comparable, and survives JSON.
type Position struct {
	Seen     bool   `json:"seen"`
	Inode    uint64 `json:"inode,string"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified,string"`
	Mark     uint64 `json:"mark,string"`      // A hash of the bytes before Size, which shows a truncation even after regrowth.
	Resume   int64  `json:"resume"`           // Where parsing starts again.
	Done     int64  `json:"done"`             // Traces that end by here have been reported.
	Last     string `json:"last"`             // The signature of the one that ends there, in case it goes on.
	Held     bool   `json:"held"`             // An unfinished trace is held back until writing pauses.
	Ending   string `json:"ending,omitempty"` // Hashes of the lines before Size.
	Unread   int64  `json:"-"`                // The bytes that were passed over to get here, if the backlog was too large.
}

func (p Position) current(info os.FileInfo) bool {
	return p.Seen && !p.Held && p.Inode == inode(info) && p.Size == info.Size() && p.Modified == info.ModTime().UnixNano()
}

// rewritten detects a job run with "2> job.log" that has failed again with identical output. It rules out a long log, which no
// single run wrote, and `touch`, which leaves equal access and write times. Call it before reading the file.
func (p Position) rewritten(path string, info os.FileInfo) bool {
	var times unix.Stat_t
	return p.Size == info.Size() && p.Size <= oneRunSize && time.Duration(info.ModTime().UnixNano()-p.Modified) > settleTime &&
		unix.Stat(path, &times) == nil && times.Atim != times.Mtim
}

// stillHolds reports whether the file at path still holds what was read up to p.
func (p Position) stillHolds(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	mark, err := markAt(file, p.Size)
	return mark == p.Mark, err
}

func justWritten(written time.Time) bool { return time.Since(written).Abs() < settleTime }

func inode(info os.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

func markAt(file *os.File, end int64) (uint64, error) {
	text, err := readRange(file, max(0, end-markSize), end)
	return xxhash.Sum64(text), err
}

// readRange returns less than was asked if the file has just been truncated.
func readRange(file *os.File, start, end int64) ([]byte, error) {
	text := make([]byte, max(0, end-start))
	n, err := file.ReadAt(text, start)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return text[:n], err
}

// follow reads on from a position, across a rotation if there was one. info is nil for a missing log.
func (r *collector) follow(path string, info os.FileInfo, from Position, eager bool) (Position, error) {
	if info != nil && from.Inode == inode(info) {
		rewritten := from.rewritten(path, info)
		switch same, err := from.stillHolds(path); {
		case err != nil:
			return from, err
		case same && !rewritten:
			return r.readFile(path, from, eager)
		case same && !eager && justWritten(info.ModTime()): // It may be an append, which changes the time before the size.
			return from, nil
		case same:
			return r.readFile(path, Position{Seen: true}, eager)
		}
	}
	if old := rotated(path, from); old != "" {
		to, err := r.readFile(old, from, eager || info != nil)
		if info == nil { // The writer has not opened a new log yet.
			return to, err
		}
		return r.readFile(path, Position{Seen: true}, eager)
	}
	if info == nil {
		return Position{Seen: true}, nil
	}
	at, err := from.afterTrim(path)
	if err != nil {
		return from, err
	}
	return r.readFile(path, at, eager)
}

// rotated finds the log that was being read: renamed, or copied before it was truncated.
func rotated(path string, from Position) (found string) {
	if from.Inode == 0 {
		return ""
	}
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir) // Without the old file, only its last lines are lost.
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || entry.Name() == name || !info.Mode().IsRegular() {
			continue
		}
		renamed := inode(info) == from.Inode
		copied := from.Size > 0 && info.ModTime().UnixNano() >= from.Modified &&
			strings.HasPrefix(entry.Name(), strings.TrimSuffix(name, filepath.Ext(name)))
		if !renamed && !copied {
			continue
		}
		if same, _ := from.stillHolds(dir + entry.Name()); same && renamed {
			return dir + entry.Name()
		} else if same {
			found = dir + entry.Name()
		}
	}
	return found
}

func (r *collector) readFile(path string, at Position, eager bool) (Position, error) {
	file, err := os.Open(path)
	if err != nil {
		return at, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return at, err
	}
	size, written := info.Size(), info.ModTime()
	mark, err := markAt(file, size) // First, so that a truncation while reading shows next time.
	if err != nil {
		return at, err
	}
	ending, err := endingAt(file, size)
	if err != nil {
		return at, err
	}
	at.Unread = 0
	if !at.Seen {
		at = at.skipTo(size - tailSize)
	}
	for size-at.Resume > partSize {
		start := at.Resume
		if at, err = r.readPart(file, at, start+partSize, written, true); err != nil {
			return at, err
		}
		if at.Resume < start+partSize/2 { // Too long for a real line or trace, so skip it.
			at = at.skipTo(start + partSize - overlap)
		}
		// The cause of a flood is at its start, so the first part was read before skipping.
		at.Unread += max(0, size-backlogSize-at.Resume)
		at = at.skipTo(size - backlogSize)
	}
	at, err = r.readPart(file, at, size, written, !eager && justWritten(written))
	at.Seen, at.Inode, at.Size, at.Modified, at.Mark, at.Ending = true, inode(info), size, written.UnixNano(), mark, ending
	return at, err
}

// skipTo moves on to an offset, if it is ahead.
func (p Position) skipTo(offset int64) Position {
	if offset > p.Resume {
		p.Resume, p.Done, p.Last = offset, offset+overlap, "" // A trace that was cut in two would mislead.
	}
	return p
}

// readPart collects the traces from at.Resume to end. If more may follow, an unfinished last one is held.
func (r *collector) readPart(file *os.File, at Position, end int64, written time.Time, more bool) (Position, error) {
	text, err := readRange(file, at.Resume, end)
	if err != nil {
		return at, err
	}
	lines := splitLines(string(text), at.Resume)
	traces := findTraces(lines)
	at.Resume, at.Held = resumeAt(lines, traces, end), false
	before := at
	firstOpen := slices.IndexFunc(traces, func(t trace) bool { return t.open && t.end > before.Done })
	for _, t := range traces {
		if t.end <= before.Done || t.message == "" {
			continue
		}
		// Done is one offset, so whatever ends with an unfinished trace or after it is held too.
		if more && firstOpen >= 0 && t.end >= traces[firstOpen].end {
			at.Held = true
			continue
		}
		at.Done, at.Last = t.end, ""
		if failure, ok := r.project.failureOf(t); ok {
			at.Last = failure.Signature
			if t.start >= before.Done || at.Last != before.Last {
				r.count(failure, t, written)
			}
		}
	}
	return at, nil
}

// resumeAt goes back far enough to see the whole of whatever the next lines may continue.
func resumeAt(lines []line, traces []trace, end int64) int64 {
	resume := end
	for i := len(lines) - 1; i >= 0 && resume > end-overlap; i-- {
		resume = lines[i].start
	}
	recent := resume
	for _, t := range traces {
		if t.end > recent || t.open {
			resume = min(resume, t.start)
		}
	}
	return resume
}
