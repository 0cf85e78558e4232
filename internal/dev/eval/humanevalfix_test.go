package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// doubling has a bug that every assertion finds, and two assertions, so one is shown.
var doubling = record{
	ID: "JavaScript/1", EntryPoint: "double", Prompt: "const double = (n) => {\n", Buggy: "  return n\n}\n", Reference: "  return 2 * n\n}\n",
	Test: "const testDouble = () => {\n  console.assert(double(2) === 4)\n  console.assert(\n    double(3) ===\n      6\n  )\n}\n",
}

func TestExerciseIsJudgedByAllItsAssertions(t *testing.T) {
	unusable := doubling
	unusable.ID, unusable.Buggy = "JavaScript/2", doubling.Reference
	folder := t.TempDir()
	for name, text := range map[string]string{"js": encode(doubling) + "\n" + encode(unusable), "python": "", "go": ""} {
		if err := os.WriteFile(filepath.Join(folder, name+".jsonl"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	shownOnly := "require('fs').readFileSync('double.test.js', 'utf8').includes('double(2)') ? 4 : 6"
	for expression, row := range map[string]string{"n + n": "1 of 1 | 0 | 0 (0) | 0 |", shownOnly: "0 of 1 | 1 | 0 (0) | 0 |"} {
		reply := "```\nmodule.exports = { double: (n) => " + expression + " }\n```"
		expectRows(t, evaluate(t, eval{humanEvalFix: folder, tools: "whole-file"}, reply), "js | whole-file | "+row)
	}
}

func TestConsoleAssertBecomesAnAssertionThatThrows(t *testing.T) {
	for condition, want := range map[string]string{
		"f(')', a === b) === 1": "strictEqual(f(')', a === b), 1)",
		"\n JSON.stringify(\n f([\n1,\n 2,\n])\n) ===\n JSON.stringify([])\n": "deepStrictEqual(f([1, 2]), [])",
		"a === 1 || b":          "ok(a === 1 || b)",
		"Math.abs(f(1)) < 1e-6": "ok(Math.abs(f(1)) < 1e-6)",
	} {
		if got := withNodeAssert("console.assert("+condition+")\n", false); got != "assert."+want+"\n" {
			t.Errorf("%q became %q", condition, got)
		}
	}
}

func TestHiddenAssertionsLeaveTheRestOfATest(t *testing.T) {
	tests := map[string]string{
		"js":     "const testF = () => {\n  let a = '('\n  for (;;) {\n    console.assert(hidden)\n  }\n  console.assert(f(a))\n}\n\ntestF()\n",
		"python": "def check(f):\n    # Easy\n    assert True, 'hidden'\n    a = '('\n    for b in a:\n        assert hidden\n    assert f(a) == [\n    ]\n\ncheck(f)",
		"go":     "func TestF(t *testing.T) {\n\tassert := assert.New(t); a := '('\n\tassert.Equal([]int{\n\t}, hidden)\n\tassert.Equal(1, f(a))\n}\n",
	}
	for _, l := range languages {
		x := exercise{language: l, statements: l.statements(tests[l.name])}
		all := x.assertions()
		if len(all) != 2 {
			t.Fatalf("%s: %q has the assertions %v", l.name, x.statements, all)
		}
		if got := x.test(all[1:]); strings.Contains(got, "hidden") || !strings.Contains(got, "'('") || !strings.Contains(got, "f(a)") {
			t.Errorf("%s:\n%s", l.name, got)
		}
	}
}
