package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/engine"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// scanResult is the record of a run's scan.
type scanResult struct {
	Base      string `json:"base"`
	Functions int    `json:"functions"`
	Asked     int    `json:"asked"`
	// Left is how many functions there was no time, room or model for.
	Left       int            `json:"left"`
	NotScanned map[string]int `json:"notScanned,omitempty"`
	// Suggestions are this scan's, and those that earlier runs left undecided.
	Suggestions []suggestion `json:"suggestions,omitempty"`
	Trouble     string       `json:"trouble,omitempty"`
}

const (
	contextLines = 30
	// scanShare is the part of a night that may go on asking. The rest is kept for the gates.
	scanShare = 0.75
	// mostFailures in a row mean that the fault is the server's, and not the functions'.
	mostFailures = 5
)

func (r *run) scan(ctx context.Context, e *engine.Run) (engine.Result, error) {
	base, err := r.Gates.Tree.Fetch(ctx)
	if err != nil {
		return engine.Result{}, err
	}
	found, err := r.survey(ctx, base.Commit)
	if err != nil {
		return engine.Result{}, err
	}
	s := &r.scanned
	*s = scanResult{Base: base.Commit, Functions: len(found.sites), NotScanned: found.notScanned}
	fresh, err := r.unasked(found.sites)
	if err != nil {
		return engine.Result{}, err
	}
	s.Left = len(fresh)
	failures := 0
	for pace := newPace(len(fresh)); s.Left > 0 && len(s.Suggestions) < mostGated && !r.outOfTime(scanShare); s.Asked, s.Left = s.Asked+1, s.Left-1 {
		e.Progress(pace.at(s.Asked, r.funnel(nil)))
		failure, err := r.ask(ctx, e, fresh[s.Asked])
		if err != nil {
			return engine.Result{}, err
		}
		failures++
		if failure == nil {
			failures = 0
		} else if failures == mostFailures || errors.Is(failure, llm.ErrUnavailable) {
			s.Trouble = r.Masker.Mask(failure.Error()) // what it has suggested so far is still worth gating
			break
		}
	}
	return engine.Result{Note: s.String(), Data: task.Encode(s)}, nil
}

// unasked returns the functions that the model has not seen, and takes up the suggestions that wait.
func (r *run) unasked(sites []site) (fresh []site, err error) {
	seen := map[string]bool{}
	for _, at := range sites {
		if seen[at.id] {
			continue
		}
		seen[at.id] = true
		switch m, err := r.recall(at.id); {
		case err != nil:
			return nil, err
		case !m.Asked || !r.canUnmask(m.Reply, at):
			fresh = append(fresh, at)
		case m.Reply != "" && len(r.scanned.Suggestions) < mostGated:
			r.scanned.Suggestions = append(r.scanned.Suggestions, r.suggestionOf(at, m.Reply))
		}
	}
	return fresh, r.forgetOthers(slices.Collect(maps.Keys(seen)))
}

// canUnmask is false for a reply that quotes a secret and is from before a restart: masks do not outlive the process.
func (j *Job) canUnmask(reply string, at site) bool {
	if reply == "" {
		return true
	}
	_, err := j.Masker.Unmask(reply, string(at.content))
	return err == nil
}

