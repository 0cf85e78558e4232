package repair

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// gotAndWant reads the message that Go's tests write by convention.
var gotAndWant = lazy.Regexp(`(?m)(?:\bgot:?| =) (.+?)[,;]? (?:but )?(?:want|wanted|expected):? (.+)$`)

// expecting returns a test's file with the literals that an assertion expects changed to
// those that it got. It returns nil unless the two differ only in literals, which the test holds.
func expecting(d diagnostic.Diagnostic, src []byte) []byte {
	if m := gotAndWant().FindStringSubmatch(d.Message); m != nil && d.Expected == d.Got {
		d.Got, d.Expected = m[1], m[2]
	}
	from, to := testLines(src, d)
	if d.Expected == d.Got || from == 0 {
		return nil
	}
	dialect := lang.Of(d.File).Dialect
	// A runner may print a string bare, so the whole value is tried before its parts.
	if edited := withLiteral(src, dialect, from, to, d.Line, d.Expected, d.Got); edited != nil {
		return edited
	}
	expected, got := lex.Split([]byte(d.Expected), dialect), lex.Split([]byte(d.Got), dialect)
	if expected.Len() != got.Len() {
		return nil
	}
	for i := range expected.Len() {
		if expected.Text(i) != got.Text(i) && src != nil {
			src = withLiteral(src, dialect, from, to, d.Line, expected.Text(i), got.Text(i))
		}
	}
	return src
}

// withLiteral replaces the literal with some value that is nearest to a line, and last on its own, among some lines.
func withLiteral(src []byte, dialect lex.Dialect, from, to, line int, old, value string) []byte {
	distance := func(t lex.Token) int {
		at := len(diff.Shown(src[:t.End]))
		if at < from || at > to {
			return -1
		}
		return max(at-line, line-at)
	}
	matches := slices.DeleteFunc(lex.Code(src, dialect), func(t lex.Token) bool {
		isLiteral := t.Kind == lex.String || t.Kind == lex.Number || strings.EqualFold(old, "true") || strings.EqualFold(old, "false")
		return !isLiteral || unquoted(t.In(src)) != unquoted(old) || distance(t) < 0
	})
	if len(matches) == 0 {
		return nil
	}
	t := slices.MinFunc(matches, func(a, b lex.Token) int { return cmp.Or(distance(a)-distance(b), b.Start-a.Start) })
	text := unquoted(value)
	if quote := string(src[t.Start]); t.Kind == lex.String && !strings.ContainsAny(text, quote+"\\\n") {
		text = quote + text + quote
	} else if t.Kind == lex.String || text != value {
		text = strconv.Quote(text)
	} else if lex.Split([]byte(strings.TrimPrefix(text, "-")), dialect).Len() != 1 { // what a test printed must not become code
		return nil
	}
	return slices.Concat(src[:t.Start], []byte(text), src[t.End:])
}

func unquoted(literal string) string {
	if plain, err := strconv.Unquote(literal); err == nil {
		return plain
	} else if n := len(literal); n >= 2 && literal[0] == '\'' && literal[n-1] == '\'' {
		return literal[1 : n-1]
	}
	return literal
}
