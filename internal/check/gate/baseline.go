package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// baseline is how the gates went on one commit.
type baseline struct {
	Commit   string       `json:"commit"`
	Format   int          `json:"format"`
	Settings config.Gates `json:"settings"`
	Tools    string       `json:"tools,omitempty"` // their folder, which is named by their versions
	Plan     plan         `json:"plan"`
	// Outcomes has one for each of a gate's parts. Unsettled means that one could not run, or did not end.
	Outcomes  map[string][]check.Outcome `json:"outcomes"`
	Unsettled bool                       `json:"unsettled"`
	Checks    []task.Check               `json:"checks"`
	Obstacles []*Obstacle                `json:"obstacles,omitempty"`
}

const (
	baselinesKey  = "gate/baselines"
	baselinesKept = 8
	// baselineFormat goes up whenever output is read differently, since old failures would then look new.
	baselineFormat = 4
)

// Baseline sets the copy up for base and returns the gates' results on it, cheapest
// first. The work is done once per commit, and shown on live, which may be nil.
// If the sandbox or the setup keeps a gate from judging anything, the error is an *Obstacle.
// It holds the copy meanwhile, so the caller must not.
func (g *Gates) Baseline(ctx context.Context, base string, live io.Writer) ([]task.Check, error) {
	return g.baseline(ctx, base, live, func(b baseline) bool { return b.Unsettled })
}

func (g *Gates) baseline(ctx context.Context, base string, live io.Writer, again func(baseline) bool) ([]task.Check, error) {
	held, err := g.Tree.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	b, err := g.prepare(ctx, held, base, live, again)
	if at := slices.IndexFunc(b.Obstacles, func(o *Obstacle) bool { return o.Blocks }); err == nil && at >= 0 {
		err = b.Obstacles[at]
	}
	return b.Checks, err
}

// recall returns a commit's baseline, if it was taken under today's settings.
func (g *Gates) recall(base string) (baseline, bool) {
	known, _ := store.Recall[[]baseline](g.store, baselinesKey) // what cannot be recalled is worked out again
	for _, b := range known {
		if b.Commit == base && b.Format == baselineFormat && fmt.Sprint(b.Settings) == fmt.Sprint(g.cfg.Gates) && b.Tools == toolsDir() {
			return b, true
		}
	}
	return baseline{}, false
}

func (g *Gates) remember(b baseline) error {
	known, _ := store.Recall[[]baseline](g.store, baselinesKey)
	known = slices.DeleteFunc(known, func(old baseline) bool { return old.Commit == b.Commit })
	return store.Remember(g.store, baselinesKey, append([]baseline{b}, known[:min(len(known), baselinesKept-1)]...))
}

// prepare does whatever is left of setup and the baseline. again says whether to replace one that is known.
func (g *Gates) prepare(ctx context.Context, held *gitcopy.Held, base string, live io.Writer, again func(baseline) bool) (b baseline, err error) {
	empty, err := g.Tree.EmptySubmodules(ctx, base)
	if err != nil {
		return b, err
	}
	b, known := g.recall(base)
	// A submodule that the user has fetched since would make old failures look new.
	if known = known && slices.Equal(b.Plan.Submodules, empty); !known {
		b = baseline{Commit: base, Format: baselineFormat, Settings: g.cfg.Gates, Tools: toolsDir()}
		if b.Plan, err = g.detect(ctx, base); err != nil {
			return b, err
		}
		b.Plan.Submodules = empty
	}
	redo := known && again(b)
	if redo && slices.ContainsFunc(b.Obstacles, func(o *Obstacle) bool { return o.Reinstall }) {
		if err := held.Empty(); err != nil {
			return b, err
		}
	}
	if err := held.Install(ctx, base, b.Plan.SetupKey, func() error { return g.setup(ctx, b.Plan.Setup, live) }); err != nil {
		if failed, ok := errors.AsType[*SetupError](err); ok {
			_ = g.noteRun(BaseRun{Commit: base, Setup: failed}) // the setup's error matters more
		}
		return b, err
	}
	if known && !redo {
		return b, nil
	}
	if err := held.Reset(ctx, base); err != nil {
		return b, err
	}
	if b = g.measure(ctx, b, live); ctx.Err() != nil {
		return b, context.Cause(ctx)
	}
	return b, cmp.Or(g.remember(b), g.noteRun(BaseRun{Commit: base, Checks: b.Checks, Obstacles: b.Obstacles}))
}

func (g *Gates) measure(ctx context.Context, b baseline, live io.Writer) baseline {
	b.Outcomes, b.Checks, b.Obstacles, b.Unsettled = map[string][]check.Outcome{}, nil, nil, false
	known := symptoms(g.Sandboxed(), b.Plan)
	for _, name := range toolchain.Checks {
		var parts []toolchain.Command
		var checks []task.Check
		for _, p := range b.Plan.Gates[name] {
			if o := g.runTool(ctx, name, p, live); !o.Missing || !p.Guessed {
				b.Unsettled = b.Unsettled || !o.Ended
				if found := obstacleIn(name, o, known); found != nil {
					found.Cause = g.masker().Mask(found.Cause)
					b.Obstacles, b.Unsettled = append(b.Obstacles, found), b.Unsettled || found.Blocks
				}
				b.Outcomes[name], parts, checks = append(b.Outcomes[name], o), append(parts, p), append(checks, o.Check)
			}
		}
		b.Plan.Gates[name] = parts
		b.Checks = append(b.Checks, combine(name, parts, checks))
	}
	b.Checks = ToKeep(b.Checks, g.masker())
	return b
}

func announce(live io.Writer, p toolchain.Command) {
	if live != nil {
		fmt.Fprintf(live, "$ %s\n", p)
	}
}
