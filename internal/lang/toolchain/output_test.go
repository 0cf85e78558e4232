package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"mechanic/internal/lang/diagnostic"
)

const (
	avaOutput = `
  ✔ z › ok
  ✘ [fail]: z › is wrong
  ✘ [fail]: z › is wrong too my message
  ✘ [fail]: z › throws Error thrown in test
  ✔ [expected fail] z › known
  ─

  z › is wrong

  test/z.js:3

   3: test('is wrong', t => { t.is(1, 2); });

  Difference (- actual, + expected):

  - 1
  + 2

  z › is wrong too

  test/z.js:4

   4: test('is wrong too', t => { t.fail('my message'); });

  my message

  z › throws

  Error thrown in test:

  TypeError: no y
      at file://test/z.js:5:39
      at Test.callFn (file://node_modules/ava/lib/test.js:525:26)

  ─

  3 tests failed
  1 known failure
`
	mochaOutput = `
  1) top
  cart
    2) adds

  1 passing (13ms)
  2 failing

  1) top:
     Error: Timeout of 5ms exceeded:
      at listOnTimeout (node:internal/timers:581:17)

  2) cart
       total
         adds:

      AssertionError: expected 1 to be 2
      at Context.<anonymous> (test/a.js:2:65)
`
	unittestOutput = `.FFsE
RULE
ERROR: tests.test_b (unittest.loader._FailedTest.tests.test_b)
DASH
ImportError: Failed to import test module: tests.test_b
Traceback (most recent call last):
  File "/usr/lib/python3.11/unittest/loader.py", line 419, in _find_test_path
    module = self._get_module_from_name(name)
  File "tests/test_b.py", line 1, in <module>
    import gone
ModuleNotFoundError: No module named 'gone'

RULE
FAIL: test_a (tests.test_a.T.test_a) (i=1)
DASH
Traceback (most recent call last):
  File "tests/test_a.py", line 7, in test_a
    self.assertEqual(i, 0)
AssertionError: 1 != 0

DASH
Ran 4 tests in 0.001s

FAILED (failures=1, errors=1, skipped=1)
`
	pytestOutput = `____ T.test_a ____
tests/test_a.py:7: in test_a
    assert 1 == 2
==== short test summary info ====
FAILED tests/test_a.py::T::test_a - assert 1 == 2
SUBFAILED(i=1) tests/test_a.py::test_b - assert 0
ERROR tests/test_c.py
==== 2 failed, 5 passed, 1 error in 0.03s ====
`
	goOutput = `=== RUN   TestA
=== RUN   TestA/one
=== PAUSE TestA/one
=== RUN   TestA/two
    a_test.go:4: only a log
=== CONT  TestA/one
    a_test.go:9:SPACE
        	Error Trace:	a_test.go:9
        	Error:      	Not equal
--- FAIL: TestA (0.00s)
    --- PASS: TestA/two (0.00s)
    --- FAIL: TestA/one (0.00s)
FAIL
FAIL	m	0.005s
`
)

func TestFailuresAreReadWithTheirPlaces(t *testing.T) {
	drawn := strings.NewReplacer("RULE", strings.Repeat("=", 70), "DASH", strings.Repeat("-", 70), "SPACE", " ")
	for output, want := range map[string]string{
		avaOutput:      "1 true|z › is wrong test/z.js:3 Difference (- actual, + expected):|z › is wrong too test/z.js:4 my message|z › throws test/z.js:5 TypeError: no y",
		mochaOutput:    "1 true|top :0 Error: Timeout of 5ms exceeded:|cart > total > adds test/a.js:2 AssertionError: expected 1 to be 2",
		pytestOutput:   "5 true|T::test_a tests/test_a.py:7 assert 1 == 2|test_b (i=1) tests/test_a.py:0 assert 0| tests/test_c.py:0 ",
		goOutput:       "1 true|TestA/one a_test.go:9 Not equal",
		unittestOutput: "1 true|tests.test_b (unittest.loader._FailedTest.tests.test_b) tests/test_b.py:1 ModuleNotFoundError: No module named 'gone'|test_a (tests.test_a.T.test_a) (i=1) tests/test_a.py:7 AssertionError: 1 != 0",

		"  ✔ a\n  ─\n\n  1 test passed\n  1 uncaught exception\n":                                                      "1 false",
		"--- FAIL: TestB (0.00s)\npanic: nil map [recovered]\n\nm.TestB(0x3?)\n\ta_test.go:4 +0x25\nFAIL\tm\t0.005s\n": "0 false|TestB a_test.go:4 panic: nil map",
		"a.go:3:22: wrong format\n":               "0 true| a.go:3 wrong format",
		"# m\n# [m]\n./a.go:3:22: wrong format\n": "0 true| a.go:3 wrong format",
		"# m\n./a.go:3:22: undefined: x\n":        "0 false| a.go:3 undefined: x",
		"vet: a.go:3:22: undefined: x\n":          "0 false| a.go:3 undefined: x",
		"\n  a.js:1:1\n  ⚠  5:1  Later.  todo\n  ✖  1:1   Unexpected var.   no-var\n\n  1 warning\n  1 error\n": "0 true| a.js:1 Unexpected var. no-var",
		"[warn] a.ts\n[warn] Code style issues found in the above file. Run Prettier\n":                         "0 true| a.ts:0 is not laid out as Prettier would",
	} {
		report := Read(diagnostic.Lines(drawn.Replace(output)))
		got := fmt.Sprint(report.Passed, report.Complete)
		for _, d := range report.Failures {
			got += fmt.Sprintf("|%s %s:%d %s", d.Test, d.File, d.Line, d.Message)
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// Otherwise a change would pass for adding no failure to a base where nothing runs.
func TestPytestWithNoPassIsStillARunOfTests(t *testing.T) {
	if r := Read(diagnostic.Lines("== short test summary info ==\nERROR test_a.py\n== 1 error in 0.1s ==\n")); !r.OfTests || !r.Complete {
		t.Errorf("read %+v", r)
	}
}
