// Package contract keeps each node's files in step with the contract that it
// consumes. It knows no domain, so a new consumer needs only config.
package contract

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/contract/source"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/git"
)

// Job finds drift and chooses the step that ends it. The engine holds the tree
// for each of its calls, so no two overlap.
type Job struct {
	// Withheld says why a node's verify may not be run. If it is nil, a search runs none. Mask hides secrets in verify's output.
	Withheld func(task.Finding) error
	Mask     func(string) string
	// Definition may be nil.
	Definition Navigator
	// Copy is where a whole cascade is rehearsed. In the job that runs there, confine puts each check in its sandbox.
	Copy    check.Sandbox
	confine func(check.Check) check.Check

	cfg    *config.Config
	store  *store.Store
	guard  *guard.Guard
	repo   git.Repo
	groups []*group
	reader *source.Reader
	kept   map[int64][]task.Change // by each task that moved a baseline
	// since is a commit to compare with, in place of what each node last satisfied.
	since string
}

// New returns the job for a project.
func New(cfg *config.Config, s *store.Store, g *guard.Guard) *Job {
	return &Job{cfg: cfg, store: s, guard: g, repo: git.Open(cfg.Root), groups: groupsOf(cfg), reader: source.NewReader(cfg.Root), kept: map[int64][]task.Change{}}
}

// Since makes the job compare contracts with a git ref.
func (j *Job) Since(ctx context.Context, ref string) (err error) {
	if j.since, err = j.repo.Resolve(ctx, ref); err != nil {
		return &config.Error{At: "--since", Text: fmt.Sprintf("%q is not a commit here", ref), Hint: "a shallow clone may need to fetch it first"}
	}
	return nil
}

func (j *Job) Kind() task.Kind { return task.Contract }

// Contracts lists what nodes consume.
func (j *Job) Contracts() (paths []string) {
	for _, g := range j.groups {
		if !slices.Contains(paths, g.consumes) {
			paths = append(paths, g.consumes)
		}
	}
	return paths
}

// Find reports each contract that cannot be read, and each group of nodes that has drifted.
func (j *Job) Find(ctx context.Context) ([]task.Finding, error) {
	j.reader.Rotate()
	var findings []task.Finding
	behind := map[*group]*group{} // for each group that has drifted, itself, and for one below it, that group
	for _, g := range j.groups {
		var waitsFor *group
		for _, maker := range g.makers {
			waitsFor = cmp.Or(waitsFor, behind[maker])
		}
		behind[g] = waitsFor
		d, err := j.driftOf(ctx, g)
		if d == nil && err == nil && waitsFor == nil {
			var failed bool
			if failed, err = j.verifyOnce(ctx, g); failed && err == nil {
				d, err = j.driftOf(ctx, g)
			}
		}
		if err != nil {
			return nil, err
		}
		if d == nil {
			continue
		}
		behind[g] = g
		f, err := j.finding(d)
		if err != nil {
			return nil, err
		}
		if waitsFor != nil && f.Blocked == "" {
			f.Blocked = fmt.Sprintf("it waits for %s, which makes its contract and is itself behind", waitsFor.name())
		}
		if !slices.ContainsFunc(findings, func(other task.Finding) bool { return other.Key == f.Key }) {
			findings = append(findings, f)
		}
	}
	return findings, nil
}

func (j *Job) finding(d *drift) (task.Finding, error) {
	g := d.group
	f := task.Finding{Kind: task.Contract, Key: g.key(), Node: g.name(), Title: g.name(), Group: g.consumes}
	if p := d.problem; p != nil {
		f.File, f.Line, f.Column, f.Message, f.Fingerprint = p.File, p.Line, p.Column, p.Message, p.Message+string(task.HashOf(d.version.Content))
		f.Blocked, f.Files = p.Message+"; no cascade starts until it is fixed", []string{p.File}
		if d.contract == nil { // reported once, not for each consumer
			f.Key, f.Title = "file:"+g.consumes, "cannot be read"
		}
		return f, nil
	}
	owned, err := j.owned(g)
	f.Fingerprint, f.File, f.Origin = d.contract.Fingerprint(), d.file(), d.version.HashOf(d.file())
	f.Group += "  " + d.Summary
	f.Message = fmt.Sprintf("%s changed: %s", g.consumes, d.Summary)
	if len(d.Lines) == 0 {
		f.Message = fmt.Sprintf("verify fails against %s: %s", g.consumes, d.failure)
	}
	f.Detail, f.Breaking, f.Files, f.Then = d.detail()+d.grades(), d.breaking(), owned.Editable, j.followers(g)
	if !owned.touched || g.nodes[0].Verify == "" {
		f.Blocked = owned.blocked
	}
	return f, err
}

func (j *Job) followers(g *group) (then []task.Follower) {
	for _, other := range j.groups {
		if slices.Contains(other.makers, g) {
			then = append(then, task.Follower{Node: other.name(), Then: j.followers(other)})
		}
	}
	return then
}
