package improve

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/store"
	"mechanic/internal/task"
)

// memory is what is known about one function. It is kept under the function's
// content, so moving a function or editing its neighbour asks nothing again.
type memory struct {
	Asked bool `json:"asked,omitempty"`
	// Cut counts the runs in which the reply never reached its end.
	Cut int `json:"cut,omitempty"`
	// Reply holds a suggestion that has yet to be decided.
	Reply string `json:"reply,omitempty"`
	// Verdict is what the gates of Run made of it, in case that run is interrupted.
	Verdict *verdict `json:"verdict,omitempty"`
	Run     int64    `json:"run,omitempty"`
}

const (
	memoryPrefix = "improve/function/"
	knownKey     = "improve/functions"
)

// idOf names a question: a function's text, and what the model is to look for in it.
func (j *Job) idOf(text string) string {
	passes := slices.Sorted(slices.Values(j.Config.Improve.Passes))
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, passes, strings.ReplaceAll(text, "\r\n", "\n"))))
}

func (j *Job) recall(id string) (memory, error) {
	return store.Recall[memory](j.Store, memoryPrefix+id)
}

func (j *Job) remember(id string, m memory) error {
	return store.Remember(j.Store, memoryPrefix+id, m)
}

// forgetOthers drops the functions that the project no longer has, which bounds the memory by its size.
func (j *Job) forgetOthers(ids []string) error {
	known, err := store.Recall[[]string](j.Store, knownKey)
	if err != nil {
		return err
	}
	ids = slices.Sorted(slices.Values(ids))
	memos := []store.Memo{{Key: knownKey, Value: task.Encode(ids)}}
	for _, id := range known {
		if _, kept := slices.BinarySearch(ids, id); !kept {
			memos = append(memos, store.Memo{Key: memoryPrefix + id})
		}
	}
	return j.Store.Commit(store.Change{Memos: memos})
}
