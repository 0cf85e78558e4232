package component

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
)

// A reader passes once over a file's markup. It never fails: in broken markup it only finds fewer scripts.
type reader struct {
	src       []byte
	framework framework

	pos       int
	open      []string // the names of the open elements, and inExpression for each open brace
	scripts   []element
	rescanned int // in bytes
}

const inExpression = "{"

// Vue has "{{ a }}" in its text. The others have "{a}", in text and in tags.
type framework uint8

const (
	vue framework = iota
	svelte
	astro
)

// dialect is that of the expressions. Only Astro's may hold elements.
func (r *reader) dialect() lex.Dialect {
	if r.framework == astro {
		return lex.JSX
	}
	return lex.TS
}

type element struct {
	name       string
	attributes map[string]string
	computed   bool // some attribute's name is not known until it runs, as in {...props}
	topLevel   bool
	start, end int // of its content
	unclosed   bool
}

const space = " \t\r\n\f"

var voidElements = []string{"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}

func (r *reader) scriptElements() []element {
	for r.pos < len(r.src) && len(r.open) <= parse.MaxNesting {
		if len(r.open) > 0 && r.open[len(r.open)-1] == inExpression {
			r.expression()
		} else {
			r.until("<{")
			r.markup()
		}
	}
	return r.scripts
}

// markup reads one comment, tag or opening brace.
func (r *reader) markup() {
	switch {
	case r.skip("<!--"):
		r.through("-->")
	case r.skip("</"):
		r.close(r.until(space + ">"))
		r.through(">")
	case r.skip("<"):
		if next := r.peek(); next == '>' || next|0x20 >= 'a' && next|0x20 <= 'z' {
			r.element()
		}
	case r.framework == vue && len(r.open) > 0 && r.skip("{{"):
		r.through("}}")
	case r.framework == vue:
		r.skip("{")
	case r.framework == svelte && svelteBlockEnd(r.src[r.pos:]):
		r.through("}")
	case r.skip("{"):
		r.open = append(r.open, inExpression)
	}
}

// svelteBlockEnd matches "{/if}", which the lexer would take for the start of a regular expression.
func svelteBlockEnd(text []byte) bool {
	return len(text) > 2 && text[1] == '/' && lex.IsWordByte(text[2])
}

// expression reads code until its brace closes, or through the next tag in it.
func (r *reader) expression() {
	depth := len(r.open)
	for t := range r.tokens() {
		switch {
		case t.Kind == lex.Tag, t.Kind == lex.Punct && bytes.HasPrefix(r.src[t.Start:], []byte("<!--")):
			r.pos = t.Start
			r.markup()
			return
		case t.Kind == lex.Open && r.src[t.End-1] == '{':
			r.open = append(r.open, inExpression)
		case t.Kind == lex.Close && r.src[t.Start] == '}':
			r.open = r.open[:len(r.open)-1]
		}
		if len(r.open) < depth {
			return
		}
	}
}

// maxRescanned keeps the time linear. At a "/" the lexer may search the rest of the line, anew for each expression.
const maxRescanned = 64 << 20

// tokens reads code, and moves past each token before it yields it.
func (r *reader) tokens() iter.Seq[lex.Token] {
	return func(yield func(lex.Token) bool) {
		start := r.pos
		for t := range lex.All(r.src[start:], r.dialect()) {
			t.Start, t.End, r.pos = start+t.Start, start+t.End, start+t.End
			if t.Kind == lex.Punct && r.src[t.Start] == '/' {
				line, _, _ := bytes.Cut(r.src[t.Start:], []byte("\n"))
				r.rescanned += len(line)
			}
			if r.rescanned > maxRescanned {
				break
			}
			if !yield(t) {
				return
			}
		}
		r.pos = len(r.src)
	}
}

// close ends the innermost element of a name, and those left open inside it.
func (r *reader) close(name string) {
	for i, open := range slices.Backward(r.open) {
		if open == name {
			r.open = r.open[:i]
			return
		}
	}
}

// element reads an opening tag from its name on, and the content too if that is not markup.
func (r *reader) element() {
	e := element{name: r.until(space + "/>"), attributes: map[string]string{}, topLevel: len(r.open) == 0}
	switch selfClosing := r.attributes(&e); {
	case selfClosing, slices.Contains(voidElements, e.name):
	case r.holdsText(e):
		r.text(&e)
		if e.name == "script" {
			r.scripts = append(r.scripts, e)
		}
	default:
		r.open = append(r.open, e.name)
	}
}

func (r *reader) holdsText(e element) bool {
	if lang := e.attributes["lang"]; r.framework == vue && e.topLevel {
		return e.name != "template" || lang != "" && lang != "html"
	}
	_, astroRaw := e.attributes["is:raw"]
	_, vueRaw := e.attributes["v-pre"]
	return astroRaw || vueRaw || e.name == "script" || e.name == "style" || e.name == "textarea"
}

// text reads through an element's closing tag.
func (r *reader) text(e *element) {
	closing := "</" + e.name
	e.start = r.pos
	for r.through(closing) {
		e.end = r.pos - len(closing)
		r.skipSpace()
		if r.skip(">") {
			return
		}
	}
	e.end, e.unclosed = len(r.src), true
}

// attributes reads through the end of a tag.
func (r *reader) attributes(e *element) (selfClosing bool) {
	for r.skipSpace(); r.pos < len(r.src) && !r.skip(">"); r.skipSpace() {
		switch {
		case r.skip("/>"):
			return true
		case r.peek() == '{':
			e.computed = true
			r.braces()
		case r.skip("/"):
		default:
			name := r.until(space + "=/>")
			e.computed = e.computed || strings.ContainsAny(name, "<{") // a generator's template
			e.attributes[name] = r.value()
		}
	}
	return false
}

// value reads what follows an attribute's name.
func (r *reader) value() string {
	r.skipSpace()
	if !r.skip("=") {
		return ""
	}
	r.skipSpace()
	start := r.pos
	switch quote := string(r.peek()); quote {
	case "{":
		r.braces()
	case `"`, "'", "`":
		r.pos++
		for r.until(quote + "{"); r.peek() == '{'; r.until(quote + "{") {
			if r.framework == svelte { // class="a {b ? "c" : ""}"
				r.braces()
			} else {
				r.pos++
			}
		}
		r.skip(quote)
	default:
		r.until(space + ">")
	}
	return strings.Trim(string(r.src[start:r.pos]), "\"'`")
}

// braces reads through the partner of the "{" that comes next.
func (r *reader) braces() {
	depth := 0
	for t := range r.tokens() {
		depth += t.Nesting()
		if depth == 0 {
			return
		}
	}
}

func (r *reader) peek() byte {
	if r.pos < len(r.src) {
		return r.src[r.pos]
	}
	return 0
}

func (r *reader) skipSpace() { r.pos = len(r.src) - len(bytes.TrimLeft(r.src[r.pos:], space)) }

// skip moves past text if that is what comes next.
func (r *reader) skip(text string) bool {
	rest, found := bytes.CutPrefix(r.src[r.pos:], []byte(text))
	r.pos = len(r.src) - len(rest)
	return found
}

// through moves past the next text, or to the end of the file if there is none.
func (r *reader) through(text string) bool {
	_, rest, found := bytes.Cut(r.src[r.pos:], []byte(text))
	r.pos = len(r.src) - len(rest)
	return found
}

// until moves to the next of some characters, or to the end of the file, and returns what it passed.
func (r *reader) until(chars string) string {
	passed := r.src[r.pos:]
	if i := bytes.IndexAny(passed, chars); i >= 0 {
		passed = passed[:i]
	}
	r.pos += len(passed)
	return string(passed)
}
