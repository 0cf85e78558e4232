package store

import (
	"database/sql"
	"encoding/json"
	"slices"

	"mechanic/internal/task"
)

// Change is a set of writes that happen together or not at all.
type Change struct {
	// Tasks are saved. One with no ID is given one.
	Tasks []*task.Task
	// Contents are kept for as long as the first of Tasks.
	Contents [][]byte
	owner    int64 // of the Contents
	// Memos are set. With Tasks, the first of them remembers what they replace.
	Memos []Memo
	// Restore names tasks whose memos are put back as they were before, in that order.
	Restore []int64
	Delete  []int64

	// Opens records a write that is about to begin, and Closes that it is over.
	// Either makes the change survive a power cut.
	Opens  *Journal
	Closes bool
}

// Journal is a write to the live tree that has been neither kept nor taken back.
type Journal struct {
	Task    int64         `json:"task"`
	Changes []task.Change `json:"changes"`
	// Generated are files that the producers may rewrite. Only their Before is known.
	Generated []task.Change `json:"generated,omitempty"`
	// Generates are the files, folders and globs that generators write. A file there that is not among Generated is new.
	Generates []string `json:"generates,omitempty"`
	// Unproduced means that no producer has begun, so a change to one of those is not the step's.
	Unproduced bool       `json:"unproduced,omitempty"`
	Heads      task.Heads `json:"heads,omitempty"` // what was checked out
	// Folders did not exist before the write, deepest first.
	Folders []string `json:"folders,omitempty"`
	Undo    bool     `json:"undo,omitempty"` // the write is an undo of Task, not a step of it
}

// Paths lists the files that the write may have changed.
func (j *Journal) Paths() []string { return task.Paths(slices.Concat(j.Changes, j.Generated)) }

// Commit makes a change.
func (s *Store) Commit(c Change) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if c.Opens != nil || c.Closes {
		if _, err := s.db.Exec("PRAGMA synchronous = full"); err != nil {
			return s.explain(err)
		}
		defer s.db.Exec("PRAGMA synchronous = normal") //nolint:errcheck // staying at full is only slower
	}
	tx, err := s.db.Begin()
	if err != nil {
		return s.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // after a commit it has nothing to do
	w := &writer{tx: tx}
	w.change(c)
	if w.err != nil {
		return s.explain(w.err)
	}
	return s.explain(tx.Commit())
}

// Attach keeps contents for as long as a task, and leaves the task as it is stored.
func (s *Store) Attach(id int64, contents [][]byte) error {
	return s.Commit(Change{Contents: contents, owner: id})
}

// writer keeps the first error, so that a change reads as a list of statements.
type writer struct {
	tx  *sql.Tx
	err error
}

func (w *writer) exec(query string, args ...any) {
	if w.err == nil {
		_, w.err = w.tx.Exec(query, args...)
	}
}

func (w *writer) change(c Change) {
	for _, id := range c.Delete {
		w.exec("DELETE FROM tasks WHERE id = ?", id)
	}
	for _, t := range c.Tasks {
		w.task(t)
	}
	if len(c.Tasks) > 0 {
		c.owner = c.Tasks[0].ID
	}
	for _, content := range c.Contents {
		if content != nil {
			w.exec("INSERT OR IGNORE INTO task_blobs VALUES (?, ?)", c.owner, w.blob(content))
		}
	}
	for _, m := range c.Memos {
		if len(c.Tasks) > 0 {
			w.exec("INSERT OR IGNORE INTO replaced_memos SELECT ?, key, value, hash FROM memos WHERE key = ?", c.Tasks[0].ID, m.Key)
		}
		w.memo(m)
	}
	for _, id := range c.Restore {
		w.exec("REPLACE INTO memos SELECT key, value, hash FROM replaced_memos WHERE task = ?", id)
		// A later task that replaced this task's value must now restore the value from before this one.
		w.exec(`UPDATE replaced_memos AS later SET value = own.value, hash = own.hash FROM replaced_memos AS own
			WHERE own.task = ? AND later.key = own.key AND later.rowid > own.rowid`, id)
	}
	if c.Closes {
		w.exec("DELETE FROM journal")
	}
	if c.Opens != nil {
		w.exec("INSERT INTO journal VALUES (1, ?)", string(task.Encode(c.Opens)))
	}
}

func (w *writer) task(t *task.Task) {
	if t.ID == 0 && w.err == nil {
		w.err = w.tx.QueryRow("INSERT INTO tasks VALUES (NULL, ?, 0, 0, 0, 0, '') RETURNING id", t.Kind).Scan(&t.ID)
	}
	body, err := json.Marshal(t)
	if w.err == nil {
		w.err = err
	}
	w.exec("UPDATE tasks SET parent = ?, in_view = ?, begun = ?, updated = ?, body = ? WHERE id = ?",
		t.Parent, t.InView(), len(t.Steps) > 0, t.Updated.UnixNano(), string(body), t.ID)
}

func (w *writer) memo(m Memo) {
	if m.Value == nil {
		w.exec("DELETE FROM memos WHERE key = ?", m.Key)
		return
	}
	verb := "REPLACE"
	if m.IfUnset {
		verb = "INSERT OR IGNORE"
	}
	w.exec(verb+" INTO memos VALUES (?, ?, ?)", m.Key, m.Value, w.blob(m.Content))
}

func (w *writer) blob(content []byte) task.Hash {
	hash := task.HashOf(content)
	if content != nil {
		// The leading byte keeps an empty file from being stored as NULL.
		w.exec("INSERT OR IGNORE INTO blobs VALUES (?, ?)", hash, slices.Concat([]byte{0}, content))
	}
	return hash
}
