package probe

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"mechanic/internal/text/pathname"

	"github.com/dustin/go-humanize"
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
