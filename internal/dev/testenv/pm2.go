package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Daemon is a real PM2 daemon with a home of its own.
type Daemon struct {
	Home string
	// Env is PM2_HOME, a PATH that finds pm2, and the switches that keep PM2 off the network.
	Env []string

	t       testing.TB
	program string
}

// PM2 starts a daemon, and ends it and its apps with the test.
func PM2(t testing.TB) *Daemon {
	t.Helper()
	d := &Daemon{Home: ShortDir(t, "pm2"), t: t, program: Tool(t, "pm2")}
	d.Env = []string{
		"PM2_HOME=" + d.Home, "PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(d.program),
		"PM2_DISABLE_VERSION_CHECK=true", "PM2_NO_INTERACTION=true",
	}
	// Without "touch", the first command calls a version server.
	Write(t, d.Home, map[string]string{"touch": "0", "module_conf.json": `{"pm2": {"sysmonit": "false"}}`})
	t.Cleanup(d.Stop)
	d.Start()
	return d
}

// Setenv points this process at the daemon. A parallel test hands Env to its commands instead.
func (d *Daemon) Setenv() {
	for _, entry := range d.Env {
		name, value, _ := strings.Cut(entry, "=")
		d.t.Setenv(name, value)
	}
}

// Run runs pm2 in dir and returns its output.
func (d *Daemon) Run(dir string, args ...string) string {
	d.t.Helper()
	cmd := exec.Command(d.program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), d.Env...)
	return output(d.t, cmd)
}

// Start starts the daemon, with no apps.
func (d *Daemon) Start() { d.Run(d.Home, "ping") }

// Stop ends the daemon and its apps, if it is running.
func (d *Daemon) Stop() {
	gone := func() bool { _, err := os.Stat(filepath.Join(d.Home, "pm2.pid")); return err != nil }
	if !gone() {
		d.Run(d.Home, "kill")
		Eventually(d.t, "PM2's daemon to end", gone) // It lets the command go before it removes the file.
	}
}

// ShortDir is a temporary folder with room left in a socket's path, which holds about 100 bytes.
func ShortDir(t testing.TB, prefix string) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", prefix)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}
