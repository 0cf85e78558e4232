package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/check"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

const sampleKey = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

// longFile has "line1();" to "line400();".
func longFile() string {
	var text strings.Builder
	for i := 1; i <= 400; i++ {
		fmt.Fprintf(&text, "line%d();\n", i)
	}
	return text.String()
}

// narrowEdit shows only the top of a.js, and has two attempts.
func narrowEdit(adjust func(*Edit), checks ...check.Check) func(task.Task) Step {
	return func(task.Task) Step {
		step := modelEdit("only", "a.js", checks...)
		step.Last, step.Approval, step.MaxAttempts = true, Nobody, 2
		step.Brief.Room, step.Brief.Files[0].Lines = 200, []int{1}
		adjust(&step)
		return step
	}
}

func failsOnce(output string) check.Check {
	results := []task.Check{{Status: task.Fail, Output: output}, {Status: task.Pass}}
	return check.Check{Name: "types", Run: func(context.Context, check.Target) task.Check {
		result := results[0]
		results = results[1:]
		return result
	}}
}

// asked checks the model's nth prompt. Text that starts with "!" must not be in it.
func (r *rig) asked(n int, texts ...string) {
	r.t.Helper()
	got := r.model.Requests()[n].Prompt
	for _, text := range texts {
		if bare, absent := strings.CutPrefix(text, "!"); strings.Contains(got, bare) == absent {
			r.t.Errorf("prompt %d does not meet %q:\n%s", n, text, got)
		}
	}
}

func TestARetryShowsTheLinesThatTheCheckNamedAsTheyWereBeforeTheEdit(t *testing.T) {
	files := map[string]string{
		"a.js": longFile(), "a.test.js": "import { limit } from './b';\nexpect(limit);\n", "b.js": "export const limit = 7;\n",
		".env": "A=forbidden\n", "secrets.json": "forbidden\n", "node_modules/x/x.js": "forbidden\n",
	}
	output := "a.js(320,1): error TS1: no\n at a.test.js:2:1\nsecrets.json:1\nnode_modules/x/x.js:1:1"
	r := newRig(t, files, narrowEdit(func(*Edit) {}, failsOnce(output)))
	r.model.Say(block("line1();", strings.Repeat("more();\n", 20)+"line1();"), block("line300();", "fixed();"))
	r.do(api.Command{Op: api.Request}, task.Applied)
	r.asked(0, "!line300()", "!Definitions", "!More code")
	r.asked(1, "a.js, lines 296 to 304 of 400\n", "a.test.js, lines 1 to 2 of 2 (for reference; do not edit)", "limit = 7", "!forbidden")
}

func TestAHintShowsWhatItNames(t *testing.T) {
	files := map[string]string{"a.js": longFile(), "lib/b.js": "other();\nfunction sumUp() {\n  return 1;\n}\n", "secrets.json": "forbidden\n"}
	r := newRig(t, files, narrowEdit(func(step *Edit) { step.Approval = Person }))
	r.model.Say(block("line1();", "x();"), block("line300();", "fixed();"))
	r.do(api.Command{Op: api.Request}, task.Waiting)
	r.do(api.Command{Op: api.Retry, Attempt: 1, Hint: "see a.js:300, sumUp and secrets.json"}, task.Waiting)
	r.asked(1, "line300()", "function sumUp", "!other()", "!forbidden")
}

func TestASmallModelIsAskedForANamedLineAsASpan(t *testing.T) {
	for _, guessed := range []bool{false, true} {
		r := &rig{kind: "test", next: narrowEdit(func(step *Edit) {
			step.Brief.Places = func(map[string][]byte) []prompt.Place {
				return []prompt.Place{{Spans: []reply.Span{{Path: "a.js", To: 1, Task: "Pass 1."}}, Guessed: guessed}}
			}
		}, failsOnce("a.js(300,1): error TS1: wants 2"))}
		r.open(t, map[string]string{"a.js": longFile()}, llmtest.Options{Models: []string{"coder:1.7b"}})
		want := strings.Replace(longFile(), "line300()", "line300(2)", 1)
		r.model.Say("line1(1);")
		if !guessed { // the job's place is still needed
			r.model.Say("line1(1);")
			want = strings.Replace(want, "line1()", "line1(1)", 1)
		}
		r.model.Say("line300(2);")
		r.do(api.Command{Op: api.Request}, task.Applied)
		r.asked(len(r.model.Requests())-1, "```js\nline300();\n```\nThe code above fails with `", "wants 2`", "!READ", "!line299")
		r.holds("a.js", want)
	}
}

