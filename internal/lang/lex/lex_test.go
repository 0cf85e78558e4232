package lex

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mechanic/internal/text/bom"
)

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		dialect   Dialect
		src, want string
	}{
		{JSX, "#!/bin/node (\na / b / c /* ) */", "a·/·b·/·c"},
		{JSX, "if (a) /[/(]/g.test(b)", "if·(·a·)·/[/(]/g·.·test·(·b·)"},
		{JSX, "`a${`b${{c}}`}(`", "`a·${·`b·${·{·c·}·}·`·}·(`"},
		{JSX, "a = <b c-d='{'>it's ({e})</b> < f", "a·=·<·b·c-d·=·'{'·>·it's (·{·e·}·)·</·b·>·<·f"},
		{JSX, "f = <T,>(a) => b?.c", "f·=·<·T·,·>·(·a·)·=>·b·?.·c"},
		{TS, "a = <T>b! / 2.5 / c", "a·=·<·T·>·b·!·/·2.5·/·c"},
		{JSX, "f('a);\r\ng()", "f·(·'a);·g·(·)"},
		{JSX, "// (\ra = /b\rc / d", "a·=·/·b·c·/·d"},
		{JSX, "<a<B<() => C>> d />(", "<·a·<B<() => C>>·d·/>·("},
		{Go, "// a\rb\nc", "c"},
		{Go, "a := `${\\` + '\\''", "a·:=·`${\\`·+·'\\''"},
	} {
		var got []string
		for _, token := range Code([]byte(c.src), c.dialect) {
			got = append(got, token.In([]byte(c.src)))
		}
		if strings.Join(got, "·") != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.src, strings.Join(got, "·"), c.want)
		}
	}
}

// checkCover fails unless the tokens are in order, and only blanks lie between them.
func checkCover(t rapid.TB, src []byte, dialect Dialect) {
	isBlank := func(gap []byte) bool { return !slices.ContainsFunc(gap, func(c byte) bool { return c > ' ' }) }
	end := bom.Len(src)
	for token := range All(src, dialect) {
		if token.Start < end || token.End <= token.Start || token.End > len(src) || !isBlank(src[end:token.Start]) {
			t.Fatalf("%+v follows offset %d", token, end)
		}
		end = token.End
	}
	if !isBlank(src[end:]) {
		t.Fatalf("stopped at offset %d", end)
	}
}

func TestTokensCoverAnyInputInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := rapid.StringOf(rapid.RuneFrom([]rune("a1é$ \n\r\\/*'\"`<>=!?.#(){}[]"))).Draw(t, "src")
		checkCover(t, []byte(src), Dialect(rapid.IntRange(0, int(Go)).Draw(t, "dialect")))
	})
}

// In every dialect the tokens cover the input. In JSON they also are those of a real
// parser, and in a script they do not depend on how its lines end.
func FuzzTokens(f *testing.F) {
	f.Add("\ufeff#!a\nif (b) /[/]/g.test(`c${<d e='f'>g{h}</d>}`) // i\n'j\\\n")
	f.Add(`{"a\"": [1.5, true, {}], "b": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		src := []byte(text)
		for dialect := range Go + 1 {
			checkCover(t, src, dialect)
		}
		lf := bytes.ReplaceAll(src, []byte("\r"), []byte("\n"))
		if cr := bytes.ReplaceAll(lf, []byte("\n"), []byte("\r")); !slices.Equal(Code(lf, JSX), Code(cr, JSX)) {
			t.Fatalf("with LF: %v\nwith CR: %v", Code(lf, JSX), Code(cr, JSX))
		}
		var compact, joined bytes.Buffer
		for _, token := range Code(src, JSON) {
			joined.WriteString(token.In(src))
		}
		if json.Compact(&compact, src) == nil && compact.String() != joined.String() {
			t.Fatalf("read as %s", &joined)
		}
	})
}
