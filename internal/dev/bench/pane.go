package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// A pane is a program that keeps running, in a tmux server of its own.
type pane struct {
	*bench
	dir, socket string
}

// open starts a command and waits until ready is on its screen. The caller closes the pane.
func (b *bench) open(dir, ready string, command ...string) (p pane) {
	p = pane{b, dir, need(os.MkdirTemp(b.scratch, "")) + "/tmux"}
	p.tmux(slices.Concat([]string{"set", "-g", "remain-on-exit", "on", ";", "new-session", "-d", "-x", "200", "-y", "120", "env"}, command)...)
	shown := false
	defer func() {
		if !shown {
			p.close()
		}
	}()
	p.waitFor(ready)
	shown = true
	return p
}

func (p pane) tmux(args ...string) string {
	out, err := p.command(p.dir, "tmux", append([]string{"-S", p.socket, "-f", os.DevNull, "-u"}, args...)...).CombinedOutput()
	if err != nil {
		must(fmt.Errorf("tmux %s: %w: %s", args[0], err, out))
	}
	return string(out)
}

func (p pane) close() {
	program, err := p.program()
	p.tmux("kill-server")
	for deadline := time.Now().Add(5 * time.Second); err == nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if status, err := program.Status(); err != nil || slices.Contains(status, process.Zombie) {
			return
		}
	}
}

func (p pane) waitFor(text string) {
	for start := time.Now(); ; time.Sleep(2*time.Millisecond + time.Since(start)/50) { // A long wait should leave the processor to the program.
		screen := p.tmux("capture-pane", "-p", "-J")
		if strings.Contains(screen, text) {
			return
		}
		if time.Since(start) > 5*time.Minute || strings.Contains(screen, "Pane is dead") {
			must(fmt.Errorf("%s never showed in:\n%s", text, strings.TrimSpace(screen)))
		}
	}
}

// timeSave saves a broken file and times it until failed is on screen. Then it saves the mended one and waits for clean.
func (p pane) timeSave(n int, name, broken, failed, mended, clean string) cost {
	start := time.Now()
	save(p.dir, files{name: broken})
	p.waitFor(failed)
	took := time.Since(start)
	pause := time.Duration(150+n*7%50) * time.Millisecond // out of step with any timer
	time.Sleep(pause)
	save(p.dir, files{name: mended})
	p.waitFor(clean)
	time.Sleep(pause)
	_, memory := p.used()
	return cost{wall: took, memory: memory}
}

func (p pane) program() (*process.Process, error) {
	pid := need(strconv.ParseInt(strings.TrimSpace(p.tmux("display-message", "-p", "#{pane_pid}")), 10, 32))
	program, err := process.NewProcess(int32(pid))
	if err != nil {
		return nil, fmt.Errorf("the program has ended:\n%s", strings.TrimSpace(p.tmux("capture-pane", "-p", "-J", "-S", "-")))
	}
	return program, nil
}

// used returns the processor time and the memory of the program and its children.
func (p pane) used() (cpu time.Duration, memory uint64) {
	all := []*process.Process{need(p.program())}
	for i := 0; i < len(all); i++ {
		children, _ := all[i].Children() // none is an error
		all = append(all, children...)
		times, err := all[i].Times()
		if info, gone := all[i].MemoryInfo(); err == nil && gone == nil {
			cpu, memory = cpu+time.Duration((times.User+times.System)*float64(time.Second)), memory+info.RSS
		}
	}
	return cpu, memory
}

// busy returns the processor time that the pane uses in each second of some work.
func (p pane) busy(work func()) cost {
	before, _ := p.used()
	start := time.Now()
	work()
	took := time.Since(start)
	after, memory := p.used()
	return cost{cpu: time.Duration(float64(after-before) / took.Seconds()), memory: memory}
}

// idle prints a row for a pane in which nothing happens. Its floor is zero.
func (p pane) idle(name string) {
	settle()
	c := p.busy(func() { time.Sleep(15 * time.Second) })
	c.cpu = max(c.cpu, 10*time.Millisecond/15) // The system counts in ticks of 10 ms, so none may be nearly one.
	p.printRow(side{name: name, target: "5 ms"}, c, "", cost{})
}
