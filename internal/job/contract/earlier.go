package contract

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"mechanic/internal/check"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/contract/source"
	"mechanic/internal/task"
	"mechanic/internal/tree/live"
)

// earlier returns a function that reads what has changed with a contract, as it was before. A file that has come since is nil.
// That is more than the contract: a failure is not old if it comes of a test written for the change, or of an earlier step.
func (j *Job) earlier(t *task.Task, d *drift) func(context.Context, task.Check) (map[string][]byte, error) {
	n, parent := d.group.nodes[0], t.Parent
	b, baselineErr := j.baselineOf(n) // now, while the tree is held
	return func(ctx context.Context, failed task.Check) (map[string][]byte, error) {
		content, err := j.store.Content(b.Hash)
		if err = cmp.Or(baselineErr, err); err != nil || content == nil {
			return nil, cmp.Or(err, errors.New("it has no baseline"))
		}
		files, err := j.beforeSteps(parent)
		if err != nil {
			return nil, err
		}
		if check.OfTests(failed) { // under another check, an older test might not compile
			changed, _ := j.repo.ChangedSince(ctx, "HEAD") // outside git, no test is known to be new
			for _, path := range changed {
				if guard.IsTest(path) {
					files[path], _ = j.repo.Show(ctx, "HEAD", path)
				}
			}
		}
		for _, name := range d.version.Consumed {
			files[name] = nil
		}
		maps.Copy(files, source.Files(n, content))
		return files, nil
	}
}

// beforeSteps returns the files that a task and those above it changed, as they were before the first.
func (j *Job) beforeSteps(id int64) (map[string][]byte, error) {
	files := map[string][]byte{}
	for id != 0 {
		step, err := j.store.Task(id)
		if err != nil {
			return nil, err
		}
		changes, err := live.Load(j.store, step.Kept())
		if err != nil {
			return nil, err
		}
		for _, f := range changes {
			files[f.Path] = f.Before
		}
		id = step.Parent
	}
	return files, nil
}
