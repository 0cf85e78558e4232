package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// Runner runs a command in the sandbox that is on trial, and lets it read some more files.
type Runner func(ctx context.Context, cmd shell.Command, readable ...string) (shell.Result, error)

const trialLimit = time.Minute

// Try says why a sandbox cannot be relied on, or returns nil. What a gate
// needs must work in it, and what it is there to hide must be out of reach.
func Try(ctx context.Context, run Runner) error {
	for _, try := range []func(context.Context, Runner) error{tryStarting, tryTools, tryReachingOut} {
		if err := try(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

func tryStarting(ctx context.Context, run Runner) error {
	result, err := run(ctx, shell.Command{Line: ": > written", Timeout: trialLimit})
	switch {
	case err == nil, errors.Is(err, exec.ErrNotFound):
		return err
	case runtime.GOOS == "darwin":
		return fmt.Errorf("sandbox-exec does not work here: %s", complaint(result, err))
	}
	return fmt.Errorf("bubblewrap does not work here (%s); it needs user namespaces, which AppArmor or a container may deny", complaint(result, err))
}

// uses are small samples of what gates do.
var uses = []struct{ what, program, line string }{
	{"a temporary file cannot be made", "mktemp", `file=$(mktemp) && echo sample > "$file" && rm "$file"`},
	{"Node does not work", "node", `node -e 'const os = require("os"); os.cpus(); require("child_process").execFileSync(process.execPath, ["-v"], {cwd: os.tmpdir()})'`},
	{"git does not work", "git", "git init --quiet sample && git -C sample status --short"},
}

func tryTools(ctx context.Context, run Runner) error {
	for _, use := range uses {
		if _, err := shell.LookPath(use.program); err != nil {
			continue
		}
		cmd := shell.Command{Line: use.line, Timeout: trialLimit}
		if result, err := run(ctx, cmd); err != nil && worksOutside(ctx, cmd) {
			return fmt.Errorf("%s in the sandbox: %s", use.what, complaint(result, err))
		}
	}
	return nil
}

// worksOutside keeps the sandbox from being blamed for a tool that is broken anyway.
func worksOutside(ctx context.Context, cmd shell.Command) bool {
	temp, err := NewTemp()
	if err != nil {
		return true
	}
	defer temp.Remove()
	cmd.Dir, cmd.Env = temp.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")} // no GIT_DIR
	_, err = shell.Run(ctx, cmd)
	return err == nil
}

// tryReachingOut starts a listener and a process, and has a probe in the sandbox look for those two.
func tryReachingOut(ctx context.Context, run Runner) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("the sandbox cannot be tried: %w", err)
	}
	self = pathname.Real(self)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("the sandbox cannot be tried: %w", err)
	}
	defer listener.Close()
	marker := rand.Text()
	pid, stop, err := startBystander(self, marker)
	if err != nil {
		return fmt.Errorf("the sandbox cannot be tried: %w", err)
	}
	defer stop()

	var found strings.Builder
	probe := shell.Command{Args: []string{self, asProbe, pid, marker, listener.Addr().String()}, Stdout: &found, Timeout: trialLimit}
	switch result, err := run(ctx, probe, self); {
	case err != nil:
		return fmt.Errorf("mechanic's own probe does not work in the sandbox: %s", complaint(result, err))
	case found.String() != nothingReached:
		return fmt.Errorf("code in the sandbox can %s", found.String())
	}
	return nil
}

// startBystander starts a process that has nothing but a marker in its environment.
func startBystander(self, marker string) (pid string, stop func(), err error) {
	cmd := exec.Command(self, asBystander)
	cmd.Env = []string{"MARKER=" + marker}
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	return strconv.Itoa(cmd.Process.Pid), func() {
		stdin.Close()
		_ = cmd.Wait() // it had nothing to do
	}, nil
}

// The trial starts this very program in two roles. No other will do: on macOS only a system call
// reads another's environment, and that of Apple's own programs may be withheld anyway.
const (
	asProbe        = "--as-sandbox-probe"
	asBystander    = "--as-sandbox-bystander"
	nothingReached = "reach nothing"
)

// The roles are taken up here and not in main, so that a test binary has them too.
func init() {
	switch args := os.Args; {
	case len(args) == 2 && args[1] == asBystander:
		_, _ = io.Copy(io.Discard, os.Stdin) // until the trial ends, or mechanic does
	case len(args) == 5 && args[1] == asProbe:
		fmt.Print(reached(args[2], args[3], args[4]))
	default:
		return
	}
	os.Exit(0)
}

func reached(pid, marker, address string) string {
	var ways []string
	if environ, _ := environOf(pid); bytes.Contains(environ, []byte("MARKER="+marker)) {
		ways = append(ways, "read the environment of other processes")
	}
	if conn, err := net.DialTimeout("tcp", address, 5*time.Second); err == nil {
		conn.Close()
		ways = append(ways, "reach servers on this machine")
	}
	return cmp.Or(strings.Join(ways, " and "), nothingReached)
}

func complaint(result shell.Result, err error) string {
	return cmp.Or(diagnostic.Headline(result.Output), err.Error())
}
