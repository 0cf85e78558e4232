package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/edit"
	"mechanic/internal/llm"
	"mechanic/internal/prompt"
	"mechanic/internal/task"
)

// askModel makes one attempt with the model. A bad reply is a refused attempt, not an error.
func (x editing) askModel(ctx context.Context, try int) error {
	files, err := x.snapshot(ctx)
	if err != nil {
		return err
	}
	a := task.Attempt{By: task.Model, Try: try, Tries: x.MaxAttempts, Outcome: task.Undecided}
	changes, err := x.converse(ctx, &a, files)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, llm.ErrUnavailable) && x.unasked:
		return Later{err.Error(), time.Now().Add(30 * time.Second)}.take(ctx, x.Run)
	case err != nil && !errors.Is(err, llm.ErrIncomplete) && !errors.Is(err, edit.ErrUnusable):
		return x.giveUp(err.Error())
	case err == nil:
		err = x.vet(ctx, changes, false)
	}
	if err != nil {
		a.Outcome, a.Reason = task.Refused, x.e.Masker.Mask(err.Error())
	}
	return x.save(x.add(a, Suggestion{Files: changes}))
}

// converse gets an attempt's changes: in one call, unless Rebrief finds faults that were out of view.
func (x editing) converse(ctx context.Context, a *task.Attempt, files map[string][]byte) ([]edit.File, error) {
	const mostCalls = 8
	rebrief := x.Rebrief
	if rebrief == nil {
		rebrief = func(context.Context, map[string][]byte) *prompt.Brief { return nil }
	}
	var all []edit.File
	draft, brief, feedback := maps.Clone(files), cmp.Or(rebrief(ctx, files), &x.Brief), x.feedback()
	for call := 1; ; call++ {
		changes, asked, err := x.exchange(ctx, a, *brief, draft, feedback)
		if err != nil {
			return nil, err
		}
		draft = maps.Clone(draft) // the preview may still be reading the last one
		for _, f := range changes {
			all = slices.DeleteFunc(all, func(earlier edit.File) bool { return earlier.Path == f.Path })
			all, draft[f.Path] = append(all, edit.File{Path: f.Path, Before: files[f.Path], After: f.After}), f.After
		}
		if brief = rebrief(ctx, draft); brief == nil || call == mostCalls || !outOfView(brief.Files[0], changes, asked) {
			return all, nil
		}
		feedback = prompt.Feedback{Hint: feedback.Hint}
	}
}

// outOfView reports whether a fault that is left after changes is on a line that the prompt left out.
// One at the very end does not count: that is where a bracket that the changes left open is reported.
func outOfView(fault prompt.File, changes []edit.File, asked prompt.Prompt) bool {
	return slices.ContainsFunc(changes, func(f edit.File) bool {
		before, after := len(edit.Shown(f.Before)), len(edit.Shown(f.After))
		return f.Path == fault.Path && fault.Lines[0] < after && asked.Hides(f.Path, fault.Lines[0]+before-after)
	})
}

// exchange asks for an edit of files, and adds the call to the attempt's record.
func (x editing) exchange(ctx context.Context, a *task.Attempt, brief prompt.Brief, files map[string][]byte, feedback prompt.Feedback) ([]edit.File, prompt.Prompt, error) {
	mask, target := x.e.Masker.Mask, x.target(files)
	asked, reply, err := x.consult(ctx, consultation{
		model: x.Model, system: prompt.System, brief: brief, files: files, feedback: feedback,
		preview: func(partial string) string { return mask(edit.Diff(edit.Preview(partial, target))) },
		watch:   func(asked prompt.Prompt) func(string) error { return edit.Watch(seeing(target, asked)) },
	})
	record(a, asked, mask(reply.Text), reply.Usage)
	if err != nil {
		return nil, asked, err
	}
	var changes []edit.File
	err = x.withOwnCopy(ctx, func() (err error) {
		changes, err = edit.Apply(reply.Text, seeing(target, asked))
		return err
	})
	return changes, asked, err
}

func record(a *task.Attempt, asked prompt.Prompt, reply string, usage task.Usage) {
	if a.Prompt != "" {
		a.Prompt, a.Reply = a.Prompt+"\n\n", a.Reply+"\n\n"
	}
	a.Prompt, a.Reply, a.Narrowed = a.Prompt+asked.Text, a.Reply+reply, a.Narrowed || asked.Narrowed
	a.Usage = task.Usage{
		Model: usage.Model, Took: a.Usage.Took + usage.Took,
		PromptTokens: a.Usage.PromptTokens + usage.PromptTokens, OutputTokens: a.Usage.OutputTokens + usage.OutputTokens,
	}
}

func seeing(target edit.Target, asked prompt.Prompt) edit.Target {
	target.Shown = asked.Shown()
	return target
}

