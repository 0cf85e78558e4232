package issue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/secret"
)

func TestBook(t *testing.T) {
	b, now := Book{}, time.Now()
	take := func(owner string, c Claim, want string) {
		t.Helper()
		got := "given"
		if refusal, ok := errors.AsType[*Refusal](b.Take(owner, now, c)); ok {
			got = map[bool]string{true: "limit", false: "held"}[refusal.Limit]
			if refusal.Until.IsZero() {
				got = "done"
			}
		}
		if got != want {
			t.Fatalf("%s taking %+v: %s, want %s", owner, c, got, want)
		}
	}
	one, two := Claim{Issue: 1, PerDay: 1}, Claim{Issue: 2, PerDay: 1}
	take("a", one, "given")
	take("a", one, "given")
	take("b", one, "held")
	b.Release("b", now, Report{Issue: 1})
	take("b", two, "limit")

	now = now.Add(claimLife)
	take("b", two, "limit") // a may have opened its pull request before it died
	take("b", one, "given")
	b.Release("b", now, Report{Issue: 1, Outcome: &Outcome{Version: "v1", Command: 5}})
	take("b", Claim{Issue: 1, PerDay: 1, Unless: &Outcome{Version: "v1"}}, "done")
	take("b", Claim{Issue: 1, PerDay: 1, Unless: &Outcome{Version: "v2", Command: 5}}, "done")
	take("b", two, "given")
	b.Release("b", now, Report{Issue: 2, Spent: true})
	take("a", one, "limit")

	now = now.Add(day)
	take("a", Claim{Issue: 1, PerDay: 1, Unless: &Outcome{Version: "v1", Command: 6}}, "given")
	take("a", Claim{Issue: 2, PerDay: -1}, "given")
	for n := range mostIssues + 10 {
		b.Release("a", now.Add(time.Duration(n)), Report{Issue: 3 + n})
	}
	if take("b", one, "held"); len(b) != mostIssues {
		t.Errorf("the book has %d lines", len(b))
	}
}

type countingLedger struct {
	Ledger
	taken atomic.Int32
}

func (l *countingLedger) Take(context.Context, string, Claim) error {
	l.taken.Add(1)
	return nil
}

func TestClaimIsRenewedWhileTheTaskRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ledger := &countingLedger{}
		running, stop := context.WithCancel(t.Context())
		step, err := New(Deps{Config: config.Default(), Ledger: ledger}).Next(running, task.Task{State: task.Running})
		if err != nil || ledger.taken.Load() != 0 {
			t.Fatalf("choosing a step took %d claims: %v", ledger.taken.Load(), err)
		}
		step.(engine.Claimed).Claim(running)
		time.Sleep(claimLife - time.Second)
		stop()
		if time.Sleep(day); ledger.taken.Load() != 6 {
			t.Errorf("it was taken %d times", ledger.taken.Load())
		}
	})
}

func TestNothingIsPolledUnlessTheConfigSays(t *testing.T) {
	j := New(Deps{Config: config.Default()})
	if findings, err := j.Find(t.Context()); j.Enabled() || findings != nil || err != nil {
		t.Errorf("found %v, %v", findings, err)
	}
	for _, name := range []string{"", "0", "-1", "seven", "1/comments"} {
		if _, err := j.Request(t.Context(), name); err == nil {
			t.Errorf("%q was taken for a number", name)
		}
	}
}

func TestReadAnalysis(t *testing.T) {
	const want = "{a {b} bug simple [a.js]}"
	for _, reply := range []string{
		`{"cause": "a {b}", "kind": "bug", "complexity": "simple", "files": ["a.js"]}`,
		"In `if (x) {` and {\"x\": 1}:\n```json\n{\"Cause\": \"a {b}\", \"kind\": \"Bug\", \"complexity\": \"SIMPLE\", \"files\": [{\"path\": \"a.js\"}]}\n```\nDone {",
		`{"analysis": {"cause": "a {b}", "kind": "bug", "complexity": "simple", "files": ["a.js"], "more": 1}}`,
		`{"complexity": "trivial | simple"} {"cause": ["a", "{b}"], "kind": "bug fix", "complexity": "Simple.", "files": "a.js"}`,
		"{\"cause\": \"a {b}\", \"kind\": \"bug\", \"complexity\": \"simple\", \"files\": [\"a.js\",], // that is all\n}",
	} {
		if got, err := readAnalysis(reply); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", reply, got, err)
		}
	}
	for _, reply := range []string{"", "simple", `{"complexity": "easy"}`, `{"complexity": "simple"`} {
		if _, err := readAnalysis(reply); err == nil {
			t.Errorf("%q was read", reply)
		}
	}
}

func TestMeant(t *testing.T) {
	tree := []string{"a/x.js", "b/x.js", "index.js", "lib/sum.js"}
	for name, want := range map[string]string{
		"`./lib/sum.js:4:2`": "lib/sum.js", "lib/lib/sum.js": "lib/sum.js", "sum.js#L3-L9": "lib/sum.js", "x.js": "x.js", "new/index.js": "new/index.js",
	} {
		if got := reply.FileNamed(name, tree); got != want {
			t.Errorf("%s was taken for %s", name, got)
		}
	}
}

