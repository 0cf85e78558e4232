package improve

import (
	"errors"
	"fmt"
	"slices"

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
