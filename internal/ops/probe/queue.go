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
	"mechanic/internal/text/bom"
	"mechanic/internal/text/pathname"
)

const (
	// rateWindow is about how far back the drain rate looks.
	rateWindow = 15 * time.Minute
	// sampleSize is how many items are remembered from each end of a queue.
	sampleSize = 64
)

// queueTrend is a queue as it was last seen.
type queueTrend struct {
	queueSample
	At time.Time `json:"at"`
	// Moved is when an item last left, or else when items were first seen waiting.
	Moved time.Time `json:"moved"`
	// Drained over Minutes is the drain rate. Both fade with age.
	Drained float64 `json:"drained"`
	Minutes float64 `json:"minutes"`
}

func checkQueue(ctx context.Context, c *checkRun) result {
	var now queueSample
	var items []uint32
	var err error
	switch {
	case c.Command != "":
		now.Depth, err = commandDepth(ctx, c)
	case c.Path.Value != "":
		now, items, err = readQueue(pathname.Abs(c.config.Root, c.Path.Value), c.trend.Queue.queueSample, c.now)
	default:
		return c.unconfigured(c.Path, `"path" or "command"`)
	}
	if err != nil {
		return down("unreadable", "cannot read the queue: %v", err)
	}
	c.trend.Queue = c.trend.Queue.next(now, items, c.now)
	return c.queueResult(c.trend.Queue)
}

// next updates the trend from a new reading. items is the whole queue, or nil if that is not known.
func (q queueTrend) next(now queueSample, items []uint32, at time.Time) queueTrend {
	if q.At.IsZero() || at.Before(q.At) {
		return queueTrend{queueSample: now, At: at, Moved: at}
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
	q.queueSample, q.At = now, at
	return q
}

func (c *checkRun) queueResult(q queueTrend) result {
	still, stallAfter := c.now.Sub(q.Moved), cmp.Or(c.StallAfter.Duration, 30*time.Minute)
	if q.Depth > 0 && still > stallAfter {
		return degraded("stalled "+roughAge(still), "%s waiting and none has left for %s, want one within %s", count(q.Depth), duration(still), duration(stallAfter))
	}
	short, detail := count(q.Depth)+" queued", count(q.Depth)+" waiting"
	if c.Max > 0 {
		detail += ", want at most " + count(c.Max)
	}
	if q.Minutes > 0 {
		detail += fmt.Sprintf("; draining %s a minute", humanize.Commaf(math.Round(10*q.Drained/q.Minutes)/10))
	}
	return okIf(c.Max <= 0 || q.Depth <= c.Max, short, "%s", detail)
}

const largestQueue = 64 << 20

// queueSample is what a queue holds, in brief.
type queueSample struct {
	Depth int `json:"depth"`
	// Ends are checksums of the first and last items, which is where items leave.
	Ends []uint32 `json:"ends,omitempty"`
	// Stamp is the size and time of the path, so that an unchanged queue is not read again.
	Stamp string `json:"stamp,omitempty"`
}

// readQueue returns the queue at path, and a checksum of each item unless nothing has changed.
func readQueue(path string, before queueSample, now time.Time) (queueSample, []uint32, error) {
	info, err := os.Stat(path)
	if err != nil {
		return queueSample{}, nil, err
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
	head := min(sampleSize, len(items))
	return queueSample{len(items), slices.Concat(items[:head], items[max(head, len(items)-sampleSize):]), stamp}, items, err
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
	text = bytes.TrimSpace(bom.Trim(text))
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

// identity hashes an item's id if it has one, so that counting its retries is not taken for progress.
func identity(item []byte) uint32 {
	var object struct{ ID json.RawMessage }
	if item[0] == '{' && json.Unmarshal(item, &object) == nil && object.ID != nil {
		item = object.ID
	}
	return crc32.ChecksumIEEE(item)
}

// commandDepth takes the last line that is a number, since npm and the like print their own around it.
func commandDepth(ctx context.Context, c *checkRun) (int, error) {
	var stdout shortOutput
	if _, err := c.runCommand(ctx, &stdout); err != nil {
		return 0, err
	}
	output := ansi.Strip(string(stdout))
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if depth, err := strconv.Atoi(strings.TrimSpace(line)); err == nil && depth >= 0 {
			return depth, nil
		}
	}
	return 0, fmt.Errorf("the command printed %q, want a whole number", c.Masker.Mask(shell.LastLine(output)))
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
