package improve

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/lang/outline"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// batchSize bounds what a kill loses, and how far a run can go past its time.
const batchSize = 40

func (r *run) gate(ctx context.Context, e *engine.Run) (engine.Result, error) {
	var waiting []suggestion
	for _, s := range r.scanned.Suggestions {
		if m, err := r.recall(s.ID); err == nil && m.Run == r.task.ID && m.Verdict != nil {
			r.gated.Verdicts = append(r.gated.Verdicts, *m.Verdict)
		} else {
			waiting = append(waiting, s)
		}
	}
	done, pace := 0, newPace(len(waiting))
	for batch := range slices.Chunk(waiting, batchSize) {
		if r.outOfTime(1) {
			break
		}
		g := gating{Job: r.Job, base: r.scanned.Base, engine: e, tell: func(gate int, sofar []verdict) {
			e.Say(gateNames[gate])
			begun := slices.Index(runOrder, gate)
			progress := pace.at(done, r.funnelOf(slices.Concat(r.gated.Verdicts, sofar), nil))
			e.Progress(pace.within(progress, len(batch), float64(begun)/float64(len(runOrder))))
		}}
		verdicts, err := g.gateAll(ctx, batch)
		if err != nil {
			return engine.Result{}, err
		}
		for _, v := range verdicts {
			if err := r.remember(v.ID, memory{Asked: true, Reply: v.Reply, Verdict: &v, Run: r.task.ID}); err != nil {
				return engine.Result{}, err
			}
		}
		r.gated.Verdicts, done = append(r.gated.Verdicts, verdicts...), done+len(batch)
	}
	return engine.Result{Note: r.gated.String(), Detail: r.gated.rejections(), Data: task.Encode(r.gated)}, nil
}

// gating puts suggestions made on base through the gates.
type gating struct {
	*Job
	base   string
	engine *engine.Run
	// tell is called as each gate begins.
	tell func(gate int, sofar []verdict)
}

// gateAll gives each suggestion the verdict that the five gates would give it alone,
// in far fewer runs of them.
func (g gating) gateAll(ctx context.Context, batch []suggestion) ([]verdict, error) {
	candidates, err := g.makeEdits(ctx, batch)
	if err != nil {
		return nil, err
	}
	if g.Gates.Confined(ctx) && len(passing(candidates)) > 0 {
		err = g.run(ctx, candidates)
	}
	for _, e := range candidates {
		e.Outcome = e.outcome()
	}
	return g.verdicts(candidates), err
}

// makeEdits makes each edit and checks its form, which is the first gate.
func (g gating) makeEdits(ctx context.Context, batch []suggestion) (candidates []*candidate, err error) {
	g.tell(formGate, nil)
	release, err := g.Gates.Tree.At(g.base).Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, s := range batch {
		e := &candidate{verdict: verdict{suggestion: s}}
		for _, name := range gateNames {
			e.Checks = append(e.Checks, task.Check{Name: name, Status: task.NotRun})
		}
		e.set(formGate, task.Check{Status: task.Pass})
		if e.file, err = g.form(ctx, s); err != nil {
			e.set(formGate, task.Check{Status: task.Fail, Summary: err.Error()})
		}
		candidates = append(candidates, e)
	}
	return candidates, context.Cause(ctx)
}

func (g gating) run(ctx context.Context, candidates []*candidate) error {
	if _, err := g.Gates.Baseline(ctx, g.base, g.engine.Output()); err != nil {
		return err
	}
	for _, gate := range []int{typesGate, lintGate} {
		g.tell(gate, g.verdicts(candidates))
		if err := g.bisection(gate, unlimited).test(ctx, passing(candidates)); err != nil {
			return err
		}
	}
	g.tell(equivalenceGate, g.verdicts(candidates))
	tested := passing(candidates)
	if err := g.compareAll(ctx, tested); err != nil {
		return err
	}
	g.tell(testsGate, g.verdicts(candidates))
	different, _ := partition(tested, func(e *candidate) bool {
		return !e.passing() && !strings.Contains(e.Checks[equivalenceGate].Output, equiv.Endless)
	})
	if err := g.bisection(testsGate, unlimited).test(ctx, passing(tested)); err != nil {
		return err
	}
	// These are rejected already. A few runs say whether the tests would have caught them.
	const fewRuns = 4
	return g.bisection(testsGate, fewRuns).test(ctx, different)
}

func passing(candidates []*candidate) []*candidate {
	yes, _ := partition(candidates, (*candidate).passing)
	return yes
}

func (g gating) verdicts(candidates []*candidate) (verdicts []verdict) {
	for _, e := range candidates {
		v := e.verdict
		if v.Checks = gate.ToKeep(v.Checks, g.Masker); e.file.After != nil {
			v.Diff = g.Masker.Mask(diff.Unified([]diff.File{e.file}))
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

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
			e.set(equivalenceGate, g.compare(ctx, e.suggestion, e.file, tests))
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}

// compare is the fifth gate. The caller holds the copy.
func (j *Job) compare(ctx context.Context, s suggestion, file diff.File, tests map[string][]byte) task.Check {
	started := time.Now()
	result := equiv.Compare(ctx, equiv.Case{
		Root: j.Gates.Tree.Root(), Path: file.Path, Before: file.Before, After: file.After,
		Function: s.Function, Pass: s.Pass, Tests: tests,
	}, j.Gates.Run)
	// Inputs are made from the code's literals. Check cuts them, and half a secret would get past the mask.
	for _, text := range []*string{&result.Reason, &result.Input, &result.Before, &result.After} {
		*text = j.Masker.Mask(*text)
	}
	check := result.Check()
	check.Took = time.Since(started)
	return check
}

// testFiles reads the tests in the copy. One that cannot be read only makes for fewer inputs.
func (j *Job) testFiles(ctx context.Context, base string) map[string][]byte {
	tests := map[string][]byte{}
	paths, _ := j.Gates.Tree.List(ctx, base)
	for _, path := range paths {
		if _, script := outline.Dialect(path); script && guard.IsTest(path) {
			tests[path], _ = j.dir().Read(path)
		}
	}
	return tests
}
