package issue

import (
	"strings"
	"testing"
)

func TestATestThatDiesOfItsOwnMistakeShowsNoBug(t *testing.T) {
	const (
		python     = "tests/test_issue_1.py"
		script     = "src/issue-1.test.js"
		collecting = "____ ERROR collecting tests/test_issue_1.py ____\nImportError while importing test module '/copy/tests/test_issue_1.py'.\n" +
			"tests/test_issue_1.py:1: in <module>\n    from cart import sum\nE   ImportError: cannot import name 'sum' from 'cart' (/copy/cart.py)\n"
		unnamed = "NameError: name 'total' is not defined\n"
	)
	for name, c := range map[string]struct{ test, output, issue, want string }{
		"an import":                    {python, collecting, "", "cannot import name 'sum'"},
		"an import that is the bug":    {python, collecting, "I get: cannot import name 'sum' from 'cart' (/app/cart.py)", ""},
		"an import under unittest":     {python, "ImportError: Failed to import test module: test_issue_1\nTraceback:\nKeyError: 'HOME'\n", "", "KeyError"},
		"its own name":                 {python, ">       total()\nE       " + unnamed + "\ntests/test_issue_1.py:3: NameError\n", "", "name 'total'"},
		"its own name, in short":       {python, "tests/test_issue_1.py:3: in test_it\n    total()\nE   " + unnamed, "", "name 'total'"},
		"its own name, under unittest": {python, "  File \"tests/test_issue_1.py\", line 3, in test_it\n    total()\n" + unnamed, "", "name 'total'"},
		"the project's name":           {python, "tests/test_issue_1.py:3: \n_ _ _\n>       total()\nE       " + unnamed + "\ncart.py:9: NameError\n", "", ""},
		"the project's name, in short": {python, "tests/test_issue_1.py:3: in test_it\n    add()\ncart.py:9: in add\n    total()\nE   " + unnamed, "", ""},
		"a fixture":                    {python, "E       fixture 'cart' not found\n", "", "fixture 'cart'"},
		"an assertion":                 {python, "E       assert 1 == 2\n\ntests/test_issue_1.py:3: AssertionError\n", "", ""},
		"a script's own name":          {script, "ReferenceError: total is not defined\n ❯ src/issue-1.test.js:2:9\n", "", "total is not defined"},
		"the same, in TAP":             {script, "  error: 'total is not defined'\n  stack: |-\n    Test.<anonymous> (file:///copy/src/issue-1.test.js:2:9)\n", "", "total"},
		"a script's bug":               {script, "ReferenceError: total is not defined\n    at add (src/cart.js:2:9)\n    at src/issue-1.test.js:3:1\n", "", ""},
		"a missing export":             {script, "TypeError: (0 , _cart.sum) is not a function\n    at Object.sum (src/issue-1.test.js:2:9)\n", "", "_cart.sum"},
		"a suite of Jest's":            {script, "  ● Test suite failed to run\n\n    Your test suite must contain at least one test.\n", "", "at least one"},
		"a wrong call":                 {python, "E       TypeError: total() takes 1 positional argument\n\ntests/test_issue_1.py:3: TypeError\n", "", "takes 1"},
		"a missing file":               {python, "tests/test_issue_1.py:3: in test_it\n/usr/lib/python3.11/pathlib.py:9: in open\nE   FileNotFoundError: a.txt\n", "", "a.txt"},
		"a wrong method":               {script, "TypeError: cart.sum is not a function\n    at node_modules/x/a.js:1:1\n    at src/issue-1.test.js:3:1\n", "", "cart.sum"},
		"the project's crash":          {script, "TypeError: x is not iterable\n    at add (src/cart.js:2:9)\n    at src/issue-1.test.js:3:1\n", "", ""},
		"a Go test's panic":            {"a_test.go", "panic: runtime error: index out of range [0]\n\t/go/src/runtime/panic.go:9 +0x1\n\t/copy/a_test.go:5 +0x1\n", "", "index out"},
		"the project's panic":          {"a_test.go", "panic: runtime error: index out of range [0]\n\t/copy/a.go:9 +0x1\n\t/copy/a_test.go:5 +0x1\n", "", ""},
		"a Go test":                    {"issue_1_test.go", "./issue_1_test.go:5:2: undefined: Sum\nFAIL\tsample [build failed]\n", "", "undefined: Sum"},
	} {
		if got := setupErrorIn(c.output, []string{c.test}, c.issue); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
