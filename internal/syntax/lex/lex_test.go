package lex

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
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

func TestTokensCoverAnyInputInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := []byte(rapid.StringOf(rapid.RuneFrom([]rune("a1é$ \n\r\\/*'\"`<>=!?.#(){}[]"))).Draw(t, "src"))
		end := 0
		for token := range All(src, Dialect(rapid.IntRange(0, int(Go)).Draw(t, "dialect"))) {
			if token.Start < end || token.End <= token.Start || strings.TrimSpace(string(src[end:token.Start])) != "" {
				t.Fatalf("%+v follows offset %d", token, end)
			}
			end = token.End
		}
		if strings.TrimSpace(string(src[end:])) != "" {
			t.Fatalf("stopped at offset %d", end)
		}
	})
}
