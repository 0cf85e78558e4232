package improve

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/engine/guard"
	"mechanic/internal/job/improve/edit"
	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/lang"
	"mechanic/internal/lang/module"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

func (g gating) compareAll(ctx context.Context, candidates []*candidate) error {
	release, err := g.Gates.Copy(g.base, g.base).Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	tests := g.testFiles(ctx, g.base)
	var group errgroup.Group
	group.SetLimit(min(runtime.NumCPU(), 8))
	for _, e := range candidates {
		group.Go(func() error {
			e.set(equivalenceGate, g.compare(ctx, e.suggestion, e.files, tests))
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}

// compare is the fifth gate. It runs each function that an edit touches, and gives the worst result. The caller holds the copy.
func (j *Job) compare(ctx context.Context, s suggestion, files []diff.File, tests map[string][]byte) task.Check {
	started := time.Now()
	touched, err := reachOf(s, files)
	if err != nil {
		return task.Check{Status: task.Fail, Summary: err.Error()}
	}
	var worst task.Check
	for i, t := range touched {
		check := j.compareOne(ctx, s, t, files, tests)
		if len(touched) > 1 {
			check.Summary += " (" + t.Name + ")"
		}
		switch {
		case i == 0 || severity(check) > severity(worst):
			worst = check
		case severity(check) == severity(worst): // a person must see every intended difference
			worst.Summary, worst.Output = worst.Summary+"; "+check.Summary, worst.Output+check.Output
		}
		if worst.Status == task.Fail {
			break
		}
	}
	worst.Took = time.Since(started)
	return worst
}

func severity(c task.Check) int {
	return slices.Index([]bool{c.Status == task.Pass, c.Status == task.Skip, equiv.IsQualified(c), c.Status == task.Unclear, true}, true)
}

func (j *Job) compareOne(ctx context.Context, s suggestion, t edit.Touched, files []diff.File, tests map[string][]byte) task.Check {
	if !lang.Of(t.File).IsScript() {
		return task.Check{Status: task.Skip, Summary: "its language cannot be run"}
	}
	c := equiv.Case{Root: j.Gates.Tree.Root(), Path: t.File, Function: t.Name, Apart: t.Apart, Tests: tests, Others: j.adoptedBy(t)}
	for _, f := range files {
		if f.Path == t.File {
			c.Before, c.After = edit.WithoutMemo(f)
		} else {
			c.Others[f.Path] = equiv.File{Before: f.Before, After: f.After}
		}
	}
	var result equiv.Result
	for _, c.Pass = range j.passesOf(s) {
		if result = equiv.Compare(ctx, c, j.Gates.Run); result.Verdict != equiv.Different {
			break
		}
	}
	// Inputs are made from the code's literals. Check cuts them, and half a secret would get past the mask.
	for _, text := range []*string{&result.Reason, &result.Forced, &result.Input, &result.Before, &result.After} {
		*text = j.Masker.Mask(*text)
	}
	return result.Check()
}

// adoptedBy returns the project's files whose helpers a function now uses in place of its own code. They are run
// as part of it, as a file of the edit is. Left as imports, each call to one would be a difference.
func (j *Job) adoptedBy(t edit.Touched) map[string]equiv.File {
	adopted, l := map[string]equiv.File{}, lang.Of(t.File)
	read := func(path string) []byte {
		content, _ := j.dir().Read(path) // a folder is no module, and one that cannot be read stays an import
		return content
	}
	project := module.Project{Root: j.Gates.Tree.Root(), Exists: func(path string) bool { return read(path) != nil }}
	for _, name := range t.Adopts {
		for _, path := range l.Imported(project, l.File(t.File, fmt.Appendf(nil, "import %q", name))) {
			if lang.Of(path).IsScript() {
				adopted[path] = equiv.File{Before: read(path), After: read(path)}
			}
		}
	}
	return adopted
}

// passesOf lists what a suggestion may be for. A small model only writes the code back, and does not say.
func (j *Job) passesOf(s suggestion) []string {
	open := slices.DeleteFunc(slices.Clone(j.Config.Improve.Passes), func(pass string) bool { return pass == "dry" }) // which the others cover
	if s.Pass != "" || len(open) == 0 {
		return []string{s.Pass}
	}
	return open
}

// testFiles reads the tests in the copy. One that cannot be read only makes for fewer inputs.
func (j *Job) testFiles(ctx context.Context, base string) map[string][]byte {
	tests := map[string][]byte{}
	paths, _ := j.Gates.Tree.List(ctx, base)
	for _, path := range paths {
		if lang.Of(path).IsScript() && guard.IsTest(path) {
			tests[path], _ = j.dir().Read(path)
		}
	}
	return tests
}
