package contract

import (
	"cmp"
	"context"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/job/contract/source"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

// baseline is the contract that a node last satisfied.
type baseline struct {
	Hash task.Hash `json:"hash"`
	// Assumed marks the version that mechanic first saw, until a verify has run against it.
	Assumed bool `json:"assumed,omitempty"`
	// Failure is what that first verify said, if it failed.
	Failure string `json:"failure,omitempty"`
}

func memoKey(n config.Node) string { return "contract/" + n.ID + "/" + n.Consumes.String() }

func memoOf(n config.Node, content []byte, b baseline) store.Memo {
	b.Hash = task.HashOf(content)
	return store.Memo{Key: memoKey(n), Value: task.Encode(b), Content: content}
}

// baselineOf returns a node's baseline, rolled back past any task whose edit has been discarded, as by `git restore`.
func (j *Job) baselineOf(n config.Node) (baseline, error) {
	if j.since != "" {
		return baseline{}, nil
	}
	now, err := store.Recall[baseline](j.store, memoKey(n))
	if err != nil {
		return now, err
	}
	steps, err := j.store.Replacements(memoKey(n))
	var explained []string // files whose content is a newer step's
	reached, discarded := now.Hash, false
	for _, step := range steps {
		was, _ := task.Decode[baseline](step.Was)
		intact, gone := j.editStatus(step.Task, explained)
		explained = append(explained, intact...)
		switch redone := was.Hash == reached && was.Failure == ""; {
		case redone && !gone: // this task repeated a discarded one, so older tasks no longer matter
			return now, err
		case gone && redone:
			discarded = true
		case gone || discarded:
			now, discarded = was, false
		}
		reached = was.Hash
	}
	return now, err
}

// editStatus compares a task's edits with the files on disk, except those in skip.
// It returns the files that are as the task left them, and whether any is back as it was before.
func (j *Job) editStatus(id int64, skip []string) (intact []string, discarded bool) {
	if _, known := j.kept[id]; !known {
		t, _ := j.store.Task(id) // one that cannot be read changed nothing
		j.kept[id] = t.Kept()
	}
	for _, change := range j.kept[id] {
		if change.Before == change.After || slices.Contains(skip, change.Path) || slices.Contains(intact, change.Path) {
			continue
		}
		content, _ := tree.Dir(j.cfg.Root).Read(change.Path)
		switch task.HashOf(content) {
		case change.After:
			intact = append(intact, change.Path)
		case change.Before:
			discarded = true
		}
	}
	return intact, discarded
}

// baselineContract returns the version that a node last satisfied, or nil if there is no valid one. With no baseline yet, it takes
// the version at HEAD, or else the current one, and stores it so that a later commit cannot hide a change.
func (j *Job) baselineContract(ctx context.Context, g *group, n config.Node, hash task.Hash, now *source.Version) (*shape.Contract, error) {
	if hash != "" {
		return j.storedContract(ctx, n, hash)
	}
	for _, version := range []*source.Version{j.committed(ctx, g), now} {
		contract := version.Valid()
		if contract == nil {
			continue
		}
		if j.since != "" || !contract.Has(n.ContractPath) {
			return contract, nil
		}
		memo := memoOf(n, version.Content, baseline{Assumed: true})
		memo.IfUnset = true
		return contract, j.store.Commit(store.Change{Memos: []store.Memo{memo}})
	}
	return nil, nil
}

// storedContract reads a baseline. If that is a lone file, stored without those that it refers
// to, they are stored beside it as they are first found, so that a later commit cannot hide a change.
func (j *Job) storedContract(ctx context.Context, n config.Node, hash task.Hash) (*shape.Contract, error) {
	key := memoKey(n) + "/" + string(hash)
	whole, err := store.Recall[baseline](j.store, key)
	if err != nil {
		return nil, err
	}
	hash = cmp.Or(whole.Hash, hash)
	if contract, known := j.reader.Known(n, hash); known {
		return contract, nil
	}
	content, err := j.store.Content(hash)
	if err != nil {
		return nil, err
	}
	version := j.reader.Stored(ctx, n, content)
	if version.Valid() == nil { // a file that it referred to has gone
		contract, _ := shape.Parse(n.Consumes[0], content)
		return contract, nil
	} else if version.Hash == hash {
		return version.Valid(), nil
	}
	memo := memoOf(n, version.Content, baseline{})
	memo.Key, memo.IfUnset = key, true
	return version.Valid(), j.store.Commit(store.Change{Memos: []store.Memo{memo}})
}

// committed returns a group's contract as git has it, or nil.
func (j *Job) committed(ctx context.Context, g *group) *source.Version {
	return j.reader.At(ctx, g.contractNode(), cmp.Or(j.since, "HEAD"))
}

// verifyOnce runs the verify of a group whose baseline is only assumed, and reports whether it failed. If so, the contract
// probably changed before mechanic's first run, and the baseline becomes the version last committed with the code.
func (j *Job) verifyOnce(ctx context.Context, g *group) (failed bool, err error) {
	first := g.nodes[0]
	if j.Withheld == nil || first.Verify == "" || g.verified || j.Withheld(task.Finding{Kind: task.Contract, Node: g.name()}) != nil {
		return false, nil
	}
	b, err := j.baselineOf(first)
	g.verified = true
	if err != nil || !b.Assumed {
		return false, err
	}
	result := check.Command("verify", j.verify(g)).Run(ctx, check.Target{Dir: tree.Dir(j.cfg.Root)})
	if ctx.Err() != nil || result.Status == task.Broken {
		return false, ctx.Err()
	}
	content, err := j.store.Content(b.Hash)
	if err != nil {
		return false, err
	}
	b = baseline{}
	if result.Status == task.Fail {
		b.Failure = j.Mask(result.Summary)
		if earlier := j.contractAtLastCommit(ctx, g); earlier != nil {
			content = earlier
		}
	}
	var change store.Change
	for _, n := range g.nodes {
		change.Memos = append(change.Memos, memoOf(n, content, b))
	}
	return b.Failure != "", j.store.Commit(change)
}

// contractAtLastCommit returns the contract as it was in the last commit to the group's files, if that is valid.
func (j *Job) contractAtLastCommit(ctx context.Context, g *group) []byte {
	owned, err := j.owned(g)
	commit := j.lastCommit(ctx, owned.Editable...)
	if err != nil || commit == "" {
		return nil
	}
	if version := j.reader.At(ctx, g.contractNode(), commit); version.Valid() != nil {
		return version.Content
	}
	return nil
}
