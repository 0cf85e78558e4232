package llm

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
)

func TestPersonsWorkGoesFirstAcrossClients(t *testing.T) {
	s := llmtest.New(t, llmtest.Options{})
	hold := llmtest.HoldAfter("")
	s.Queue(llmtest.Reply{Text: "ok", Hold: hold})
	s.Say("ok", "ok", "ok", "ok")

	var calls sync.WaitGroup
	queued := make(chan struct{})
	ask := func(ctx context.Context, prompt string) {
		m := s.Config()
		m.Endpoint = config.Literal(s.URL + "/v1")
		req := Request{Messages: []Message{{User, prompt}}, Background: strings.HasPrefix(prompt, "night"), OnStatus: func(status string) {
			if strings.HasPrefix(status, "queued") {
				queued <- struct{}{}
			}
		}}
		if _, err := New(m).Chat(ctx, req); !errors.Is(err, ctx.Err()) {
			t.Errorf("%s: %v", prompt, err)
		}
	}
	calls.Go(func() { ask(t.Context(), "night 0") })
	<-hold.Reached
	for _, prompt := range []string{"night 1", "person 1", "night 2", "person 2"} {
		calls.Go(func() { ask(t.Context(), prompt) })
		<-queued
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-queued; cancel() }()
	ask(ctx, "given up")
	hold.Release()
	calls.Wait()

	var order []string
	for _, req := range s.Requests() {
		order = append(order, req.Prompt)
	}
	if want := []string{"night 0", "person 1", "person 2", "night 1", "night 2"}; !slices.Equal(order, want) {
		t.Errorf("got %q", order)
	}
}

func TestParallelAdmitsThatMany(t *testing.T) {
	var q queue
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for call := 1; call <= 3; call++ {
		if _, err := q.enter(ctx, 2, false, cancel); (err != nil) != (call == 3) {
			t.Errorf("call %d: %v", call, err)
		}
	}
}
