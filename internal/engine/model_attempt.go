package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// askModel gets one candidate from the model. A bad reply is a refused attempt, not an error.
func (x editing) askModel(ctx context.Context, try, candidate int) error {
	files, err := x.snapshot(ctx)
	if err != nil {
		return err
	}
	a := task.Attempt{By: task.Model, Try: try, Tries: x.MaxAttempts, Candidate: candidate, Outcome: task.Undecided}
	changes, err := x.converse(ctx, &a, files)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, llm.ErrUnavailable) && x.unasked:
		return Later{err.Error(), time.Now().Add(30 * time.Second)}.take(ctx, x.Run)
	case err != nil && !errors.Is(err, llm.ErrIncomplete) && !errors.Is(err, reply.ErrUnusable):
		if offer := x.setAside(); offer != nil {
			x.event(err.Error())
			return x.offerAgain(*offer)
		}
		return x.giveUp(err.Error())
	case err == nil:
		if err = x.vet(ctx, changes, false); err == nil {
			changes = x.formatted(ctx, changes)
			err = x.repeatsFailure(changes)
		}
	}
	if err != nil {
		a.Outcome, a.Reason, a.Advice = task.Refused, x.e.Masker.Mask(err.Error()), llm.Advice(err)
	}
	return x.save(x.add(a, Suggestion{Files: changes}))
}

// formatted returns a diff in the project's layout, unless the guard would then refuse it.
func (x editing) formatted(ctx context.Context, files []diff.File) []diff.File {
	if x.Format == nil {
		return files
	}
	x.Say("formatting")
	tidy := slices.DeleteFunc(x.Format(ctx, files), func(f diff.File) bool { return !f.Changed() })
	if len(tidy) == 0 || x.vet(ctx, tidy, false) != nil {
		return files
	}
	return tidy
}

// repeatsFailure refuses a diff that has failed its rehearsal already, so that it is not run twice.
func (x editing) repeatsFailure(files []diff.File) error {
	if a := x.failedBefore(files); a != nil && a.Unwritten {
		return errors.New("the same diff as before, when " + a.Reason)
	}
	return nil
}

// failedBefore returns the attempt of this round in which a diff failed its rehearsal or its checks, or nil.
func (x editing) failedBefore(files []diff.File) *task.Attempt {
	for _, a := range x.round() {
		if failedItsChecks(a) && slices.EqualFunc(a.Changes, files, func(c task.Change, f diff.File) bool { return c == live.Record(f) }) {
			return &a
		}
	}
	return nil
}

// earlierReplies counts the model's candidates in the step so far.
func (x editing) earlierReplies() (n int) {
	for _, a := range x.task.Attempts {
		if x.isReply(a) {
			n++
		}
	}
	return n
}

// mostCalls bounds the calls of one attempt, and mostReads those that only ask to read more.
const mostCalls, mostReads = 16, 3

// conversation is the calls that make one attempt. There are several if
// the edit is asked for a span at a time, or if Rebrief finds further faults.
type conversation struct {
	editing
	attempt  *task.Attempt
	feedback prompt.Feedback
	mentions mentions
	// mayRead is how many more replies may ask for code in place of an edit.
	mayRead int
	// draft is the files with the replies so far in them.
	files, draft map[string][]byte
	changed      []string
	calls        int
}

// converse gets an attempt's changes.
func (x editing) converse(ctx context.Context, a *task.Attempt, files map[string][]byte) ([]diff.File, error) {
	defer x.feed.stop()
	info, err := x.findModel(ctx, x.model())
	if err != nil {
		return nil, err
	}
	rebrief := x.Rebrief
	if rebrief == nil {
		rebrief = func(context.Context, map[string][]byte) *prompt.Brief { return nil }
	}
	c := &conversation{editing: x, attempt: a, feedback: x.feedback(), files: files, draft: files}
	if c.mentions, err = c.findMentions(ctx); err != nil {
		return nil, err
	}
	if !x.model().WantsSpans(info, 0) { // a small model would copy the offer's examples
		c.mayRead = mostReads
	}
	for brief := cmp.Or(rebrief(ctx, files), &x.Brief); brief != nil && c.calls < mostCalls; c.nextFault() {
		if places := c.places(*brief, info); places != nil {
			if err := c.askForSpans(ctx, places); err != nil {
				return nil, err
			}
			brief = rebrief(ctx, c.draft)
			continue
		}
		changes, asked, err := c.askForBlocks(ctx, *brief)
		if err != nil {
			return nil, err
		}
		if brief = rebrief(ctx, c.draft); brief != nil && !outOfView(brief.Files[0], changes, asked) {
			break
		}
	}
	return c.with(nil), nil
}

// nextFault drops what was known of the fault that has just been fixed.
func (c *conversation) nextFault() {
	c.feedback, c.mentions = prompt.Feedback{Hint: c.feedback.Hint}, mentions{}
}

func (x editing) model() *llm.Client { return cmp.Or(x.Model, x.e.Model) }