func TestTheLanguageServerIsAskedForDefinitionsBeforeImportsAreFollowed(t *testing.T) {
	files := map[string]string{"a.js": "go();\n", "far.js": "other();\nglobalThis.go = () => {\n  far();\n};\n", "node_modules/x/x.js": "forbidden\n"}
	r := newRig(t, files, narrowEdit(func(*Edit) {}))
	r.engine.Definitions = func(_ context.Context, file string, line int) []prompt.File {
		if file != "a.js" || line != 1 {
			t.Errorf("asked about %s:%d", file, line)
		}
		return []prompt.File{{Path: "node_modules/x/x.js", Lines: []int{1}}, {Path: "../out.js", Lines: []int{1}}, {Path: "far.js", Lines: []int{2, 99}}}
	}
	r.model.Say(block("go();", "go(1);"))
	r.do(api.Command{Op: api.Request}, task.Applied)
	r.asked(0, "far.js, lines 2 to 4 of 4 (for reference", "!forbidden")
}

func TestRecentChangesAreBoundedMaskedAndOnlyOfFilesThatMayBeShown(t *testing.T) {
	changes := diff.Unified([]diff.File{
		{Path: ".env", After: []byte("forbidden\n")}, {Path: "local.js", Before: []byte("forbidden\n")},
		{Path: "b.js", Before: []byte("was();\n"), After: []byte("use('" + sampleKey + "');\n" + strings.Repeat("more();\n", 5000) + "last();\n")},
	})
	r := newRig(t, map[string]string{"a.js": "a();\n", ".gitignore": "local.js\n"}, narrowEdit(func(step *Edit) { step.Brief.Changes = changes }))
	r.model.Say(block("a();", "b();"))
	r.do(api.Command{Op: api.Request}, task.Applied)
	r.asked(0, "-was();\n+use('MASKED_", "!"+sampleKey, "!last()", "!forbidden")
}

func TestReadingCostsNoAttemptAndKeepsToTheGuardsLimits(t *testing.T) {
	const hidden = "function hidden() { forbidden(); }\n"
	pem := "const pem = `-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat("MIIEowIBAAKCAQEA7bq98wyTqVnR3kZx0LpUo5sJd2hGf4cNmYt6eWrXiB1uKvHg\n", 4) + "-----END RSA PRIVATE KEY-----`;\nafter();\n"
	r := newRig(t, map[string]string{
		"a.js": longFile(), "b.js": "function send() {\n  return post('" + sampleKey + "');\n}\n", "c.js": pem,
		".gitignore": "local.js\n", "local.js": hidden, ".env": hidden, "secrets/s.js": hidden, "node_modules/x/x.js": hidden,
	}, narrowEdit(func(step *Edit) { step.MaxAttempts = 1 }))
	outside := realTempDir(t)
	testenv.Write(t, outside, map[string]string{"out.js": hidden})
	r.must(os.Symlink(filepath.Join(outside, "out.js"), filepath.Join(r.root, "link.js")))
	r.must(os.Symlink("local.js", filepath.Join(r.root, "alias.js")))
	r.model.Say(
		"READ .env\nREAD local.js\nREAD secrets/s.js\nREAD node_modules/x/x.js",
		"READ "+outside+"/out.js\nREAD link.js\nREAD alias.js\nREAD hidden",
		"READ send\nREAD a.js:300-301\nREAD c.js:3-7",
		block("line300();", "fixed();"),
	)
	if done := r.do(api.Command{Op: api.Request}, task.Applied); len(done.Attempts) != 1 {
		t.Errorf("it took %d attempts", len(done.Attempts))
	}
	r.asked(0, prompt.ReadOffer, prompt.ReadReminder)
	r.asked(3, "post('MASKED_", "line300();\nline301();\n```", "after();", "not open to you: .env, local.js,", "link.js, alias.js, hidden", prompt.Reminder,
		"!forbidden", "!"+sampleKey, "!MIIEow")
}

func TestAModelThatOnlyReadsIsStoppedAndMayNotEditWhatItRead(t *testing.T) {
	r := newRig(t, map[string]string{"a.js": "a();\n", "b.js": "b();\n"}, narrowEdit(func(*Edit) {}))
	r.model.Say("READ b.js", "READ b.js", "READ b.js", "READ b.js", "READ b.js", "b.js\n"+block("b();", "c();"))
	if done := r.do(api.Command{Op: api.Request}, task.Failed); !strings.Contains(done.Reason, "not a file that this task may edit") {
		t.Error(done.Reason)
	}
	r.holds("b.js", "b();\n")
}

func TestAStepOnABranchReadsTheBranch(t *testing.T) {
	branch := newFolderCopy(t, map[string]string{"a.js": "a();\n", "b.js": "committed();\n", "local.js": "forbidden();\n", "made.js": "forbidden();\n"})
	r := newRig(t, map[string]string{"b.js": "forbidden();\n", "draft.js": "forbidden();\n", "local.js": ""}, narrowEdit(func(step *Edit) {
		step.Branch = branch
		step.Readable = func(context.Context) ([]string, error) { return []string{"b.js", "local.js"}, nil }
	}))
	testenv.Git(t, r.root, "init", "-q")
	testenv.Write(t, r.root, map[string]string{".git/info/exclude": "local.js\n"})
	r.model.Say("READ b.js\nREAD draft.js\nREAD made.js\nREAD local.js", block("a();", "b();"))
	r.do(api.Command{Op: api.Request}, task.Applied)
	r.asked(1, "committed()", "!forbidden")
}
