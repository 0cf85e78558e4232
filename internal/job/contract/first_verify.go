package contract

import (
	"context"
	"io"

	"mechanic/internal/engine"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// verifyOnce runs the verify of a group that has only been assumed to match its contract, and reports whether it failed.
// The contract may have changed before mechanic came, and then the version that the code was last committed with shows how.
func (j *Job) verifyOnce(ctx context.Context, g *group) (failed bool, err error) {
	first := g.nodes[0]
	if j.Withheld == nil || first.Verify == "" || g.verified || j.Withheld(task.Finding{Kind: task.Contract, Node: g.name()}) != nil {
		return false, nil
	}
	b, err := j.recorded(first)
	if g.verified = true; err != nil || !b.Assumed {
		return false, err
	}
	result := engine.Command("verify", j.verify(g)).Run(ctx, io.Discard, nil)
	if ctx.Err() != nil || result.Status == task.Broken {
		return false, ctx.Err()
	}
	content, err := j.store.Content(b.Hash)
	if err != nil {
		return false, err
	}
	if b = (baseline{}); result.Status == task.Fail {
		b.Failure = j.Mask(result.Summary)
		if earlier := j.lastFollowed(ctx, g); earlier != nil {
			content = earlier
		}
	}
	var change store.Change
	for _, n := range g.nodes {
		change.Memos = append(change.Memos, memoOf(n, content, b))
	}
	return b.Failure != "", j.store.Commit(change)
}

// lastFollowed returns the contract as it was in the last commit to the group's files, if that is valid.
func (j *Job) lastFollowed(ctx context.Context, g *group) []byte {
	owned, err := j.owned(g)
	commit := j.lastCommit(ctx, owned.Editable...)
	if err != nil || commit == "" {
		return nil
	}
	content := j.committedAt(ctx, commit, g.consumes)
	if contract, _ := j.parsed.get(g.consumes, task.HashOf(content), content); contract == nil {
		return nil
	}
	return content
}
