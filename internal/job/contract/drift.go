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
	"mechanic/internal/store"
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

// driftOf returns nil if the group is up to date.
func (j *Job) driftOf(ctx context.Context, g *group) (*drift, error) {
	d := &drift{group: g, Difference: shape.Difference{Outside: true}}
	var err error
	if d.content, err = tree.ReadFile(pathname.Abs(j.cfg.Root, g.consumes)); err != nil {
		return d.withProblem(err.Error()), nil
	} else if d.content == nil {
		return d.withProblem("the contract is missing"), nil
	}
	hash := task.HashOf(d.content)
	for _, n := range g.nodes {
		base, err := j.baselineOf(n)
		if err != nil {
			return nil, err
		}
		d.failure = cmp.Or(d.failure, base.Failure)
		if base.Hash == hash && base.Failure == "" {
			continue
		}
		before, err := j.baselineContract(ctx, n, base.Hash, d.content)
		if err != nil {
			return nil, err
		}
		d.contract, d.problem = j.parsed.get(g.consumes, hash, d.content)
		if p := d.problem; p != nil { // p is cached, so it is not changed
			d.problem = &syntax.Problem{Line: p.Line, Column: p.Column, Message: "the contract is invalid: " + p.Message}
			return d, nil
		}
		if !d.contract.Has(n.ContractPath) && (before == nil || !before.Has(n.ContractPath)) {
			return d.withProblem(fmt.Sprintf("the contractPath of %s, %s, is not in the contract", n.ID, strings.Join(n.ContractPath, "."))), nil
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

func (d *drift) withProblem(why string) *drift {
	d.problem = &syntax.Problem{Message: why}
	return d
}

// add merges in one node's changes. Those inside a node's contractPath replace those outside it.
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

// arrivedByGit reports whether a pull or a checkout brought the contract together with the files that follow it.
func (j *Job) arrivedByGit(ctx context.Context, d *drift, owned []string) bool {
	path := d.group.consumes
	if contract := j.parsed.valid(path, j.committed(ctx, path)); contract == nil || contract.Fingerprint() != d.contract.Fingerprint() {
		return false
	}
	commit := j.lastCommit(ctx, owned...)
	return commit != "" && commit == j.lastCommit(ctx, append(slices.Clone(owned), path)...) && !j.hasUncommittedEdit(ctx, d.group)
}

// hasUncommittedEdit reports whether a file holds a task's edit that git lacks.
// The contract was then changed back by hand, and the code has yet to follow.
func (j *Job) hasUncommittedEdit(ctx context.Context, g *group) bool {
	steps, _ := j.store.Replacements(memoKey(g.nodes[0])) // without them, the checks decide
	uncommitted := func(path string) bool {
		content, _ := tree.Dir(j.cfg.Root).Read(path)
		return !bytes.Equal(content, j.committedAt(ctx, "HEAD", path))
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

// parseCache saves parsing a large contract for every node and every move. It keeps only what the last two searches used.
type parseCache struct{ recent, older map[versionKey]version }

type versionKey struct {
	path string
	hash task.Hash
}

type version struct {
	contract *shape.Contract
	problem  *syntax.Problem
}

func (c *parseCache) rotate() { c.older, c.recent = c.recent, map[versionKey]version{} }

func (c *parseCache) find(path string, hash task.Hash) (version, bool) {
	key := versionKey{path, hash}
	if found, ok := c.older[key]; ok {
		c.recent[key] = found
	}
	found, ok := c.recent[key]
	return found, ok
}

// valid returns a contract, or nil if it does not parse.
func (c *parseCache) valid(path string, content []byte) *shape.Contract {
	contract, _ := c.get(path, task.HashOf(content), content)
	return contract
}

func (c *parseCache) get(path string, hash task.Hash, content []byte) (*shape.Contract, *syntax.Problem) {
	found, ok := c.find(path, hash)
	if !ok {
		found.contract, found.problem = shape.Parse(path, content)
		c.recent[versionKey{path, hash}] = found
	}
	return found.contract, found.problem
}
