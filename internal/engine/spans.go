package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// placesOf returns where a brief's edit goes, or nil if the model is to find that itself.
func placesOf(brief prompt.Brief, files map[string][]byte, wantsSpans bool) []prompt.Place {
	if brief.Places == nil || !wantsSpans {
		return nil
	}
	places := slices.DeleteFunc(brief.Places(files), func(p prompt.Place) bool { return len(p.Spans) == 0 })
	if len(places) == 0 || len(places) > mostCalls {
		return nil
	}
	return places
}

func (c *conversation) places(brief prompt.Brief, info llm.Info) []prompt.Place {
	earlier := c.earlierTries()
	if c.attempt.Candidate > 1 { // the form stays the same through an attempt
		earlier--
	}
	places := placesOf(brief, c.draft, c.model().WantsSpans(info, earlier))
	if places == nil {
		return nil
	}
	return c.withMentions(brief, places)
}

// withMentions adds a span for each mentioned place in an editable file, unless the job has one there.
func (c *conversation) withMentions(brief prompt.Brief, places []prompt.Place) []prompt.Place {
	const most = 4
	mentioned := c.mentions.hinted
	if !brief.SelfContained {
		mentioned = slices.Concat(mentioned, c.mentions.failed)
	}
	added := 0
	for i, m := range mentioned {
		hinted := i < len(c.mentions.hinted)
		span, fits := prompt.SpanOf(m.Excerpt, c.draft[m.Path])
		if !fits || added == most || !slices.Contains(c.Rules.Editable, m.Path) {
			continue
		}
		span.Lead, span.Task = brief.Lead, fmt.Sprintf("The code above fails with `%.200s`. Fix the cause.", m.Message)
		if hinted {
			span.Task = "Change the code above." // the hint follows
		}
		line := max(m.Line-1, span.From)
		covers := func(s reply.Span) bool { return s.Path == span.Path && (m.WholeFile || s.From <= line && line < s.To) }
		switch first := &places[0]; {
		case first.Guessed && hinted && !m.WholeFile:
			first.Spans = slices.Insert(first.Spans, added, span)
		case slices.ContainsFunc(places, func(p prompt.Place) bool {
			return covers(p.Spans[0]) || p.Guessed && slices.ContainsFunc(p.Spans, covers)
		}):
			continue
		case first.Guessed:
			first.Spans = append(first.Spans, span)
		default:
			places = append(places, prompt.Place{Spans: []reply.Span{span}, Optional: true})
		}
		added++
	}
	return places
}

// buildSpan masks the whole file, since a span alone may not show that a value is a secret.
func (r *Run) buildSpan(span reply.Span, files map[string][]byte, feedback prompt.Feedback) func(int) (prompt.Prompt, error) {
	span.Lead, span.Task = r.e.Masker.Mask(span.Lead), r.e.Masker.Mask(span.Task)
	asked := prompt.ForSpan(span, []byte(r.e.Masker.Mask(string(files[span.Path]))), feedback)
	return func(int) (prompt.Prompt, error) { return asked, nil }
}

// askForSpans has each place written back in turn. Leaving one out could make half of an edit, so it ends the attempt.
func (c *conversation) askForSpans(ctx context.Context, places []prompt.Place) error {
	var refusal error
	for i, place := range places {
		before := c.draft
		err := c.askAbout(ctx, place)
		switch {
		case err == nil:
			shift(places[i+1:], before, c.draft)
		case place.Optional && errors.Is(err, reply.ErrUnchanged):
			refusal = err
		default:
			return err
		}
	}
	if len(c.changed) == 0 && c.Rebrief != nil {
		return refusal
	}
	return nil
}

// askAbout goes through a place's spans until a reply can be used.
func (c *conversation) askAbout(ctx context.Context, place prompt.Place) (err error) {
	spans := c.inOrder(place.Spans)
	for _, next := range spans {
		span := next.Span
		if c.feedback.Hint != "" { // a person's words may ask for anything
			span.Wanted = nil
		}
		call := consultation{build: c.buildSpan(span, c.draft, c.feedback), retry: next.asked}
		if span.Sampled { // The prompt stays the same, so the server's cache has it.
			call = consultation{build: c.buildSpan(span, c.draft, prompt.Feedback{Hint: c.feedback.Hint}), retry: llm.MostVaried}
		}
		_, _, err = c.exchange(ctx, &span, call)
		unusable := errors.Is(err, reply.ErrUnusable) || errors.Is(err, llm.ErrIncomplete)
		if !unusable || place.Optional && errors.Is(err, reply.ErrUnchanged) {
			return err
		} else if c.calls >= 2*mostCalls {
			break
		}
	}
	return fmt.Errorf("%s:%d: %w", spans[0].Path, spans[0].From+1, err)
}

// askedSpan is a span, with how many of the step's earlier attempts asked for it, and how many of those made a diff.
type askedSpan struct {
	reply.Span
	asked, diffs int
}

// inOrder puts last the spans whose edit was written or shown, and did not stay.
func (c *conversation) inOrder(spans []reply.Span) (all []askedSpan) {
	for _, span := range spans {
		request, _ := c.buildSpan(span, c.draft, prompt.Feedback{})(0)
		text, counted := strings.TrimSuffix(request.Text, prompt.SpanReminder), askedSpan{Span: span}
		for _, a := range c.task.Attempts {
			if a.Step != c.Name || a.By != task.Model || !strings.Contains(a.Prompt, text) {
				continue
			}
			counted.asked++
			if a.Diff != "" {
				counted.diffs++
			}
		}
		all = append(all, counted)
	}
	slices.SortStableFunc(all, func(a, b askedSpan) int { return a.diffs - b.diffs })
	return all
}

// shift moves the spans still to be asked for along with the lines that an edit added or removed.
func shift(places []prompt.Place, before, after map[string][]byte) {
	for _, place := range places {
		for i, span := range place.Spans {
			f := diff.File{Before: before[span.Path], After: after[span.Path]}
			place.Spans[i].From, place.Spans[i].To = f.Moved(span.From), f.Moved(span.To-1)+1
		}
	}
}
