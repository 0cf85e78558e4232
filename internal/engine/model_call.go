package engine

import (
	"cmp"
	"context"
	"errors"

	"mechanic/internal/api"
	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
)

// consultation is one model call.
type consultation struct {
	model  *llm.Client
	system string
	// build writes the prompt, masked, for a context of so many tokens.
	build     func(window int) (prompt.Prompt, error)
	maxTokens int
	retry     int
	quiet     bool
	preview   func(partial string) (diff string)
	// watch, if set, returns a function that sees the reply as it arrives. Its error stops the reply.
	watch func(prompt.Prompt) func(delta string) error
}

// findModel identifies a model, and says so on the board meanwhile.
func (r *Run) findModel(ctx context.Context, model *llm.Client) (llm.Info, error) {
	r.feed.begin("finding the model", nil)
	info, err := model.Info(ctx)
	if err == nil && model == r.e.Model {
		r.e.Board.SetStatus(func(s *api.Status) { s.Model = info.Name })
	}
	return info, err
}

// build masks a brief and its files, and fits them to a context.
func (r *Run) build(brief prompt.Brief, files map[string][]byte, feedback prompt.Feedback, window int) (prompt.Prompt, error) {
	brief.Task, brief.Changes = r.e.Masker.Mask(brief.Task), r.e.Masker.Mask(brief.Changes)
	paths, shown := brief.Related.Paths(), map[string][]byte{}
	for _, f := range brief.Files {
		paths = append(paths, f.Path)
	}
	for _, path := range paths {
		if content := files[path]; content != nil && shown[path] == nil {
			shown[path] = []byte(r.e.Masker.Mask(string(content)))
		}
	}
	return prompt.Build(brief, shown, feedback, window)
}

// consult sends a prompt that fits the model's context, and streams the reply to the board.
func (r *Run) consult(ctx context.Context, c consultation) (asked prompt.Prompt, reply llm.Reply, err error) {
	info, err := c.model.Info(ctx)
	if err != nil {
		return asked, reply, err
	}
	// The size in tokens is an estimate. If the server finds it low, narrow further.
	for window, tries := info.Context, 1; ; tries++ {
		if asked, err = c.build(window); err != nil {
			return asked, reply, err
		}
		reply, err = r.stream(ctx, c, asked)
		if !errors.Is(err, llm.ErrOverflow) || tries == 4 {
			return asked, reply, err
		}
		window = min(window, 2*(len(c.system)+len(asked.Text))/prompt.BytesPerToken+1024) / 2
	}
}

func (r *Run) stream(ctx context.Context, c consultation, asked prompt.Prompt) (llm.Reply, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	inspect := func(string) error { return nil }
	start := func() {
		r.feed.begin("proposing", c.preview)
		if c.watch != nil {
			inspect = c.watch(asked)
		}
	}
	start()
	defer r.feed.stop()
	messages := []llm.Message{{Role: llm.User, Content: asked.Text}}
	if c.system != "" {
		messages = append([]llm.Message{{Role: llm.System, Content: c.system}}, messages...)
	}
	return c.model.Chat(ctx, llm.Request{
		Messages:   messages,
		MaxTokens:  min(asked.MaxTokens, cmp.Or(c.maxTokens, asked.MaxTokens)),
		Retry:      c.retry,
		Background: r.kind.Traits().LowPriority,
		OnStatus:   r.feed.phase,
		OnRestart:  start,
		OnText: func(delta string) {
			if !c.quiet {
				r.feed.token(delta)
			}
			if err := inspect(delta); err != nil {
				stop(err)
			}
		},
	})
}

// Question asks a model for something that the job reads itself.
type Question struct {
	Model  *llm.Client // nil is the main model
	System string
	Brief  prompt.Brief
	// Closing ends the prompt. A small model heeds the form of reply that it reads last, and not one in System.
	Closing string
	// Files holds the content of each file in Brief. They are masked, and narrowed to fit.
	Files     map[string][]byte
	MaxTokens int
	// Accept reads the reply. Its error goes back to the model, up to Tries times in all.
	Accept func(reply string) error
	Tries  int
	// Quiet keeps the reply off the screen, so that several questions can be asked at once.
	Quiet bool
}

// Ask returns nil once Accept has taken a reply. The reply may hold masks.
// A model that wants spans is asked for the first of the brief's, if it has any.
func (r *Run) Ask(ctx context.Context, q Question) error {
	var feedback prompt.Feedback
	call := consultation{model: cmp.Or(q.Model, r.e.Model), system: q.System, maxTokens: q.MaxTokens, quiet: q.Quiet}
	call.build = func(window int) (prompt.Prompt, error) {
		asked, err := r.build(q.Brief, q.Files, feedback, window)
		asked.Text += q.Closing
		return asked, err
	}
	info, err := r.findModel(ctx, call.model)
	if err != nil {
		return err
	}
	if places := placesOf(q.Brief, q.Files, call.model.WantsSpans(info, 0)); places != nil {
		call.system, call.build = "", r.buildSpan(places[0].Spans[0], q.Files, feedback)
	}
	for ; ; call.retry++ {
		_, reply, err := r.consult(ctx, call)
		if err == nil {
			err = q.Accept(reply.Text)
		} else if !errors.Is(err, llm.ErrIncomplete) {
			return err
		}
		if err == nil || call.retry+1 >= q.Tries {
			return err
		}
		feedback.Reason = r.e.Masker.Mask(err.Error())
	}
}
