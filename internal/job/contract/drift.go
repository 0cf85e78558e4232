package contract

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// drift is how far a group is behind its contract.
type drift struct {
	shape.Difference
	group    *group
	content  []byte
	contract *shape.Contract
	failure  string          // of the first verify, which may be all that is known
	problem  *syntax.Problem // why the contract cannot be followed, if so
}

// measure returns nil if the group is up to date.
func (j *Job) measure(ctx context.Context, g *group) (*drift, error) {
	d := &drift{group: g, Difference: shape.Difference{Outside: true}}
	var err error
	if d.content, err = tree.ReadFile(pathname.Abs(j.cfg.Root, g.consumes)); err != nil {
		return d.unreadable(err.Error()), nil
	} else if d.content == nil {
		return d.unreadable("the contract is missing"), nil
	}
	hash := task.HashOf(d.content)
	for _, n := range g.nodes {
		recorded, err := j.recorded(n)
		if err != nil {
			return nil, err
		}
		if d.failure = cmp.Or(d.failure, recorded.Failure); recorded.Hash == hash && recorded.Failure == "" {
			continue
		}
		before, err := j.before(ctx, n, recorded.Hash, d.content)
		if err != nil {
			return nil, err
		}
		if d.contract, d.problem = j.parsed.get(g.consumes, hash, d.content); d.problem != nil {
			return d.unreadable(""), nil
		}
		if !d.contract.Has(n.ContractPath) && (before == nil || !before.Has(n.ContractPath)) {
			return d.unreadable(fmt.Sprintf("the contractPath of %s, %s, is not in the contract", n.ID, strings.Join(n.ContractPath, "."))), nil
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

func (d *drift) unreadable(why string) *drift {
	if why != "" {
		d.problem = &syntax.Problem{Message: why}
	} else {
		d.problem = &syntax.Problem{Line: d.problem.Line, Column: d.problem.Column, Message: "the contract is invalid: " + d.problem.Message}
	}
	return d
}

// add takes in what changed for one node. What a node follows outranks what lies outside its path.
func (d *drift) add(more shape.Difference) {
	switch {
	case len(more.Lines) == 0, more.Outside && !d.Outside:
	case len(d.Lines) == 0, d.Outside && !more.Outside:
		d.Difference = more
	case !slices.Equal(d.Lines, more.Lines):
		d.Lines, d.Terms = append(d.Lines, more.Lines...), append(d.Terms, more.Terms...)
		d.Changes = append(d.Changes, more.Changes...)
	}
}

// broughtTogether reports whether git delivered the contract along with the files
// that follow it, as a pull or a checkout does.
func (j *Job) broughtTogether(ctx context.Context, d *drift, owned []string) bool {
	path := d.group.consumes
	committed := j.committed(ctx, path)
	if contract, _ := j.parsed.get(path, task.HashOf(committed), committed); contract == nil || contract.Fingerprint() != d.contract.Fingerprint() {
		return false
	}
	commit := j.lastCommit(ctx, owned...)
	return commit != "" && commit == j.lastCommit(ctx, append(slices.Clone(owned), path)...) && !j.holdsUncommittedStep(ctx, d.group)
}

// holdsUncommittedStep reports whether a file is as a step left it, and not as git has it.
// The contract has then been changed back by hand, and the code has not gone back with it.
func (j *Job) holdsUncommittedStep(ctx context.Context, g *group) bool {
	steps, _ := j.store.Replacements(memoKey(g.nodes[0])) // without them, the checks decide
	settled := map[string]bool{}
	for _, step := range steps {
		j.isDiscarded(step.Task, settled)
	}
	for path, asLeft := range settled {
		if content, _ := tree.Dir(j.cfg.Root).Read(path); asLeft && !bytes.Equal(content, j.committedAt(ctx, "HEAD", path)) {
			return true
		}
	}
	return false
}

func (j *Job) lastCommit(ctx context.Context, paths ...string) string {
	commit, _ := j.repo.Run(ctx, append([]string{"rev-list", "-1", "HEAD", "--"}, paths...)...)
	return commit
}
