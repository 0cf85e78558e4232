package improve

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/job/improve/edit"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// rejectionsKey lists the tasks that were rejected once they had a commit. A branch can wait longer than the history lasts.
const rejectionsKey = "improve/rejections"

func (j *Job) noteRejection(id int64) error {
	ids, err := store.Recall[[]int64](j.Store, rejectionsKey)
	if err != nil {
		return err
	}
	return store.Remember(j.Store, rejectionsKey, append(ids, id))
}

// withoutRejected leaves out the commits that a person has rejected. It fails if that cannot be told of each.
func (j *Job) withoutRejected(commits []gitcopy.Logged) (wanted []gitcopy.Logged, err error) {
	for _, commit := range commits {
		refused, err := j.isRejected(taskOf(commit))
		if err == nil && !refused {
			refused, err = j.isAbandonedUndo(commit)
		}
		if err != nil {
			return nil, fmt.Errorf("see whether %.7s was rejected: %w", commit.Commit, err)
		} else if !refused {
			wanted = append(wanted, commit)
		}
	}
	return wanted, nil
}

func (j *Job) isRejected(id int64) (bool, error) {
	t, err := j.Store.Task(id)
	if !errors.Is(err, store.ErrNoTask) {
		return t.State == task.Rejected, err
	}
	ids, err := store.Recall[[]int64](j.Store, rejectionsKey)
	return slices.Contains(ids, id), err
}

// identity knows a suggestion again, whatever function it was asked for and however its code is laid out.
type identity struct {
	// Edit names the code before and after, and Aim the code before and the pass.
	Edit string `json:"edit"`
	Aim  string `json:"aim"`
}

func identityOf(pass string, touched []edit.Touched) identity {
	var before, both []string
	for _, t := range touched {
		before, both = append(before, t.File+t.Before), append(both, t.File+t.Before+t.After+t.Caution)
	}
	hash := func(pass string, code []string) string {
		return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, pass, slices.Sorted(slices.Values(code)))))
	}
	return identity{hash("edit", both), hash(pass, before)}
}

// refusalsKey lists the identities of what reviewers or a person turned down, oldest first. It
// outlasts a function's own memory, which a new comment or a change to improve.passes ends.
const refusalsKey = "improve/refusals"

func (j *Job) refusals() ([]string, error) { return store.Recall[[]string](j.Store, refusalsKey) }

func (j *Job) noteRefusal(id identity) error {
	const kept = 10_000
	all, err := j.refusals()
	if err != nil || id.Edit == "" {
		return err
	}
	all = append(all, id.Edit, id.Aim)
	return store.Remember(j.Store, refusalsKey, all[max(0, len(all)-kept):])
}

// noteEnding keeps what a later run must know of a suggestion that was turned down.
func (j *Job) noteEnding(t task.Task) error {
	if t.Key == runKey || t.Mode.DryRun || t.State != task.Rejected && t.State != task.Undone {
		return nil
	}
	data, err := task.Decode[survivor](t.Data)
	if t.State == task.Rejected && t.Step(stepCommit) != nil {
		err = errors.Join(err, j.noteRejection(t.ID))
	}
	return errors.Join(err, j.noteRefusal(data.Identity))
}
