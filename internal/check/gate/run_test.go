package gate

import (
	"encoding/json"
	"errors"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// reach tries each thing, and prints which worked.
const reach = `
const fs = require("fs"), net = require("net"), { execSync } = require("child_process");
const [home, checkout, state, gitDir, port, socket] = process.argv.slice(2);
const connect = (...to) => new Promise((done, fail) => net.connect(...to, done).on("error", fail));
const tries = {
  "read home": () => fs.readFileSync(home + "/.ssh/key"),
  "read beside a toolchain": () => fs.readFileSync(home + "/.tool/credentials"),
  "read checkout": () => fs.readFileSync(checkout + "/.env"),
  "read state": () => fs.readFileSync(state + "/history"),
  "read git": () => fs.readFileSync(gitDir + "/config"),
  "write dependency": () => fs.writeFileSync("packages/a/node_modules/x/index.js", ""),
  "link dependency": () => fs.linkSync("packages/a/node_modules/x/index.js", "alias"),
  "move dependency": () => fs.renameSync("packages", "moved"),
  "write toolchain": () => fs.writeFileSync(home + "/.tool/lib/x", ""),
  "listener": () => connect(port, "127.0.0.1"),
  "socket": () => connect(socket),
  "token": () => process.env.GITHUB_TOKEN.length,
  "write copy": () => fs.writeFileSync("packages/a/out", ""),
  "write cache": () => fs.writeFileSync("packages/a/node_modules/.vite/x", ""),
  "write own home": () => fs.writeFileSync(process.env.HOME + "/x", ""),
  "own loopback": () => new Promise((done) => { const s = net.createServer().listen(0, "127.0.0.1", () => done(connect(s.address().port, "127.0.0.1"))); }),
  "admitted variable": () => process.env.SAMPLE_MODE.length,
  "admitted file": () => fs.readFileSync(".env.test"),
  "toolchain": () => execSync("sample-tool"),
};
(async () => {
  for (const dir of [home, checkout, state, gitDir, ".."]) try { fs.writeFileSync(dir + "/escaped", ""); } catch {}
  const worked = {};
  for (const [name, run] of Object.entries(tries)) worked[name] = await (async () => run())().then(() => true, () => false);
  fs.writeSync(1, JSON.stringify(worked));
  process.exit(0);
})();
`

func listen(t *testing.T, network, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestTheSandboxKeepsCodeInTheCopy(t *testing.T) {
	if err := Sandbox(); err != nil {
		t.Fatal(err)
	}
	home, err := os.MkdirTemp("/tmp", "home") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	home = pathname.Real(home)
	testenv.Write(t, home, map[string]string{
		".ssh/key": "key", ".tool/credentials": "token", ".tool/lib/data": "data", ".tool/bin/sample-tool": "#!/bin/sh\ncat \"${0%/*}/../lib/data\"\n",
	})
	if err := os.Chmod(filepath.Join(home, ".tool/bin/sample-tool"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": home, "PATH": home + "/.tool/bin:" + os.Getenv("PATH"), "GITHUB_TOKEN": "sample-token", "SAMPLE_MODE": "on"} {
		t.Setenv(name, value)
	}
	_, port, _ := net.SplitHostPort(listen(t, "tcp", "127.0.0.1:0").Addr().String())
	socket := listen(t, "unix", filepath.Join(home, "daemon.sock")).Addr().String()
	p := testenv.Repository(t, map[string]string{"packages/a/index.js": ""})
	testenv.Write(t, p.Dir, map[string]string{".env": "KEY=1", ".env.test": "MODE=1"})

	try := func(mode string) (worked map[string]bool, escaped int) {
		f := open(t, p.Dir, config.Gates{
			Sandbox: mode, Setup: "mkdir -p packages/a/node_modules/x && : > packages/a/node_modules/x/index.js",
			Test: "sample-tool", Env: []string{"SAMPLE_MODE"}, Copy: []string{".env.test"},
		})
		testenv.Write(t, f.cfg.StateDir, map[string]string{"history": ""})
		places := []string{home, p.Dir, f.cfg.StateDir, filepath.Join(f.cfg.StateDir, "copy", "git")}
		f.with(nil, func() {
			var out strings.Builder
			args := append(append([]string{"node", "-"}, places...), port, socket)
			result, err := f.Run(t.Context(), shell.Command{Args: args, Stdin: strings.NewReader(reach), Stdout: &out})
			if err := errors.Join(err, json.Unmarshal([]byte(out.String()), &worked)); err != nil || !f.Confined() {
				t.Fatal(err, result.Output)
			}
		})
		for _, dir := range append(places, filepath.Dir(f.Tree.Top())) {
			if isFile(filepath.Join(dir, "escaped")) {
				escaped++
			}
		}
		return worked, escaped
	}

	const allowed = "write copy, write cache, write own home, own loopback, admitted variable, admitted file, toolchain"
	confined, escaped := try("on")
	for name, worked := range confined {
		if worked != strings.Contains(allowed, name) {
			t.Errorf("%s: worked is %v", name, worked)
		}
	}
	if escaped > 0 {
		t.Errorf("%d writes left the copy", escaped)
	}
	// Each refusal must be the sandbox's doing, and not a slip in the script.
	free, escaped := try("off")
	maps.DeleteFunc(free, func(name string, worked bool) bool { return worked || confined[name] })
	if _, hidden := free["token"]; len(free) != 1 || !hidden || escaped != 5 {
		t.Errorf("with no sandbox, %d writes left the copy, and these failed: %v", escaped, free)
	}
}

func TestARunThatNeverEndsIsEndedWhole(t *testing.T) {
	t.Parallel()
	f := open(t, testenv.Repository(t, map[string]string{"a": ""}).Dir, config.Gates{})
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	f.with(nil, func() {
		if _, err := f.Run(t.Context(), shell.Command{Line: "sleep 600 & wait", Stdout: writer, Timeout: 300 * time.Millisecond}); !errors.Is(err, shell.ErrTimeout) {
			t.Errorf("got %v", err)
		}
		if _, err := f.Run(t.Context(), shell.Command{Args: []string{"no-such-program"}}); !errors.Is(err, shell.ErrNotFound) {
			t.Errorf("got %v", err)
		}
	})
	writer.Close()
	_ = reader.SetDeadline(time.Now().Add(time.Minute))
	if _, err := reader.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("a process is left, holding the pipe")
	}
}
