package llm

import (
	"context"
	"time"
)

// clock ends a call that takes too long. A server that is loading or serving
// someone else is just silent, so the timeout runs from the first token, and the
// wait for that token has a longer limit of its own.
type clock struct {
	timeout time.Duration
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	running bool
}

func startClock(ctx context.Context, timeout time.Duration) (context.Context, *clock) {
	ctx, cancel := context.WithCancelCause(ctx)
	patience := max(5*timeout, 30*time.Second)
	return ctx, &clock{timeout: timeout, cancel: cancel, timer: time.AfterFunc(patience, func() {
		cancel(incomplete("see the server's log, or raise model.timeout", "timed out: the model had not begun to answer after %s", patience))
	})}
}

// begin starts the timeout, if it has not started yet.
func (c *clock) begin() {
	if c.running {
		return
	}
	c.running = true
	c.timer.Stop()
	c.timer = time.AfterFunc(c.timeout, func() {
		c.cancel(incomplete("raise model.timeout, or use a faster model", "timed out: the reply was not finished after %s", c.timeout))
	})
}

func (c *clock) stop() {
	c.timer.Stop()
	c.cancel(nil)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
