package liquid

import (
	"bytes"

	"mechanic/internal/lang/parse"
)

// scanLines lists the tags within a {% liquid %} tag, which has one on each line. An "endliquid"
// follows them, so that a block can cross neither end of it.
func (t *template) scanLines(outer tag, markup []byte) *parse.Problem {
	at := outer.start + bytes.Index(t.src[outer.start:], []byte(outer.name)) + len(outer.name)
	var opaque tag // the block that is being passed over
	depth := 0
	for line := range bytes.Lines(markup) {
		name, rest := cutName(line)
		for name == "liquid" {
			name, rest = cutName(rest)
		}
		g := tag{name: name, start: at + indentOf(line), end: at + len(line), bare: len(bytes.TrimLeft(rest, space)) == 0, isLine: true}
		at = g.end
		switch {
		case depth > 0 && name == opaque.name:
			depth++
		case depth > 0 && name == opaque.closer().name:
			if depth--; depth == 0 {
				t.tags = append(t.tags, g)
			}
		case depth > 0, name == "#", name == "" && g.bare:
		case name == "", unquoted(rest, "{%") >= 0:
			return t.strayLine(outer, g, markup)
		default:
			t.tags = append(t.tags, g)
			if t.blockOf(g).opaque {
				opaque, depth = g, 1
			}
		}
	}
	if depth > 0 {
		return t.neverClosed(opaque)
	}
	t.tags = append(t.tags, tag{name: "endliquid", start: outer.end - 2, end: outer.end})
	return nil
}

// strayLine explains a line that is no tag. If the "%}" was another tag's, the line is not to blame.
func (t *template) strayLine(outer, line tag, markup []byte) *parse.Problem {
	if bytes.Contains(markup, []byte("{%")) {
		return t.problem(outer.start, "this {%% is not closed by %%}")
	}
	return t.problem(line.start, "each line in %s must start with a tag's name or #", outer)
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