// target lets a reply reach the files as they were when the model was shown them.
func (x editing) target(files map[string][]byte) edit.Target {
	guard, dir := x.guard(), x.dir()
	return edit.Target{
		Editable: x.Rules.Editable,
		Main:     x.task.File,
		Open:     func(path string) ([]byte, error) { return files[path], guard.Path(x.Rules, path) },
		Exists:   dir.Exists,
		Unmask:   x.e.Masker.Unmask,
	}
}

func (x editing) feedback() prompt.Feedback {
	feedback := prompt.Feedback{Hint: x.task.Hint}
	// A rule's guess that nobody tried has nothing to teach.
	if a := x.latest(); a != nil && (a.By != task.Rule || a.Checked) {
		feedback.Diff, feedback.Reason = a.Diff, a.Reason
		if a.Outcome == task.Refused && strings.HasPrefix(a.Reason, "the reply ") {
			// The rest is advice about the server, which a model takes for its task.
			feedback.Reason, _, _ = strings.Cut(a.Reason, "; ")
		}
		for _, c := range a.Checks {
			if c.Status == task.Fail {
				feedback.Output = c.Output
			}
		}
	}
	// A reply in good form that did not do the job may have lacked the code that would.
	feedback.Wider = slices.ContainsFunc(x.task.Attempts, func(a task.Attempt) bool {
		return a.Step == x.Name && a.Narrowed && (a.Diff != "" || strings.Contains(a.Reply, edit.NoChanges))
	})
	return feedback
}

// consultation is one model call.
type consultation struct {
	model     *llm.Client
	system    string
	brief     prompt.Brief
	files     map[string][]byte
	feedback  prompt.Feedback
	maxTokens int
	preview   func(partial string) (diff string)
	// watch, if set, returns a judge of the reply as it arrives, whose error stops it.
	watch func(prompt.Prompt) func(delta string) error
}

// consult masks a prompt, fits it to the model's context, and streams the reply to the board.
func (r *Run) consult(ctx context.Context, c consultation) (asked prompt.Prompt, reply llm.Reply, err error) {
	model, mask := cmp.Or(c.model, r.e.Model), r.e.Masker.Mask
	r.feed.begin("finding the model", c.preview)
	defer r.feed.stop()
	info, err := model.Info(ctx)
	if err != nil {
		return asked, reply, err
	}
	if model == r.e.Model {
		r.e.Board.SetStatus(func(s *api.Status) { s.Model = info.Name })
	}
	c.brief.Task = mask(c.brief.Task)
	shown := map[string][]byte{}
	for _, f := range c.brief.Files {
		if content := c.files[f.Path]; content != nil {
			shown[f.Path] = []byte(mask(string(content)))
		}
	}
	// The size in tokens is an estimate. If the server finds it low, narrow further.
	for window, tries := info.Context, 1; ; tries++ {
		if asked, err = prompt.Build(c.brief, shown, c.feedback, window); err != nil {
			return asked, reply, err
		}
		if c.system == prompt.System {
			asked.Text += prompt.Reminder
		}
		reply, err = r.stream(ctx, model, c, asked)
		if !errors.Is(err, llm.ErrOverflow) || tries == 4 {
			return asked, reply, err
		}
		window = min(window, 2*(len(c.system)+len(asked.Text))/prompt.BytesPerToken+1024) / 2
	}
}

func (r *Run) stream(ctx context.Context, model *llm.Client, c consultation, asked prompt.Prompt) (llm.Reply, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	onText := r.feed.token
	if c.watch != nil {
		judge := c.watch(asked)
		onText = func(delta string) {
			r.feed.token(delta)
			if err := judge(delta); err != nil {
				stop(err)
			}
		}
	}
	r.feed.phase("proposing")
	return model.Chat(ctx, llm.Request{
		Messages:   []llm.Message{{Role: llm.System, Content: c.system}, {Role: llm.User, Content: asked.Text}},
		MaxTokens:  min(asked.MaxTokens, cmp.Or(c.maxTokens, asked.MaxTokens)),
		Background: r.kind.Background(),
		OnText:     onText,
		OnStatus:   r.feed.phase,
	})
}

// Question asks a model for something other than an edit.
type Question struct {
	Model  *llm.Client // nil is the main model
	System string
	Brief  prompt.Brief
	// Files holds the content of each file in Brief. They are masked, and narrowed to fit.
	Files     map[string][]byte
	MaxTokens int
	// Accept reads the reply. Its error goes back to the model, up to Tries times in all.
	Accept func(reply string) error
	Tries  int
}

// Ask returns nil once Accept has taken a reply. The reply may hold masks.
func (r *Run) Ask(ctx context.Context, q Question) error {
	var feedback prompt.Feedback
	for try := 1; ; try++ {
		_, reply, err := r.consult(ctx, consultation{q.Model, q.System, q.Brief, q.Files, feedback, q.MaxTokens, nil, nil})
		if err == nil {
			err = q.Accept(reply.Text)
		} else if !errors.Is(err, llm.ErrIncomplete) {
			return err
		}
		if err == nil || try >= q.Tries {
			return err
		}
		feedback.Reason = r.e.Masker.Mask(err.Error())
	}
}
