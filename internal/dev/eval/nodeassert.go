package main

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	lineBreak   = regexp.MustCompile(`\s*\n\s*`)
	bracketGap  = regexp.MustCompile(`([(\[])\n\s*|,?\n\s*([)\]])`)
	stringified = regexp.MustCompile(`^JSON\.stringify\((.*)\)$`)
)

// withNodeAssert replaces console.assert, which does not throw, with the assertion
// that a person would write. With loose set, values stay compared as JSON.
func withNodeAssert(code string, loose bool) string {
	before, rest, found := strings.Cut(code, "console.assert(")
	if !found {
		return code
	}
	outer := outermost(rest)
	condition, after := rest[:len(outer)], strings.TrimPrefix(rest[len(outer):], ")")
	call := "ok(" + oneLine(condition) + ")"
	if at := strings.Index(outer, "==="); strings.Count(outer, "===") == 1 && !strings.ContainsAny(outer, "&|?,") {
		got, want := oneLine(condition[:at]), oneLine(condition[at+len("==="):])
		call = fmt.Sprintf("strictEqual(%s, %s)", got, want)
		if a, b := stringified.FindStringSubmatch(got), stringified.FindStringSubmatch(want); a != nil && b != nil && !loose {
			call = fmt.Sprintf("deepStrictEqual(%s, %s)", a[1], b[1])
		}
	}
	return before + "assert." + call + withNodeAssert(after, loose)
}

// outermost returns code up to the bracket that closes it, with all that is nested blanked.
func outermost(code string) string {
	text, depth := []byte(blank(code, inertLikeC)), 0
	for i, char := range text {
		if depth += nesting(rune(char)); depth < 0 {
			return string(text[:i])
		} else if depth > 0 {
			text[i] = '_'
		}
	}
	return string(text)
}

func oneLine(code string) string {
	return lineBreak.ReplaceAllString(bracketGap.ReplaceAllString(strings.TrimSpace(code), "$1$2"), " ")
}
