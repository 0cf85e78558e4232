package loose

import (
	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
)

// Unclosed is a bracket that the indentation shows to have lost its partner.
type Unclosed struct {
	Open   int  // where it is
	End    int  // where the code inside it ends
	Closer byte // what is missing
	// Block means that it ends its line, so that its partner had a line of its own.
	Block bool
}

// FindUnclosed returns the brackets that are still open when the indentation goes back out
// of them. A parser reports those only where the code stops making sense, often at its end.
func FindUnclosed(name string, src []byte) (found []Unclosed) {
	for _, part := range lang.Detect(name, src).Parts(src) {
		for _, u := range findUnclosed(part.In(src), part.Dialect) {
			u.Open, u.End = part.Start+u.Open, part.Start+u.End
			found = append(found, u)
		}
	}
	return found
}

func findUnclosed(src []byte, dialect lex.Dialect) (found []Unclosed) {
	type opener struct {
		Unclosed
		indent int  // of the statement that it is part of
		nested bool // some line inside it is indented, as those of a wrapper round a whole file may not be
	}
	var open []opener
	tokens, indent := lex.Split(src, dialect), 0
	for i, t := range tokens.List {
		if t.First && t.Kind != lex.Text {
			indent = len(Indent(src, t.Start))
		}
		for len(open) > 0 && t.Kind != lex.Text {
			top := &open[len(open)-1]
			top.nested = top.nested || t.First && indent > top.indent
			closes := t.Kind == lex.Close && src[t.Start] == top.Closer
			label := tokens.Is(i, "case", "default") || tokens.Is(i+1, ":")
			outside := t.First && (top.nested || !top.Block) && (indent < top.indent || indent == top.indent && !closes && !label)
			if top.Closer == 0 || !outside && (t.Kind != lex.Close || closes || top.Block) {
				break
			}
			top.End = tokens.At(i - 1).End
			found, open = append(found, top.Unclosed), open[:len(open)-1]
		}
		switch {
		case t.Kind == lex.Open:
			o := opener{Unclosed{Open: t.Start, Closer: lex.Closer(src[t.End-1]), Block: tokens.At(i + 1).First}, indent, false}
			if t.Is(src, "${") {
				o.Closer = 0
			}
			open = append(open, o)
		case t.Kind == lex.Close && len(open) > 0:
			indent, open = min(indent, open[len(open)-1].indent), open[:len(open)-1]
		}
	}
	return found
}
