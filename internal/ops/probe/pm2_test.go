package probe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
)

func TestPM2(t *testing.T) {
	p := newProject(t)
	daemon := testenv.PM2(t)
	daemon.Setenv()
	p.write("app.sh", `echo >> "$name.runs"; [ -e "$name.broken" ] && exit 1; echo > "$name.up"; exec sleep 600`)
	p.write("apps.json", `{"apps": [
		{"name": "api", "script": "app.sh", "env": {"API_KEY": "sample-key-of-the-app"}},
		{"name": "worker", "script": "app.sh", "max_restarts": 1000000, "restart_delay": 50},
		{"name": "nightly", "script": "/usr/bin/true", "interpreter": "none", "cron_restart": "0 0 1 1 *", "autorestart": false}]}`)
	daemon.Run(p.root, "start", "apps.json")
	p.probe("pm2", "")
	started := func() bool { _, err := os.Stat(filepath.Join(p.root, "worker.up")); return err == nil }
	testenv.Eventually(t, "the first run", started)
	p.want(task.OK, "3/3")

	p.write("worker.broken", "")
	daemon.Run(p.root, "restart", "worker")
	testenv.Eventually(t, "a few crashes", func() bool { return len(testenv.Read(t, p.root, "worker.runs")) > 5 })
	p.want(task.Degraded, "2/3 | worker is restarting in a loop")
	p.stored.Clear()
	p.want(task.Degraded, "2/3 | worker is") // with no earlier count to go by, it may be caught between runs

	// PM2 can lose a stop that meets a crash, so the loop ends first.
	p.remove("worker.up")
	p.remove("worker.broken")
	testenv.Eventually(t, "a run that lasts", started)
	daemon.Run(p.root, "stop", "worker")
	p.probe("pm2", `"apps": ["worker", "absent"]`)
	p.want(task.Down, "0/2 | worker is stopped; absent is not in PM2")
	daemon.Run(p.root, "restart", "worker")
	p.probe("pm2", "")
	s := p.set()
	if got := s.RunAll(t.Context())[0]; got.State != task.OK || s.deps.Masker.Mask("sample-key-of-the-app") == "sample-key-of-the-app" {
		t.Errorf("want ok, and the app's key known to the mask: %+v", got)
	}

	daemon.Stop()
	p.want(task.Down, "not running")
	if _, err := os.Stat(filepath.Join(daemon.Home, "pm2.pid")); err == nil {
		t.Error("the probe started a daemon")
	}
}

func TestRestartLoops(t *testing.T) {
	for name, c := range map[string]struct {
		process pm2.Process
		// One character for each half minute: how often it restarted, and whether it is then in a loop.
		restarts, loops string
	}{
		"fast, then mended": {pm2.Process{Crashed: true}, "09900000", ".LLLL..."},
		"slow":              {pm2.Process{Crashed: true}, "0100010001000100", ".........LLLLLLL"},
		"one crash":         {pm2.Process{Crashed: true}, "0100000", "......."},
		"far apart":         {pm2.Process{Crashed: true}, "01" + strings.Repeat(strings.Repeat("0", 25)+"1", 3), strings.Repeat(".", 80)},
		"restarted by hand": {pm2.Process{}, "01111", "....."},
		"ends at once":      {pm2.Process{}, "0999", "..LL"},
		"restarted on save": {pm2.Process{Cycles: true}, "0999", "...."},
	} {
		p, now, got := c.process, time.Now(), ""
		p.Status = pm2.Online
		var notes restartTrend
		for _, rise := range c.restarts {
			if now = now.Add(30 * time.Second); rise != '0' {
				p.Restarts, p.Started = p.Restarts+int(rise-'0'), now
			}
			notes = notes.next(p, now)
			got += map[bool]string{true: ".", false: "L"}[problemOf(p, notes, now) == ""]
		}
		if got != c.loops {
			t.Errorf("%s: got %s, want %s", name, got, c.loops)
		}
	}
}
