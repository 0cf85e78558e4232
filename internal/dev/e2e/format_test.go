package e2e_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// The dump is the state of the test stack midway through a cascade: api applied on
// its second attempt, and ui waiting. It stands for what users have, so it is never regenerated.
func TestFormatOneOpensWhole(t *testing.T) {
	t.Parallel()
	p := distrust(stack(t, checkAPI, nil))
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
	p.Terminal("approve", "2").Await("applied ui", "exit status 0") // a question would hold it up
	p.Run(0, "check")
	Ended(t, p.Tasks(0, "undo", "1"), task.Undone, task.Undone)
	p.Unchanged(before)
	p.Run(1, "check").Says("+age")
}

func TestOnlyStateWithAPastIsTrustedAsItStands(t *testing.T) {
	t.Parallel()
	for command, trusted := range map[string]bool{"check": false, "probes": true} {
		p := New(t, files{configFile: commandProbe("")})
		p.Run(0, command)
		ran(p)
		owners, _ := filepath.Glob(filepath.Join(p.State, "*", "project.json"))
		must(t, os.Remove(owners[0])) // which leaves what a version without trust wrote
		if distrust(p).Run(0, "probes"); ran(p) != trusted {
			t.Fatalf("after %s, trusted is not %v", command, trusted)
		}
		p.Save(configFile, commandProbe(`, {"name": "new", "kind": "command", "command": "true"}`))
		p.Run(0, "probes").Says("probes[1].command is not trusted")
	}
}
