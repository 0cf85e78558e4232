package app

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/internal/tree/git"
)

// News answers api.News with no running mechanic. It takes no lock, so that one can start meanwhile.
func News(ctx context.Context, cfg *config.Config, cmd api.Command) (api.Reply, error) {
	p, err := load(cfg, nil)
	if err != nil {
		return api.Reply{}, err
	}
	defer p.Close()
	return p.news(ctx, cmd, func(context.Context) (func(), error) { return func() {}, nil }, func(context.Context) bool { return false })
}

// news reads every file's state afresh, since the watcher may not have heard of the latest save yet.
// hold keeps mechanic's own unverified writes out of the search. catchUp, if it can, reads each state once for all the jobs.
func (p *Project) news(ctx context.Context, cmd api.Command, hold func(context.Context) (func(), error), catchUp func(context.Context) bool) (api.Reply, error) {
	options := CheckOptions{Scope: Scope{Kinds: cmd.Kinds}, OnlyNew: true}
	counts := cmd.Afresh && options.wants(task.Test)
	if counts {
		if err := p.tests.Follow(ctx); err != nil {
			return api.Reply{}, err
		}
		p.tests.Complete()
	}
	release, err := hold(ctx)
	if err != nil {
		return api.Reply{}, err
	}
	if options.caughtUp = catchUp(ctx); !options.caughtUp {
		p.syntax.Touch()
	}
	var quick []task.Finding
	var slow Report
	var both errgroup.Group
	both.Go(func() error { return p.checkMonitored(ctx, options, &slow) })
	both.Go(func() (err error) {
		defer release()
		quick, err = p.findQuick(ctx, options.Scope)
		return err
	})
	if err := both.Wait(); err != nil {
		return api.Reply{}, err
	}
	reply := api.Reply{Findings: append(p.withoutOldSyntax(ctx, quick), slow.Findings...), Notices: slow.NoVerdict}
	if !counts {
		return reply, nil
	}
	fewer, err := p.tests.Recount(ctx)
	if fewer != "" {
		reply.Findings = append(reply.Findings, task.Finding{Kind: task.Test, File: ".", Message: fewer})
	}
	return reply, err
}

// withoutOldSyntax leaves out the syntax errors in files that are as the branch's merge base has them.
func (p *Project) withoutOldSyntax(ctx context.Context, findings []task.Finding) []task.Finding {
	if len(findings) == 0 {
		return nil
	}
	repo := git.Open(p.Config.Root)
	changed, err := repo.ChangedSince(ctx, repo.MergeBase(ctx))
	return slices.DeleteFunc(findings, func(f task.Finding) bool {
		return err == nil && f.Kind == task.Syntax && !slices.Contains(changed, f.File)
	})
}
