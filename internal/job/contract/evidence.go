package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/engine/guard"
	"mechanic/internal/job/contract/carry"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// evidence is what a step's generators and checks have shown so far.
type evidence struct {
	carry.Evidence
	regenerated []diff.File
	// mirrored means that the record has turned out to flow into a type, written by hand, which still has the old member.
	mirrored bool
}

func (j *Job) evidenceOf(t *task.Task, d *drift) (e evidence, err error) {
	for _, n := range d.group.nodes {
		e.Typed, e.Everywhere = e.Typed || n.Generate != "", e.Everywhere || n.Goal != ""
	}
	if step := t.Step(reconcile); step != nil {
		e.Errors = step.Errors
		e.regenerated, err = live.Load(j.store, step.Regenerated)
	}
	for _, c := range d.Changes {
		e.mirrored = e.mirrored || c.Old.Name != c.New.Name && slices.ContainsFunc(e.Errors, func(at task.Located) bool {
			return at.Brought && carry.Mentions(at.Message, c.Old.Name) && carry.Mentions(at.Message, cmp.Or(c.New.Name, "missing"))
		})
	}
	return e, err
}

// broken lists the files that the change has broken. A trace goes through others too, such as verify's own script.
// With no compiler to say what is wrong, a test is taken to be right until some edit has failed it.
func (e evidence) broken(t *task.Task, d *drift) (paths []string) {
	for _, at := range e.Errors {
		concerned := slices.ContainsFunc(d.Changes, func(c shape.Change) bool { return c.Old.Name != "" && carry.Mentions(at.Message, c.Old.Name) })
		if guard.IsTest(at.File) {
			concerned = t.LastFailed() != nil
		} else if strings.Contains(d.group.nodes[0].Verify, at.File) {
			continue
		}
		if e.Typed || concerned {
			paths = append(paths, at.File)
		}
	}
	return paths
}

// note tells whoever decides the step what its diff does not show.
func (e evidence) note() string {
	const shown = 3
	paths := live.Paths(e.regenerated)
	if len(paths) > shown {
		paths = append(paths[:shown-1], fmt.Sprintf("%d more files", len(paths)-shown+1))
	} else if paths == nil {
		return ""
	}
	return "generate rewrites " + english.WordSeries(paths, "and")
}
