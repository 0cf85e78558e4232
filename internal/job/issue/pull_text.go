package issue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

// prose and block are the only ways in which anyone else's words reach a body on GitHub.
func (w *work) prose(text string) string { return github.Prose(w.public(text)) }
func (w *work) block(text string) string { return github.Block(w.public(text)) }

func (w *work) title() string {
	const longest = 72
	return clip.Chars(fmt.Sprintf("Fix #%d: %s", w.Number, github.Line(w.public(w.Issue.Title))), longest)
}

func (w *work) commitMessage() string {
	const width = 72
	cause := github.Line(w.public(w.Plan.Cause))
	if cause != "" {
		cause = ansi.Wordwrap("Cause: "+cause, width, "")
	}
	return w.title() + "\n\n" + cause
}

func (w *work) pullBody() (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "Fixes #%d.\n", w.Number)
	if w.Adopted.Tip == w.Tip {
		fmt.Fprintf(&out, "\nThese commits were on the branch already. mechanic ran the gates on them, and changed nothing.\n\n%s", w.block(w.Adopted.Log))
		w.writeGates(&out, w.Tip, w.Regated)
		return out.String(), nil
	}
	fix := w.kept(stepFix)
	v, err := w.rate(fix)
	if err != nil {
		return "", err
	}
	if w.Plan.Cause != "" {
		fmt.Fprintf(&out, "\n## Cause\n\nAs the model reads it: %s\n", w.prose(w.Plan.Cause))
	}
	w.writeEvidence(&out, fix)
	if err := w.writeTestEdits(&out, fix); err != nil {
		return "", err
	}
	w.writeGates(&out, w.Tip, gatesIn(fix.Checks))
	score, risk := v.size.risk()
	fmt.Fprintf(&out, "\n## Assessment\n\n- Complexity: %s\n- Risk: %s, %d of 100 (%s)\n- Confidence: %s\n", w.Plan.Complexity, risk, score, w.prose(v.size.String()), v.confidence)
	author := "A model wrote this change; review it as you would a stranger's."
	if fix.By == task.Person {
		author = "A person edited the model's fix."
	}
	fmt.Fprintf(&out, "\nOpened by mechanic. %s\n", author)
	return out.String(), nil
}

func (w *work) writeEvidence(out *strings.Builder, fix *task.Attempt) {
	const longest = 3000
	out.WriteString("\n## Evidence\n\n")
	test := w.keptChange(stepTest)
	if !w.Plan.Bug {
		out.WriteString("No failing test was looked for, since the issue is not a bug. Only the gates speak for this change.\n")
		return
	} else if test == nil {
		out.WriteString("No test was found that fails without this change, so only the gates speak for it.\n")
		return
	}
	after := "passes with this change"
	if checkNamed(fix, checkPasses).Status != task.Pass {
		after = "could not be judged with this change"
	}
	fmt.Fprintf(out, "The new test in %s fails on %s, and %s.\n", w.prose(test.Changes[0].Path), shortHash(w.Base.Commit), after)
	if w.mayQuoteGates() {
		out.WriteString("On the base:\n\n" + w.block(diagnostic.Excerpt(checkNamed(test, checkFails).Output, longest)))
	}
}

// mayQuoteGates reports whether the gates' output may be posted, which is only if they can read nothing
// private. A model's test could print a secret in a form that masking would miss.
func (w *work) mayQuoteGates() bool {
	settings := w.Config.Gates
	madeHidden := slices.ContainsFunc(w.Gates.Tree.Setup().Made, func(name string) bool { return !visible(name) }) // such as .env or .npmrc
	return len(settings.Env)+len(settings.Copy) == 0 && !madeHidden && w.Gates.Sandboxed()
}

func checkNamed(a *task.Attempt, name string) task.Check {
	if i := slices.IndexFunc(a.Checks, func(c task.Check) bool { return c.Name == name }); i >= 0 {
		return a.Checks[i]
	}
	return task.Check{}
}

func (w *work) writeGates(out *strings.Builder, commit string, checks []task.Check) {
	fmt.Fprintf(out, "\n## Gates on %s\n\n| Gate | Result | Command |\n|---|---|---|\n", shortHash(commit))
	for _, c := range checks {
		result := string(c.Status)
		if c.Summary != "" {
			result += ": " + w.prose(c.Summary)
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", c.Name, result, w.prose(c.Command))
	}
}
