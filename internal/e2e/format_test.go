package e2e_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	. "mechanic/internal/e2e"
	"mechanic/internal/task"
	"mechanic/internal/testenv"
)

// The dump is the state of the test stack midway through a cascade: api applied on
// its second attempt, and ui waiting. It stands for what users have, so it is never regenerated.
func TestFormatOneOpensWhole(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	before := p.Snapshot()
	p.Write(files{"api.js": codeAfter, "spec.json": `["name","age"]`})
	p.Run(0, "history")
	states, _ := filepath.Glob(filepath.Join(p.State, "*", "state.db"))
	must(t, os.Remove(states[0]))
	db, err := sql.Open("sqlite", states[0])
	must(t, err)
	_, err = db.Exec(testenv.Read(t, "testdata", "format1.sql"))
	must(t, err)
	must(t, db.Close())

	Ended(t, p.Tasks(0, "history"), task.Waiting, task.Applied)
	p.Run(0, "show", "1").Says("after 2 attempts", "has name,wrong", "List every field.", "+  'age',")
	Ended(t, p.Tasks(0, "approve", "2"), task.Applied)
	p.Run(0, "check")
	Ended(t, p.Tasks(0, "undo", "1"), task.Undone, task.Undone)
	p.Unchanged(before)
	p.Run(1, "check").Says("+age")
}
