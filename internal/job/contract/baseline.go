package contract

import (
	"cmp"
	"context"

	"mechanic/internal/config"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

// baseline is the contract that a node last satisfied.
type baseline struct {
	Hash task.Hash `json:"hash"`
	// Assumed means that it is only the version that mechanic first saw, and that no verify has run yet.
	Assumed bool `json:"assumed,omitempty"`
	// Failure is what that first verify said, if it failed.
	Failure string `json:"failure,omitempty"`
}

func memoKey(n config.Node) string { return "contract/" + n.ID + "/" + n.Consumes }

func memoOf(n config.Node, content []byte, b baseline) store.Memo {
	b.Hash = task.HashOf(content)
	return store.Memo{Key: memoKey(n), Value: task.Encode(b), Content: content}
}

// recorded returns a node's baseline. A step whose edit has been discarded, as by `git restore`, does not count.
func (j *Job) recorded(n config.Node) (baseline, error) {
	if j.since != "" {
		return baseline{}, nil
	}
	now, err := store.Recall[baseline](j.store, memoKey(n))
	if err != nil {
		return now, err
	}
	steps, err := j.store.Replacements(memoKey(n))
	reached, settled, discarded := now.Hash, map[string]bool{}, false
	for _, step := range steps {
		was, _ := task.Decode[baseline](step.Was)
		gone := j.isDiscarded(step.Task, settled)
		switch redone := was.Hash == reached && was.Failure == ""; {
		case redone && !gone: // it made up for a step that was discarded, whose files need never come back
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

// isDiscarded reports whether a file that a task changed is back as it was. It passes over
// the files that are settled, and adds to them those that are as the task left them.
func (j *Job) isDiscarded(id int64, settled map[string]bool) (discarded bool) {
	if _, known := j.kept[id]; !known {
		t, _ := j.store.Task(id) // one that cannot be read changed nothing
		j.kept[id] = t.Kept()
	}
	for _, change := range j.kept[id] {
		if !settled[change.Path] && change.Before != change.After {
			content, _ := tree.Dir(j.cfg.Root).Read(change.Path)
			hash := task.HashOf(content)
			settled[change.Path], discarded = hash == change.After, discarded || hash == change.Before
		}
	}
	return discarded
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
		memo := memoOf(n, content, baseline{Assumed: true})
		memo.IfUnset = true
		return contract, j.store.Commit(store.Change{Memos: []store.Memo{memo}})
	}
	return nil, nil
}

// committed returns a contract as git has it, or nil.
func (j *Job) committed(ctx context.Context, path string) []byte {
	return j.committedAt(ctx, cmp.Or(j.since, "HEAD"), path)
}

func (j *Job) committedAt(ctx context.Context, rev, path string) []byte {
	if real, err := tree.Dir(j.cfg.Root).Resolve(path); err == nil {
		path = real // git holds a link's target path, not its content
	}
	content, _ := j.repo.Show(ctx, rev, path)
	return content
}
