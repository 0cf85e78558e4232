package reply

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/diff"
)

// apply returns the old code with the given hunks applied, in the old code's layout.
func (v *revision) apply(hunks []diff.Span) string {
	var out []token
	done, opened := 0, 0 // brackets that the hunks so far have opened
	copyOld := func(end int) {
		for ; done < end; done++ {
			t := v.old[done]
			// A line that has been put inside a new block, or taken out of one, moves with it.
			if j, isKept := v.partner[done]; isKept && opened != 0 && t.startsLine() && v.new[j].startsLine() && v.new[j].level != t.level {
				t.gap = strings.TrimSuffix(t.gap, t.indent()) + v.realIndent(j)
			}
			out = append(out, t)
		}
	}
	for i, h := range hunks {
		copyOld(h.Start)
		out, done = append(out, v.added(h)...), h.End
		opened += balance(v.new[h.ReplStart:h.ReplEnd]) - balance(v.old[h.Start:h.End])
		if done < len(v.old) && (i+1 == len(hunks) || hunks[i+1].Start > done) {
			copyOld(done + 1)
			out[len(out)-1].gap = v.gapAfter(h, out[len(out)-1].gap)
		}
	}
	copyOld(len(v.old))
	return strings.TrimPrefix(textOf(out), "\n") + v.tail
}

// added returns a hunk's new tokens, spaced as the old code is.
func (v *revision) added(h diff.Span) []token {
	added := slices.Clone(v.new[h.ReplStart:h.ReplEnd])
	for i := range added {
		t := &added[i]
		t.gap = v.realGap(h, h.ReplStart+i)
		if was := v.old[min(h.Start, len(v.old)-1)]; i == 0 && h.End > h.Start && !t.isSeparator() && was.startsLine() == t.startsLine() && (!t.startsLine() || was.level == t.level) && (was.kind == lex.Punct) == (t.kind == lex.Punct) {
			t.gap = was.gap
		}
		if t.kind == lex.String && v.dialect != lex.JSON && v.dialect != lex.Go {
			t.text = v.requoted(t.text)
		}
	}
	return added
}

// requoted gives a new string the quotes of the old code's.
func (v *revision) requoted(text string) string {
	i := slices.IndexFunc(v.old, func(t token) bool { return t.kind == lex.String })
	if inner := strings.Trim(text, `"'`); i >= 0 && len(inner) == len(text)-2 && !strings.ContainsAny(inner, `"'\`) {
		return v.old[i].text[:1] + inner + v.old[i].text[:1]
	}
	return text
}

var spacedKeywords = strings.Fields("if for while switch catch return await")

// gapAfter chooses the space before the first token that follows a hunk, given the space that it had.
func (v *revision) gapAfter(h diff.Span, had string) string {
	next := v.old[h.End]
	if h.ReplStart == h.ReplEnd {
		if first := v.old[h.Start]; next.startsLine() && first.startsLine() && (h.Start == 0 || next.kind != lex.Close) {
			return strings.TrimSuffix(first.gap, first.indent()) + next.indent()
		} else if next.startsLine() || !first.startsLine() && (next.kind == lex.Close || next.kind == lex.Punct) {
			return had
		}
		return v.old[h.Start].gap
	}
	if h.ReplEnd == len(v.new) { // what follows is a comment that the model left out
		return had
	}
	gap := v.realGap(h, h.ReplEnd)
	breaksDiffer := strings.Contains(gap, "\n") != next.startsLine() && (h.Start == h.End || !next.startsLine())
	// A space that the model left out may be a slip, but not before these.
	hugs := gap == "" && !next.startsLine() && (next.isSeparator() || next.text == "(" && v.new[h.ReplEnd-1].kind == lex.Word)
	parts := had == "" && gap != "" && (next.kind == lex.Word || slices.Contains(spacedKeywords, v.new[h.ReplEnd-1].text))
	if breaksDiffer || hugs || parts {
		return gap
	}
	return had
}

// realGap moves the space before a new token from the model's layout into the file's.
func (v *revision) realGap(h diff.Span, j int) string {
	t := v.new[j]
	switch {
	case !t.startsLine():
		return t.gap[:min(len(t.gap), 1)]
	case v.rewrapped(h):
		return " "
	}
	return strings.Repeat("\n", strings.Count(t.gap, "\n")) + v.realIndent(j)
}

// rewrapped reports whether the model broke up the line that a hunk is in, apart from the hunk itself.
func (v *revision) rewrapped(h diff.Span) bool {
	line := v.old[max(h.Start-1, 0)].line
	if h.Start == 0 || h.End < len(v.old) && v.old[h.End].line != line {
		return false
	}
	if slices.ContainsFunc(v.hunks, func(other diff.Span) bool { return v.old[max(other.Start-1, 0)].line == line && v.opensBlock(other) }) {
		return false // it made statements of the line, and those need lines of their own
	}
	for i, j := range v.partner {
		if v.old[i].line == line && i != h.End && v.new[j].startsLine() && !v.old[i].startsLine() {
			return true
		}
	}
	return false
}

// opensBlock reports whether a hunk adds the brace that starts a body, as opposed to an object.
func (v *revision) opensBlock(h diff.Span) bool {
	for j := max(h.ReplStart, 1); j < h.ReplEnd; j++ {
		if v.new[j].text == "{" && slices.Contains([]string{")", "=>", "else", "try"}, v.new[j-1].text) {
			return true
		}
	}
	return false
}

// realIndent returns the old code's indentation at a new token's level. For a
// deeper level, it adds the model's extra indentation to the nearest level above.
func (v *revision) realIndent(j int) string {
	t := v.new[j]
	if t.kind == lex.Close && t.nesting < 0 {
		return v.outer
	}
	at := func(tokens []token, level int) int {
		return slices.IndexFunc(tokens, func(other token) bool { return other.startsLine() && other.level == level })
	}
	for level := t.level; level > 0; level-- {
		i, said := at(v.old, level), at(v.new, level)
		if i < 0 || said < 0 {
			continue
		}
		real := v.old[i].indent()
		if level == t.level {
			return real
		} else if strings.HasPrefix(real, "\t") {
			return real + strings.Repeat("\t", t.level-level)
		}
		return real + t.indent()[min(len(v.new[said].indent()), len(t.indent())):]
	}
	return t.indent()
}
