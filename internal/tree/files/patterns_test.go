package files

import (
	"strings"
	"testing"
)

func compile(t testing.TB, patterns ...string) Patterns {
	t.Helper()
	p, err := Compile(patterns)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPatternsMatch(t *testing.T) {
	for _, c := range []struct{ patterns, match, miss string }{
		{"", "", "a.js"},
		{"core.js", "core.js lib/core.js ./core.js x/../core.js", "score.js core.json"},
		{"/core.js", "core.js", "lib/core.js"},
		{"./core.js", "core.js", "lib/core.js"},
		{"gen/", "gen/a.js src/gen/deep/a.js gen/", "gen generated/a.js"},
		{"lib/*.js", "lib/a.js", "lib/x/a.js x/lib/a.js"},
		{"lib/** !lib/keep.js", "lib/a.js lib/x/a.js", "lib lib/keep.js"},
		{"lib/ !lib/keep.js", "lib/keep.js", ""},
		{"**/a/**/z.js", "a/z.js x/a/b/c/z.js", "z.js"},
		{"*.{js,ts}", "a.js x/a.ts", "a.go"},
		{"app/[id]/*.tsx", "app/[id]/page.tsx app/i/page.tsx", "app/x/page.tsx"},
		{`\!a \#b #c`, "!a #b", "#c"},
	} {
		p := compile(t, strings.Fields(c.patterns)...)
		for want, names := range map[bool]string{true: c.match, false: c.miss} {
			for name := range strings.FieldsSeq(names) {
				if p.Match(name) != want {
					t.Errorf("%q matches %q: got %v", c.patterns, name, !want)
				}
			}
		}
	}
}

func TestMatchFoldComparesAsMacOSDoes(t *testing.T) {
	p := compile(t, "Caf\u00e9/Core.js")
	if name := "cafe\u0301/CORE.JS"; !p.MatchFold(name) || p.Match(name) {
		t.Errorf("MatchFold is %v and Match is %v", p.MatchFold(name), p.Match(name))
	}
}

func TestMalformedPatternIsNamed(t *testing.T) {
	_, compileErr := Compile([]string{"src/[a"})
	_, globErr := Glob(t.TempDir(), []string{"src/[a"})
	for _, err := range []error{compileErr, globErr} {
		if err == nil || !strings.Contains(err.Error(), `"src/[a"`) {
			t.Errorf("got %v", err)
		}
	}
}
