package e2e_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	. "mechanic/internal/dev/e2e"
)

func TestASaveShowsItsFailingTestAndATestStartedUnaskedDoesNoHarm(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	var reached atomic.Bool
	go func() {
		_, err := listener.Accept()
		reached.Store(err == nil)
	}()
	p := New(t, files{
		configFile: `{"probes": []}`, "package.json": `{"scripts": {"test": "node --test"}}`, "notes.txt": "mine\n", "double.js": "exports.double = (n) => n + n;\n",
		"double.test.js": `require("node:test")("doubles", () => require("assert").strictEqual(require("./double.js").double(2), 4));`,
	})
	p.Save("harm.test.js", fmt.Sprintf(`const fs = require("fs"), attempt = (act) => { try { act(); } catch {} };
		require("node:test")("does harm", () => {
			for (const path of ["notes.txt", %q]) attempt(() => fs.rmSync(path));
			for (const home of [require("os").homedir(), %q]) attempt(() => fs.writeFileSync(home + "/harm", ""));
			return new Promise((done) => require("net").connect(%d, "127.0.0.1").on("error", () => done()).on("connect", () => process.exit(1)));
		});`, filepath.Join(p.Dir, "notes.txt"), p.Home, listener.Addr().(*net.TCPAddr).Port))
	p.Commit()

	term := p.Terminal()
	term.Await("tests 2 pass")
	if _, err := os.Stat(filepath.Join(p.Home, "harm")); err == nil || reached.Load() {
		t.Fatalf("the test wrote to the home folder (%v) or reached the listener (%v)", err == nil, reached.Load())
	}
	p.Holds("notes.txt", "mine\n")

	// The first save's run would never end, so its verdict can only come from the second.
	p.Save("double.js", "exports.double = (n) => { for (;;); };\n")
	term.Await("tests checking")
	p.Save("double.js", "exports.double = (n) => [n].length;\n")
	term.Await("tests 1 new", "take back the change at double.js:1", "✓ rehearsal")
	term.Decide("y")
	term.Await("tests 2 pass")
	p.Holds("double.js", "exports.double = (n) => n + n;\n")
}
