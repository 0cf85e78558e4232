package reply

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/diff"
)

// revision is some code and a model's version of it, compared by tokens. Small models
// respace lines, swap quotes and drop commas and comments, and those changes are discarded.
type revision struct {
	old, new []token
	tail     string // the space that ends the old code
	outer    string // the indentation of the line that the old code is nested in
	dialect  lex.Dialect
	hunks    []diff.Span
	partner  map[int]int // of each old token that is kept
}

type token struct {
	gap, text string // the gap comes before the text
	key       string // equal for tokens that mean the same
	kind      lex.Kind
	line      int
	// nesting counts the brackets around it, and level the indentations.
	nesting, level int
}

func (t token) startsLine() bool      { return strings.Contains(t.gap, "\n") }
func (t token) startsParagraph() bool { return strings.Count(t.gap, "\n") > 1 }
func (t token) isSeparator() bool     { return t.text == "," || t.text == ";" }
func (t token) indent() string        { return t.gap[strings.LastIndexByte(t.gap, '\n')+1:] }

func tokenize(code string, d lex.Dialect) (tokens []token, tail string) {
	code = "\n" + code
	done, line, nesting := 0, 0, 0
	var indents []int
	for t := range lex.All([]byte(code), d) {
		next := token{gap: code[done:t.Start], text: code[t.Start:t.End], key: code[t.Start:t.End], kind: t.Kind}
		line += strings.Count(next.gap, "\n")
		if n := len(tokens); n > 0 && d == lex.Python && t.Kind == lex.String && next.startsLine() && nesting == 0 && tokens[n-1].text == ":" {
			t.Kind, next.kind = lex.Comment, lex.Comment // a docstring
		}
		if next.startsLine() {
			at, _ := slices.BinarySearch(indents, len(next.indent()))
			indents = append(indents[:at], len(next.indent()))
		}
		if t.Kind == lex.Close {
			nesting--
		}
		next.line, next.nesting, next.level = line, nesting, len(indents)
		switch {
		case t.Kind == lex.Open:
			nesting++
		case t.Kind == lex.Comment || t.Kind == lex.Text && !strings.Contains(code, "`"):
			next.key = squeeze(next.text)
		case t.Kind == lex.String && !t.Unclosed && d != lex.JSON && d != lex.Go:
			next.key = `"` + next.text[1:len(next.text)-1]
		}
		if indentMatters(d) && next.startsLine() && next.nesting <= 0 && t.Kind != lex.Comment {
			next.key = fmt.Sprint(next.level, " ", next.key)
		}
		tokens, done, line = append(tokens, next), t.End, line+strings.Count(next.text, "\n")
	}
	return tokens, code[done:]
}

func indentMatters(d lex.Dialect) bool { return d == lex.Python || d == lex.Plain }

func newRevision(old, code string, d lex.Dialect) *revision {
	v := &revision{dialect: d}
	v.old, v.tail = tokenize(old, d)
	v.new, _ = tokenize(code, d)
	v.align()
	v.keepTrailingCommas()
	v.align()
	var hunks []diff.Span
	for _, h := range v.hunks {
		hunks = append(hunks, v.splitHunk(h)...)
	}
	v.hunks = hunks
	return v
}

// align finds the fewest and longest runs of changes. An ordinary diff would not do: tokens
// repeat so much that many alignments are equally short, and most have many tiny hunks.
func (v *revision) align() {
	const opening = 1 // what starting a hunk costs, in tokens
	n, m := len(v.old), len(v.new)
	// cost[i][j] is that of the rest from there: outside a hunk, and inside one.
	cost := make([][][2]int32, n+1)
	same := func(i, j int) bool { return i < n && j < m && v.old[i].key == v.new[j].key }
	change := func(i, j int) (least int32, drops bool) {
		if j == m || i < n && cost[i+1][j][1] <= cost[i][j+1][1] {
			return 1 + cost[i+1][j][1], true
		}
		return 1 + cost[i][j+1][1], false
	}
	for i := n; i >= 0; i-- {
		cost[i] = make([][2]int32, m+1)
		for j := m; j >= 0; j-- {
			if i < n || j < m {
				least, _ := change(i, j)
				cost[i][j] = [2]int32{least + opening, least}
				if i == n { // what a model adds at the end is best kept apart
					cost[i][j][0] = least
				}
			}
			if same(i, j) {
				cost[i][j] = [2]int32{min(cost[i][j][0], cost[i+1][j+1][0]), min(cost[i][j][1], cost[i+1][j+1][0])}
			}
		}
	}
	v.hunks, v.partner = nil, map[int]int{}
	for i, j, inside := 0, 0, 0; i < n || j < m; {
		if same(i, j) && cost[i][j][inside] == cost[i+1][j+1][0] {
			v.partner[i], i, j, inside = j, i+1, j+1, 0
			continue
		}
		if inside == 0 {
			v.hunks, inside = append(v.hunks, diff.Span{Start: i, ReplStart: j}), 1
		}
		if _, drops := change(i, j); drops {
			i++
		} else {
			j++
		}
		v.hunks[len(v.hunks)-1].End, v.hunks[len(v.hunks)-1].ReplEnd = i, j
	}
}

