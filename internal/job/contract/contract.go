// Package contract keeps each node's files in step with the contract that it
// consumes. It knows no domain, so a new consumer needs only config.
package contract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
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

	cfg    *config.Config
	store  *store.Store
	guard  *guard.Guard
	repo   git.Repo
	groups []*group
	parsed *parseCache
	kept   map[int64][]task.Change // by each task that moved a baseline
	// since is a commit to compare with, in place of what each node last satisfied.
	since string
}

// New returns the job for a project.
func New(cfg *config.Config, s *store.Store, g *guard.Guard) *Job {
	return &Job{cfg: cfg, store: s, guard: g, repo: git.Open(cfg.Root), groups: groupsOf(cfg), parsed: &parseCache{recent: map[versionKey]version{}}, kept: map[int64][]task.Change{}}
}

// Since makes the job compare contracts with a git ref.
func (j *Job) Since(ctx context.Context, ref string) (err error) {
	if j.since, err = j.repo.Resolve(ctx, ref); err != nil {
		return &config.Error{At: "--since", Text: fmt.Sprintf("%q is not a commit here", ref), Hint: "a shallow clone may need to fetch it first"}
	}
	return nil
}

func (j *Job) Kind() task.Kind { return task.Contract }

// Contracts lists the files that nodes consume.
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
	j.parsed.rotate()
	var findings []task.Finding
	behind := map[*group]bool{}
	for _, g := range j.groups {
		var waitsFor *group
		for above := g.upstream; above != nil && waitsFor == nil; above = above.upstream {
			if behind[above] {
				waitsFor = above
			}
		}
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
		behind[g] = true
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
	f := task.Finding{Kind: task.Contract, Key: g.key(), File: g.consumes, Node: g.name(), Title: g.name(), Group: g.consumes}
	if p := d.problem; p != nil {
		f.Line, f.Column, f.Message, f.Fingerprint = p.Line, p.Column, p.Message, p.Message+string(task.HashOf(d.content))
		f.Blocked, f.Files = p.Message+"; no cascade starts until it is fixed", []string{g.consumes}
		if d.contract == nil { // reported once, not for each consumer
			f.Key, f.Title = "file:"+g.consumes, "cannot be read"
		}
		return f, nil
	}
	owned, err := j.owned(g)
	f.Fingerprint, f.Origin = d.contract.Fingerprint(), task.HashOf(d.content)
	f.Group += "  " + d.Summary
	f.Message = fmt.Sprintf("%s changed: %s", g.consumes, d.Summary)
	if len(d.Lines) == 0 {
		f.Message = fmt.Sprintf("verify fails against %s: %s", g.consumes, d.failure)
	}
	f.Detail, f.Files, f.Then = d.detail(), owned.Editable, j.followers(g)
	if !owned.touched || g.nodes[0].Verify == "" {
		f.Blocked = owned.blocked
	}
	return f, err
}

func (j *Job) followers(g *group) (then []task.Follower) {
	for _, other := range j.groups {
		if other.upstream == g {
			then = append(then, task.Follower{Node: other.name(), Then: j.followers(other)})
		}
	}
	return then
}

// group is the nodes that make one step: those with the same contract and the
// same verify, since neither could pass alone.
type group struct {
	nodes    []config.Node
	consumes string
	upstream *group // makes the contract
	verified bool   // verifyOnce has dealt with it
}

func (g *group) name() string {
	var ids []string
	for _, n := range g.nodes {
		ids = append(ids, n.ID)
	}
	return strings.Join(ids, "+")
}

func (g *group) key() string { return "node:" + g.name() }

// groupsOf returns the groups in the config's order, but each after the one that makes its contract.
func groupsOf(cfg *config.Config) []*group {
	var groups []*group
	of := map[string]*group{}
	var add func(n config.Node) *group
	add = func(n config.Node) *group {
		if of[n.ID] != nil {
			return of[n.ID]
		}
		g := &group{consumes: n.Consumes.String()}
		for _, other := range cfg.Nodes {
			if other.ID == n.ID || n.Verify != "" && other.Verify == n.Verify && slices.Equal(other.Consumes, n.Consumes) {
				g.nodes, of[other.ID] = append(g.nodes, other), g
			}
		}
		if makers := cfg.MakersOf(n); makers != nil {
			g.upstream = add(cfg.Nodes[makers[0]])
		}
		groups = append(groups, g)
		return g
	}
	for _, n := range cfg.Nodes {
		add(n)
	}
	return groups
}
