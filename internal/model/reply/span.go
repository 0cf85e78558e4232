package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// Span is some lines of a file, which a model is shown and writes back changed.
type Span struct {
	Path     string
	From, To int // lines, counted from 0; To is not among them
	// Lead, if any, is read before the code. Task follows it, and is one plain sentence about "the code above".
	Lead, Task string
	// Wanted, if set, tells the changes that were asked for from those that a model makes in passing.
	Wanted func(removed, added string) bool
	// Solved, if set, judges the file. The smallest part of the reply that satisfies it is taken.
	Solved func(content []byte) bool
}

// Text returns the span's lines as a model is shown them, without the indentation that they share.
func (s Span) Text(content []byte) string {
	lines := diff.Shown(content)[s.From:s.To]
	margin := marginOf(lines)
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}

func marginOf(lines []string) (margin string) {
	first := true
	for _, line := range lines {
		if indent := indentOf(line); isCode(line) && (first || len(indent) < len(margin)) {
			margin, first = indent, false
		}
	}
	return margin
}

// ErrUnchanged is the refusal of a reply that writes a span back as it was.
var ErrUnchanged = errors.New("the reply leaves the code as it was")

// writeBack puts a reply's code in the place of the span.
func (t Target) writeBack(reply string) ([]diff.File, error) {
	s := t.Span
	content, err := t.Open(s.Path)
	if err != nil {
		return nil, err
	}
	doc := diff.Parse(content)
	seen := doc.Shown()
	old, margin := strings.Join(seen[s.From:s.To], "\n"), marginOf(seen[s.From:s.To])
	code, err := t.Unmask(codeIn(reply), string(content))
	if err != nil {
		return nil, err
	}
	const largest = 8 << 10 // comparing tokens takes the square of their number
	if len(old) > largest || len(code) > largest {
		return nil, errors.New("the reply has no SEARCH/REPLACE block, and is too long to splice")
	}
	v := newRevision(old, code, lang.Of(s.Path).Dialect)
	for _, line := range seen[:s.From] {
		if isCode(line) && len(indentOf(line)) < len(margin) {
			v.outer = indentOf(line)
		}
	}
	if !v.related() {
		return nil, errors.New("the reply is not the code that was shown")
	}
	choices, err := v.choices(*s)
	if err != nil {
		return nil, err
	}
	for _, text := range choices {
		lines := strings.Split(text, "\n")
		if !isCode(text) {
			lines = nil
		}
		f := diff.File{Path: s.Path, Before: content, After: doc.Splice(s.From, s.To, lines)}
		if f.Changed() && (s.Solved == nil || s.Solved(f.After)) {
			return []diff.File{f}, nil
		}
	}
	if s.Solved != nil && len(v.hunks) > 0 {
		return nil, errors.New("the reply does not fix the error")
	}
	return nil, ErrUnchanged
}

// codeIn returns a reply's first fence, or else all of it.
func codeIn(reply string) string {
	if fences := parseFences(reply); len(fences) > 0 && slices.ContainsFunc(fences[0].body, isCode) {
		return strings.Join(fences[0].body, "\n")
	}
	// A fence with nothing in it closes code that was never opened.
	reply, _, _ = strings.Cut(reply, "```")
	if bare := strings.TrimSpace(reply); strings.Count(bare, "`") == 2 && bare[0] == '`' && bare[len(bare)-1] == '`' {
		return strings.Trim(bare, "`")
	}
	return strings.Trim(reply, "\r\n")
}

