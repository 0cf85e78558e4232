package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

// console drives the real console in tmux, and times each save until its file is on screen.
func (b *bench) console() error {
	dir, err := b.project("console")
	if err != nil {
		return err
	}
	var rows [][]string
	measure := func(name, limits, target string, idle bool) error {
		more, err := b.watchSaves(dir, name, limits, target, idle)
		rows = append(rows, more...)
		return err
	}
	if err := measure("the corpus", "", "100 ms", true); err != nil {
		return err
	}
	if err := grow(dir); err != nil {
		return err
	}
	if err := measure("30,000 files", "", "100 ms", false); err != nil {
		return err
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

func (b *bench) watchSaves(dir, name, limits, target string, idle bool) (rows [][]string, err error) {
	settle()
	pane := pane{b, dir}
	if _, err := pane.tmux("new-session", "-d", "-x", "140", "-y", "40", "sh", "-c", limits+`exec "$0"`, b.binary); err != nil {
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
	if idle {
		if rows, err = pane.idle(name); err != nil {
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
	return append(rows, []string{"save to finding on screen, " + name, figure, target}), nil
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
	out, err := p.command(p.dir, "tmux", append([]string{"-S", filepath.Join(p.scratch, "tmux"), "-f", os.DevNull, "-u"}, args...)...).CombinedOutput()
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

// save writes a broken file, waits to see it, and takes it away again.
func (p pane) save(folder string, n int) (time.Duration, error) {
	name := fmt.Sprintf("slip%d.js", n)
	start := time.Now()
	if err := writeFile(filepath.Join(folder, name), []byte("run(1;\n")); err != nil {
		return 0, err
	}
	err := p.waitFor(func(screen string) bool { return strings.Contains(screen, name) })
	took := time.Since(start)
	err = errors.Join(err, os.Remove(filepath.Join(folder, name)))
	time.Sleep(time.Duration(300+n*7%50) * time.Millisecond) // A person's pace, out of step with any timer.
	return took, err
}

func (p pane) waitFor(shown func(screen string) bool) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		screen, err := p.tmux("capture-pane", "-p")
		if err != nil || shown(screen) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the finding never showed:\n%s", screen)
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
	console, err := p.process()
	if err != nil {
		return nil, err
	}
	settle()
	cpu, err := console.Percent(idleTime)
	if err != nil {
		return nil, err
	}
	memory, err := console.MemoryInfo()
	if err != nil {
		return nil, err
	}
	return [][]string{{"idle, " + name, fmt.Sprintf("%.2f%% of a core, %d MB", cpu, memory.RSS/1e6), "0.5%, 100 MB"}}, nil
}
