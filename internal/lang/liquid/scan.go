package liquid

import (
	"bytes"

	"mechanic/internal/lang/parse"
)

const space = " \t\r\n\f\v"

// scan lists the tags, and stops at a delimiter that is not closed. It passes over the body of an
// opaque block, so that such a block's end tag comes straight after it in the list.
func (t *template) scan() (problem *parse.Problem) {
	for at := t.start; problem == nil; {
		next := nextDelimiter(t.src, at)
		if i := bytes.Index(t.src[at:next], []byte("\n<<<<<<< ")); i >= 0 {
			return t.problem(at+i+1, "unresolved merge conflict") // which Liquid would print on the page
		}
		switch {
		case next == len(t.src):
			return nil
		case t.src[next+1] == '{':
			at, problem = t.scanOutput(next)
		default:
			at, problem = t.scanTag(next)
		}
	}
	return problem
}

// nextDelimiter is the offset of the next "{{" or "{%", or the end of src.
func nextDelimiter(src []byte, at int) int {
	for {
		i := bytes.IndexByte(src[at:], '{')
		if at += i + 1; i < 0 || at == len(src) {
			return len(src)
		}
		if src[at] == '{' || src[at] == '%' {
			return at - 1
		}
	}
}

// scanOutput returns the end of the {{ … }} at start.
func (t *template) scanOutput(start int) (int, *parse.Problem) {
	rest := t.src[start+2:]
	first := min(bytes.Index(rest, []byte("}}"))+2, len(rest))
	// Shopify ends it at the first "}}". Eleventy goes on, if that is in a string.
	for _, text := range [][]byte{rest[:first], rest} {
		if i := unquoted(text, "}", "{{", "{%"); i >= 0 && bytes.HasPrefix(text[i:], []byte("}}")) {
			return start + 2 + i + 2, nil
		}
	}
	return 0, t.problem(start, "this {{ is not closed by }}")
}

// scanTag lists the {% … %} at start and what belongs to it, and returns their end.
func (t *template) scanTag(start int) (int, *parse.Problem) {
	g, markup, closed := t.tagAt(start)
	switch {
	case !closed, g.name != "#" && g.name != "liquid" && unquoted(markup, "{%") >= 0:
		return 0, t.problem(start, "this {%% is not closed by %%}")
	case g.name == "":
		return 0, t.problem(start, "this tag does not start with a name")
	case g.name == "#":
		return g.end, t.checkComment(g, markup)
	}
	t.tags = append(t.tags, g)
	if g.name == "liquid" {
		return g.end, t.scanLines(g, markup)
	}
	if !t.blockOf(g).opaque {
		return g.end, nil
	}
	closer, found := t.endOfOpaque(g)
	if !found {
		return 0, t.neverClosed(g)
	}
	t.tags = append(t.tags, closer)
	return closer.end, nil
}

// tagAt reads the tag whose "{%" is at start. Its markup is what follows the name.
func (t *template) tagAt(start int) (g tag, markup []byte, closed bool) {
	inside, _, closed := bytes.Cut(t.src[start+2:], []byte("%}"))
	g = tag{start: start, end: start + len(inside) + 4}
	g.name, markup = cutName(bytes.TrimSuffix(bytes.TrimPrefix(inside, []byte("-")), []byte("-")))
	g.bare = len(bytes.TrimLeft(markup, space)) == 0
	return g, markup, closed
}

func (t *template) checkComment(g tag, markup []byte) *parse.Problem {
	_, later, _ := bytes.Cut(markup, []byte("\n"))
	for line := range bytes.Lines(later) {
		if line = bytes.TrimLeft(line, space); len(line) > 0 && line[0] != '#' {
			return t.problem(g.start, "each line of this comment must start with #")
		}
	}
	return nil
}

// endOfOpaque finds the end tag of a block whose body is not Liquid. Only comments nest.
func (t *template) endOfOpaque(open tag) (tag, bool) {
	depth, endName := 1, open.closer().name
	for at := open.end; ; {
		i := bytes.Index(t.src[at:], []byte("{%"))
		if i < 0 {
			return tag{}, false
		}
		start := at + i
		at = start + 2
		switch name, _ := cutName(bytes.TrimPrefix(t.src[at:], []byte("-"))); {
		case name == endName:
			depth--
		case open.name == "comment" && name == "comment":
			depth++
		case open.name == "comment" && name == "raw":
			closer, found := t.endOfOpaque(tag{name: name, end: at})
			if !found {
				return tag{}, false
			}
			at = closer.end
		case open.name == "comment": // Its body is still cut into tags, so one that is not closed hides the next.
			at += max(bytes.Index(t.src[at:], []byte("%}")), 0)
		}
		if depth == 0 {
			closer, markup, closed := t.tagAt(start)
			return closer, closed && !bytes.Contains(markup, []byte("{%"))
		}
	}
}

// cutName splits a tag's name from what follows it.
func cutName(text []byte) (name string, rest []byte) {
	text = bytes.TrimLeft(text, space)
	if bytes.HasPrefix(text, []byte("#")) {
		return "#", text[1:]
	}
	n := 0
	for n < len(text) && (isWordByte(text[n]) || n > 0 && text[n] == '-' && n+1 < len(text) && isWordByte(text[n+1])) {
		n++
	}
	return string(text[:n]), text[n:]
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// unquoted is the offset of the first of some marks that is not in a string, or -1. A quote with no partner is only a character.
func unquoted(text []byte, marks ...string) int {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == '"' || c == '\'' {
			i += bytes.IndexByte(text[i+1:], c) + 1
			continue
		}
		for _, mark := range marks {
			if text[i] == mark[0] && bytes.HasPrefix(text[i:], []byte(mark)) {
				return i
			}
		}
	}
	return -1
}
