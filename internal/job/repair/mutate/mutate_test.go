package mutate

import (
	"slices"
	"strings"
	"testing"

	"mechanic/internal/lang/lex"
)

func TestTheCorrectionIsAmongTheFirstMutants(t *testing.T) {
	for _, c := range []struct {
		dialect           lex.Dialect
		src, wrong, right string
	}{
		{lex.JSX, "function f(a) { for (let i = 0; i <= a.length; i++) use(a[i]); }", "<=", "<"},
		{lex.JSX, "const f = (a, b) => Math.min(a, b);", "min", "max"},
		{lex.JSX, "function f(a) { return a[a.length - 1 + 1]; }", " + 1", ""},
		{lex.Python, "def f(n):\n    return list(range(n))\n", "(n))", "(n + 1))"},
		{lex.Python, "def f(a, b):\n    if not a and b:\n        return a\n", "not a", "a"},
		{lex.Python, "def f(whole, part):\n    return whole in part\n", "whole in part", "part in whole"},
		{lex.Go, "func area(width, height int) int {\n\treturn width * width\n}", "* width", "* height"},
	} {
		want := strings.Replace(c.src, c.wrong, c.right, 1)
		mutants := Of([]byte(c.src), c.dialect, 1, 9)
		if rank := slices.IndexFunc(mutants, func(m Mutant) bool { return string(m.Apply([]byte(c.src))) == want }); rank < 0 || rank > 5 {
			t.Errorf("%q has rank %d of %d", want, rank, len(mutants))
		}
	}
}

func TestOnlyTheCodeOfTheLinesIsChanged(t *testing.T) {
	src := "a = 1 + 2\nb = '3 < 4'  # 5 > 6\nc = 7 - 8\n"
	if mutants := Of([]byte(src), lex.Python, 2, 2); len(mutants) > 0 {
		t.Errorf("line 2 has the mutant %s", mutants[0].Describe([]byte(src)))
	}
	if mutants := Of([]byte(src), lex.Python, 3, 99); len(mutants) == 0 || mutants[0].Line != 3 {
		t.Errorf("line 3 has %+v", mutants)
	}
}
