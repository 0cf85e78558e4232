package app

import (
	"context"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// The functions here write nothing in the project, so they take no lock and work beside a running mechanic.

// CheckOptions say what Check looks at.
type CheckOptions struct {
	Scope
	// Since, if set, is the git ref that contracts are compared with.
	Since string
	// OnlyNew leaves out old failures.
	OnlyNew bool
	// InCheckout runs the tests outside the sandbox.
	InCheckout bool

	caughtUp bool // the jobs have just been told of every change
}

// Report is the result of a Check.
type Report struct {
	Findings []task.Finding
	Skipped  []syntax.Skipped
	Notices  []string
	// NoVerdict says why, for each tool that was asked for and gave none.
	NoVerdict []string
}

// Check lists what has drifted or broken.
func Check(ctx context.Context, cfg *config.Config, options CheckOptions) (report Report, err error) {
	p, err := load(cfg, options.Paths)
	if err != nil {
		return report, err
	}
	defer p.Close()
	if options.Since != "" {
		if err := p.contracts.Since(ctx, options.Since); err != nil {
			return report, err
		}
	}
	if report.Findings, err = p.findQuick(ctx, options.Scope); err != nil {
		return report, err
	}
	report.Skipped, report.Notices = p.skipped(), p.gaps()
	if err := p.checkMonitored(ctx, options, &report); err != nil {
		return report, err
	}
	if journal, err := p.Store.Journal(); err != nil {
		report.Notices = append(report.Notices, err.Error())
	} else if journal != nil {
		report.Notices = append(report.Notices, "a step is being verified or was interrupted, so these files may hold an unverified edit; `mechanic fix` rolls back an interrupted one")
	}
	return report, nil
}

// findQuick returns the findings of the kinds that need no tool of the project's.
func (p *Project) findQuick(ctx context.Context, scope Scope) (all []task.Finding, err error) {
	for _, job := range p.liveJobs() {
		if !scope.wants(job.Kind()) || job.Kind().Traits().Slow {
			continue
		}
		findings, err := job.Find(ctx)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			if scope.covers(f) {
				f.Message, f.Blocked = p.masker.Mask(f.Message), p.masker.Mask(f.Blocked)
				all = append(all, f)
			}
		}
	}
	return all, nil
}

// RunProbes runs every probe once. It fails if it is cut short, since the results would then mislead.
func RunProbes(ctx context.Context, cfg *config.Config) ([]task.Probe, error) {
	p, err := load(cfg, nil)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	probes := p.newProbes(p.model.Probe).RunAll(ctx)
	return probes, ctx.Err()
}

// Read answers api.History and api.Show from the store alone, so it works with a broken config too.
func Read(root string, cmd api.Command) (api.Reply, error) {
	s, err := store.Open(config.StateDir(root))
	if err != nil {
		return api.Reply{}, err
	}
	defer s.Close()
	return engine.Read(s, cmd)
}
