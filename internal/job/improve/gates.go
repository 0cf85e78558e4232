package improve

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/job/improve/equiv"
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
		g := gating{Job: r.Job, base: r.scanned.Base, engine: e, earlier: r.gated.Verdicts, tell: func(gate int, sofar []verdict) {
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
	// earlier are the run's verdicts from before this batch.
	earlier []verdict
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
	if g.Gates.Confined() && len(passing(candidates)) > 0 {
		err = g.run(ctx, candidates)
	}
	for _, e := range candidates {
		e.Outcome = e.outcome()
	}
	return g.verdicts(candidates), err
}

func (g gating) run(ctx context.Context, candidates []*candidate) error {
	// Past an obstacle a gate's result is unclear, which leaves the suggestion to a person.
	if _, err := g.Gates.Baseline(ctx, g.base, g.engine.Output()); err != nil && !errors.As(err, new(*gate.Obstacle)) {
		return err
	}
	for _, e := range passing(candidates) {
		e.files = g.Gates.Copy(g.base, g.base).Format(ctx, e.files)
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
		if v.Checks = gate.ToKeep(v.Checks, g.Masker); len(e.files) > 0 {
			v.Diff = g.Masker.Mask(diff.Unified(e.files))
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}
