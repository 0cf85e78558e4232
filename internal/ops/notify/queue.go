package notify

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	backlog   = 32 // messages per channel
	flushTime = 3 * time.Second
)

// Queue sends in the background. Each channel has its own queue, so a dead mail
// server holds up no desktop notification.
type Queue struct {
	notifier *Notifier
	onResult func(Channel, error)
	cancel   context.CancelFunc
	sending  sync.WaitGroup

	mu           sync.Mutex
	pending      map[Channel]chan Message // nil once closed
	closeTimeout time.Duration            // how long Close waits
}

// Queue starts a queue. onResult hears the result of each message on each channel, so a
// failure can be shown until the channel's next success. It is called from any goroutine.
func (n *Notifier) Queue(onResult func(Channel, error)) *Queue {
	ctx, cancel := context.WithCancel(context.Background())
	q := &Queue{notifier: n, onResult: onResult, cancel: cancel, pending: map[Channel]chan Message{}, closeTimeout: flushTime}
	for _, channel := range n.channels(0) {
		pending := make(chan Message, backlog)
		q.pending[channel] = pending
		q.sending.Go(func() {
			for m := range pending {
				onResult(channel, n.send(ctx, channel, m))
			}
		})
	}
	return q
}

// Post never waits. A message that finds its channel's queue full is dropped, and reported as a failure.
func (q *Queue) Post(m Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.pending == nil {
		return
	}
	if m.Awaited {
		q.closeTimeout = timeout
	}
	for _, channel := range q.notifier.channels(m.To) {
		select {
		case q.pending[channel] <- m:
		default:
			// Not on the caller's goroutine, which may hold a lock that onResult takes.
			q.sending.Go(func() {
				q.onResult(channel, fmt.Errorf("%s notification: dropped, because %d others are waiting", channel, backlog))
			})
		}
	}
}

// Close sends what is waiting, for a few seconds (longer after an Awaited message) or until ctx ends.
// Later posts are ignored.
func (q *Queue) Close(ctx context.Context) {
	q.mu.Lock()
	for _, pending := range q.pending {
		close(pending)
	}
	q.pending = nil
	q.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, q.closeTimeout)
	defer cancel()
	context.AfterFunc(ctx, q.cancel)
	q.sending.Wait()
}
