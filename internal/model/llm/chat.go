package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
)

const (
	// assumedContext is the context of a server that does not tell its own.
	assumedContext = 32768
	// usualReply is the limit on a reply unless the request has one. MLX would stop at 512.
	usualReply = 4096
	// usualThinking is the room for thoughts that cannot be turned off.
	usualThinking = 16384
)

// warmer is what retries add to the temperature, in turn: enough for another answer, and not too much for code.
var warmer = []float64{0.4, 0.7}

// Chat waits for its turn at the server and asks the model. Beside an error,
// the reply holds as much text as had arrived.
func (c *Client) Chat(ctx context.Context, req Request) (Reply, error) {
	r := newReading(req)
	err := c.chat(ctx, req, r)
	if req.MaxTokens > 0 && req.MaxTokens < usualReply && r.thoughtAway(req.MaxTokens) {
		// The server took the request not to think, and thought. A short limit leaves no room for that.
		r.restart()
		r, req.MaxTokens = newReading(req), usualReply
		err = c.chat(ctx, req, r)
	}
	if errors.Is(err, ErrUnavailable) || errors.Is(err, errDisconnected) {
		c.remember(nil)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return Reply{Text: endTokens().ReplaceAllString(r.text.String(), ""), Usage: r.usage}, c.presentable(err)
}

func (c *Client) chat(ctx context.Context, req Request, r *reading) error {
	s, err := c.ready(ctx, r)
	if err != nil {
		return err
	}
	r.usage.Model = s.Name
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
	ctx, r.clock = startClock(ctx, c.model.Timeout.Duration)
	defer r.clock.stop()

	// vLLM refuses a limit that cannot fit beside the prompt. Code runs to about three bytes a token.
	room := max(s.Context-size/3, s.Context/8)
	maxTokens := min(cmp.Or(req.MaxTokens, usualReply), room)
	q := query{req.Messages, maxTokens, c.model.Temperature, min(usualThinking, room-maxTokens)}
	if req.Retry > 0 {
		q.temperature = min(q.temperature+warmer[(req.Retry-1)%len(warmer)], 2)
	}
	if err := s.chat(ctx, q, r); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return r.finish()
}

// ready waits for a server that is still loading, which cannot tell its context yet.
func (c *Client) ready(ctx context.Context, r *reading) (*server, error) {
	ctx, clock := startClock(ctx, c.model.Timeout.Duration)
	defer clock.stop()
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

// tooFew reports whether a server counted fewer tokens than the messages can
// be made of. Indentation is left out, since a whole run of it may be one token.
func tooFew(tokens int, messages []Message) bool {
	dense := sizeOf(messages)
	for _, m := range messages {
		dense -= strings.Count(m.Content, " ") + strings.Count(m.Content, "\t")
	}
	return tokens < dense/6
}

func cutShort(tokens int, messages []Message) error {
	return overflow("the server read only %d tokens of %d bytes", tokens, sizeOf(messages))
}

func sizeOf(messages []Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Content)
	}
	return bytes
}
