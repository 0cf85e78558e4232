package loose

import (
	"strings"
	"testing"
)

func TestTheInnermostItemAroundAWord(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"a.js", "f(a, b.HERE + 1, c)", "b.HERE"},
		{"a.js", "a()\nHERE\n  .then(b)\nc()", "HERE\n  .then(b)"},
		{"a.js", "if (a) x(); else if (HERE) y(); else z();", "(HERE) y();"},
		{"a.js", "switch (a) {\ncase 1:\n  b();\ncase HERE:\n  c();\n  break;\ndefault:\n  d();\n}", "case HERE:\n  c();\n  break;"},
		{"a.js", "q('SELECT a, HERE FROM t')", "HERE"},
		{"a.js", "// Fields: a, HERE, c.\n", "HERE"},
		{"a.jsx", "<p a='1' b={HERE.c(1)[0]} />", "HERE.c(1)[0]"},
		{"a.jsx", "<p a='1' HERE='2' />", "HERE='2'"},
		{"a.py", "def f():\n    a = 1  # it's\n    with HERE:\n        g()\n    h()\n", "with HERE:\n        g()"},
		{"a.py", "if a:\n    b\nelif HERE:\n    c\nelse:\n    d\n", "HERE:\n    c"},
		{"a.go", "const (\n\tA = iota\n\tHERE\n)\n", "HERE"},
	} {
		f := Parse(c.name, []byte(c.src))
		if got := f.Text(f.At(strings.Index(c.src, "HERE")).Item(Statements, Branches, Commas, Operands, Markup)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.src, got, c.want)
		}
	}
}

func TestUnclosedBracketsAreFoundByIndentation(t *testing.T) {
	for src, want := range map[string]string{
		"if (a) {\n  b();\nc();\n":                          "{\n  b();",
		"f(() => {\n  if (a) {\n    b();\n});\n":            "{\n    b();",
		"x = g(1, h(2);\ny = 2;\n":                          "(1, h(2);",
		"(function () {\nvar a = 1;\n})();\n":               "",
		"if (a &&\n    b) {\n  c();\n}\n":                   "",
		"switch (a) {\ncase 1:\n  b(`\nx`);\ndefault:\n}\n": "",
		"function f() {\n  cutOffHere(":                     "",
	} {
		got := ""
		for _, u := range FindUnclosed("a.js", []byte(src)) {
			got += src[u.Open:u.End]
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestDeepNestingDoesNotOverflowTheStack(t *testing.T) {
	for _, piece := range []string{"(", "<a>", "`${", "'(,"} {
		if src := strings.Repeat(piece, 200_000); Parse("a.jsx", []byte(src)).At(len(src)-1) == nil {
			t.Errorf("%q has no node at its end", piece)
		}
	}
}
