package issue

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/gate"
	"mechanic/internal/engine/guard"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// level grades risk and confidence.
type level int

const (
	low level = iota
	medium
	high
)

var levels = []string{"low", "medium", "high"}

func (l level) String() string { return levels[l] }

// size is how much a change touches.
type size struct {
	files, added, removed int
	areas                 int // folders, counted two deep
	sensitive             []string
}

func sizeOf(files []diff.File) size {
	sensitive := regexp.MustCompile(`(?i)(^|[/._-])(o?auth[nz]?|authenticat\w*|authori[sz]\w*|login|sessions?|security|crypto|passwords?|permissions?|` +
		`payments?|billing|migrations?|deploy\w*|dockerfile|codeowners)([/._-]|$)|\.(sql|tf|sh)$`)
	s, areas := size{files: len(files)}, map[string]bool{}
	for _, f := range files {
		for _, hunk := range f.Hunks() {
			removed, added := hunk.Lines()
			s.added, s.removed = s.added+len(added), s.removed+len(removed)
		}
		folders := strings.Split(path.Dir(f.Path), "/")
		areas[path.Join(folders[:min(len(folders), 2)]...)] = true
		if sensitive.MatchString(f.Path) && !guard.IsTest(f.Path) {
			s.sensitive = append(s.sensitive, f.Path)
		}
	}
	s.areas = len(areas)
	return s
}

const mediumRisk, highRisk = 20, 70

// risk scores a change from 0 to 100. Removing code counts for more than adding it.
func (s size) risk() (int, level) {
	score := min(s.added/20, 25) + min(s.removed/4, 25) + min(4*(s.files-1), 20) + min(5*(s.areas-1), 15) + 20*len(s.sensitive)
	score = min(max(score, 0), 100)
	switch {
	case score >= highRisk:
		return score, high
	case score >= mediumRisk:
		return score, medium
	}
	return score, low
}

func (s size) String() string {
	text := fmt.Sprintf("%s, +%d −%d", english.Plural(s.files, "file", ""), s.added, s.removed)
	if len(s.sensitive) > 0 {
		text += ", touching " + strings.Join(s.sensitive, ", ")
	}
	return text
}

// withinLimits refuses a change that is too large or too risky. The model is told why.
func (w *work) withinLimits(files []diff.File) error {
	s, limits := sizeOf(files), w.Config.Issues
	switch score, risk := s.risk(); {
	case s.files > limits.MaxFiles:
		return fmt.Errorf("the change touches %s, and issues.maxFiles is %d", english.Plural(s.files, "file", ""), limits.MaxFiles)
	case s.added > limits.MaxAddedLines:
		return fmt.Errorf("the change adds %s, and issues.maxAddedLines is %d", english.Plural(s.added, "line", ""), limits.MaxAddedLines)
	case risk == high:
		return fmt.Errorf("the change is too risky: it scores %d, and must stay under %d (%s)", score, highRisk, s)
	}
	return nil
}

// confidence is how far a fix can be trusted, and what holds it back.
type confidence struct {
	level
	why string
}

func confidenceIn(complexity string, checks []task.Check, partlyRead, untested bool) confidence {
	switch {
	case task.FirstWith(checks, task.Unclear) != nil: // the new test's run is one of them
		return confidence{medium, "a gate could not tell old failures from new"}
	case task.FirstWith(gatesIn(checks), task.Pass) == nil:
		return confidence{low, "the project has no types, lint or tests gate"}
	case untested:
		return confidence{medium, "no test shows the bug"}
	case partlyRead:
		return confidence{medium, "the model read only parts of the files"}
	case complexity == moderate:
		return confidence{medium, "the fix is of moderate complexity"}
	}
	return confidence{level: high}
}

// confidenceAtBest is that of a perfect fix, given how the gates went on the base.
func confidenceAtBest(complexity string, baseline []task.Check) confidence {
	checks := slices.Clone(baseline)
	for i, c := range checks {
		if c.Status != task.Skip {
			checks[i].Status = task.Pass
		}
	}
	return confidenceIn(complexity, checks, false, false)
}

func (c confidence) String() string {
	if c.why == "" {
		return c.level.String()
	}
	return fmt.Sprintf("%s (%s)", c.level, c.why)
}

func gatesIn(checks []task.Check) []task.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c task.Check) bool {
		return c.Name != gate.Types && c.Name != gate.Lint && c.Name != gate.Tests
	})
}

// requireConfidence declines a confidence that is too low.
func (w *work) requireConfidence(c confidence) error {
	if least := w.Config.Issues.MinConfidence; int(c.level) < slices.Index(levels, least) {
		return decline("confidence is %s, and issues.minConfidence is %s", c, least)
	}
	return nil
}

// rating is what a reviewer is told of a fix.
type rating struct {
	size       size
	confidence confidence
}

func (v rating) String() string {
	_, risk := v.size.risk()
	return fmt.Sprintf("risk %s (%s) · confidence %s", risk, v.size, v.confidence)
}

// rate rates a fix that has been through its checks, and declines one that falls short.
func (w *work) rate(fix *task.Attempt) (rating, error) {
	files, err := live.Load(w.Store, fix.Changes)
	if err != nil {
		return rating{}, err
	}
	v := rating{sizeOf(files), confidenceIn(w.Plan.Complexity, fix.Checks, fix.Narrowed, w.Plan.Bug && w.keptChange(stepTest) == nil)}
	return v, w.requireConfidence(v.confidence)
}
