package notify

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	backlog = 32 // messages per channel
	flush   = 3 * time.Second
)

// Queue sends in the background. Each channel has its own line, so a dead mail
// server holds up no desktop notification.
type Queue struct {
	notifier *Notifier
	onResult func(Channel, error)
	abandon  context.CancelFunc
	sending  sync.WaitGroup

	mu       sync.Mutex
	lines    map[Channel]chan Message // nil once closed
	patience time.Duration            // at Close
}

// Queue starts a queue. onResult hears how each message fared on each channel, so a
// failure can be shown until the channel's next success. It is called from any goroutine.
func (n *Notifier) Queue(onResult func(Channel, error)) *Queue {
	ctx, abandon := context.WithCancel(context.Background())
	q := &Queue{notifier: n, onResult: onResult, abandon: abandon, lines: map[Channel]chan Message{}, patience: flush}
	for _, channel := range n.channels(0) {
		line := make(chan Message, backlog)
		q.lines[channel] = line
		q.sending.Go(func() {
			for m := range line {
				onResult(channel, n.send(ctx, channel, m))
			}
		})
	}
	return q
}

// Post never waits. A message that finds its channel's line full is dropped, and reported as a failure.
func (q *Queue) Post(m Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lines == nil {
		return
	}
	if m.Awaited {
		q.patience = timeout
	}
	for _, channel := range q.notifier.channels(m.To) {
		select {
		case q.lines[channel] <- m:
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
	for _, line := range q.lines {
		close(line)
	}
	q.lines = nil
	q.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, q.patience)
	defer cancel()
	context.AfterFunc(ctx, q.abandon)
	q.sending.Wait()
}