// splitHunk splits off the ends of a hunk that belong to the lines around it: the comment that
// ends the line before, the comment above the line after, and an example after all the code.
func (v *revision) splitHunk(h diff.Span) []diff.Span {
	core, isComment := h, func(t token) bool { return t.kind == lex.Comment }
	if h.End-h.Start == 1 && h.ReplEnd-h.ReplStart == 1 {
		return []diff.Span{h}
	}
	if h.Start < h.End && isComment(v.old[h.Start]) && !v.old[h.Start].startsLine() {
		core.Start++
	}
	if h.ReplStart < h.ReplEnd && isComment(v.new[h.ReplStart]) && !v.new[h.ReplStart].startsLine() {
		core.ReplStart++
	}
	for core.End > core.Start && isComment(v.old[core.End-1]) && v.old[core.End-1].startsLine() {
		core.End--
	}
	if example := slices.IndexFunc(v.new[core.ReplStart:h.ReplEnd], token.startsParagraph); h.End == len(v.old) && example >= 0 && v.new[core.ReplStart+example].nesting <= 0 {
		core.ReplEnd = core.ReplStart + example
	}
	return slices.DeleteFunc([]diff.Span{
		{Start: h.Start, End: core.Start, ReplStart: h.ReplStart, ReplEnd: core.ReplStart}, core,
		{Start: core.End, End: h.End, ReplStart: core.ReplEnd, ReplEnd: core.ReplEnd}, {Start: h.End, End: h.End, ReplStart: core.ReplEnd, ReplEnd: h.ReplEnd},
	}, func(part diff.Span) bool { return sizeOf(part) == 0 })
}

// keepTrailingCommas gives each closing bracket that is kept the comma that it had before it, or none.
func (v *revision) keepTrailingCommas() {
	for i := len(v.old) - 1; i > 0; i-- {
		j, isKept := v.partner[i]
		switch {
		case !isKept || j == 0 || v.old[i].kind != lex.Close || v.new[j-1].kind == lex.Open:
		case v.dialect == lex.JSON && v.old[i-1].text == ",": // that comma may be the error to mend
		case v.dialect == lex.JSON || v.old[i].startsLine():
			v.endLike(v.old[:i], j)
		}
	}
	if len(v.old) > 0 && len(v.new) > 0 && v.new[len(v.new)-1].text != ";" { // the span may end in the middle of a list
		v.endLike(v.old, len(v.new))
	}
}

// endLike makes the new tokens before end finish with a comma if, and only if, some old ones do.
func (v *revision) endLike(old []token, end int) {
	had, has := old[len(old)-1], v.new[end-1]
	if had.kind == lex.Comment || has.kind == lex.Comment {
		return
	}
	if had.text == "," && has.text != "," {
		v.new = slices.Insert(v.new, end, token{text: ",", key: ",", kind: lex.Punct, line: has.line})
	} else if had.text != "," && has.text == "," {
		v.new = slices.Delete(v.new, end-1, end)
	}
}

// related reports whether the new code is a version of the old, and not prose or a tool's call.
func (v *revision) related() bool {
	const few = 4 // so short a line may change altogether
	return len(v.old) > 0 && len(v.new) > 0 && (4*len(v.partner) >= len(v.old) || len(v.old) <= few && len(v.new) <= 2*few)
}

func textOf(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.gap + t.text)
	}
	return text.String()
}

// sides returns what a hunk removes and what it adds.
func (v *revision) sides(h diff.Span) (removed, added string) {
	return strings.TrimSpace(textOf(v.old[h.Start:h.End])), strings.TrimSpace(textOf(v.new[h.ReplStart:h.ReplEnd]))
}

// rewords reports whether a hunk puts other words in the place of some.
func (v *revision) rewords(h diff.Span) bool {
	isWord := func(t token) bool { return t.kind == lex.Word || t.kind == lex.String || t.kind == lex.Number }
	return slices.ContainsFunc(v.old[h.Start:h.End], isWord) && slices.ContainsFunc(v.new[h.ReplStart:h.ReplEnd], isWord)
}

// isScaffold reports whether a hunk is lines before all the code that declare something, as a model writes to make a fragment run.
func (v *revision) isScaffold(h diff.Span) bool {
	opens := strings.Fields("const let var function class def func package [ {")
	return h.End == 0 && h.ReplEnd < len(v.new) && v.new[h.ReplEnd].startsLine() && slices.Contains(opens, v.new[0].text) &&
		(balance(v.new[:h.ReplEnd]) > 0 || v.new[h.ReplEnd].startsParagraph())
}

// isExample reports whether a hunk is a paragraph after all the code, where models show how to call it.
func (v *revision) isExample(h diff.Span) bool {
	return h.Start == len(v.old) && v.new[h.ReplStart].startsParagraph()
}

// incidental reports whether a hunk is a habit of the model's: a comment added or dropped,
// a semicolon at a line's end, or "function" before a method, whose class it was not shown.
func (v *revision) incidental(h diff.Span) bool {
	removed, added := v.old[h.Start:h.End], v.new[h.ReplStart:h.ReplEnd]
	if len(removed) == 0 && len(added) == 1 && added[0].text == "function" && h.Start <= 1 {
		return true
	}
	endsLine := h.End == len(v.old) || v.old[h.End].startsLine() || v.old[h.End].kind == lex.Comment
	reworded := len(removed) == len(added) && removed[0].kind == added[0].kind
	return !reworded && !slices.ContainsFunc(slices.Concat(removed, added), func(t token) bool {
		return t.kind != lex.Comment && (t.text != ";" || !endsLine)
	})
}

func (v *revision) shareLine(a, b diff.Span) bool {
	if a.Start > b.Start {
		a, b = b, a
	}
	return b.Start < len(v.old) && v.old[max(a.End-1, 0)].line == v.old[b.Start].line
}

func balance(tokens []token) (opened int) {
	for _, t := range tokens {
		opened += lex.Token{Kind: t.kind}.Nesting()
	}
	return opened
}

func sizeOf(h diff.Span) int { return h.End - h.Start + h.ReplEnd - h.ReplStart }
