package issue

import (
	"context"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/job/issue/rank"
	"mechanic/internal/lang"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
)

// ranking is where in the base an issue's words lead. Each list has the likeliest first.
type ranking struct {
	// Ranked are the files that a fix may edit, and Suspects the functions in them.
	Ranked   []prompt.File    `json:"ranked,omitempty"`
	Suspects []prompt.Excerpt `json:"suspects,omitempty"`
	// RankedTests are the existing tests that speak of the same things.
	RankedTests []prompt.File `json:"rankedTests,omitempty"`
}

// mostRanked is how many files the model is told of.
const mostRanked = 40

func (w *work) rank(ctx context.Context, commit string, paths []string) (r ranking, err error) {
	const suspectsRoom = 24000
	tree := w.Gates.Tree.At(commit)
	release, err := tree.Hold(ctx)
	if err != nil {
		return r, err
	}
	defer release()
	var editable []rank.Ranked
	for _, f := range rank.Files(ctx, w.text(), rank.Source{Dir: tree.Root(), Paths: paths}) {
		file := prompt.File{Path: f.Path, Lines: f.Lines, Terms: f.Terms}
		switch {
		case isRunnableTest(f.Path) && len(r.RankedTests) < mostRanked:
			r.RankedTests = append(r.RankedTests, file)
		case len(editable) < mostRanked && w.forbids(f.Path) == nil:
			editable, r.Ranked = append(editable, f), append(r.Ranked, file)
		}
	}
	r.Suspects = rank.Blocks(w.text(), tree.Root(), editable, suspectsRoom)
	// An issue may share no word with its file, so any room left is filled from the tree.
	for _, path := range paths[:min(len(paths), 10*mostRanked)] {
		if len(r.Ranked) < mostRanked && indexOf(r.Ranked, path) < 0 && w.forbids(path) == nil {
			r.Ranked = append(r.Ranked, prompt.File{Path: path})
		}
	}
	return r, ctx.Err()
}

func (w *work) text() rank.Text {
	return rank.Text{Title: w.Issue.Title, Body: w.Issue.Body + "\n" + w.Remarks}
}

func isRunnableTest(name string) bool {
	return lang.Of(name).Tests != "" && guard.IsTest(name) && !scaffolding().MatchString(name)
}

// excerptOf says which parts to show of a file that may be too large to show whole.
func (w *work) excerptOf(name string) prompt.File {
	f := prompt.File{Path: name, Terms: strings.Fields(w.Issue.Title)}
	if known := slices.Concat(w.Ranked, w.RankedTests); indexOf(known, name) >= 0 {
		f = known[indexOf(known, name)]
	}
	f.Parts = slices.DeleteFunc(slices.Clone(w.Suspects), func(e prompt.Excerpt) bool { return e.Path != name })
	return f
}

// lookCloser adds the best of their other functions to the files that the model named. In the first ranking they competed
// with every file's, which can crowd out a helper that has none of the issue's words. The caller must hold the copy.
func (w *work) lookCloser(named []prompt.File, cause string) {
	const room = 12000
	var files []rank.Ranked
	for _, f := range named {
		files = append(files, rank.Ranked{Path: f.Path, Score: 1, Lines: f.Lines})
	}
	text := w.text()
	text.Body += "\n" + cause
	for _, e := range rank.Blocks(text, w.Gates.Tree.Root(), files, room) {
		f := &named[indexOf(named, e.Path)]
		if !slices.ContainsFunc(f.Parts, func(known prompt.Excerpt) bool { return known.From == e.From }) {
			f.Parts = append(f.Parts, e)
		}
	}
}

// likeliest lists up to so many files: those that hold the suspects, and with none the best ranked.
func (w *work) likeliest(most int) (names []string) {
	for _, e := range w.Suspects {
		if !slices.Contains(names, e.Path) {
			names = append(names, e.Path)
		}
	}
	if len(w.Ranked) > 0 && !slices.Contains(names, w.Ranked[0].Path) {
		names = slices.Insert(names, 0, w.Ranked[0].Path)
	}
	return names[:min(len(names), most)]
}

// places returns the likeliest functions, as alternative spans in which to ask for the fix.
func (w *work) places(files map[string][]byte) []prompt.Place {
	const mostSpans = 3
	guesses := slices.Clone(w.Suspects)
	for _, f := range w.Plan.Files {
		for _, line := range f.Lines {
			guesses = append(guesses, prompt.Excerpt{Path: f.Path, Line: line})
		}
	}
	var spans []reply.Span
	lead := w.issueForPrompt() + w.likelyCause()
	for _, e := range guesses {
		if len(spans) == mostSpans {
			break
		}
		span, found := codeAround(e, files[e.Path], lead)
		if !found {
			continue
		}
		span.Task = "Change the code above as little as it takes to resolve the issue."
		if !slices.ContainsFunc(spans, func(other reply.Span) bool { return other.Path == span.Path && other.From == span.From }) {
			spans = append(spans, span)
		}
	}
	return []prompt.Place{{Spans: spans, Guessed: true}}
}

// codeAround returns the widest short statement around an excerpt's line. An issue's words are often in a function's
// documentation, so that does not count towards its length, and is never the whole span.
func codeAround(e prompt.Excerpt, src []byte, lead string) (reply.Span, bool) {
	const mostLines = 40
	for i, span := range slices.Backward(prompt.Around(e.Path, src, e.Line)) {
		span.Lead = lead
		if span = prompt.DocFirst(span, src); i == 0 || span.To-span.From-(span.DocTo-span.DocFrom) <= mostLines {
			return span, !strings.HasPrefix(strings.TrimSpace(span.Text(src)), `"""`)
		}
	}
	return reply.Span{}, false
}
