package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// Span is some lines of a file, which a model is shown and writes back changed.
type Span struct {
	Path     string
	From, To int // lines, counted from 0; To is not among them
	// DocFrom and DocTo are lines within it that are not shown as code, so that they are not written back.
	DocFrom, DocTo int
	// Lead, if any, is read before the code. Task follows it, and is one plain sentence about "the code above".
	Lead, Task string
	// Sampled means that the task does not say what to change. A small model then copies the code
	// unless it is asked at a high temperature, and learns nothing from being told of a failure.
	Sampled bool
	// Wanted, if set, tells the changes that were asked for from those that a model makes in passing.
	Wanted func(removed, added string) bool
	// Solved, if set, reports whether the file is fixed. The smallest part of the reply that satisfies it is taken.
	Solved func(content []byte) bool
}

// Text returns the span's lines as a model is shown them, without the indentation that they share.
func (s Span) Text(content []byte) string {
	lines, _ := s.split(diff.Shown(content))
	margin := marginOf(lines)
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}

// split returns the span's code and its documentation.
func (s Span) split(file []string) (code, doc []string) {
	if s.DocFrom < s.From || s.DocTo > s.To || s.DocFrom == s.DocTo {
		return file[s.From:s.To], nil
	}
	return slices.Concat(file[s.From:s.DocFrom], file[s.DocTo:s.To]), file[s.DocFrom:s.DocTo]
}

// withDoc puts the documentation back: above the code, or below its heading if that is where it was.
func (s Span) withDoc(code, doc []string) []string {
	at := 0
	if s.DocFrom > s.From {
		at = 1 + slices.IndexFunc(code, func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), ":") })
	}
	return slices.Insert(code, at, doc...)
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
	oldLines, docLines := s.split(seen)
	old, margin := strings.Join(oldLines, "\n"), marginOf(oldLines)
	code, err := t.Unmask(codeIn(reply), string(content))
	if err != nil {
		return nil, err
	}
	const largest = 8 << 10 // comparing tokens takes the square of their number
	if len(old) > largest || len(code) > largest {
		return nil, errors.New("the reply has no SEARCH/REPLACE block, and is too long to splice")
	}
	if s.Sampled {
		code = keepHeading(old, code, lang.Of(s.Path).Dialect)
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
	candidates, err := v.candidates(*s)
	if err != nil {
		return nil, err
	}
	for _, text := range candidates {
		lines := strings.Split(text, "\n")
		if !isCode(text) {
			lines = nil
		}
		f := diff.File{Path: s.Path, Before: content, After: doc.Splice(s.From, s.To, s.withDoc(lines, docLines))}
		if f.Changed() && (s.Solved == nil || s.Solved(f.After)) {
			return []diff.File{f}, nil
		}
	}
	if s.Solved != nil && len(v.hunks) > 0 {
		return nil, errors.New("the reply does not fix the error")
	}
	return nil, ErrUnchanged
}

var functionHeading = lazy.Regexp(`^\s*(export|async|def|func|function|const)\b.*[:{]\s*$`)

// keepHeading gives a function its first line back if the model has only left things out of it, as it does with types.
func keepHeading(old, code string, d lex.Dialect) string {
	heading, _, _ := strings.Cut(old, "\n")
	written, body, _ := strings.Cut(code, "\n")
	had, _ := tokenize(heading, d)
	has, _ := tokenize(written, d)
	for _, t := range had {
		if len(has) > 0 && has[0].text == t.text {
			has = has[1:]
		}
	}
	if len(has) > 0 || !functionHeading().MatchString(heading) || !functionHeading().MatchString(written) {
		return code
	}
	return indentOf(written) + strings.TrimSpace(heading) + "\n" + body
}

// candidates returns the texts that the span could become, in the order to try them.
func (v *revision) candidates(s Span) ([]string, error) {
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
		return []string{v.apply(meant)}, nil
	}
	const mostAlone = 8 // each costs a parse
	alone := slices.Clone(v.hunks)
	slices.SortStableFunc(alone, func(a, b diff.Span) int { return sizeOf(a) - sizeOf(b) })
	var texts []string
	for _, h := range alone[:min(len(alone), mostAlone)] {
		if s.Wanted == nil || s.Wanted(v.sides(h)) {
			texts = append(texts, v.apply([]diff.Span{h}))
		}
	}
	return append(texts, v.apply(meant)), nil
}

// previewSpan shows the whole lines that have arrived, and takes the rest to be unchanged.
func (t Target) previewSpan(partial string) []diff.File {
	s := *t.Span
	s.Solved = nil
	content, err := t.Open(s.Path)
	if err != nil || !strings.Contains(partial, "\n") {
		return nil
	}
	partial = partial[:strings.LastIndexByte(partial, '\n')]
	s.To = min(s.To, s.From+s.DocTo-s.DocFrom+strings.Count(codeIn(partial), "\n")+1, len(diff.Shown(content)))
	t.Span = &s
	files, _ := t.writeBack(partial) // Apply reports what is wrong
	return files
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
