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
	"mechanic/internal/model/llm"
	"mechanic/internal/model/lookup"
	"mechanic/internal/task"
)

// scanResult is the record of a run's scan.
type scanResult struct {
	Base      string `json:"base"`
	Functions int    `json:"functions"`
	Asked     int    `json:"asked"`
	// Passages is how many of the Functions are passages of Liquid.
	Passages int `json:"passages,omitempty"`
	// Groups is how many groups of duplicates were asked about besides.
	Groups int `json:"groups,omitempty"`
	// Left is how many functions there was no time, room or model for.
	Left       int            `json:"left"`
	NotScanned map[string]int `json:"notScanned,omitempty"`
	// Suggestions are this scan's, and those that earlier runs left undecided.
	Suggestions []suggestion `json:"suggestions,omitempty"`
	Trouble     string       `json:"trouble,omitempty"`
}

const (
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
	s.Passages = len(slices.DeleteFunc(slices.Clone(found.sites), func(at site) bool { return !at.isPassage() }))
	fresh, err := r.unasked(r.unitsIn(ctx, found))
	if err != nil {
		return engine.Result{}, err
	}
	s.Left = len(fresh)
	project, failures := r.projectAt(ctx, base.Commit, found.paths), 0
	for pace := newPace(len(fresh)); s.Left > 0 && len(s.Suggestions) < mostGated && !r.outOfTime(scanShare); s.Left-- {
		next := len(fresh) - s.Left
		e.Progress(pace.at(next, r.funnel(nil)))
		failure, err := r.ask(ctx, e, fresh[next], project)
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
		if fresh[next].isGroup() {
			s.Groups++
		} else {
			s.Asked++
		}
	}
	return engine.Result{Note: s.String(), Data: task.Encode(s)}, nil
}

// unitsIn lists the groups of duplicates first, since they are few and a short night would never reach them.
func (r *run) unitsIn(ctx context.Context, found survey) []unit {
	units := r.groups(found)
	if len(units) > 0 {
		// A small model writes one span back, and a helper needs several. One that is down fails at the first question.
		if info, err := r.model.Info(ctx); err == nil && r.model.WantsSpans(info, 0) {
			r.scanned.NotScanned["groups of duplicates, which need a larger model"], units = len(units), nil
		}
	}
	for _, at := range found.sites {
		units = append(units, at.unit())
	}
	return units
}

// unasked returns the units that the model has not seen, and takes up the suggestions that wait.
func (r *run) unasked(units []unit) (fresh []unit, err error) {
	seen := map[string]bool{}
	for _, u := range units {
		if seen[u.id] {
			continue
		}
		seen[u.id] = true
		switch m, err := r.recall(u.id); {
		case err != nil:
			return nil, err
		case !m.Asked || !r.canUnmask(m.Reply, u):
			fresh = append(fresh, u)
		case m.Reply != "" && len(r.scanned.Suggestions) < mostGated:
			r.scanned.Suggestions = append(r.scanned.Suggestions, r.suggestionOf(u, m.Reply))
		}
	}
	return fresh, r.forgetOthers(slices.Collect(maps.Keys(seen)))
}

// canUnmask is false for a reply that quotes a secret and is from before a restart: masks do not outlive the process.
func (j *Job) canUnmask(reply string, u unit) bool {
	if reply == "" {
		return true
	}
	var source []byte
	for _, at := range u.sites {
		source = append(source, at.content...)
	}
	_, err := j.Masker.Unmask(reply, string(source))
	return err == nil
}

// ask puts one unit to the model, and remembers the answer at once. failure is why there was none.
func (r *run) ask(ctx context.Context, e *engine.Run, u unit, project *lookup.Project) (failure, err error) {
	const mostCuts = 2
	var reply string
	var unusable error
	question := r.questionAbout(u, project)
	question.Accept = func(text string) error {
		reply = r.Masker.Mask(text)
		_, unusable = r.apply(u, reply, func(path string) ([]byte, error) { return project.Content(path), nil })
		if errors.Is(unusable, errNothing) {
			reply, unusable = "", nil
		}
		return unusable
	}
	switch failure = e.Ask(ctx, question); {
	case ctx.Err() != nil || errors.Is(failure, llm.ErrUnavailable):
		return failure, context.Cause(ctx)
	case failure != nil && unusable == nil: // it was cut short or did not fit, which may be the server's fault
		m, err := r.recall(u.id)
		r.scanned.NotScanned["functions with no whole reply"]++
		return failure, cmp.Or(err, r.remember(u.id, memory{Cut: m.Cut + 1, Asked: m.Cut+1 >= mostCuts}))
	case reply != "":
		r.scanned.Suggestions = append(r.scanned.Suggestions, r.suggestionOf(u, reply))
	}
	return nil, r.remember(u.id, memory{Asked: true, Reply: reply})
}

func (s scanResult) String() string {
	text := fmt.Sprintf("asked about %d of %s", s.Asked, english.Plural(s.Functions, "function", ""))
	if s.Passages > 0 {
		text = fmt.Sprintf("asked about %d of %d functions and passages of Liquid", s.Asked, s.Functions)
	}
	if s.Groups > 0 {
		text += " and " + english.Plural(s.Groups, "group", "") + " of duplicates"
	}
	if s.Asked+s.Groups+s.Left == 0 && s.Functions > 0 {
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
