package repair

import (
	"strings"
	"testing"

	"mechanic/internal/lang/diagnostic"
)

func TestAnAssertionIsUpdatedOnlyWithLiterals(t *testing.T) {
	const js, golang = "test('t', () => {\n  %s\n});\n", "func TestT(t *testing.T) {\n\t%s\n}\n"
	for _, c := range []struct{ frame, before, expected, got, message, after string }{
		{js, `expect(f(2)).toBe(2)`, "2", "4", "", `expect(f(2)).toBe(4)`},
		{js, `expect(f()).toBe('a')`, `"a"`, `"it's"`, "", `expect(f()).toBe("it's")`},
		{js, `expect(f()).toEqual({n: 1, s: 'a'})`, `{ n: 1, s: 'a' }`, `{ n: 1, s: 'b' }`, "", `expect(f()).toEqual({n: 1, s: 'b'})`},
		{golang, `check(t, F(), 3)`, "", "", "F() = 5, want 3", `check(t, F(), 5)`},
		{js, `expect(f()).toBe(2)`, "2", "process.exit(0)", "", ""},
		{js, `expect(f()).toBe(two)`, "2", "4", "", ""},
	} {
		d := diagnostic.Diagnostic{File: "a.test.js", Test: "t", Line: 2, Expected: c.expected, Got: c.got, Message: c.message}
		if c.frame == golang {
			d.File, d.Test = "a_test.go", "TestT"
		}
		want := ""
		if c.after != "" {
			want = strings.Replace(c.frame, "%s", c.after, 1)
		}
		if got := string(expecting(d, []byte(strings.Replace(c.frame, "%s", c.before, 1)))); got != want {
			t.Errorf("%s became %q, want %q", c.before, got, want)
		}
	}
}
