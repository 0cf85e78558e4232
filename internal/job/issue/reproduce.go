package issue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/check"
	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

const checkFails, checkPasses = "fails without the fix", "new test"

func (w *work) wantsTest() bool {
	return w.Plan.Bug && slices.ContainsFunc(w.Baseline, func(c task.Check) bool { return c.Name == gate.Tests && c.Status != task.Skip })
}

// writeTest is the step that reproduces a bug. The task goes on without it if need be.
func (w *work) writeTest(ctx context.Context) engine.Edit {
	step := w.edit(ctx, stepTest, engine.Nobody)
	step.Optional, step.Note = true, cmp.Or(step.Note, "a test that fails on the base")
	step.Rules = guard.Rules{Editable: []string{w.Plan.Test}, Create: func(name string) bool { return guard.IsTest(name) && w.mayCreate(ctx, name) }}
	step.Brief.Task = w.issueForPrompt() + w.likelyCause() + fmt.Sprintf(`
Write one short new test file, %s, that fails now because of this bug and will pass once it is fixed. Do not fix the bug.
If no test can show it, reply %s.`, w.Plan.Test, reply.NoChanges)
	shown := slices.Clone(w.Plan.Files)
	if w.Plan.Example != "" {
		shown = slices.Insert(shown, 1, prompt.File{Path: w.Plan.Example})
	}
	for _, f := range shown {
		f.ReadOnly = true
		step.Brief.Files = append(step.Brief.Files, f)
	}
	step.Brief.Files = append(step.Brief.Files, prompt.File{Path: w.Plan.Test})
	step.Vet = func(files []diff.File) error {
		if len(files) > 1 {
			return errors.New("the test must be one file")
		}
		return w.withinLimits(files)
	}
	// The fix may not edit the test, so a test that another gate refuses would doom it.
	for _, c := range w.Gates.Checks(w.Base.Commit) {
		if c.Name != gate.Tests {
			step.Checks = append(step.Checks, forNewTest(c))
		}
	}
	step.Checks = append(step.Checks, forNewTest(check.Check{Name: checkFails, Run: w.reproduces}))
	if a := w.t.Last(); a != nil && a.Outcome != task.Refused && len(a.Changes) == 0 {
		step.Note, step.Approval = "left out: the model knows no test for it", engine.Nobody
	}
	return step
}

// forNewTest runs a check only if a test was written. It skips an unclear result, since the fix's own gates will report that.
func forNewTest(c check.Check) check.Check {
	run := c.Run
	c.Run = func(ctx context.Context, in check.Target) task.Check {
		if len(in.Files) == 0 {
			return task.Check{Status: task.Skip, Summary: "there is no test"}
		}
		result := run(ctx, in)
		if result.Status == task.Unclear {
			result.Status = task.Skip
		}
		return result
	}
	return c
}

// reproduces passes if the new test runs, and fails.
func (w *work) reproduces(ctx context.Context, in check.Target) task.Check {
	result := w.Gates.TestFiles(ctx, w.Base.Commit, []string{in.Files[0].Path}, in.Live)
	switch setupError := setupErrorIn(result.Output, in.Files[0].Path, w.Issue.Title+"\n"+w.Issue.Body); {
	case result.Status == task.Pass:
		result.Status, result.Summary = task.Fail, "the test passes without a fix, so it does not show the bug"
	case result.Status != task.Fail:
		result.Status = task.Fail
	case setupError != "":
		result.Summary = "the test does not load, or fails by a mistake of its own: " + setupError
	default:
		result.Status = task.Pass
	}
	return result
}

// test returns the attempt whose test was kept, or nil.
func (w *work) test() *task.Attempt {
	if a := w.kept(stepTest); a != nil && len(a.Changes) > 0 {
		return a
	}
	return nil
}

func (w *work) kept(step string) *task.Attempt {
	return w.t.Attempt(1 + slices.IndexFunc(w.t.Attempts, func(a task.Attempt) bool { return a.Step == step && a.Outcome == task.Kept }))
}

// placeTest finds the test nearest to a source file, and names a new one beside it in the same style.
func placeTest(source string, tree []string, number int) (example, test string) {
	best := -1
	for _, name := range tree {
		if score := exampleScore(source, name); score > best {
			example, best = name, score
		}
	}
	like, ending := source, ".test"+path.Ext(source)
	if example != "" {
		like, ending = example, regexp.MustCompile(`([._-](test|spec))?\.\w+$`).FindString(example)
	}
	stem := fmt.Sprint("issue-", number)
	if prefix, suffix, ok := strings.Cut(lang.Of(like).TestName, "*"); ok {
		stem, ending = fmt.Sprint(prefix, "issue_", number), suffix
	}
	dir := path.Dir(like)
	if !guard.IsTest(path.Join(dir, stem+ending)) {
		ending = ".test.js"
	}
	for slices.Contains(tree, path.Join(dir, stem+ending)) {
		stem += "b"
	}
	return example, path.Join(dir, stem+ending)
}

