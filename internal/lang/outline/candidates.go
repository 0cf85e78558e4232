package outline

import (
	"errors"
	"regexp"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
	"mechanic/internal/text/lazy"
)

// candidate is what looks like a function.
type candidate struct {
	Function
	block int  // the byte after the "{" of a function that is not an arrow
	bare  bool // an arrow's one parameter has no brackets
}

// candidates lists what looks like a function. It limits their nesting, because arrows
// nest with no brackets and each is read to its end.
func (t *Tokens) candidates() (all []candidate, err error) {
	taken := map[int]bool{} // arrows whose parameters have been found
	var ends []int          // of the candidates around the latest
	for i := range t.List {
		c := t.candidateAt(i, taken)
		if c.Form == "" {
			continue
		}
		for len(ends) > 0 && ends[len(ends)-1] <= c.Start {
			ends = ends[:len(ends)-1]
		}
		all, ends = append(all, c), append(ends, c.End)
		if len(ends) > parse.MaxNesting {
			return nil, parse.ErrNesting
		}
	}
	return all, nil
}

// candidateAt reads the function whose parameters open at token i, or whose one parameter comes before it.
func (t *Tokens) candidateAt(i int, taken map[int]bool) (c candidate) {
	if t.Is(i, "=>") && !taken[i] && t.IsWord(i-1) {
		c = t.arrow(i-1, i)
		c.Parameters, c.bare = t.span(i-1, i-1), true
	}
	if !t.Is(i, "(") || t.Partner(i) == i {
		return c
	}
	after := t.Next(i)
	if t.Is(after, ":") && (!t.Is(i-1, "?") || t.hasReturnType(after-1)) {
		after = t.afterType(after + 1)
	}
	switch head := t.beforeAngles(i - 1); {
	case t.Is(after, "=>") && !taken[after] && !t.isCall(head):
		c, taken[after] = t.arrow(head+1, after), true
	case t.Is(after, "{") && t.Partner(after) > after:
		c = t.withBlock(head, after)
	}
	c.Parameters = Span{t.At(i).End, t.At(t.Partner(i)).Start}
	return c
}

func (t *Tokens) span(first, last int) Span { return Span{t.At(first).Start, t.At(last).End} }

// isCall reports whether a "(" after token i holds arguments.
func (t *Tokens) isCall(i int) bool {
	return t.IsWord(i) && !t.Is(i, "async", "return", "default", "yield", "await", "else") || t.Is(i, ")", "]")
}

// beforeAngles returns the token before the type parameters that end at i, or i if there are none.
func (t *Tokens) beforeAngles(i int) int {
	for j := i; t.Is(i, ">") && j >= max(0, i-200) && t.At(j).Kind != lex.Open; j = t.Previous(j) {
		if t.Is(j, "<") && t.AfterAngles(j) == i+1 {
			return j - 1
		}
	}
	return i
}

func (t *Tokens) arrow(first, arrow int) candidate {
	last := t.Partner(arrow + 1)
	if !t.Is(arrow+1, "{") {
		last = t.ExpressionEnd(arrow + 1)
	}
	return candidate{Function: t.functionValue(first, max(last, arrow))}
}

// functionValue describes a function that is an expression.
func (t *Tokens) functionValue(first, last int) Function {
	if t.Is(first-1, "async") {
		first--
	}
	f := Function{Form: Expression, Span: t.span(first, last)}
	name := t.nameOf(first)
	f.Name, f.Key = name.full, name.key
	if holder := t.around[first]; t.Is(first-1, "=") && t.classOf(holder) >= 0 {
		f.Form, f.Holder, f.Name = Method, t.span(holder, t.Partner(holder)), t.holderName(holder)+f.Key
		f.Static = t.Is(name.at-1, "static") || t.Is(name.at-2, "static") && t.Is(name.at-1, "readonly")
	}
	return f
}

// withBlock reads back from head, the token before some brackets that a block follows.
func (t *Tokens) withBlock(head, block int) candidate {
	c := candidate{block: t.At(block).End}
	keyword, name := head, ""
	if t.IsWord(keyword) && !t.Is(keyword, "function") {
		keyword, name = keyword-1, t.Text(head)
	}
	if t.Is(keyword, "*") {
		keyword--
	}
	if !t.Is(keyword, "function") {
		c.Function = t.method(head, block)
		return c
	}
	c.Function = t.functionValue(keyword, t.Partner(block))
	first := t.Index(c.Start)
	switch statement := first == 0 || t.Is(first-1, ";", "{", "}", "export", "default") || t.startsStatement(first); {
	case name != "" && statement:
		c.Form, c.Name, c.Key = Declaration, name, name
	case name != "" && (c.Key == "" || c.Key == "exports"):
		c.Name, c.Key = name, name
	}
	return c
}

