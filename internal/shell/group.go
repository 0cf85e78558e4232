package shell

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// group is a process group led by a watchdog. The watchdog reads a pipe that only
// mechanic holds, and kills the group when it closes. So a kill -9 of mechanic ends
// its commands too, and no process id has to be stored and trusted later.
type group struct {
	watchdog *exec.Cmd
	lifeline io.Closer
}

func newGroup() (*group, error) {
	// A stopped group must still die: a command that reads the terminal stops all of it.
	watchdog := exec.Command("/bin/sh", "-c", "trap '' TERM INT HUP TTIN TTOU; read _; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	watchdog.Env = []string{}
	lifeline, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start a process group: %w", err)
	}
	return &group{watchdog, lifeline}, nil
}

func (g *group) id() int { return g.watchdog.Process.Pid }

func (g *group) signal(sig syscall.Signal) error { return syscall.Kill(-g.id(), sig) }

func (g *group) end() {
	_ = g.signal(syscall.SIGKILL) // it fails only if the group has gone already
	g.lifeline.Close()
	_ = g.watchdog.Wait() // it reports the kill
}
