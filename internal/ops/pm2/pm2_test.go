package pm2

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestListAndRestart(t *testing.T) {
	daemon := testenv.PM2(t)
	daemon.Setenv()
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	testenv.Write(t, dir, map[string]string{
		"app.js": `require("fs").appendFileSync(process.env.OUT, "[" + (process.env.MECHANIC_ONLY ?? "") + "]"); setInterval(() => {}, 1e6)`,
		"apps.json": `{"apps": [
			{"name": "all", "script": "app.js", "env": {"OUT": "all.out", "API_TOKEN": "sample-token-1", "PORT": 1}},
			{"name": "other", "script": "app.js", "env": {"OUT": "other.out"}}]}`,
	})
	daemon.Run(dir, "start", "apps.json")
	wrote := func(want string) func() bool {
		return func() bool { got, _ := os.ReadFile(filepath.Join(dir, "all.out")); return string(got) == want }
	}
	testenv.Eventually(t, "the app to start", wrote("[]"))

	var cache Cache
	learned := map[string]string{}
	learn := func(name, value string) { learned[name] = value }
	list, err := cache.List(t.Context(), learn)
	if err != nil || len(list) != 2 {
		t.Fatalf("got %+v, %v", list, err)
	}
	if p := list[0]; p.Name != "all" || p.Status != Online || p.Dir != dir || p.Script != filepath.Join(dir, "app.js") ||
		p.ErrorLog != filepath.Join(daemon.Home, "logs", "all-error.log") || p.Started.Unix() <= 0 || p.Cycles || p.Crashed || p.Resting {
		t.Errorf("got %+v", list)
	}
	if learned["API_TOKEN"] != "sample-token-1" || strings.Contains(fmt.Sprint(list), "sample-token-1") {
		t.Errorf("the token must reach learn and nothing else: %+v", list)
	}
	clear(learned)
	if _, err := cache.List(t.Context(), learn); err != nil || len(learned) > 0 {
		t.Errorf("pm2 ran again though nothing had changed: %v", err)
	}

	t.Setenv("MECHANIC_ONLY", "leaked")
	if err := Restart(t.Context(), "all"); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the app to start again, without mechanic's variables", wrote("[][]"))
	list, err = cache.List(t.Context(), nil)
	if err != nil || list[0].Restarts != 1 || list[0].Status != Online || list[1].Restarts != 0 {
		t.Errorf(`only the app called "all" should have restarted: %+v, %v`, list, err)
	}
	if err := Restart(t.Context(), "absent"); err == nil {
		t.Error("restarted an app that does not exist")
	}
}

func TestNoDaemonIsEverStarted(t *testing.T) {
	for name, pid := range map[string]string{"no pid": "", "the pid is another program's": strconv.Itoa(os.Getpid())} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			t.Setenv("PM2_HOME", home)
			t.Setenv("PATH", filepath.Dir(testenv.Tool(t, "pm2"))+":"+os.Getenv("PATH"))
			testenv.Write(t, home, map[string]string{"pm2.pid": pid})
			if _, err := List(t.Context(), nil); !errors.Is(err, ErrNotRunning) || errors.Is(err, ErrNotInstalled) {
				t.Errorf("got %v", err)
			}
			if got := testenv.Read(t, home, "pm2.pid"); got != pid {
				t.Errorf("a daemon started as %s", got)
			}
		})
	}
}

func TestNotInstalled(t *testing.T) {
	t.Setenv("PM2_HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	if _, err := List(t.Context(), nil); !errors.Is(err, ErrNotRunning) || !errors.Is(err, ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
}

func TestNoticesBeforeTheList(t *testing.T) {
	notices := "\x1b[32m[PM2] \x1b[39mSpawning\n[PM2] ready\n\n>>>> In-memory PM2 is out-of-date, do:\n7\n"
	list, err := parse([]byte(notices+`[{"name":"api","pm_id":3,"pm2_env":{"pm_uptime":"soon","status":"errored","exit_code":1,"watch":["src"]}}]`), nil)
	if err != nil || len(list) != 1 || list[0].ID != 3 || list[0].Status != Errored || !list[0].Crashed || !list[0].Cycles {
		t.Errorf("got %+v, %v", list, err)
	}
	if _, err := parse([]byte(notices+`[{"pm2_env":{"env":{"KEY":"sample-token-1`), nil); err == nil || strings.Contains(err.Error(), "sample") {
		t.Errorf("half a list gave %v", err)
	}
}

func TestAFailingPM2IsNotRunAtEveryPoll(t *testing.T) {
	home := t.TempDir()
	t.Setenv("PM2_HOME", home)
	testenv.Write(t, home, map[string]string{"pm2.pid": strconv.Itoa(os.Getpid())})
	calls := testenv.StandIn(t, "pm2", `echo starting >> "$PM2_HOME/pm2.log"`)
	var cache Cache
	for range 3 {
		if _, err := cache.List(t.Context(), nil); !errors.Is(err, ErrNotRunning) {
			t.Errorf("got %v", err)
		}
	}
	testenv.Write(t, home, map[string]string{"pm2.pid": strconv.Itoa(os.Getppid())})
	if _, _ = cache.List(t.Context(), nil); len(calls()) != 2 {
		t.Errorf("want one call for each daemon, got %q", calls())
	}
}