// choices returns the texts that the span could become, the one to try first first.
func (v *revision) choices(s Span) ([]string, error) {
	meant := slices.DeleteFunc(slices.Clone(v.hunks), v.incidental)
	if len(meant) > 0 && v.isScaffold(meant[0]) {
		meant = slices.DeleteFunc(meant[1:], func(h diff.Span) bool { return h.Start == len(v.old) })
	}
	if s.Wanted == nil {
		meant = slices.DeleteFunc(meant, v.isExample)
	} else {
		unwanted := func(h diff.Span) bool { return !s.Wanted(v.sides(h)) }
		wanted := slices.DeleteFunc(slices.Clone(meant), unwanted)
		for _, h := range meant {
			// A line that the model has moved looks like several changes, and some of them alone may well parse.
			if s.To-s.From > 1 && unwanted(h) && v.rewords(h) && slices.ContainsFunc(wanted, func(w diff.Span) bool { return v.shareLine(h, w) }) {
				removed, added := v.sides(h)
				return nil, fmt.Errorf("the reply also changes %.60q to %.60q", removed, added)
			}
		}
		meant = wanted
	}
	if s.Solved == nil {
		return []string{v.with(meant)}, nil
	}
	const mostAlone = 8 // each costs a parse
	alone := slices.Clone(v.hunks)
	slices.SortStableFunc(alone, func(a, b diff.Span) int { return sizeOf(a) - sizeOf(b) })
	var texts []string
	for _, h := range alone[:min(len(alone), mostAlone)] {
		if s.Wanted == nil || s.Wanted(v.sides(h)) {
			texts = append(texts, v.with([]diff.Span{h}))
		}
	}
	return append(texts, v.with(meant)), nil
}

func sizeOf(h diff.Span) int { return h.End - h.Start + h.ReplEnd - h.ReplStart }

// previewSpan shows the whole lines that have arrived, and takes the rest to be unchanged.
func (t Target) previewSpan(partial string) []diff.File {
	s := *t.Span
	s.Solved = nil
	content, err := t.Open(s.Path)
	if err != nil || !strings.Contains(partial, "\n") {
		return nil
	}
	arrived := strings.Count(codeIn(partial[:strings.LastIndexByte(partial, '\n')]), "\n") + 1
	s.To = min(s.To, s.From+arrived, len(diff.Shown(content)))
	t.Span = &s
	files, _ := t.writeBack(partial[:strings.LastIndexByte(partial, '\n')]) // Apply reports what is wrong
	return files
}

// ErrEnough stops a reply that holds all that is needed of it.
var ErrEnough = errors.New("the span has been written back")

// watchSpan judges a reply that writes a span back, a line at a time.
func (w *watcher) watchSpan() error {
	lines, open := w.Span.To-w.Span.From, w.fences.next.body
	if above := w.fences.next.above; w.fences.open == "" && len(above) > 0 && w.startsSpan(above[0]) {
		open = above
	}
	switch {
	case len(w.fences.fences) > 0:
		// After more than a line of prose it may be a quotation or a draft, and a diff may have more fences.
		first := w.fences.fences[0]
		if len(slices.DeleteFunc(slices.Clone(first.above), func(line string) bool { return !isCode(line) })) < 2 && !slices.ContainsFunc(first.body, isDiffLine) {
			return ErrEnough
		}
	case (w.Span.Solved != nil && len(open) > lines || w.Span.Wanted != nil && len(open) > 2*lines+8) && !slices.ContainsFunc(open, isDiffLine):
		return ErrEnough // it is making up what follows the span
	case len(open) > 2*lines+30:
		return errors.New("the reply ran far past the code that was shown, and was stopped")
	}
	return nil
}

func (w *watcher) startsSpan(line string) bool {
	first, _, _ := strings.Cut(strings.Join(w.Shown[w.Span.Path], ""), "\n")
	return newRevision(clip.Words(first, 200), clip.Words(line, 200), lang.Of(w.Span.Path).Dialect).related()
}

// Swaps returns a Wanted that accepts only one name in the place of another, in any case style.
func Swaps(old, name string) func(removed, added string) bool {
	plain := func(text string) string {
		return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "", `"`, "'").Replace(text))
	}
	return func(removed, added string) bool {
		return plain(removed) != plain(added) && strings.ReplaceAll(plain(removed), plain(old), plain(name)) == plain(added) || removed == old && added == name
	}
}
