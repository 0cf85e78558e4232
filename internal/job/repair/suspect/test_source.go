package suspect

import (
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

// TestSource returns the lines of the failing test itself, or 0, 0.
func TestSource(content []byte, d diagnostic.Diagnostic) (from, to int) {
	f := parse(d.File, content)
	if b := f.findTest(d); b != nil {
		return f.line(b.first), f.lastLine(b.last)
	}
	return 0, 0
}

// findTest goes by a test's name, since the line of a failure may be in a helper, or unknown.
// The line decides between namesakes, and finds a test whose title is computed.
func (f *file) findTest(d diagnostic.Diagnostic) (found *block) {
	const holdsLine, endsName = 1000, 2000
	best := 0
	var visit func(parent *block, rest string, score int)
	visit = func(parent *block, rest string, score int) {
		for _, b := range parent.children {
			title, role := f.title(b)
			if role == notTest {
				visit(b, rest, score)
				continue
			}
			after, own := rest, score
			if gap := strings.IndexAny(title, "%$"); gap >= 0 && !strings.Contains(rest, spaced(title)) {
				title = title[:gap] // the runner fills in the rest
			}
			_, tail, named := strings.Cut(rest, spaced(title))
			if named = named && spaced(title) != " "; named {
				after, own = " "+tail, own+len(title)
			}
			fit := own
			if named && after == " " {
				fit += endsName
			}
			if f.holds(b, d.Line) {
				fit += holdsLine
			}
			if role == testCase && (named || f.holds(b, d.Line)) && fit > best {
				found, best = b, fit
			}
			visit(b, after, own)
		}
	}
	visit(f.root, spaced(d.Test), 0)
	return found
}

// spaced keeps only a title's words, with a space around each, since runners join and escape titles in their own ways.
func spaced(title string) string {
	return strings.Join(slices.Concat([]string{""}, words.Split(title), []string{""}), " ")
}

var goTestName = lazy.Regexp(`^(Test|Example|Fuzz)`)

type testRole int

const (
	notTest testRole = iota
	testGroup
	testCase
)

// title says whether a block is a test or a group of them, and what it is called. A computed title is empty.
func (f *file) title(b *block) (string, testRole) {
	i := b.head
	if f.Is(i, "async", "await") {
		i++
	}
	switch name := f.Text(i + 1); {
	case f.Is(i, "class") && f.dialect == lex.Python:
		return name, testGroup
	case f.Is(i, "def") && strings.HasPrefix(name, "test"):
		return name, testCase
	case f.Is(i, "func") && f.dialect == lex.Go:
		if d := f.declares(b); len(d.names) > 0 && goTestName().MatchString(d.names[0]) {
			return d.names[0], testCase
		}
	case f.Is(i+1, ".") && f.Are(i+2, "Run", "(") && f.dialect == lex.Go:
		// A subtest with a computed name says little without the table above it.
		if title, ok := f.literal(i + 4); ok {
			return title, testCase
		}
	case f.dialect == lex.Go, f.dialect == lex.Python:
	case f.Is(i, "describe", "suite", "context"), f.Are(i, "test", ".", "describe"):
		return f.titleOfCall(i), testGroup
	case f.Is(i, "it", "test", "specify") && f.Is(i+1, "(", "."), f.Are(i, "t", ".", "test"):
		return f.titleOfCall(i), testCase
	}
	return "", notTest
}

// titleOfCall returns the first argument of the last call in a chain such as "it.each(rows)('title', …)".
func (f *file) titleOfCall(i int) (title string) {
	for i++; i < f.Len() && (f.Is(i, ".", "(") || f.Is(i-1, ".")); i = f.Next(i) {
		if text, ok := f.literal(i + 1); ok && f.Is(i, "(") {
			title = text
		}
	}
	return title
}

func (f *file) holdsTests(b *block) bool {
	_, role := f.title(b)
	return role != notTest || slices.ContainsFunc(b.children, f.holdsTests)
}

// mentions reports whether a test's title has a name in it, in whichever case: "TestParseURL" and "test_parse_url" have "parseURL".
func mentions(title, name string) bool {
	return strings.Contains(spaced(title), spaced(name))
}