// outOfView reports whether a fault that is left after changes is on a line that the prompt left out.
// One at the very end does not count: that is where a bracket that the changes left open is reported.
func outOfView(fault prompt.File, changes []diff.File, asked prompt.Prompt) bool {
	return slices.ContainsFunc(changes, func(f diff.File) bool {
		before, after := len(diff.Shown(f.Before)), len(diff.Shown(f.After))
		return f.Path == fault.Path && fault.Lines[0] < after && asked.Hides(f.Path, fault.Lines[0]+before-after)
	})
}

// askForBlocks shows the model the files and the code related to them, and leaves it to find the place.
// It asks again, with more code, each time that the model asks to read some.
func (c *conversation) askForBlocks(ctx context.Context, brief prompt.Brief) ([]diff.File, prompt.Prompt, error) {
	found, err := c.research(ctx, brief)
	if err != nil {
		return nil, prompt.Prompt{}, err
	}
	brief.Changes = c.showableChanges(ctx, brief.Changes)
	call := consultation{system: prompt.System, retry: c.earlierReplies()}
	if c.mayRead > 0 {
		call.system += prompt.ReadOffer
	}
	call.build = func(window int) (prompt.Prompt, error) {
		brief.Related = found.Related
		asked, err := c.build(brief, found.contents(c.draft), c.feedback, window)
		if c.mayRead > 0 {
			asked.Text += prompt.ReadReminder
		} else {
			asked.Text += prompt.Reminder
		}
		return asked, err
	}
	for ; ; c.mayRead-- {
		changes, asked, err := c.exchange(ctx, nil, call)
		requests, reads := errors.AsType[readRequests](err)
		if !reads {
			return changes, asked, err
		}
		err = c.reading(ctx, func() error {
			found.answer(requests, c.e.Masker.Mask)
			return nil
		})
		if err != nil {
			return nil, asked, err
		}
	}
}

// readRequests is how exchange reports a reply that asks for more code.
type readRequests []reply.Request

func (readRequests) Error() string { return "the model asked to read more" }

// exchange makes one call, adds it to the attempt's record, and puts its edit in the draft.
func (c *conversation) exchange(ctx context.Context, span *reply.Span, call consultation) ([]diff.File, prompt.Prompt, error) {
	mask, target, before := c.e.Masker.Mask, c.target(c.draft), *c
	target.Span, call.model = span, c.model()
	call.preview = func(partial string) string { return mask(diff.Unified(before.with(reply.Preview(partial, target)))) }
	call.watch = func(asked prompt.Prompt) func(string) error { return reply.Watch(seeing(target, asked)) }
	asked, answer, err := c.consult(ctx, call)
	c.calls++
	record(c.attempt, asked, mask(answer.Text), answer.Usage)
	if err != nil && !errors.Is(err, reply.ErrEnough) {
		return nil, asked, err
	}
	if requests := reply.Requests(answer.Text); requests != nil && span == nil && c.mayRead > 0 {
		return nil, asked, readRequests(requests)
	}
	var changes []diff.File
	err = c.reading(ctx, func() (err error) {
		changes, err = reply.Apply(answer.Text, seeing(target, asked))
		return err
	})
	c.draft, c.changed = maps.Clone(c.draft), slices.Clone(c.changed) // the preview may still be reading these
	for _, f := range changes {
		if c.draft[f.Path] = f.After; !slices.Contains(c.changed, f.Path) {
			c.changed = append(c.changed, f.Path)
		}
	}
	return changes, asked, err
}

// with returns the attempt's changes so far, and some more.
func (c *conversation) with(more []diff.File) (all []diff.File) {
	for _, path := range c.changed {
		all = append(all, diff.File{Path: path, Before: c.files[path], After: c.draft[path]})
	}
	return diff.Then(all, more)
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

func seeing(target reply.Target, asked prompt.Prompt) reply.Target {
	target.Shown = asked.Shown()
	return target
}

// target lets a reply reach the files as they were when the model was shown them.
func (x editing) target(files map[string][]byte) reply.Target {
	guard, dir := x.guard(), x.dir()
	return reply.Target{
		Editable: x.Rules.Editable,
		Main:     cmp.Or(x.Brief.Main, x.task.File),
		Open:     func(path string) ([]byte, error) { return files[path], guard.Path(x.Rules, path) },
		Exists:   dir.Exists,
		Unmask:   x.e.Masker.Unmask,
	}
}

func (x editing) feedback() prompt.Feedback {
	feedback := prompt.Feedback{Hint: x.task.Hint}
	// A rule's guess that nobody tried has nothing to teach.
	if a := x.latest(); a != nil && (a.By != task.Rule || a.Checked || a.Unwritten) {
		feedback.Diff, feedback.Reason = a.Diff, strings.TrimSuffix(a.Reason, a.Advice)
		for _, c := range a.Results() {
			if c.Status == task.Fail {
				feedback.Output = c.Output
			}
		}
	}
	// A reply in good form that did not do the job may have lacked the code that would.
	feedback.Wider = slices.ContainsFunc(x.task.Attempts, func(a task.Attempt) bool {
		return a.Step == x.Name && a.Narrowed && (a.Diff != "" || strings.Contains(a.Reply, reply.NoChanges))
	})
	return feedback
}
