package e2e_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/net"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestServeOpensNoPortAndKeepsItsStateToItsOwner(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	// A state folder too deep for a socket's name, under one that anybody may enter.
	p.State = filepath.Join(p.State, strings.Repeat("deep-", 20))
	must(t, os.Mkdir(p.State, 0o755))
	p.Env = append(p.Env, "MECHANIC_STATE_DIR="+p.State)
	p.Model.Say(addAge)
	server := p.StartProgram("sh", "-c", `umask 0; exec "$0" serve`, Binary(t))
	server.Await(`"msg":"serving"`)
	waiting := p.AwaitTask(task.Waiting)
	connections, err := net.ConnectionsPid("inet", int32(server.Pid()))
	must(t, err)
	for _, c := range connections {
		if c.Status == "LISTEN" || c.Type == syscall.SOCK_DGRAM {
			t.Errorf("it has opened %v", c)
		}
	}
	links, _ := filepath.Glob(filepath.Join(p.State, "*", "socket"))
	socket, err := os.Readlink(links[0])
	must(t, err)
	for _, path := range []string{filepath.Dir(links[0]), filepath.Join(filepath.Dir(links[0]), "state.db"), filepath.Dir(socket), socket} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v, %v", path, info.Mode(), err)
		}
	}

	p.Run(0, "reject", waiting.ID.String())
	server.Signal(syscall.SIGTERM)
	server.Wait(0).Says(`"msg":"stopping"`, `"state":"rejected"`)
	if _, err := os.Lstat(filepath.Dir(socket)); !os.IsNotExist(err) {
		t.Errorf("the socket's folder is left: %v", err)
	}
}

func TestStoppingServeDuringVerifyTakesTheEditBack(t *testing.T) {
	t.Parallel()
	p := stack(t, heldWithEdit, nil)
	before := p.Snapshot()
	p.Model.Say(addAge)
	server := p.Serve()
	p.Run(1, "serve").Says("another mechanic")
	attached := p.Start("approve", p.AwaitTask(task.Waiting).ID.String())
	awaitHeld(p)
	server.Signal(syscall.SIGTERM)
	server.Wait(0)
	attached.Wait(1)
	p.Unchanged(before)
}

func TestServeFollowsTheListOfRepositories(t *testing.T) {
	t.Parallel()
	const auto = `{"probes": [], "repair": {"auto": true, "settle": "0s"}}`
	p := New(t, files{"one/" + configFile: auto, "two/" + configFile: auto, "bad/" + configFile: "{"})
	p.Run(2, "repo", "add", "bad").Says("not valid JSON")
	p.Run(0, "repo", "add", "one")
	server := p.Serve()
	p.Run(0, "repo", "pause", "one")
	server.Await(`"msg":"pause"`)
	p.Write(files{"one/a.js": slip, "two/a.js": slip})
	p.Run(0, "repo", "add", "two")
	testenv.Eventually(t, "the second to be repaired", func() bool { return p.Read("two/a.js") == mended })
	p.Holds("one/a.js", slip)

	p.Run(0, "repo", "resume", "one")
	testenv.Eventually(t, "the first to be repaired", func() bool { return p.Read("one/a.js") == mended })
	p.Run(0, "repo", "remove", "one")
	if list := p.Run(0, "repo", "list").Says("two", "syntax applied").Stdout(); strings.Contains(list, "/one") {
		t.Fatal(list)
	}
}

func TestChangedConfigIsTakenUpOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	const probe = `{"probes": [{"name": "%s", "kind": "command", "command": "true"}]}`
	p := New(t, files{configFile: fmt.Sprintf(probe, "first")})
	p.Serve()
	term := p.Terminal()
	term.Await("first")
	p.Save(configFile, fmt.Sprintf(probe, "second"))
	if screen := term.Await("R takes it up"); strings.Contains(screen, "second") {
		t.Fatal("it was taken up unasked")
	}
	term.Press("R")
	term.Await("second")
	p.Run(0, "config", "get", "probes").Says("second", "("+configFile+")")
}

func TestAConfigThatChangedWhileNothingWatchedIsNoticed(t *testing.T) {
	t.Parallel()
	const dormant = `{"probes": []}`
	p := New(t, files{"one/" + configFile: dormant, "two/" + configFile: dormant})
	p.Run(0, "repo", "add", "one", "two")
	p.Serve()
	p.Save("one/"+configFile, `{"probes": [], "protected": ["a.js"]}`)
	p.Terminal("-C", "one").Await("R takes it up")
}

func sizeOf(t testing.TB, dir string) (bytes int64) {
	must(t, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			bytes += info.Size()
		}
		return nil
	}))
	return bytes
}

func TestShellCompletionOffersTasksKeysAndThemes(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip})
	p.Run(0, "fix", "--yes")
	p.Run(0, "__complete", "undo", "").Says("1\tapplied a.js")
	p.Run(0, "__complete", "config", "set", "").Says("repair.auto")
	p.Run(0, "__complete", "--theme", "").Says("high-contrast")
}

func TestServeStartedDuringTheNightBeginsThatNightsRunOnce(t *testing.T) {
	t.Parallel()
	now := time.Now().UTC()
	p := New(t, files{
		"sum.js":   "exports.sum = function (a, b) {\n  const total = a + b;\n  return total;\n};\n",
		configFile: fmt.Sprintf(`{"probes": [], "improve": {"enabled": true, "at": %q, "until": %q}}`, now.Add(-time.Hour).Format("15:04"), now.Add(5*time.Hour).Format("15:04")),
	})
	p.Commit()
	p.Env = append(p.Env, "TZ=UTC")
	p.Model.Say("NO_CHANGES_NEEDED")
	server := p.Serve()
	p.AwaitTask(task.Unchanged)
	server.Kill()

	// It looks at the clock before it first waits, so by the time it stops it has decided.
	server = p.Serve()
	server.Signal(syscall.SIGTERM)
	server.Wait(0)
	Ended(t, p.Tasks(0, "history"), task.Unchanged)
}

func TestAnEarlierNightsUnfinishedRunDoesNotUseUpThisNight(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": "exports.sum = (a, b) => a + b;\n"})
	p.Commit()
	p.Env = append(p.Env, "TZ=UTC")
	night := func(from, until time.Duration) {
		now := time.Now().UTC()
		p.Save(configFile, fmt.Sprintf(`{"probes": [], "improve": {"enabled": true, "at": %q, "until": %q}}`, now.Add(from).Format("15:04"), now.Add(until).Format("15:04")))
	}
	held := llmtest.HoldAfter("")
	p.Model.Queue(llmtest.Reply{Hold: held}, llmtest.Reply{Text: "NO_CHANGES_NEEDED"})
	night(-2*time.Hour, 4*time.Hour)
	server := p.Serve()
	<-held.Reached
	server.Kill()

	night(-time.Hour, 5*time.Hour)
	p.Serve().Await("no function has changed")
	Ended(t, p.Tasks(0, "history"), task.Unchanged, task.Unchanged)
}
