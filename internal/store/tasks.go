package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"mechanic/internal/task"
)

// ErrNoTask means that the history does not have a task, and not that it could not be read.
var ErrNoTask = errors.New("there is no task")

// Task returns one task.
func (s *Store) Task(id int64) (task.Task, error) {
	tasks, err := s.tasks("WHERE id = ?", id)
	if err != nil {
		return task.Task{}, err
	}
	if len(tasks) == 0 {
		return task.Task{}, fmt.Errorf("%w %d; it may have been withdrawn because its file changed, or be older than `mechanic history` goes", ErrNoTask, id)
	}
	return tasks[0], nil
}

// History returns the newest tasks that were ever started, newest first. A limit of 0 is no limit.
func (s *Store) History(limit int) ([]task.Task, error) {
	if limit == 0 {
		limit = -1
	}
	return s.tasks("WHERE NOT in_view OR body ->> 'state' != 'queued' ORDER BY id DESC LIMIT ?", limit)
}

// InView returns the tasks that need attention and their ancestors, oldest first.
func (s *Store) InView() ([]task.Task, error) {
	return s.tasks("WHERE id IN (" + inViewIDs + ") ORDER BY id")
}

// inViewIDs selects the tasks that need attention, and their ancestors.
const inViewIDs = `WITH RECURSIVE needed(id) AS (
	SELECT id FROM tasks WHERE in_view = 1 UNION SELECT parent FROM tasks JOIN needed USING (id)) SELECT id FROM needed`

// Since returns the tasks of a kind that got as far as a step and changed after a moment, oldest first.
func (s *Store) Since(kind task.Kind, moment time.Time) ([]task.Task, error) {
	return s.tasks("WHERE kind = ? AND begun = 1 AND updated > ? ORDER BY id", kind, max(moment.Unix(), 0)*int64(time.Second))
}

// Children returns the tasks that followed from one, oldest first.
func (s *Store) Children(id int64) ([]task.Task, error) {
	return s.tasks("WHERE parent = ? ORDER BY id", id)
}

// Holders returns the tasks that have a copy of some content, newest first.
func (s *Store) Holders(hash task.Hash) ([]task.Task, error) {
	return s.tasks("WHERE id IN (SELECT task FROM task_blobs WHERE hash = ?) ORDER BY id DESC LIMIT 20", hash)
}

func (s *Store) tasks(clause string, args ...any) ([]task.Task, error) {
	rows, err := s.db.Query("SELECT body FROM tasks "+clause, args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var tasks []task.Task
	for rows.Next() {
		var body []byte
		var t task.Task
		if err := rows.Scan(&body); err != nil {
			return nil, s.explain(err)
		}
		if err := json.Unmarshal(body, &t); err != nil {
			return nil, s.explain(err)
		}
		tasks = append(tasks, t)
	}
	return tasks, s.explain(rows.Err())
}

// Kept is how many ended tasks the history holds. Tasks with no step are counted
// apart, so that a run which skips hundreds of files cannot push out a real fix.
const Kept = 500

// Prune drops the oldest ended tasks, and the contents that nothing refers to any more.
func (s *Store) Prune() error {
	_, err := s.db.Exec(`
		DELETE FROM tasks WHERE id NOT IN (`+inViewIDs+`) AND id NOT IN (SELECT body ->> 'task' FROM journal) AND id IN (
			SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY begun ORDER BY updated DESC, id DESC) AS age FROM tasks WHERE in_view = 0)
			WHERE age > ?)`, Kept)
	if err == nil {
		_, err = s.db.Exec(`DELETE FROM blobs WHERE hash NOT IN (
			SELECT hash FROM task_blobs UNION ALL SELECT hash FROM memos UNION ALL SELECT hash FROM replaced_memos)`)
	}
	return s.explain(err)
}
