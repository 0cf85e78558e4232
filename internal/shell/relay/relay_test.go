package relay

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"mechanic/internal/dev/testenv"
)

// TestMain lets the test binary stand for both of mechanic's processes.
func TestMain(m *testing.M) {
	var status int
	switch strings.Join(os.Args[1:min(2, len(os.Args))], "") {
	case "run":
		discard := func() io.WriteCloser { null, _ := os.OpenFile(os.DevNull, os.O_WRONLY, 0); return null }
		status, _ = Command{Args: os.Args[2:], In: os.Stdin, Out: os.Stdout, Error: os.Stderr, Supervisor: []string{"supervise"}, Copy: discard}.Run()
	case "supervise":
		status, _ = Supervise(os.Args[2:])
	default:
		status = m.Run()
	}
	os.Exit(status)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// screen is an interactive bash on a terminal, in which $RUN runs a command.
type screen struct {
	*testing.T
	pty  *os.File
	mu   sync.Mutex
	text string
}

func newScreen(t *testing.T) *screen {
	bash := exec.Command("bash", "--norc", "--noediting", "-i")
	bash.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "HISTFILE=", "PS1=prompt ", "RUN=" + os.Args[0] + " run"}
	terminal, err := pty.StartWithSize(bash, &pty.Winsize{Rows: 30, Cols: 90})
	must(t, err)
	t.Cleanup(func() {
		_ = bash.Process.Signal(syscall.SIGHUP)
		terminal.Close()
		_ = bash.Wait()
	})
	s := &screen{T: t, pty: terminal}
	go func() { _, _ = io.Copy(s, terminal) }()
	s.press("", "prompt ")
	return s
}

func (s *screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text += string(text)
	return len(text), nil
}

// press types keys, and waits for some text after whatever was last waited for.
func (s *screen) press(keys, want string) {
	s.Helper()
	_, err := s.pty.WriteString(keys)
	must(s.T, err)
	testenv.Eventually(s.T, fmt.Sprintf("%q after %q", want, keys), func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		_, rest, found := strings.Cut(s.text, want)
		if found {
			s.text = rest
		}
		return found
	})
}

func TestTerminalIsIntact(t *testing.T) {
	s := newScreen(t)
	s.press(`$RUN sh -c 'test -t 1 && stty size; while read word; do echo "got $word"; stty size; done'`+"\n", "30 90")
	must(t, pty.Setsize(s.pty, &pty.Winsize{Rows: 20, Cols: 70}))
	s.press("\x1a", "Stopped")
	s.press("bg\n", "&")
	s.press("echo shell$((1+1))\n", "shell2")
	s.press("fg\n", "done'")
	s.press("one\n", "got one")
	s.press("", "20 70")
	s.press("\x03", "prompt ")
	s.press("echo status $?; stty -a\n", "status 130")
	s.press("", " icanon")
}

func TestCommandMayStopItself(t *testing.T) {
	s := newScreen(t)
	s.press(`$RUN sh -c 'kill -STOP $$; echo back$((1+1))'`+"\n", "Stopped")
	s.press("fg\n", "back2")
}

func TestResizeReachesTheCommand(t *testing.T) {
	s := newScreen(t)
	s.press(`$RUN sh -c 'trap "stty size" WINCH; stty size; while :; do sleep 0.05; done'`+"\n", "30 90")
	must(t, pty.Setsize(s.pty, &pty.Winsize{Rows: 20, Cols: 70}))
	s.press("", "20 70")
}

func TestCtrlCArrivesOnceThroughAPipe(t *testing.T) {
	s := newScreen(t)
	s.press(`$RUN node -e 'let n = 0; process.on("SIGINT", () => { n++; setTimeout(() => { console.error("count", n); process.exit() }, 500) }); `+
		`setInterval(() => {}, 1000); console.error("up", 1)' >/dev/null`+"\n", "up 1")
	s.press("\x03", "count 1")
}

func TestNothingOutlivesAKill(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		for _, onTerminal := range []bool{false, true} {
			t.Run(fmt.Sprint(sig, onTerminal), func(t *testing.T) {
				t.Parallel()
				// The grandchild holds a named pipe, which ends when it does.
				path := filepath.Join(t.TempDir(), "alive")
				must(t, syscall.Mkfifo(path, 0o600))
				cmd := exec.Command(os.Args[0], "run", "sh", "-c", `trap '' HUP; sleep 600 >"$0"; echo over`, path)
				if onTerminal {
					terminal, err := pty.Start(cmd)
					must(t, err)
					defer terminal.Close()
				} else {
					must(t, cmd.Start())
				}
				alive, err := os.Open(path)
				must(t, err)
				defer alive.Close()
				must(t, cmd.Process.Signal(sig))
				_, err = io.ReadAll(alive)
				must(t, err)
				if err := cmd.Wait(); sig == syscall.SIGTERM && cmd.ProcessState.ExitCode() != 143 {
					t.Errorf("ended with %v", err)
				}
			})
		}
	}
}

func TestAllOutputArrivesThoughAProcessIsLeftBehind(t *testing.T) {
	cmd := exec.Command(os.Args[0], "run", "sh", "-c", "exec 3<&0; cat <&3 & seq 100000")
	input, err := cmd.StdinPipe() // cat lives until this closes.
	must(t, err)
	defer input.Close()
	out, err := cmd.Output()
	if err != nil || strings.Count(string(out), "\n") != 100000 {
		t.Errorf("got %d bytes, %v", len(out), err)
	}
}

// A busy machine may not run the relay again until well after the command has ended.
func TestOutputIsSeenThoughItsDeadlineHasPassed(t *testing.T) {
	from, to, err := os.Pipe()
	must(t, err)
	defer from.Close()
	defer to.Close()
	past := time.Now().Add(-time.Hour)
	if firstReadable(past, from) != nil {
		t.Error("an empty pipe can be read")
	}
	_, err = to.WriteString("last words")
	if must(t, err); firstReadable(past, from) != from {
		t.Error("the last output was not seen")
	}
}
