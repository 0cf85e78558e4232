package diff

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"mechanic/internal/text/lazy"
)

// change puts text in place of the base's lines from start to end.
type change struct {
	start, end int
	text       string
}

func changesOf(spans []Span, b []string) []change {
	var changes []change
	for _, s := range spans {
		changes = append(changes, change{s.Start, s.End, strings.Join(b[s.ReplStart:s.ReplEnd], "")})
	}
	return changes
}

// patch applies changes, which are in order and do not overlap.
func patch(base []string, changes []change) []byte {
	out := []byte{}
	at := 0
	for _, c := range changes {
		out = append(append(out, strings.Join(base[at:c.start], "")...), c.text...)
		at = c.end
	}
	return append(out, strings.Join(base[at:], "")...)
}

// Merge combines what two sides did to base. It reports false if both changed the
// same lines in different ways. Changes to neighbouring lines do not conflict, and
// where we only reformatted a line that they changed, their version wins.
func Merge(base, ours, theirs []byte) ([]byte, bool) {
	switch {
	case Same(base, ours), Same(ours, theirs):
		return theirs, true
	case Same(base, theirs):
		return ours, true
	case base == nil || ours == nil || theirs == nil:
		return nil, false
	}
	lines := splitLines(string(base))
	changes := slices.Compact(bothSides(lines, ours, theirs))
	if conflict(changes) {
		return nil, false
	}
	return patch(lines, changes), true
}

// InPlace reports whether the file's present content still has the change,
// even if someone has since edited other lines or run a formatter.
func (f File) InPlace(now []byte) bool {
	if now == nil || Same(now, f.Before) || Same(now, f.After) {
		return Same(now, f.After)
	}
	return !conflict(bothSides(splitLines(string(f.After)), now, f.Before))
}

// bothSides returns the changes that lead from base to either side, in order. It leaves out
// a change of ours that only reformats lines which they edited.
func bothSides(base []string, ours, theirs []byte) []change {
	changesTo := func(side []byte) []change {
		b := splitLines(string(side))
		return changesOf(Lines(base, b), b)
	}
	reformats := func(c change) bool {
		return slices.Equal(unformatted(c.text), unformatted(strings.Join(base[c.start:c.end], "")))
	}
	theirChanges := changesTo(theirs)
	all, edits := slices.Clone(theirChanges), slices.DeleteFunc(slices.Clone(theirChanges), reformats)
	for _, whole := range changesTo(ours) {
		if i, found := slices.BinarySearchFunc(theirChanges, whole, byPlace); found && theirChanges[i] == whole {
			all = append(all, whole)
			continue
		}
		for _, c := range whole.byLine() {
			next := sort.Search(len(edits), func(i int) bool { return c.start < edits[i].end })
			if overlaps := next < len(edits) && edits[next].start < c.end; !overlaps || !reformats(c) {
				all = append(all, c)
			}
		}
	}
	slices.SortFunc(all, byPlace)
	return all
}

func byPlace(a, b change) int { return cmp.Or(a.start-b.start, a.end-b.end) }

// byLine splits a change into single lines, if it keeps the number of lines.
func (c change) byLine() (each []change) {
	lines := splitLines(c.text)
	if len(lines) != c.end-c.start {
		return []change{c}
	}
	for i, line := range lines {
		each = append(each, change{c.start + i, c.start + i + 1, line})
	}
	return each
}

// token matches a string, a word or a sign, in any language.
var token = lazy.Regexp(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`\\n]*`" + `|[\pL\pN_$]+|[^\s;]`)

// unformatted drops what formatters change: spacing, the kind of quotes, semicolons and trailing
// commas. It keeps word boundaries and the inside of strings, since a change to those is an edit.
func unformatted(text string) (tokens []string) {
	for _, p := range append(token().FindAllString(text, -1), "}") { // The end is one more place for a trailing comma.
		if n := len(tokens) - 1; n >= 0 && tokens[n] == "," && (p == ")" || p == "]" || p == "}") {
			tokens = tokens[:n]
		}
		if len(p) > 1 && (p[0] == '"' || p[0] == '\'') {
			p = "'" + p[1:len(p)-1]
		}
		tokens = append(tokens, p)
	}
	return tokens
}

func conflict(changes []change) bool {
	for i := 1; i < len(changes); i++ {
		a, b := changes[i-1], changes[i]
		// Two insertions at one place have no right order, and one after a last
		// line that lost its newline would be glued to it.
		if b.start < a.end || b.end == a.start || a.text != "" && endingOf(a.text) == "" {
			return true
		}
	}
	return false
}