// ask puts one function to the model, and remembers the answer at once. failure is why there was none.
func (r *run) ask(ctx context.Context, e *engine.Run, at site) (failure, err error) {
	const mostCuts = 2
	var reply string
	var unusable error
	first := min(at.Line, contextLines+1)
	opening := r.Masker.Mask(strings.TrimSpace(diff.Shown([]byte(at.In(at.content)))[0])) // before it is cut
	failure = e.Ask(ctx, engine.Question{
		Model: r.model, System: r.instructions(), Tries: 2,
		Brief: prompt.Brief{
			Task:  fmt.Sprintf("Improve the function %s, which begins:\n%.200s", at.Name, opening),
			Files: []prompt.File{{Path: at.path, Lines: []int{first, first + (at.LastLine-at.Line)/2, first + at.LastLine - at.Line}}},
			Places: func(files map[string][]byte) []prompt.Place {
				return r.places(at.path, files[at.path], first, at.LastLine-at.Line)
			},
		},
		Files: map[string][]byte{at.path: []byte(at.lines(contextLines).In(at.content))},
		Accept: func(text string) error {
			reply = r.Masker.Mask(text)
			_, unusable = r.apply(at, reply)
			if errors.Is(unusable, errNothing) {
				reply, unusable = "", nil
			}
			return unusable
		},
	})
	switch {
	case ctx.Err() != nil || errors.Is(failure, llm.ErrUnavailable):
		return failure, context.Cause(ctx)
	case failure != nil && unusable == nil: // it was cut short or did not fit, which may be the server's fault
		m, err := r.recall(at.id)
		r.scanned.NotScanned["functions with no whole reply"]++
		return failure, cmp.Or(err, r.remember(at.id, memory{Cut: m.Cut + 1, Asked: m.Cut+1 >= mostCuts}))
	case reply != "":
		r.scanned.Suggestions = append(r.scanned.Suggestions, r.suggestionOf(at, reply))
	}
	return nil, r.remember(at.id, memory{Asked: true, Reply: reply})
}

// places asks a small model to write a function back, which starts on a line and has so many more.
func (j *Job) places(path string, src []byte, line, more int) []prompt.Place {
	from, to := syntax.Problem{Line: line}.Offset(src), syntax.Problem{Line: line + more}.Offset(src)
	span, fits := prompt.Lines(path, src, from, to+1)
	if !fits {
		return nil
	}
	var aims []string
	for _, pass := range j.Config.Improve.Passes {
		aims = append(aims, passHelp[pass])
	}
	span.Task = "Improve the function above, keeping what it does, only if " + strings.Join(aims, ", or ") + ". Otherwise leave it as it is."
	return []prompt.Place{{Spans: []reply.Span{span}}}
}

var passHelp = map[string]string{
	"resilience": "it crashes with a TypeError on a missing value, and a small check would prevent that",
	"efficiency": "it does needless work, such as a search inside a loop, or the same thing computed twice",
	"dry":        "it repeats itself, or repeats a function beside it",
}

func (j *Job) instructions() string {
	var text strings.Builder
	text.WriteString("You improve one function of a working program. Suggest a change only if:\n")
	for _, pass := range j.Config.Improve.Passes {
		fmt.Fprintf(&text, "- %s: %s\n", pass, passHelp[pass])
	}
	fmt.Fprintf(&text, `
Most functions need nothing: then reply only %s.
Otherwise reply with your one best change, in this form:

KIND: one sentence that says why
<<<<<<< SEARCH
the original lines, copied exactly from the function
=======
the improved lines
>>>>>>> REPLACE

In place of KIND, write %s.
Both versions will be run. For every input that works today, the result, the errors thrown, and the calls to other modules and their order must stay the same.
Keep the function's name and parameters. Change no other function, add no dependency, and never catch an error to hide it. Keep any word that starts with MASKED_ as it is.`,
		reply.NoChanges, strings.Join(j.Config.Improve.Passes, " or "))
	return text.String()
}

func (s scanResult) String() string {
	text := fmt.Sprintf("asked about %d of %s", s.Asked, english.Plural(s.Functions, "function", ""))
	if s.Asked+s.Left == 0 && s.Functions > 0 {
		text = "no function has changed since the last scan"
	}
	if s.Left > 0 {
		text += fmt.Sprintf("; %d left for the next run", s.Left)
	}
	var skipped []string
	for _, why := range slices.Sorted(maps.Keys(s.NotScanned)) {
		skipped = append(skipped, fmt.Sprintf("%s (%d)", why, s.NotScanned[why]))
	}
	if len(skipped) > 0 {
		text += "; not scanned: " + strings.Join(skipped, ", ")
	}
	return text
}
