package duplicate

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const total = `function total(items) {
  const priced = items.filter((item) => item.price > 0);
  if (priced.length === 0) return "none";
  return priced.reduce((sum, item) => sum + item.price * item.count, 0).toFixed(2);
}`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(total) }
	fields := "function f() {\n" + strings.Repeat("  a = b;\n", 20) + "}"
	const body = "{ return new Parser().parse(text, 'html').find(query).content; }"
	for name, c := range map[string]struct {
		functions []Function
		want      string
	}{
		"other names, values and layout": {[]Function{{"a.js", total, ""}, {"b.js", "() => 1", ""}, {"c.ts", with("item", "row", `"none"`, "'-'", ";\n", " // so\r\n"), ""}}, "[[0 2]]"},
		"part of a longer function":      {[]Function{{"a.js", total, ""}, {"a.js", with("(items) {", "(a, b) {\n  log(b);", "toFixed(2)", "at(1)"), ""}}, "[[0 1]]"},
		"a short body that is the same":  {[]Function{{"a.js", "(text, query) => " + body, ""}, {"b.js", "read(text, query = 'p') " + body, ""}}, "[[0 1]]"},
		"the same as part of a body":     {[]Function{{"a.js", "() => " + body, ""}, {"b.js", "() => { if (ready) " + body + " }", ""}}, "[]"},
		"a third copy that parts early": {[]Function{{"a.js", "(a) => { b = c; d = e; f = g; h = i; j = k; l = m; n = o; p = q; return new R(a.s[0], !t) }", ""},
			{"b.js", "(a) => { b = c; d = e; f = g; h = i; j = k; l = m; n = o; p = q; return new R(a.s[0], !t) || u }", ""},
			{"c.js", "(a) => { b = c; d = e; f = g; h = i; j = k; l = m; n = o; p = q }", ""}}, "[[0 1]]"},
		"other members":        {[]Function{{"a.js", total, ""}, {"b.js", with(".price", ".weight", ".length", ".size", ".reduce", ".fold"), ""}}, "[]"},
		"another package":      {[]Function{{"a/a.js", total, "a"}, {"b/b.js", total, "b"}}, "[]"},
		"a run of assignments": {[]Function{{"a.js", fields, ""}, {"b.js", fields, ""}}, "[]"},
	} {
		if got := fmt.Sprint(Find(c.functions)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
