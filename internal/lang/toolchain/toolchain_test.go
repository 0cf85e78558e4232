package toolchain

import (
	"strings"
	"testing"

	"mechanic/internal/lang/diagnostic"
)

func TestOutputIsReadOrKnownToBeIncomplete(t *testing.T) {
	const jest = "FAIL ./a.test.js (5.1 s)\n  ● Console\n\n  ● cart › adds\n\n    Expected: 2\n\nFAIL ./b.test.js\n  ● Test suite failed to run\n\n"
	const jestTotals = "Test Suites: 2 failed, 2 total\nTests:       1 failed, 3 passed, 4 total\n"
	const eslint = "\r\na.js\r\n  1:1  warning  No console  no-console\r\n\r\n✖ 1 problem (0 errors, 1 warning)\r\n"
	const vitest = "⎯⎯⎯ Failed Suites 1 ⎯⎯⎯\n\n FAIL  a.test.ts [ a.test.ts ]\nError: x\n⎯⎯⎯[1/1]⎯\n⎯⎯⎯ Unhandled Rejection ⎯⎯⎯\nError: late\n      Tests  2 passed (2)\n     Errors  1 error\n"
	for _, c := range []struct {
		output           string
		failures, passed int
		complete         bool
	}{
		{jest + jestTotals, 2, 3, true},
		{jest + "Summary of all failing tests\n" + jest + jestTotals, 2, 3, true},
		{jest, 2, 0, false},
		{vitest, 2, 2, true},
		{eslint, 0, 0, false},
		{eslint + "ESLint found too many warnings (maximum: 0).\r\n", 1, 0, true},
		{"\x1b[96ma (1).ts\x1b[0m:3:7 - \x1b[91merror\x1b[0m TS2322: wrong\n", 1, 0, true},
		{"a.ts(3,7): error TS1005: ',' expected.\n", 1, 0, false},
		{"error TS18003: No inputs were found\n", 1, 0, false},
		{"Segmentation fault\n", 0, 0, false},
	} {
		if got := Read(diagnostic.Lines(c.output)); len(got.Failures) != c.failures || got.Passed != c.passed || got.Complete != c.complete {
			t.Errorf("read %+v from\n%s", got, c.output)
		}
	}
}

// A summary is masked later, and half a secret would get past the mask.
func TestALongFailureIsCutBetweenWords(t *testing.T) {
	output := "a.ts(3,7): error TS2322: " + strings.Repeat("so ", 55) + "'sample-token-0123456789abcdefghij' is wrong\n"
	if got := diagnostic.Summary(Read(diagnostic.Lines(output)).Failures); strings.Contains(got, "sample") || !strings.HasSuffix(got, "…") {
		t.Errorf("got %q", got)
	}
}

func TestARunnerThatPrintsNoTotalsGivesNoVerdict(t *testing.T) {
	const refusal = "Watchman:  watchman --no-pretty get-sockname returned with exit code=1\n"
	for _, c := range []struct{ line, output, want string }{
		{"jest", refusal, "Jest printed no totals"},
		{"CI=1 ./node_modules/.bin/jest --ci", "", "Jest printed no totals"},
		{"npm run build && npm test", "> app@1.0.0 test\n> react-scripts test\n" + refusal, "Jest printed no totals"},
		{"yarn test", "$ vitest run\n", "Vitest printed no totals"},
		{"mocha;jest", "  3 passing (4ms)\n", "Jest printed no totals"},
		{"node --import tsx --test", "", "node:test printed no totals"},
		{"python -m pytest", "collected 3 items\n", "pytest printed no totals"},
		{"ava", "", "AVA printed no totals"},
		{"bun test", "", "Bun's test runner printed no totals"},
		{"jest --passWithNoTests", "No tests found, exiting with code 0\n", NoTestRan},
		{"jest", "Tests:       2 skipped, 2 total\n", NoTestRan},
		{"sh test.sh", "# pass 0\n", NoTestRan},
		{"pytest", "=== 2 skipped in 0.01s ===\n", NoTestRan},
		{"jest", "Tests:       1 skipped, 2 passed, 3 total\n", ""},
		{"mocha test/jest", "  3 passing (4ms)\n", ""},
		{"pytest -q", "2 passed, 1 warning in 0.01s\n", ""},
		{"ava", "  1 test passed\n", ""},
		{"bun test", " 4 pass\n 0 fail\n", ""},
		{"npm test", "> jest@1.0.0 test\n> node check.js\n", ""},
		{"go test ./...", "ok  \tsample\t0.01s\n", ""},
	} {
		lines := diagnostic.Lines(c.output)
		if got := (Command{Line: c.line}).NoVerdict(lines, Read(lines)); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}
func TestATestCommandIsNarrowedOnlyWhenThatIsSafe(t *testing.T) {
	for script, want := range map[string]string{
		"vitest --coverage src":              "vitest run './a $b.js'",
		"TZ=UTC jest -c j.json --ci":         "TZ=UTC jest --runTestsByPath -c j.json --ci './a $b.js'",
		"node --import tsx --test test/*.ts": "node --import tsx --test './a $b.js'",
		"jest -c 'my j.json' src":            "jest --runTestsByPath -c 'my j.json' './a $b.js'",
		"jest --testPathPattern unit":        "npm test",
		"tsc && vitest run":                  "npm test",
		"node run-tests.js":                  "npm test",
	} {
		if got, _ := (Command{Line: "npm test", Script: script}).Narrow([]string{"./a $b.js"}); got.Line != want {
			t.Errorf("%s became %s", script, got.Line)
		}
	}
}
