package store

import (
	"strings"
	"testing"

	"mechanic/internal/task"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func commit(t *testing.T, s *Store, c Change) {
	t.Helper()
	if err := s.Commit(c); err != nil {
		t.Fatal(err)
	}
}

func TestPruningKeepsWhatIsUnresolvedAndItsBackups(t *testing.T) {
	s := open(t, t.TempDir())
	parent, old := &task.Task{State: task.Applied}, &task.Task{State: task.Applied}
	commit(t, s, Change{Tasks: []*task.Task{parent}, Contents: [][]byte{{}}})
	commit(t, s, Change{Tasks: []*task.Task{old}, Contents: [][]byte{[]byte("old")}})
	newer := []*task.Task{{State: task.Waiting, Parent: parent.ID}}
	for range Kept {
		newer = append(newer, &task.Task{State: task.Failed})
	}
	commit(t, s, Change{Tasks: newer})
	if err := s.Prune(); err != nil {
		t.Fatal(err)
	}
	history, _ := s.History(0)
	empty, errEmpty := s.Content(task.HashOf([]byte{}))
	_, errOld := s.Content(task.HashOf([]byte("old")))
	if len(history) != Kept+2 || empty == nil || errEmpty != nil || errOld == nil {
		t.Fatalf("%d tasks; the empty file is %v, %v; the old backup gives %v", len(history), empty, errEmpty, errOld)
	}
}

func TestAFailedChangeChangesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	commit(t, s, Change{Opens: &Journal{Task: 1}})
	err := s.Commit(Change{Memos: []Memo{{Key: "k", Value: task.Encode(1)}}, Opens: &Journal{Task: 2}})
	if value, _ := Recall[int](s, "k"); err == nil || value != 0 {
		t.Fatalf("a second journal gave %v, and the memo is %d", err, value)
	}
}

func TestStateFromANewerMechanicIsRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := open(t, dir).db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)"); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "upgrade mechanic") {
		t.Fatal(err)
	}
}
