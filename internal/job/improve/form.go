package improve

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/improve/edit"
	"mechanic/internal/lang"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// These keep an edit small enough to review, and to run.
const mostFiles, mostFunctions = 8, 12

// limitsOf is what any edit for a suggestion must pass: the guard's rules, and a reach that equivalence can cover.
func (j *Job) limitsOf(v verdict, base string) engine.Edit {
	return engine.Edit{
		Name: stepSuggest, Branch: j.Gates.Copy(base, base), Rules: guard.Rules{Editable: v.editable(), Conservative: true},
		Vet: func(files []diff.File) error {
			_, err := reachOf(v.suggestion, files)
			return err
		},
		NeedsPerson: func(files []diff.File) string {
			touched, _ := edit.Reach(files) // Vet has seen to the error
			for _, t := range touched {
				if t.Caution != "" {
					return t.Caution
				}
			}
			return ""
		},
	}
}

// reachOf lists the functions that an edit touches, which must include one that the suggestion is about.
func reachOf(s suggestion, files []diff.File) ([]edit.Touched, error) {
	if len(files) == 0 {
		return nil, nil
	} else if err := guard.Silences(files); err != nil {
		return nil, err
	}
	touched, err := edit.Reach(files)
	switch {
	case err != nil:
	case len(touched) > mostFunctions:
		err = fmt.Errorf("it touches over %d functions", mostFunctions)
	case !slices.ContainsFunc(touched, func(t edit.Touched) bool { return slices.Contains(s.functions(), t.Function) }):
		err = errors.New("it changes no code in " + s.Function)
	}
	return touched, err
}

// makeEdits makes each edit and checks its form, which is the first gate.
func (g gating) makeEdits(ctx context.Context, batch []suggestion) (candidates []*candidate, err error) {
	g.tell(formGate, nil)
	refused, err := g.refusals()
	if err != nil {
		return nil, err
	}
	release, err := g.Gates.Tree.At(g.base).Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	earlier := slices.Clone(g.earlier)
	for _, s := range batch {
		e := &candidate{verdict: verdict{suggestion: s}}
		for _, name := range gateNames {
			e.Checks = append(e.Checks, task.Check{Name: name, Status: task.NotRun})
		}
		e.set(formGate, task.Check{Status: task.Pass})
		if err = g.form(ctx, e); err == nil {
			err = e.repeats(earlier, refused)
		}
		if err != nil {
			e.set(formGate, task.Check{Status: task.Fail, Summary: err.Error()})
		}
		candidates, earlier = append(candidates, e), append(earlier, e.verdict)
	}
	return candidates, context.Cause(ctx)
}

// form leaves the edit in the candidate even when it refuses it, for the record. The caller holds the copy.
func (g gating) form(ctx context.Context, e *candidate) (err error) {
	if e.files, err = g.editOf(e.suggestion, g.dir().Read); err != nil {
		return err
	}
	e.Files = live.Paths(e.files)
	switch {
	case e.Pass != "" && !slices.Contains(g.Config.Improve.Passes, e.Pass):
		return fmt.Errorf("%q is not among improve.passes", e.Pass)
	case len(e.files) > mostFiles:
		return fmt.Errorf("it changes over %d files", mostFiles)
	}
	limits := g.limitsOf(e.verdict, g.base)
	limits.Vet = func(files []diff.File) (err error) {
		e.touched, err = reachOf(e.suggestion, files)
		return err
	}
	if err := g.engine.Vet(ctx, limits, e.files, false); err != nil {
		return err
	}
	e.Identity = identityOf(e.Pass, e.touched)
	return g.checkGlobals(ctx, e.files)
}

// checkGlobals refuses a new global that a script of the base declares too. The caller holds the copy.
func (g gating) checkGlobals(ctx context.Context, files []diff.File) error {
	added := newGlobals(files)
	if len(added) == 0 {
		return nil
	}
	paths, err := g.Gates.Tree.List(ctx, g.base)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !lang.Of(path).IsScript() || !g.isSource(path) }) {
		content, _ := g.dir().Read(path) // one that cannot be read declares nothing
		if err := added.clashWith(path, content); err != nil {
			return err
		}
	}
	return err
}

// globals has the script that declares each of some names.
type globals map[string]string

func newGlobals(files []diff.File) globals {
	added := globals{}
	for _, f := range files {
		had := edit.Globals(f.Path, f.Before)
		for _, name := range edit.Globals(f.Path, f.After) {
			if !slices.Contains(had, name) {
				added[name] = f.Path
			}
		}
	}
	return added
}

// clashWith says so if a script declares one of them too. On a page with both, one would lose its own.
func (g globals) clashWith(path string, content []byte) error {
	for _, name := range edit.Globals(path, content) {
		if g[name] != "" && !lang.IsBundle(path, content) {
			return fmt.Errorf("it declares %s in %s, and %s has a global of that name", name, g[name], path)
		}
	}
	return nil
}

// repeats refuses an edit that this run has had already, or that was turned down for the same code.
func (e *candidate) repeats(earlier []verdict, refused []string) error {
	if i := slices.IndexFunc(earlier, func(v verdict) bool { return v.Identity.Edit == e.Identity.Edit }); i >= 0 {
		return fmt.Errorf("it is the same edit as the one for %s", earlier[i].suggestion)
	}
	if slices.Contains(refused, e.Identity.Edit) || slices.Contains(refused, e.Identity.Aim) {
		return errors.New("it was rejected before, and its code has not changed since")
	}
	return nil
}
