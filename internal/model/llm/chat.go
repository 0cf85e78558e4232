package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"
)

const (
	// assumedContext is the context of a server that does not tell its own.
	assumedContext = 32768
	// defaultReplyTokens is the limit on a reply unless the request has one. MLX would stop at 512.
	defaultReplyTokens = 4096
	// defaultThinkingTokens is the room for thoughts that cannot be turned off.
	defaultThinkingTokens = 16384
)

// retryTemperatures are added to the temperature on alternate retries: enough to change the answer, and still low enough for code.
var retryTemperatures = []float64{0.4, 0.7}

// MostVaried is the Retry with the highest temperature.
const MostVaried = 2

// Chat waits for its turn at the server and asks the model. Beside an error,
// the reply holds as much text as had arrived.
func (c *Client) Chat(ctx context.Context, req Request) (Reply, error) {
	r := newCollector(req)
	err := c.chat(ctx, req, r)
	if req.MaxTokens > 0 && req.MaxTokens < defaultReplyTokens && r.spentOnThoughts(req.MaxTokens) {
		// The model thought although it was asked not to, and used up the short limit. Retry with a longer one.
		r.restart()
		r, req.MaxTokens = newCollector(req), defaultReplyTokens
		err = c.chat(ctx, req, r)
	}
	if errors.Is(err, ErrUnavailable) || errors.Is(err, errDisconnected) {
		c.known.Store(nil)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return Reply{Text: endTokens().ReplaceAllString(r.text.String(), ""), Usage: r.usage}, c.sanitize(err)
}

func (c *Client) chat(ctx context.Context, req Request, r *collector) error {
	s, err := c.ready(ctx, r)
	if err != nil {
		return err
	}
	r.usage.Model = cmp.Or(s.Name, "the loaded model")
	size := sizeOf(req.Messages)
	if tokens := size / 4; tokens >= s.Context {
		return overflow("about %d tokens, in a context of %d", tokens, s.Context)
	}
	leave, err := queueFor(s.Endpoint).enter(ctx, c.model.Parallel, req.Background, func() { r.status("queued for the model") })
	if err != nil {
		return err
	}
	defer leave()

	started := time.Now()
	defer func() { r.usage.Took = time.Since(started) }()
	ctx, begin, stop := withDeadline(ctx, c.model.Timeout.Duration)
	defer stop()
	r.startTimeout = begin

	// vLLM refuses a limit that cannot fit beside the prompt. Code runs to about three bytes a token.
	room := max(s.Context-size/3, s.Context/8)
	maxTokens := min(cmp.Or(req.MaxTokens, defaultReplyTokens), room)
	q := query{req.Messages, maxTokens, c.model.Temperature, min(defaultThinkingTokens, room-maxTokens)}
	if req.Retry > 0 {
		q.temperature = min(q.temperature+retryTemperatures[(req.Retry-1)%len(retryTemperatures)], 2)
	}
	if err := s.chat(ctx, q, r); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return r.finish()
}

// ready waits for a server that is still loading, which cannot tell its context yet.
func (c *Client) ready(ctx context.Context, r *collector) (*server, error) {
	ctx, _, stop := withDeadline(ctx, c.model.Timeout.Duration)
	defer stop()
	for {
		s, err := c.cached(ctx)
		if err != nil {
			return nil, err
		}
		if !s.Loading {
			return s, s.absent
		}
		r.status(statusLoading)
		if err := pause(ctx, loadingPoll); err != nil {
			return nil, err
		}
	}
}

// undercounted reports whether a server counted too few tokens to have read
// all the messages. Indentation is left out, since a whole run of it may be one token.
func undercounted(tokens int, messages []Message) bool {
	dense := sizeOf(messages)
	for _, m := range messages {
		dense -= strings.Count(m.Content, " ") + strings.Count(m.Content, "\t")
	}
	return tokens < dense/6
}

func sizeOf(messages []Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Content)
	}
	return bytes
}

// withDeadline ends a call that takes too long. A server that is loading or busy is just silent, so the
// timeout starts when begin is first called, at the first token. The wait for that has a longer limit.
func withDeadline(parent context.Context, timeout time.Duration) (ctx context.Context, begin, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	patience := max(5*timeout, 30*time.Second)
	timer := time.AfterFunc(patience, func() {
		cancel(incomplete("see the server's log, or raise model.timeout", "timed out: the model had not begun to answer after %s", patience))
	})
	begin = sync.OnceFunc(func() {
		timer.Stop()
		timer = time.AfterFunc(timeout, func() {
			cancel(incomplete("raise model.timeout, or use a faster model", "timed out: the reply was not finished after %s", timeout))
		})
	})
	return ctx, begin, func() {
		timer.Stop()
		cancel(nil)
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
