package mend

import (
	"bytes"

	"mechanic/internal/lang/lex"
)

// Costs are in nats: a repair that costs 1 more is e times less likely.
const (
	costUnpaired = 30.0 // a bracket or a quote with no partner
	costMargin   = 6.0  // a line whose indentation puts it outside its brackets
	costHanging  = 3.0  // one bracket of a pair at the edge of its line, the other not
	costSibling  = 3.0  // a statement or item out of line with the one before
)

// A flaw is a place where the brackets and the indentation disagree.
// It shows where to look in a broken file, and which repairs leave a mess behind.
type flaw struct {
	at, opener int // offsets; opener is the bracket open at that point, or at itself
	cost       float64
}

type opener struct {
	lex.Token
	// The indentation of its line, and of the line where its statement began.
	indent, outer int
	inner         int  // the indentation of its latest statement or item, or -1
	hangs         bool // it ends its line
	escaped       bool // a line inside it has been found outside its margin
	hasCases      bool
	declares      bool // its latest statement is a var, let or const, which commas continue
	isHead        bool // it holds the condition of an if, for or while
	elements      int  // JSX elements open inside it
}

type layout struct {
	src           []byte
	open          []opener // the first stands for the file
	last          lex.Token
	indent, outer int
	afterHead     bool // the last token leads to a body that may have no braces
	step          int  // the file's unit of indentation
	flaws         []flaw
}

// flawsIn reads src, which is s or s after an edit.
func (s *source) flawsIn(src []byte) []flaw {
	l := layout{src: src, step: s.step, open: []opener{{indent: -1, outer: -1, inner: s.base}}}
	for t := range lex.All(src, s.dialect) {
		if t.Unclosed {
			l.blame(t.Start, t.Start, costUnpaired)
		}
		if t.Kind == lex.Comment {
			continue
		}
		if t.First {
			l.startLine(t)
		}
		l.read(t)
	}
	for _, o := range l.open[1:] {
		l.blame(len(src), o.Start, costUnpaired)
	}
	return l.flaws
}

func (l *layout) read(t lex.Token) {
	l.afterHead = t.Is(l.src, "else")
	switch top := &l.open[len(l.open)-1]; {
	case t.Kind == lex.Open:
		isHead := l.last.Is(l.src, "if") || l.last.Is(l.src, "for") || l.last.Is(l.src, "while")
		l.open = append(l.open, opener{Token: t, indent: l.indent, outer: l.outer, inner: -1, isHead: isHead})
	case t.Kind == lex.Close:
		l.afterHead = top.isHead
		l.close(t)
	case t.Is(l.src, "var") || t.Is(l.src, "let") || t.Is(l.src, "const"):
		top.declares = true
	case t.Is(l.src, "=") && l.last.First && !top.hangs && !top.isHead && top.Is(l.src, "("):
		l.blame(t.Start, top.Start, costMargin) // The next declaration has become an argument.
	case t.Kind == lex.Tag && t.Is(l.src, "<"):
		top.elements++
	case t.Kind == lex.Tag && !t.Is(l.src, ">"):
		top.elements--
	}
	l.last = t
}

func (l *layout) blame(at, opener int, cost float64) {
	l.flaws = append(l.flaws, flaw{at, opener, cost})
}

func (l *layout) startLine(t lex.Token) {
	top := &l.open[len(l.open)-1]
	l.indent = indentOf(l.src[bytes.LastIndexByte(l.src[:t.Start], '\n')+1:])
	fresh := l.startsItem(t)
	if fresh || l.indent < l.outer || top.elements > 0 || l.afterHead {
		l.outer = l.indent
	}
	first := l.last == top.Token
	top.hangs = top.hangs || first
	switch {
	case t.Kind == lex.Close:
		return
	case t.Is(l.src, "case") || t.Is(l.src, "default"):
		top.hasCases = true
		return
	case l.indent <= top.outer && !top.escaped:
		top.escaped = true
		l.blame(t.Start, top.Start, costMargin)
	case first && len(l.open) > 1 && l.indent > top.indent+l.step:
		l.blame(t.Start, top.Start, costSibling)
	case fresh && top.inner >= 0 && l.indent != top.inner && !top.hasCases:
		l.blame(t.Start, t.Start, costSibling)
	}
	if fresh {
		top.inner, top.declares = l.indent, false
	}
}

// startsItem tells a new statement or item from the next line of one.
func (l *layout) startsItem(t lex.Token) bool {
	switch {
	case l.open[len(l.open)-1].elements > 0 || l.afterHead:
		return false
	case l.last.Is(l.src, ","):
		return !l.open[len(l.open)-1].declares
	case l.last.Kind == lex.Open || l.last.Is(l.src, ";"):
		return true
	}
	joins := l.last.Kind == lex.Punct && !l.last.Is(l.src, "++") && !l.last.Is(l.src, "--")
	return !joins && t.Kind != lex.Punct && !t.Is(l.src, "extends") && !t.Is(l.src, "implements")
}

func (l *layout) close(t lex.Token) {
	closes := func(n int) bool { return n > 0 && lex.Closer(l.src[l.open[n].End-1]) == l.src[t.Start] }
	n := len(l.open) - 1
	if !closes(n) {
		if n == 0 {
			l.blame(t.Start, t.Start, costUnpaired)
			return
		}
		l.blame(t.Start, l.open[n].Start, costUnpaired)
		if n--; !closes(n) || t.First && l.indent > l.open[n].indent {
			return
		}
	}
	o := l.open[n]
	l.open = l.open[:n]
	switch {
	case t.First && l.indent != o.indent && l.indent != o.outer:
		l.blame(t.Start, o.Start, costMargin)
	case t.First != o.hangs:
		l.blame(t.Start, o.Start, costHanging)
	}
	l.outer = min(l.outer, o.outer)
}

func totalCost(flaws []flaw) (cost float64) {
	for _, f := range flaws {
		cost += f.cost
	}
	return cost
}