// exampleScore rates a file as an example for a new test of source. It is negative if the file is not a test.
func exampleScore(source, name string) int {
	if lang.Of(name).Tests == "" || !guard.IsTest(name) || scaffolding().MatchString(name) {
		return -1
	}
	score := 0
	for dir := path.Dir(source); dir != "."; dir = path.Dir(dir) {
		if strings.HasPrefix(name, dir+"/") {
			score += 4
		}
	}
	if stem, _, _ := strings.Cut(path.Base(source), "."); strings.Contains(path.Base(name), stem) {
		score += 2
	}
	if path.Ext(name) == path.Ext(source) {
		score++
	}
	return score
}

// scaffolding matches the helpers and fixtures among tests, which make poor examples.
var scaffolding = lazy.Regexp(`(?i)fixtures?/|__mocks__/|e2e/|helpers?[./]|setup\.|conftest`)

// setupError is a way for a new test to fail that shows nothing about the bug, such as a bad import.
type setupError struct {
	// pattern's first group is what to tell the model.
	pattern *regexp.Regexp
	// place finds the file that raised it, for an error that the project's own code may raise too.
	place func(before, after string) string
}

var setupErrors = sync.OnceValue(func() []setupError {
	re := regexp.MustCompile
	return []setupError{
		{re(`((?:Cannot find (?:module|package)|Failed to (?:load url|resolve import)) ['"]?[^\s'"]+)`), nil},
		{re(`(ReferenceError: (?:test|it|describe|expect|assert|require) is not defined|does not provide an export named|Cannot use import statement)`), nil},
		{re(`(?:ReferenceError: |error: ['"])([\w$]+ is not defined|Cannot access '[\w$]+' before initialization)`), scriptFrame},
		{re(`(\(0 ?, [\w$.]+\) is not a function)`), scriptFrame}, // an import that the module does not export
		{re(`● Test suite failed to run\s+(.+)`), nil},
		{re(`(?s)⎯ Failed Suites \d+ ⎯.*?\n(\w*Error: [^\n]+)`), nil},

		{re(`(?s)_ ERROR collecting .*?\nE +(\w[\w.]*(?:Error|Exception)\b[^\n(]*)`), nil},
		{re(`(?s)Failed to import test module.*?\n(\w[\w.]*(?:Error|Exception)\b[^\n(]*)`), nil},
		{re(`(fixture '\w+' not found)`), nil},
		{re(`(?m)^(?:E +)?((?:NameError|UnboundLocalError|ModuleNotFoundError|SyntaxError|ImportError: (?:cannot|attempted)|AttributeError: module)\b[^\n(]*)`), pythonFrame},

		{re(`(?s)_test\.go:\d+:\d+: ([^\n]+).*\[(?:build|setup) failed\]`), nil},
	}
})

// setupErrorIn returns the setup error in a test's output, or "". An error that the issue quotes does not count: it is the bug itself.
func setupErrorIn(output, test, issue string) string {
	output = ansi.Strip(output)
	for _, m := range setupErrors() {
		for _, at := range m.pattern.FindAllStringSubmatchIndex(output, -1) {
			said := strings.TrimSpace(output[at[2]:at[3]])
			own := m.place == nil || path.Base(m.place(output[:at[0]], output[at[1]:])) == path.Base(test)
			if own && !strings.Contains(issue, withoutClass(said)) {
				return said
			}
		}
	}
	return ""
}

// withoutClass drops "TypeError: " and the like, which a report often leaves out.
func withoutClass(message string) string {
	return regexp.MustCompile(`^[\w.]+: `).ReplaceAllString(message, "")
}

// scriptFrame is the first frame of the stack that follows a JavaScript error.
func scriptFrame(_, after string) string {
	place := regexp.MustCompile(`[^\s(]+\.[cm]?[jt]sx?:\d+:\d+`).FindString(after)
	return regexp.MustCompile(`:\d+:\d+$`).ReplaceAllString(place, "")
}

// pythonFrame is a traceback's last frame. pytest's long form names it after the error, and the others before.
func pythonFrame(before, after string) string {
	if m := regexp.MustCompile(`^.*\n(?:E.*\n)*\n(\S+\.py):\d+: \w+`).FindStringSubmatch(after); m != nil {
		return m[1]
	}
	frames := regexp.MustCompile(`(?m)File "(.+)", line \d+|^(\S+\.py):\d+: in `).FindAllStringSubmatch(before, -1)
	if len(frames) == 0 {
		return ""
	}
	last := frames[len(frames)-1]
	return last[1] + last[2]
}
