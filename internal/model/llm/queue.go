package llm

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// queues holds one queue for each server, shared by every client in the process.
var queues sync.Map

func queueFor(endpoint string) *queue {
	q, _ := queues.LoadOrStore(strings.Replace(endpoint, "//localhost", "//127.0.0.1", 1), &queue{})
	return q.(*queue)
}

// queue admits calls in order of arrival, a person's ahead of background work.
type queue struct {
	mu      sync.Mutex
	running int
	waiting []*ticket
}

type ticket struct {
	parallel   int
	background bool
	admitted   chan struct{}
}

// enter returns when fewer than parallel calls are running and it is this one's
// turn. If that is not at once, it calls onWait first.
func (q *queue) enter(ctx context.Context, parallel int, background bool, onWait func()) (leave func(), err error) {
	t := &ticket{parallel: max(parallel, 1), background: background, admitted: make(chan struct{})}
	leave = func() { q.leave(t) }
	admitted := q.join(t)
	if admitted {
		return leave, nil
	}
	onWait()
	select {
	case <-t.admitted:
		return leave, nil
	case <-ctx.Done():
		leave()
		return nil, context.Cause(ctx)
	}
}

func (q *queue) join(t *ticket) (admitted bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	place := slices.IndexFunc(q.waiting, func(other *ticket) bool { return other.background })
	if t.background || place < 0 {
		place = len(q.waiting)
	}
	q.waiting = slices.Insert(q.waiting, place, t)
	q.admit()
	return !slices.Contains(q.waiting, t)
}

func (q *queue) leave(t *ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.Index(q.waiting, t); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	} else {
		q.running--
	}
	q.admit()
}

func (q *queue) admit() {
	for len(q.waiting) > 0 && q.running < q.waiting[0].parallel {
		close(q.waiting[0].admitted)
		q.waiting = q.waiting[1:]
		q.running++
	}
}
