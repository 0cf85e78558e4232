package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

const (
	// rateWindow is about how far back the drain rate looks.
	rateWindow = 15 * time.Minute
	// sampled is how many items are remembered from each end of a queue.
	sampled = 64
)

// queueNotes is a queue as it was last seen.
type queueNotes struct {
	contents
	At time.Time `json:"at"`
	// Moved is when an item last left, or else when items were first seen waiting.
	Moved time.Time `json:"moved"`
	// Drained over Minutes is the drain rate. Both fade with age.
	Drained float64 `json:"drained"`
	Minutes float64 `json:"minutes"`
}

func checkQueue(ctx context.Context, v *visit) result {
	var now contents
	var items []uint32
	var err error
	switch {
	case v.Command != "":
		now.Depth, err = commandDepth(ctx, v)
	case v.Path.Value != "":
		now, items, err = readQueue(pathname.Abs(v.config.Root, v.Path.Value), v.notes.Queue.contents, v.now)
	default:
		return v.lacking(v.Path, `"path" or "command"`)
	}
	if err != nil {
		return down("unreadable", "cannot read the queue: %v", err)
	}
	v.notes.Queue = v.notes.Queue.next(now, items, v.now)
	return v.judgeQueue(v.notes.Queue)
}

// next takes in a new look at the queue. items is all of it, where that is known.
func (q queueNotes) next(now contents, items []uint32, at time.Time) queueNotes {
	if q.At.IsZero() || at.Before(q.At) {
		return queueNotes{contents: now, At: at, Moved: at}
	}
	// Depth alone would call a queue stalled when it fills as fast as it drains.
	gone := 0
	if items != nil {
		slices.Sort(items)
		for _, item := range q.Ends {
			if _, waiting := slices.BinarySearch(items, item); !waiting {
				gone++
			}
		}
	}
	gone = max(gone, q.Depth-now.Depth)
	if gone > 0 || q.Depth == 0 {
		q.Moved = at
	}
	elapsed := at.Sub(q.At)
	fade := math.Exp(-float64(elapsed) / float64(rateWindow))
	q.Drained, q.Minutes = q.Drained*fade+float64(gone), q.Minutes*fade+elapsed.Minutes()
	q.contents, q.At = now, at
	return q
}

func (v *visit) judgeQueue(q queueNotes) result {
	still, stallAfter := v.now.Sub(q.Moved), cmp.Or(v.StallAfter.Duration, 30*time.Minute)
	if q.Depth > 0 && still > stallAfter {
		return degraded("stalled "+rough(still), "%s waiting and none has left for %s, want one within %s", count(q.Depth), brief(still), brief(stallAfter))
	}
	short, detail := count(q.Depth)+" queued", count(q.Depth)+" waiting"
	if v.Max > 0 {
		detail += ", want at most " + count(v.Max)
	}
	if q.Minutes > 0 {
		detail += fmt.Sprintf("; draining %s a minute", humanize.Commaf(math.Round(10*q.Drained/q.Minutes)/10))
	}
	return judge(v.Max <= 0 || q.Depth <= v.Max, short, "%s", detail)
}

const largestQueue = 64 << 20

// contents is what a queue holds, in brief.
type contents struct {
	Depth int `json:"depth"`
	// Ends are checksums of the first and last items, which is where items leave.
	Ends []uint32 `json:"ends,omitempty"`
	// Stamp is the size and time of the path, so that a still queue is not read again.
	Stamp string `json:"stamp,omitempty"`
}

// readQueue returns the queue at path, and a checksum of each item unless nothing has changed.
func readQueue(path string, before contents, now time.Time) (contents, []uint32, error) {
	info, err := os.Stat(path)
	if err != nil {
		return contents{}, nil, err
	}
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	var items []uint32
	switch {
	case stamp == before.Stamp:
		return before, nil, nil
	case info.IsDir():
		items, err = folderItems(path)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a file or a folder", path)
	case info.Size() > largestQueue:
		err = fmt.Errorf(`%s is over the limit of %d MB; count it with "command"`, path, largestQueue>>20)
	default:
		items, err = fileItems(path)
	}
	if now.Sub(info.ModTime()) < 2*time.Second { // another write could still get the same time
		stamp = ""
	}
	head := min(sampled, len(items))
	return contents{len(items), slices.Concat(items[:head], items[max(head, len(items)-sampled):]), stamp}, items, err
}

// folderItems leaves out folders such as done/, which would look like an item that never leaves.
func folderItems(path string) (items []uint32, err error) {
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name()[0] != '.' {
			items = append(items, crc32.ChecksumIEEE([]byte(entry.Name())))
		}
	}
	return items, err
}

func fileItems(path string) (items []uint32, err error) {
	text, err := os.ReadFile(path)
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if err != nil || len(text) == 0 {
		return nil, err
	}
	var array []json.RawMessage
	switch ext := filepath.Ext(path); {
	case ext != ".jsonl" && ext != ".ndjson" && json.Unmarshal(text, &array) == nil:
		for _, item := range array {
			items = append(items, identity(item))
		}
	case ext == ".json":
		return nil, fmt.Errorf("%s is not a JSON array", path)
	default:
		for line := range bytes.Lines(text) {
			line = bytes.TrimSpace(line)
			if len(line) > 0 {
				items = append(items, identity(line))
			}
		}
	}
	return items, nil
}

// identity goes by an item's id if it has one, so that counting its retries is not taken for progress.
func identity(item []byte) uint32 {
	var object struct{ ID json.RawMessage }
	if item[0] == '{' && json.Unmarshal(item, &object) == nil && object.ID != nil {
		item = object.ID
	}
	return crc32.ChecksumIEEE(item)
}

// commandDepth takes the last line that is a number, since npm and the like print their own around it.
func commandDepth(ctx context.Context, v *visit) (int, error) {
	var stdout shortOutput
	if _, err := v.runCommand(ctx, &stdout); err != nil {
		return 0, err
	}
	output := ansi.Strip(string(stdout))
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if depth, err := strconv.Atoi(strings.TrimSpace(line)); err == nil && depth >= 0 {
			return depth, nil
		}
	}
	return 0, fmt.Errorf("the command printed %q, want a whole number", v.Masker.Mask(shell.LastLine(output)))
}

// shortOutput refuses a command that prints the queue in place of its depth.
type shortOutput []byte

func (o *shortOutput) Write(p []byte) (int, error) {
	if len(*o)+len(p) > 1<<20 {
		return 0, errors.New("the command printed over 1 MB")
	}
	*o = append(*o, p...)
	return len(p), nil
}
