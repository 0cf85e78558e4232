package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	saves     = 30
	largeTree = 30_000
	idleTime  = 20 * time.Second
)

// A setting is one run of the console.
type setting struct {
	name, target string
	large, idle  bool
	launcher     []string // a command that runs the one appended to it
}

// fewWatches starts a program that can watch only a few folders. On Linux the limit
// belongs to a user namespace, so lowering it touches no other process.
func fewWatches() []string {
	if runtime.GOOS == "linux" {
		return []string{"unshare", "--map-root-user", "sh", "-c", `echo 64 >/proc/sys/user/max_inotify_watches && exec "$0"`}
	}
	return []string{"sh", "-c", `ulimit -n 256 && exec "$0"`}
}

// console drives the real console in tmux, and times each save until its file is on screen.
func (b *bench) console() error {
	dir, err := b.project("console")
	if err != nil {
		return err
	}
	var rows [][]string
	for _, s := range []setting{
		{name: "the corpus", target: "100 ms", idle: true},
		{name: "30,000 files", target: "100 ms", large: true},
		{name: "30,000 files, polled", target: "2 s", large: true, launcher: fewWatches()},
	} {
		more, err := b.watchSaves(dir, s)
		if err != nil {
			more = [][]string{{s.name, "not measured: " + err.Error(), s.target}}
		}
		rows = append(rows, more...)
	}
	printTable([]string{"console", "figure", "target"}, rows)
	return nil
}

func grow(dir string) error {
	names, err := filesIn(dir)
	for i := len(names); i < largeTree && err == nil; i++ {
		err = writeFile(filepath.Join(dir, fmt.Sprintf("more/%d/%d/%d.ts", i/300, i/10, i)), fmt.Appendf(nil, "export const n = %d;\n", i))
	}
	return err
}

func (b *bench) watchSaves(dir string, s setting) (rows [][]string, err error) {
	if s.large {
		if err := grow(dir); err != nil {
			return nil, err
		}
	}
	if err := os.RemoveAll(b.stateDir()); err != nil {
		return nil, err
	}
	settle()
	pane := pane{b, dir}
	if _, err := pane.tmux(slices.Concat([]string{"new-session", "-d", "-x", "200", "-y", "120", "env"}, s.launcher, []string{b.binary})...); err != nil {
		return nil, err
	}
	defer pane.close()
	folders, err := foldersOf(dir)
	if err != nil {
		return nil, err
	}
	if _, err := pane.save(dir, 0); err != nil { // Its finding shows that the first check is over.
		return nil, err
	}
	if s.idle {
		if rows, err = pane.idle(s.name); err != nil {
			return nil, err
		}
	}
	var times []time.Duration
	for r, i := newRandom(), 1; i <= saves; i++ {
		took, err := pane.save(filepath.Join(dir, pick(r, folders)), i)
		if err != nil {
			return nil, err
		}
		times = append(times, took)
	}
	figure := fmt.Sprintf("median %s, p95 %s", millis(percentile(times, 50)), millis(percentile(times, 95)))
	return append(rows, []string{"save to finding on screen, " + s.name, figure, s.target}), nil
}

// foldersOf has a folder once for each file in it, as a random edit would find them.
func foldersOf(dir string) ([]string, error) {
	names, err := filesIn(dir)
	for i := range names {
		names[i] = filepath.Dir(names[i])
	}
	return names, err
}

// A pane is the console, in a tmux server of its own.
type pane struct {
	*bench
	dir string
}

func (p pane) tmux(args ...string) (string, error) {
	out, err := p.command(p.dir, "tmux", append([]string{"-S", p.dir + ".tmux", "-f", os.DevNull, "-u"}, args...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("tmux %s: %w: %s", args[0], err, out)
	}
	return string(out), nil
}

func (p pane) close() {
	console, err := p.process()
	_, _ = p.tmux("kill-server")
	for deadline := time.Now().Add(5 * time.Second); err == nil && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if running, _ := console.IsRunning(); !running {
			return
		}
	}
}

// save writes a broken file, waits to see it, and mends it.
func (p pane) save(folder string, n int) (time.Duration, error) {
	name := fmt.Sprintf("s%d.js", n)
	start := time.Now()
	if err := writeFile(filepath.Join(folder, name), []byte("run(1;\n")); err != nil {
		return 0, err
	}
	err := p.waitFor(name)
	took := time.Since(start)
	err = errors.Join(err, writeFile(filepath.Join(folder, name), []byte("run(1);\n")))
	time.Sleep(time.Duration(300+n*7%50) * time.Millisecond) // A person's pace, out of step with any timer.
	return took, err
}

func (p pane) waitFor(text string) error {
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(2 * time.Millisecond) {
		screen, err := p.tmux("capture-pane", "-p")
		if err != nil || strings.Contains(screen, text) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s never showed", text)
		}
	}
}

func (p pane) process() (*process.Process, error) {
	out, err := p.tmux("display-message", "-p", "#{pane_pid}")
	if err != nil {
		return nil, err
	}
	pid, err := strconv.ParseInt(strings.TrimSpace(out), 10, 32)
	if err != nil {
		return nil, err
	}
	return process.NewProcess(int32(pid))
}

func (p pane) idle(name string) ([][]string, error) {
	cpu, memory, err := p.usage(idleTime)
	return [][]string{{"idle, " + name, fmt.Sprintf("%.2f%% of a core, %d MB", cpu, memory/1e6), "0.5%, 100 MB"}}, err
}
