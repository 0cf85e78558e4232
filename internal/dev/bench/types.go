package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const typeSaves = 20

// types times each save until its type error is on screen, in the console and in `tsc --watch`.
// Each has its own copy of the project and its own pane, and they take turns, so neither slows the other.
func (b *bench) types() error {
	var rows [][]string
	for _, version := range []string{"7.1.2", "5.9.3"} {
		for _, copies := range []int{1, 10} {
			row, err := b.raceTSC(version, copies)
			fmt.Fprintln(os.Stderr, "measured", row)
			if err != nil {
				return fmt.Errorf("TypeScript %s: %w", version, err)
			}
			rows = append(rows, row)
		}
	}
	printTable([]string{"save to type error on screen", "mechanic: median, p95", "tsc --watch: median, p95", "ratio (target 0.5)", "memory: mechanic and servers, tsc", "idle (target 0.5%)"}, rows)
	return nil
}

// A watcher is a program in a pane that reports type errors.
type watcher struct {
	pane
	clean string // on its screen when it has finished, and nothing is wrong
	times []time.Duration
}

func (b *bench) raceTSC(version string, copies int) ([]string, error) {
	ours, theirs := &watcher{clean: "● types"}, &watcher{clean: "Found 0 errors"}
	var names []string
	for w, command := range map[*watcher][]string{ours: {b.binary}, theirs: {"node_modules/.bin/tsc", "--watch", "--pretty", "false"}} {
		dir, err := b.typeScriptProject(version, copies)
		if err != nil {
			return nil, err
		}
		if names, err = filesIn(dir, ".ts"); err != nil {
			return nil, err
		}
		w.pane = pane{b, dir}
		if _, err := w.tmux(append([]string{"new-session", "-d", "-x", "200", "-y", "50", "env", "MECHANIC_TRUST=1"}, command...)...); err != nil {
			return nil, err
		}
		defer w.close()
		if err := w.waitFor(w.clean); err != nil {
			return nil, err
		}
	}
	for r, i := newRandom(), 0; i < typeSaves; i++ {
		name := pick(r, names)
		if err := cmp.Or(ours.breakAndMend(name, i), theirs.breakAndMend(name, i)); err != nil {
			return nil, err
		}
	}
	idle, ourMemory, err := ours.usage(idleTime)
	_, theirMemory, theirErr := theirs.usage(0)
	figures := func(w *watcher) string {
		return millis(percentile(w.times, 50)) + ", " + millis(percentile(w.times, 95))
	}
	ratio := func(p int) float64 { return float64(percentile(ours.times, p)) / float64(percentile(theirs.times, p)) }
	return []string{
		fmt.Sprintf("TypeScript %s, %d files", version, len(names)), figures(ours), figures(theirs), fmt.Sprintf("%.2f, %.2f", ratio(50), ratio(95)),
		fmt.Sprintf("%d MB, %d MB", ourMemory/1e6, theirMemory/1e6), fmt.Sprintf("%.2f%% of a core", idle),
	}, cmp.Or(err, theirErr)
}

// typeScriptProject makes a project of some copies of RxJS's source.
func (b *bench) typeScriptProject(version string, copies int) (string, error) {
	installed, err := b.once("tsc@"+version, func(dir string) error {
		_, err := output(dir, "npm", "install", "--prefix", dir, "--ignore-scripts", "typescript@"+version)
		return err
	})
	source, fetchErr := b.fetch(rxjs)
	dir, dirErr := os.MkdirTemp(b.scratch, "types")
	if err = cmp.Or(err, fetchErr, dirErr); err != nil {
		return "", err
	}
	for i := range copies {
		err = cmp.Or(err, os.CopyFS(filepath.Join(dir, "src", strconv.Itoa(i)), os.DirFS(source)))
	}
	settings, _ := filepath.Glob(filepath.Join(dir, "src/*/tsconfig*"))
	for _, path := range settings {
		err = cmp.Or(err, os.Remove(path))
	}
	// This one file has an error under today's DOM types.
	sockets, _ := filepath.Glob(filepath.Join(dir, "src/*/internal/observable/dom/WebSocketSubject.ts"))
	for _, path := range sockets {
		content, readErr := os.ReadFile(path)
		err = cmp.Or(err, readErr, writeFile(path, bytes.Replace(content, []byte("send(serializer!(x!))"), []byte("send(serializer!(x!) as string)"), 1)))
	}
	return dir, cmp.Or(err, os.Symlink(filepath.Join(installed, "node_modules"), filepath.Join(dir, "node_modules")),
		writeFile(filepath.Join(dir, "contracts.config.json"), []byte(`{"probes": [], "notify": {"desktop": false}}`)),
		writeFile(filepath.Join(dir, "tsconfig.json"), []byte(`{"include": ["src"], "compilerOptions": {
			"noEmit": true, "strict": true, "target": "es2022", "module": "preserve", "lib": ["es2022", "dom"], "types": []}}`)))
}

// breakAndMend saves a type error in a file, waits to see it, and puts the file back.
func (w *watcher) breakAndMend(name string, n int) error {
	path, marker := filepath.Join(w.dir, name), fmt.Sprintf(`"w%d"`, n)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := cmp.Or(writeFile(path, fmt.Appendf(slices.Clone(content), "const wrong: %s = 1;\n", marker)), w.waitFor(marker)); err != nil {
		return err
	}
	w.times = append(w.times, time.Since(start))
	time.Sleep(time.Duration(500+n*7%50) * time.Millisecond) // A person's pace, out of step with any timer.
	return cmp.Or(writeFile(path, content), w.waitFor(w.clean))
}

// usage returns the share of a core that the pane's processes use over some time, and their memory.
func (p pane) usage(over time.Duration) (percent float64, memory uint64, err error) {
	top, err := p.process()
	if err != nil {
		return 0, 0, err
	}
	all := []*process.Process{top}
	for i := 0; i < len(all); i++ {
		children, _ := all[i].Children() // none is an error
		all = append(all, children...)
	}
	busy := func() (seconds float64) {
		for _, each := range all {
			if times, err := each.Times(); err == nil {
				seconds += times.User + times.System
			}
		}
		return seconds
	}
	settle()
	before := busy()
	time.Sleep(over)
	for _, each := range all {
		if info, err := each.MemoryInfo(); err == nil {
			memory += info.RSS
		}
	}
	return 100 * (busy() - before) / over.Seconds(), memory, nil
}