func TestPlaceTest(t *testing.T) {
	for _, c := range []struct {
		source string
		tree   []string
		want   string
	}{
		{"b/src/x.ts", []string{"a/src/x.test.ts", "b/test/fixtures/x.ts", "b/test/y.spec.ts"}, "b/test/y.spec.ts"},
		{"lib/x.js", []string{"test/a.js", "test/x.js", "test/x.py"}, "test/x.js"},
		{"lib/y.js", []string{"test/a.js", "test/ranked.js"}, "test/ranked.js"},
		{"src/x/index.js", []string{"test/a.js", "test/x.test.js"}, "test/x.test.js"},
		{"src/x.mjs", nil, "src/x.test.mjs"},
		{"pkg/x.go", []string{"pkg/a_test.go", "pkg/x_test.go"}, "pkg/x_test.go"},
		{"pkg/x.go", []string{"other/x_test.go"}, "pkg/x_test.go"},
		{"app/_x.py", []string{"tests/__init__.py", "tests/test_a.py", "tests/test_x.py"}, "tests/test_x.py"},
	} {
		if got := newTestName(c.source, homesFor(c.source, c.tree, []string{"test/ranked.js"}), c.tree); got != c.want {
			t.Errorf("for %s: got %s, want %s", c.source, got, c.want)
		}
	}
}

func TestWhatAMaintainerCannotSeeIsLeftOut(t *testing.T) {
	j := &Job{Deps: Deps{Masker: secret.New(t.TempDir(), nil)}}
	for body, want := range map[string]string{
		"a <!-- b --> c":            "a  c",
		"a\n  <!-- b -->\nc":        "a\n\nc",
		"a\n <!-- b -- c\n\nd--":    "a",
		"a <!-- b":                  "a <!-- b",
		"```\n<!-- a\n```\n`<!--b`": "```\n<!-- a\n```\n`<!--b`",
	} {
		if got := j.asShown(body); got != want {
			t.Errorf("%q became %q", body, got)
		}
	}
}

func TestAFixWhoseOwnTestCouldNotBeJudgedIsNotHighlyTrusted(t *testing.T) {
	checks := []task.Check{{Name: checkPasses, Status: task.Unclear}, {Name: gate.Tests, Status: task.Pass}}
	if got := confidenceIn("simple", checks, false, false); got.level != medium {
		t.Errorf("confidence is %s", got)
	}
}

func TestRevisionTakesNoPlaceInTheDailyLimitAndEachEventOnce(t *testing.T) {
	var b Book
	if err := json.Unmarshal([]byte(`{"1": {"outcome": {"version": "v1", "command": 5, "pull": 2}}}`), &b); err != nil {
		t.Fatal(err)
	}
	now, review := time.Now(), Outcome{Events: []string{"review-7"}}
	if err := errors.Join(b.Take("a", now, Claim{Issue: 1, PerDay: -1, Exempt: true, Unless: &review}), b.Take("b", now, Claim{Issue: 3, PerDay: 1})); err != nil {
		t.Fatal(err)
	}
	if b.Take("b", now, Claim{Issue: 1, PerDay: -1, Exempt: true, Unless: &review}) == nil {
		t.Error("two machines have the same review")
	}
	b.Release("a", now, Report{Issue: 1, Outcome: &review})
	if b.Take("b", now, Claim{Issue: 1, PerDay: -1, Exempt: true, Unless: &review}) == nil {
		t.Error("the review is taken up twice")
	}
	if o := b.Outcomes()[1]; o.Command != 5 || o.Pull != 2 {
		t.Errorf("the outcome is %+v", o)
	}
}

func TestOnlyAResolutionThatKeepsBothTestsNeedsNoPerson(t *testing.T) {
	const conflicted = "<<<<<<< a\nok(1);\n||||||| b\n=======\nok(2);\n>>>>>>> c\n"
	for after, want := range map[string]bool{"ok(2);\n\n  ok(1);\n": true, "ok(1);\n": false, "return;\nok(1);\nok(2);\n": false} {
		if got := keepsBothSides(diff.File{Before: []byte(conflicted), After: []byte(after)}); got != want {
			t.Errorf("%q: got %v", after, got)
		}
	}
}

func TestASpanInALongDocstringIsItsFunctionsCode(t *testing.T) {
	const heading, body = "def size(n):\n", "    return n / 1000"
	for lines, want := range map[int]string{60: heading + body, 600: ""} {
		src := []byte(heading + `    """Sizes.` + strings.Repeat("\n    More.", lines) + "\n    \"\"\"\n" + body + "\n")
		if span, found := codeAround(prompt.Excerpt{Path: "a.py", Line: 2}, src, ""); found != (want != "") || found && span.Text(src) != want {
			t.Errorf("with %d lines of docstring: %v, %q", lines, found, span.Text(src))
		}
	}
}
