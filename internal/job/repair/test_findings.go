package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/suite"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/repair/suspect"
	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

// mostShown is how many of a problem's tests a person or a model is shown.
const mostShown = 3

// testsToFix is a task's own data. Its text is masked.
type testsToFix struct {
	// Tests must pass, and Others are the IDs of those that failed too, and may go on failing.
	Tests  []failedTest `json:"tests"`
	Others []string     `json:"others,omitempty"`
	// Took is how long their files take to run.
	Took       time.Duration `json:"took,omitempty"`
	InCheckout bool          `json:"inCheckout,omitempty"`
	// Places are where the fault may be, the likeliest first.
	Places []suspect.Place `json:"places,omitempty"`
	// Symptom is the first failure in a sentence.
	Symptom string `json:"symptom"`
	// Culprit is the file with the hunk that broke them. Wrote and Erased identify the hunk's lines.
	Culprit string   `json:"culprit,omitempty"`
	Wrote   []string `json:"wrote,omitempty"`
	Erased  []string `json:"erased,omitempty"`
}

type failedTest struct {
	ID   string `json:"id"`
	File string `json:"file,omitempty"`
	From int    `json:"from,omitempty"` // its lines
	To   int    `json:"to,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (data testsToFix) tests() (all []diagnostic.Diagnostic) {
	for _, t := range data.Tests {
		all = append(all, diagnostic.Diagnostic{ID: t.ID, File: t.File})
	}
	return all
}

// sources lists the files that may hold the fault.
func (data testsToFix) sources() (paths []string) {
	for _, p := range data.Places {
		if !slices.Contains(paths, p.Path) {
			paths = append(paths, p.Path)
		}
	}
	if data.Culprit != "" && !slices.Contains(paths, data.Culprit) && !guard.IsTest(data.Culprit) {
		paths = append(paths, data.Culprit)
	}
	return paths
}

func (data testsToFix) testFiles() []string {
	return slices.DeleteFunc(diagnostic.Files(data.tests()), func(path string) bool { return path == "" })
}

func (j *Tests) fingerprint(data testsToFix) string {
	return j.fingerprintOf(slices.Concat(data.testFiles(), data.sources()), data.tests())
}

func (j *Tests) isCurrent(f task.Finding, data testsToFix) bool {
	return j.fingerprint(data) == f.Fingerprint
}

// Find reads the problems that the last run left, and runs nothing.
func (j *Tests) Find(ctx context.Context) (findings []task.Finding, err error) {
	j.mu.Lock()
	problems, examined, withOld := slices.Clone(j.problems), j.examined, j.withOld
	j.mu.Unlock()
	if !examined { // as after a restart
		return j.standingFindings(func(t task.Task) bool {
			data, _ := task.Decode[testsToFix](t.Data) // without it, no fingerprint matches
			return j.isCurrent(t.Finding, data)
		})
	}
	problems = slices.DeleteFunc(problems, func(p *testProblem) bool { return p.old && !withOld || !j.isCurrent(p.finding, p.data) })
	problems, unparsed, err := j.ownProblems(ctx, problems)
	for _, p := range problems[:min(len(problems), mostProblems)] {
		findings = append(findings, p.finding)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.leftOut, j.unparsed = len(problems)-len(findings)+j.undescribed, unparsed
	return findings, err
}

// ownProblems leaves out those that another job's task may account for: a syntax error, a type error, or a contract's drift.
func (j *Tests) ownProblems(ctx context.Context, problems []*testProblem) (_ []*testProblem, unparsed string, err error) {
	if len(problems) == 0 {
		return nil, "", nil
	}
	broken, err := j.Syntax.scan(ctx)
	if err != nil {
		return nil, "", err
	}
	tasks, err := j.Store.InView()
	if err != nil || slices.ContainsFunc(tasks, func(t task.Task) bool { return t.Kind == task.Contract && t.Current() }) {
		return nil, "", err
	}
	illTyped := diagnostic.Files(j.Types.Status().New)
	return slices.DeleteFunc(problems, func(p *testProblem) bool {
		unloadable := slices.ContainsFunc(p.failures, diagnostic.Diagnostic.FailedToLoad)
		about := func(path string) bool { return unloadable || slices.Contains(p.finding.Files, path) }
		cause := j.unparsedCause(ctx, broken, p.failures)
		if i := slices.IndexFunc(broken, func(b syntax.Broken) bool { return slices.Contains(p.finding.Files, b.Path) }); i >= 0 {
			cause = broken[i].Path
		}
		unparsed = cmp.Or(unparsed, cause)
		return cause != "" || slices.ContainsFunc(illTyped, about)
	}), unparsed, nil
}

// describe gives a problem its finding. changes are the developer's since the tests last passed.
func (j *Tests) describe(p *testProblem, changes []diff.File, state suite.State, took time.Duration) {
	if p.old {
		changes = nil
	} else if p.culprit != nil {
		changes = []diff.File{*p.culprit}
	}
	places := j.rank(p.failures, changes)
	if i := slices.IndexFunc(p.failures, func(d diagnostic.Diagnostic) bool { return places != nil && strings.Contains(d.Test, places[0].Name) }); i > 0 {
		// The test of the suspect itself says more than those of its callers.
		p.failures = slices.Concat(p.failures[i:], p.failures[:i])
		places = j.rank(p.failures, changes)
	}
	lead := p.failures[0]
	j.learnSecrets(p.failures[:min(len(p.failures), mostShown)], places)
	p.data = testsToFix{Took: took, InCheckout: state.InCheckout, Symptom: symptomOf(lead, j.read(lead.File), j.Masker.Mask)}
	for i, d := range p.failures {
		test := failedTest{ID: d.ID, File: d.File, Line: d.Line}
		if i < mostShown { // it parses the file, and one cause may fail thousands
			test.From, test.To = testLines(j.read(d.File), d)
		}
		p.data.Tests = append(p.data.Tests, test)
	}
	for _, f := range state.Failures {
		if !hasID(p.failures, f.ID) {
			p.data.Others = append(p.data.Others, f.ID)
		}
	}
	detail := fence.Code("", diagnostic.Details(p.failures[:min(len(p.failures), mostShown)]))
	message := clip.Words(lead.Title, 300)
	if len(p.failures) > 1 {
		message += fmt.Sprintf(" (and %s)", english.Plural(len(p.failures)-1, "more test", ""))
	}
	if c := p.culprit; c != nil && j.Guard.Forbids(c.Path, []string{c.Path}) == nil {
		p.data.Culprit = c.Path
		p.data.Erased, p.data.Wrote = changedLines(*c)
		detail += fmt.Sprintf("\nIt passes without this change, at %s:%d:\n", c.Path, c.Hunks()[0].Line())
		detail += fence.Code("diff", clip.Chars(diff.Unified([]diff.File{masked(j.Masker, *c)}), 3000))
		message += fmt.Sprintf("; broken by the change at %s:%d", c.Path, c.Hunks()[0].Line())
	}
	p.data.Places = j.withinRoom(places)

	sources := p.data.sources()
	f := task.Finding{
		Kind: task.Test, Key: "test:" + lead.ID, Fingerprint: j.fingerprint(p.data), File: lead.File, Line: lead.Line,
		Message: message, Title: clip.Words(lead.Test, 200), Detail: detail, Old: p.old, Data: task.Encode(p.data),
	}
	if f.File == "" && sources != nil { // a command that only passes or fails
		f.File = sources[0]
	}
	p.finding = j.finding(f, j.lastPass.latestSave(j.modified(cmp.Or(p.data.Culprit, f.File))))
	p.finding.Files = slices.Compact(append(slices.Clone(sources[:min(len(sources), 1)]), cmp.Or(lead.File, f.File)))
	// A test may be protected, and its code still be mended.
	p.finding.Blocked = ""
	if sources == nil && p.data.Culprit == "" {
		p.finding.Group, p.finding.Blocked = cmp.Or(lead.File, lead.Tool), "nothing points to code that may be edited: fix it by hand"
	}
	if p.old {
		p.finding.Start = task.OnRequest
	} else if p.data.InCheckout { // where no test is run unasked
		p.finding.Start = task.Propose
	}
}

// learnSecrets has the masker judge the values that some failures print by the files that may hold
// them, since a value alone lacks the name that shows it to be a secret.
func (j *Tests) learnSecrets(failures []diagnostic.Diagnostic, places []suspect.Place) {
	holders := slices.Concat(diagnostic.Files(failures), testsToFix{Places: places}.sources())
	for _, path := range holders {
		src := j.read(path)
		for _, t := range lex.Code(src, lang.Of(path).Dialect) {
			printed := func(d diagnostic.Diagnostic) bool { return strings.Contains(d.Detail, unquoted(t.In(src))) }
			if t.Kind == lex.String && t.End-t.Start > 5 && slices.ContainsFunc(failures, printed) {
				j.Masker.LearnIfSecretIn(unquoted(t.In(src)), string(src))
			}
		}
	}
}

// testLines returns the lines of a failed test, or else those around its assertion, or 0, 0.
func testLines(src []byte, d diagnostic.Diagnostic) (from, to int) {
	const around = 5
	if from, to = suspect.TestSource(src, d); from == 0 && d.Line > 0 {
		return max(d.Line-around, 1), d.Line + around
	}
	return from, to
}

// withinRoom keeps as many of the likeliest places as a first prompt has room for.
func (j *Tests) withinRoom(places []suspect.Place) []suspect.Place {
	left := suspectRoom
	return slices.DeleteFunc(places, func(p suspect.Place) bool {
		lines := diff.Shown(j.read(p.Path))
		size := len(strings.Join(lines[min(p.From-1, len(lines)):min(p.To, len(lines))], "\n")) + len(p.Path) + 40
		if size > left && left < suspectRoom || j.Guard.Forbids(p.Path, nil) != nil {
			return true
		}
		left -= size
		return false
	})
}
