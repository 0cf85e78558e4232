package contract

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/job/contract/source"
	"mechanic/internal/store"
	"mechanic/internal/tree"
)

// drift is how far a group is behind its contract.
type drift struct {
	shape.Difference
	group    *group
	version  *source.Version
	contract *shape.Contract
	failure  string         // of the first verify, which may be all that is known
	problem  *shape.Problem // why the contract cannot be followed, if so
}

// driftOf returns nil if the group is up to date.
func (j *Job) driftOf(ctx context.Context, g *group) (*drift, error) {
	now := j.reader.Now(ctx, g.contractNode())
	g.files.Store(&contractFiles{now.Consumed, now.Referred})
	d := &drift{group: g, version: now, Difference: shape.Difference{Outside: true}}
	if now.Content == nil {
		_, d.problem = now.Parse()
		return d, nil
	}
	for _, n := range g.nodes {
		base, err := j.baselineOf(n)
		if err != nil {
			return nil, err
		}
		d.failure = cmp.Or(d.failure, base.Failure)
		if base.Hash == now.Hash && base.Failure == "" {
			continue
		}
		now.StartParsing()
		before, err := j.baselineContract(ctx, g, n, base.Hash, now)
		if err != nil {
			return nil, err
		}
		d.contract, d.problem = now.Parse()
		if d.problem != nil {
			invalid := *d.problem // which is cached, so it is not changed
			invalid.Message, d.problem = "the contract is invalid: "+invalid.Message, &invalid
			return d, nil
		}
		if !d.contract.Has(n.ContractPath) && (before == nil || !before.Has(n.ContractPath)) {
			d.problem = &shape.Problem{File: n.Consumes[0]}
			d.problem.Message = fmt.Sprintf("the contractPath of %s, %s, is not in the contract", n.ID, strings.Join(n.ContractPath, "."))
			return d, nil
		}
		if before != nil {
			d.add(shape.Compare(before, d.contract, n.ContractPath))
		}
	}
	if len(d.Lines) == 0 && d.failure == "" {
		return nil, nil
	}
	return d, nil
}

// file returns the one that a finding points to: the last of those that have changed and are still there, as the newest migration is.
func (d *drift) file() string {
	for _, name := range slices.Backward(d.Files) {
		if d.version.HashOf(name) != "" {
			return name
		}
	}
	return d.group.nodes[0].Consumes[0]
}

// add merges in one node's changes. Those inside a node's contractPath replace those outside it.
func (d *drift) add(more shape.Difference) {
	switch {
	case len(more.Lines) == 0, more.Outside && !d.Outside:
	case len(d.Lines) == 0, d.Outside && !more.Outside:
		d.Difference = more
	case !slices.Equal(d.Lines, more.Lines):
		d.Lines, d.Terms = append(d.Lines, more.Lines...), append(d.Terms, more.Terms...)
		d.Changes, d.Grades = append(d.Changes, more.Changes...), append(d.Grades, more.Grades...)
	}
}

// arrivedByGit reports whether a pull or a checkout brought the contract together with the files that follow it.
func (j *Job) arrivedByGit(ctx context.Context, d *drift, owned []string) bool {
	if contract := j.committed(ctx, d.group).Valid(); contract == nil || contract.Fingerprint() != d.contract.Fingerprint() {
		return false
	}
	commit := j.lastCommit(ctx, owned...)
	return commit != "" && commit == j.lastCommit(ctx, slices.Concat(owned, d.Files)...) && !j.hasUncommittedEdit(ctx, d.group)
}

// hasUncommittedEdit reports whether a file holds a task's edit that git lacks.
// The contract was then changed back by hand, and the code has yet to follow.
func (j *Job) hasUncommittedEdit(ctx context.Context, g *group) bool {
	steps, _ := j.store.Replacements(memoKey(g.nodes[0])) // without them, the checks decide
	uncommitted := func(path string) bool {
		content, _ := tree.Dir(j.cfg.Root).Read(path)
		real, _ := tree.Dir(j.cfg.Root).Resolve(path) // git holds a link's target path, not its content
		committed, _ := j.repo.Show(ctx, "HEAD", real)
		return !bytes.Equal(content, committed)
	}
	return slices.ContainsFunc(steps, func(step store.Replacement) bool {
		intact, _ := j.editStatus(step.Task, nil)
		return slices.ContainsFunc(intact, uncommitted)
	})
}

func (j *Job) lastCommit(ctx context.Context, paths ...string) string {
	commit, _ := j.repo.Run(ctx, append([]string{"rev-list", "-1", "HEAD", "--"}, paths...)...)
	return commit
}
