package equiv

import (
	"bytes"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/lazy"
)

// version is one side's code, and the lines and comparisons that inputs must exercise before it can pass.
type version struct {
	Code       string            `json:"code"`
	Changed    []changedLine     `json:"changed"`
	Boundaries []boundary        `json:"boundaries"`
	Modules    map[string]string `json:"modules"`
	Scripts    []script          `json:"scripts,omitempty"`
	Declares   set               `json:"declares"`
}

type changedLine struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

type boundary struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

// comparison is the tokens of "a < b".
type comparison struct{ first, operator, last int }

// linesToReach empties the lines of esbuild's own helpers, which come and go with the imports, and of the functions that have runs of their own.
func (s *subject) linesToReach(c Case) (lines []string) {
	t, written, helpersEnd := s.compiled, s.words(), 0
	for i := 0; t.At(i).Kind == lex.String || t.Is(i, "var") && strings.HasPrefix(t.Text(i+1), "__") && !written[t.Text(i+1)]; i++ {
		for i < t.Len() && !t.Is(i, ";") {
			i = t.Next(i)
		}
		helpersEnd = t.At(i).End
	}
	lines = make([]string, bytes.Count(t.Src[:helpersEnd], []byte("\n")))
	for line := range bytes.Lines(t.Src[helpersEnd:]) {
		lines = append(lines, string(bytes.TrimSpace(line)))
	}
	for _, f := range s.compiledFunctions {
		// esbuild puts a getter of the same name before each export, which moves the numbers that tell namesakes apart.
		if isNamed := func(name string) bool { return plainName(name) == plainName(f.Name) }; slices.ContainsFunc(c.Apart, isNamed) && !isNamed(c.Function) {
			clear(lines[f.Line-1 : f.LastLine])
		}
	}
	return lines
}

func plainName(function string) string {
	name, _, _ := strings.Cut(function, " #")
	return name
}

func (s *subject) changedFrom(other *subject) []changedLine {
	lines, changed := s.lines, []changedLine{}
	for _, d := range lcs.DiffLines(lines, other.lines) {
		for i := d.Start; i < d.End; i++ {
			if lines[i] != "" {
				changed = append(changed, changedLine{i, asWritten(lines[i])})
			}
		}
	}
	return changed
}

// passedOver returns the unchanged lines that a statement has moved across. One of them may leave the function before it now runs.
func (s *subject) passedOver(other *subject) (passed []changedLine) {
	hunks := lcs.DiffLines(s.lines, other.lines)
	for _, here := range hunks {
		for _, there := range hunks {
			from, to := min(here.End, there.End), max(here.Start, there.Start)
			moved := func(line string) bool {
				return len(line) > len("});") && slices.Contains(other.lines[there.ReplStart:there.ReplEnd], line)
			}
			holdsBoth := func(f outline.Function) bool { return f.Line <= from && to < f.LastLine }
			if !slices.ContainsFunc(s.lines[here.Start:here.End], moved) || !slices.ContainsFunc(s.compiledFunctions, holdsBoth) {
				continue
			}
			for i := from; i < to; i++ {
				passed = append(passed, changedLine{i, asWritten(s.lines[i])})
			}
		}
	}
	return passed
}

var compiledImport = lazy.Regexp(`\(0, import_(?:(\w+)\.default|\w+\.(\w+))\)|import_(?:(\w+)\.default|\w+\.(\w+))|/\* @__PURE__ \*/ `)

// asWritten gives imports their names back, for a person to read.
func asWritten(code string) string { return compiledImport().ReplaceAllString(code, "$1$2$3$4") }

// ordering is an ordering comparison.
type ordering struct {
	boundary
	pattern string // its operators and numbers
	sides   string // its text without the "=" of its operator
}

func (s *subject) orderingsOn(changed []changedLine) (orderings []ordering) {
	t := s.compiled
	line, counted := 0, 0
	for id, c := range comparisons(t) {
		at := t.At(c.operator).Start
		line, counted = line+bytes.Count(t.Src[counted:at], []byte("\n")), at
		if !t.Is(c.operator, "<", "<=", ">", ">=") || !slices.ContainsFunc(changed, func(l changedLine) bool { return l.Line == line }) {
			continue
		}
		var pattern strings.Builder
		for i := c.first; i <= c.last; i++ {
			if !t.IsWord(i) && t.At(i).Kind != lex.String && !t.Is(i, ".", "?.", "(", ")") {
				pattern.WriteString(t.Text(i))
			}
		}
		sides := t.Between(c.first, c.operator-1) + t.Text(c.operator)[:1] + t.Between(c.operator+1, c.last)
		orderings = append(orderings, ordering{boundary{id, asWritten(t.Between(c.first, c.last))}, pattern.String(), sides})
	}
	return orderings
}

// comparisons relies on how esbuild prints: a space on each side of an operator, and one statement to a line.
func comparisons(t *outline.Tokens) (all []comparison) {
	for i := range t.Len() {
		if !isComparison(t, i) {
			continue
		}
		c := comparison{first: i, operator: i, last: i}
		for !t.At(c.first).First && t.At(c.first-1).Kind != lex.Open && !endsOperand(t, c.first-1) && !closesHead(t, c.first-1) {
			c.first = t.Previous(c.first-1) + 1
		}
		for c.last+1 < t.Len() && t.At(c.last+1).Kind != lex.Close && !endsOperand(t, c.last+1) {
			c.last = t.Next(c.last+1) - 1
		}
		if c.first < i && i < c.last {
			all = append(all, c)
		}
	}
	return all
}

func isComparison(t *outline.Tokens, i int) bool {
	return t.Is(i, "<", "<=", ">", ">=", "==", "===", "!=", "!==") && t.At(i-1).End < t.At(i).Start && t.At(i).End < t.At(i+1).Start
}

// endsOperand reports whether a token binds no tighter than a comparison.
func endsOperand(t *outline.Tokens, i int) bool {
	if t.IsWord(i) {
		return t.Is(i, "return", "throw", "case", "else", "do", "yield", "in", "of", "instanceof") && !t.Is(i-1, ".", "?.")
	}
	return isComparison(t, i) || t.Is(i, ",", ";", "?", ":", "=>", "...", "&&", "||", "??", "&", "|", "^") ||
		t.At(i).Kind == lex.Punct && strings.HasSuffix(t.Text(i), "=")
}

func closesHead(t *outline.Tokens, i int) bool {
	return t.Is(i, ")") && t.Is(t.Previous(i), "if", "for", "while")
}
