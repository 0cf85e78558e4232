package schema

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
)

// word is a token with its text.
type word struct {
	lex.Token
	text string
	// plain is the same for spellings that mean the same, such as SQL's `"id"` and `ID`.
	plain string
}

// phrase is a run of words, without comments.
type phrase []word

func scan(src []byte, dialect lex.Dialect) (p phrase) {
	for t := range lex.All(src, dialect) {
		if text := t.In(src); t.Kind != lex.Comment || t.Unclosed {
			p = append(p, word{t, text, text})
		}
	}
	return p
}

// String returns the words as they are written, on one line.
func (p phrase) String() string {
	var out strings.Builder
	for i, w := range p {
		if i > 0 && w.Start > p[i-1].End {
			out.WriteByte(' ')
		}
		out.WriteString(strings.ReplaceAll(w.text, "\n", " "))
	}
	return out.String()
}

// meaning is equal for phrases that differ only in layout.
func (p phrase) meaning() string {
	words := make([]string, len(p))
	for i, w := range p {
		words[i] = w.plain
	}
	return strings.Join(words, " ")
}

func (p phrase) statement(harmless bool) *Decl {
	return &Decl{Kind: Statement, Name: p.meaning(), Text: p.String(), Harmless: harmless}
}

// startsWith reports whether the phrase opens with any of some runs of words.
func (p phrase) startsWith(openings ...string) bool { return p.take(openings...) }

// take drops the first of some runs of words that the phrase opens with, and reports whether there was one.
func (p *phrase) take(openings ...string) bool {
	for _, opening := range openings {
		words := strings.Fields(opening)
		if len(*p) >= len(words) && slices.EqualFunc((*p)[:len(words)], words, func(w word, want string) bool { return strings.EqualFold(w.text, want) }) {
			*p = (*p)[len(words):]
			return true
		}
	}
	return false
}

// until takes the words before the first one outside brackets at which stop holds. It takes at least one.
func (p *phrase) until(stop func(rest phrase) bool) (taken phrase) {
	n := 0
	for depth := 0; n < len(*p) && (n == 0 || depth > 0 || !stop((*p)[n:])); n++ {
		depth += (*p)[n].Nesting()
	}
	taken, *p = (*p)[:n:n], (*p)[n:]
	return taken
}

// bracketed takes a bracket with all that it holds, and returns the inside.
func (p *phrase) bracketed(open string) (inside phrase, found bool) {
	if !p.startsWith(open) {
		return nil, false
	}
	whole := p.until(func(phrase) bool { return true })
	return whole[1:max(1, len(whole)-1)], true
}

// split cuts the phrase before each word outside brackets at which starts holds.
func (p phrase) split(starts func(rest phrase) bool) (parts []phrase) {
	for len(p) > 0 {
		parts = append(parts, p.until(starts))
	}
	return parts
}

// items splits a list at its commas.
func (p phrase) items() (items []phrase) {
	for _, item := range p.split(func(rest phrase) bool { return rest.startsWith(",") }) {
		item.take(",")
		if len(item) > 0 {
			items = append(items, item)
		}
	}
	return items
}

// unbalanced returns an *Invalid for a bracket, string or comment that does not close, which is how a half-saved file looks.
func (p phrase) unbalanced(src []byte) error {
	invalid := func(w word, message string) error { return &Invalid{parse.ProblemAt(src, w.Start, message)} }
	var open phrase
	for _, w := range p {
		switch {
		case w.Unclosed:
			return invalid(w, "this string or comment is never closed")
		case w.Kind == lex.Open && len(open) == parse.MaxNesting:
			return invalid(w, parse.ErrNesting.Error())
		case w.Kind == lex.Open:
			open = append(open, w)
		case w.Kind != lex.Close:
		case len(open) == 0 || lex.Closer(open[len(open)-1].text[0]) != w.text[0]:
			return invalid(w, fmt.Sprintf("unexpected %q", w.text))
		default:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		last := open[len(open)-1]
		return invalid(last, fmt.Sprintf("this %q is never closed", last.text))
	}
	return nil
}

// setDefault records a field's default, as a literal if it is one.
func (d *Decl) setDefault(value phrase) {
	literal := strings.ReplaceAll(value.meaning(), "- ", "-")
	switch {
	case len(value) == 1 && value[0].Kind == lex.String && len(literal) > len(`""`):
		d.set(Default, value[0].text[1:len(value[0].text)-1])
	case value.startsWith("true", "false") && len(value) == 1, literal != "" && strings.Trim(literal, "-.0123456789") == "":
		d.set(Default, literal)
	default:
		d.set(Computed, value.meaning())
	}
}
