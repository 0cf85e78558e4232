package contract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/files"
	"mechanic/internal/shape"
	"mechanic/internal/store"
	"mechanic/internal/syntax"
	"mechanic/internal/task"
	"mechanic/internal/workspace"
)

// drift is how far a group is behind its contract.
type drift struct {
	shape.Difference
	group    *group
	content  []byte
	contract *shape.Contract
	problem  *syntax.Problem // why the contract cannot be followed, if so
}

// baseline is the contract that a node last satisfied.
type baseline struct {
	Hash task.Hash `json:"hash"`
}

func memoOf(n config.Node, content []byte) store.Memo {
	return store.Memo{Key: "contract/" + n.ID + "/" + n.Consumes, Value: task.Encode(baseline{task.HashOf(content)}), Content: content}
}

// measure returns nil if the group is up to date.
func (j *Job) measure(ctx context.Context, g *group) (*drift, error) {
	d := &drift{group: g, Difference: shape.Difference{Outside: true}}
	var err error
	if d.content, err = workspace.ReadFile(files.Abs(j.cfg.Root, g.consumes)); err != nil {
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
		if recorded == hash {
			continue
		}
		before, err := j.before(ctx, n, recorded, d.content)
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
	if len(d.Lines) == 0 {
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
	}
}

func (j *Job) recorded(n config.Node) (task.Hash, error) {
	if j.since != "" {
		return "", nil
	}
	recorded, err := store.Recall[baseline](j.store, memoOf(n, nil).Key)
	return recorded.Hash, err
}

// before returns the version that a node last satisfied. With no record, that is
// the one at HEAD, else the file as it is now; it is recorded, so that a later
// commit cannot hide a change. It is nil if there is no valid one.
func (j *Job) before(ctx context.Context, n config.Node, recorded task.Hash, now []byte) (*shape.Contract, error) {
	if recorded != "" {
		if v, ok := j.parsed.find(n.Consumes, recorded); ok {
			return v.contract, nil
		}
		content, err := j.store.Content(recorded)
		contract, _ := j.parsed.get(n.Consumes, recorded, content)
		return contract, err
	}
	for _, content := range [][]byte{j.committed(ctx, n.Consumes), now} {
		contract, _ := j.parsed.get(n.Consumes, task.HashOf(content), content)
		if contract == nil {
			continue
		}
		if j.since != "" || !contract.Has(n.ContractPath) {
			return contract, nil
		}
		memo := memoOf(n, content)
		memo.IfUnset = true
		return contract, j.store.Commit(store.Change{Memos: []store.Memo{memo}})
	}
	return nil, nil
}

// committed returns a contract as git has it, or nil.
func (j *Job) committed(ctx context.Context, path string) []byte {
	rev := "HEAD"
	if j.since != "" {
		rev = j.since
	}
	if real, err := workspace.Dir(j.cfg.Root).Resolve(path); err == nil {
		path = real // git holds a link's target path, not its content
	}
	content, _ := j.repo.Show(ctx, rev, path)
	return content
}

// broughtTogether reports whether git delivered the contract along with the files
// that follow it, as a pull or a checkout does.
func (j *Job) broughtTogether(ctx context.Context, d *drift, owned []string) bool {
	path := d.group.consumes
	committed := j.committed(ctx, path)
	if contract, _ := j.parsed.get(path, task.HashOf(committed), committed); contract == nil || contract.Fingerprint() != d.contract.Fingerprint() {
		return false
	}
	lastCommit := func(paths ...string) string {
		commit, _ := j.repo.Run(ctx, append([]string{"rev-list", "-1", "HEAD", "--"}, paths...)...)
		return commit
	}
	commit := lastCommit(owned...)
	return commit != "" && commit == lastCommit(append(slices.Clone(owned), path)...)
}