func (t *Tokens) method(head, block int) Function {
	holder := t.around[block]
	f := Function{Form: Method, Key: t.key(head)}
	first := t.Previous(head) + 1
	if t.Is(first-1, "#") {
		first--
	}
	for t.Is(first-1, "*", "async", "get", "set", "static", "public", "private", "protected", "override") {
		first--
		f.Static = f.Static || t.Is(first, "static")
		if t.Is(first, "get", "set") {
			f.Accessor = t.Text(first)
		}
	}
	switch {
	case f.Key == "" || !t.Is(holder, "{") || t.classOf(block) >= 0:
		return Function{}
	case t.classOf(holder) >= 0:
	case t.isObject(holder) && t.Is(first-1, "{", ","):
		f.Form = Member
	default:
		return Function{}
	}
	f.Name, f.Span, f.Holder = t.holderName(holder)+f.Key, t.span(first, t.Partner(block)), t.span(holder, t.Partner(holder))
	return f
}

// classOf returns the "class" whose body a brace opens, or -1.
func (t *Tokens) classOf(brace int) int {
	const longestHead = 60
	for i, steps := brace-1, 0; t.Is(brace, "{") && i >= 0 && steps < longestHead; i, steps = t.Previous(i), steps+1 {
		switch {
		case t.Is(i, "class") && !t.Is(i-1, "."):
			return i
		case t.Is(i, ">"):
			i = min(i, t.beforeAngles(i)+1)
		case !t.IsWord(i) && !t.Is(i, ".", ",", ")"):
			return -1
		}
	}
	return -1
}

func (t *Tokens) isObject(brace int) bool {
	before := brace - 1
	if t.Is(before, ":") && (t.Is(before-1, "default") && !t.Is(before-2, "{", ",") || t.Is(before-2, "case") || t.Is(before-4, "case")) {
		return false
	}
	return t.At(before).Kind == lex.Punct && !t.Is(before, "=>", ";", ">") || t.Is(before, "(", "[", "${", "return", "default", "yield") ||
		t.Is(before, "{") && t.At(t.around[before]).Kind == lex.Tag
}

const markerPrefix = "mechanic$function"

var markers = lazy.Regexp(regexp.QuoteMeta(markerPrefix) + `(\d+)`)

// maxCompiles keeps the time linear in the file. It is enough to single out a dozen bad markers.
const maxCompiles = 200

// confirm puts a marker in each candidate and keeps those whose marker is in the
// compiled code. A function type looks like an arrow, and is erased with its marker.
// If the markers break the file, it tries each half of them.
func confirm(name string, src []byte, candidates []candidate) (kept []candidate, err error) {
	pending := [][]candidate{candidates}
	for tries := 0; len(pending) > 0 && len(candidates) > 0; tries++ {
		if tries == maxCompiles {
			return nil, errors.New("its functions cannot be told from its other code")
		}
		some := pending[0]
		survivors, compiles := compileMarked(name, src, some)
		kept, pending = append(kept, survivors...), pending[1:]
		if half := len(some) / 2; !compiles && half > 0 {
			pending = append(pending, some[:half], some[half:])
		}
	}
	return kept, nil
}

func compileMarked(name string, src []byte, candidates []candidate) (survivors []candidate, compiles bool) {
	var marks []Insertion
	for i, c := range candidates {
		marks = append(marks, c.mark(markerPrefix+strconv.Itoa(i))...)
	}
	result := api.Transform(Insert(src, marks), api.TransformOptions{Loader: lang.Of(name).Loader, JSX: api.JSXPreserve, TsconfigRaw: parse.TSConfig})
	seen := map[int]bool{} // The source may spell a marker too.
	for _, match := range markers().FindAllSubmatch(result.Code, -1) {
		if i, _ := strconv.Atoi(string(match[1])); i < len(candidates) && !seen[i] {
			survivors, seen[i] = append(survivors, candidates[i]), true
		}
	}
	return survivors, len(result.Errors) == 0
}

// mark adds a name in a way that is valid in a function and in a function type alike.
func (c candidate) mark(name string) []Insertion {
	switch {
	case c.block > 0:
		return []Insertion{{c.block, name + "();"}}
	case c.bare:
		return []Insertion{{c.Parameters.Start, "(" + name + ","}, {c.Parameters.End, ")"}}
	}
	return []Insertion{{c.Parameters.Start, name + ","}}
}
