package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mechanic/internal/text/diff"
)

const testSaves = 7

// A runner is the peer for the projects that have its manifest.
type runner struct {
	manifest string
	related  func(file string) []string
	// watch starts its watch mode, which shows failed and clean. It is nil if there is none.
	watch         []string
	failed, clean string
}

var runners = []runner{
	{manifest: "go.mod", related: func(string) []string { return []string{"go", "test", "./..."} }},
	{
		manifest: "node_modules/.bin/vitest", watch: []string{"node_modules/.bin/vitest", "--watch"}, failed: "Tests failed", clean: "Waiting for file changes",
		related: func(file string) []string { return []string{"node_modules/.bin/vitest", "related", "--run", file} },
	},
}

// tests times each save until its failing test is on screen, beside the runner's own command and its watch mode.
// Each project is a git repository whose tests pass at HEAD, and fail with its one uncommitted file.
func (b *bench) tests() error {
	projects, _ := filepath.Glob(filepath.Join(cmp.Or(b.broken, os.DevNull), "*", ".git"))
	if projects == nil {
		fmt.Println("\ntests: not measured, since -broken names no folder of projects")
		return nil
	}
	var rows [][]string
	for _, project := range projects {
		for _, watched := range []string{`"type", "lint", "test"`, `"test"`} { // the runner has no others to share the processor with
			row, err := b.raceRunner(filepath.Dir(project), watched)
			if err != nil {
				return fmt.Errorf("%s: %w", filepath.Dir(project), err)
			}
			rows = append(rows, row)
		}
	}
	printTable([]string{"save to failing test on screen", "repair.watch", "mechanic: median, worst", "the runner's command", "ratio (target 1.2)", "its watch mode"}, rows)
	return nil
}

func (b *bench) raceRunner(project, watched string) ([]string, error) {
	i := slices.IndexFunc(runners, func(r runner) bool {
		_, err := os.Stat(filepath.Join(project, r.manifest))
		return err == nil
	})
	if i < 0 {
		return nil, errors.New("it uses neither Go nor Vitest")
	}
	peer := runners[i]
	change, err := breakOf(project)
	if err != nil {
		return nil, err
	}
	ours, theirs, alone := &watcher{clean: "● tests"}, &watcher{clean: peer.clean}, &watcher{}
	for w, command := range map[*watcher][]string{ours: {"env", "MECHANIC_TRUST=1", b.binary}, theirs: peer.watch, alone: nil} {
		dir, err := os.MkdirTemp(b.scratch, "tests")
		if err == nil {
			_, err = output(dir, "cp", "-a", project+"/.", dir)
		}
		w.pane = pane{b, dir}
		err = cmp.Or(err, writeFile(filepath.Join(dir, change.Path), change.Before),
			writeFile(filepath.Join(dir, "contracts.config.json"), []byte(`{"probes": [], "notify": {"desktop": false}, "repair": {"watch": [`+watched+`]}}`)))
		if command != nil && err == nil {
			_, err = w.tmux(append([]string{"new-session", "-d", "-x", "200", "-y", "50"}, command...)...)
			defer w.close()
			err = cmp.Or(err, w.waitFor(w.clean))
		}
		if err != nil {
			return nil, err
		}
	}
	for n := range testSaves + 1 {
		// Each save moves every line, so that no cache has its result.
		lines := []byte(strings.Repeat("\n", n+1))
		save := diff.File{Path: change.Path, Before: slices.Concat(lines, change.Before), After: slices.Concat(lines, change.After)}
		err := cmp.Or(ours.failAndMend(save, "✕ tests"), alone.runOnce(save, peer.related(save.Path)))
		if peer.watch != nil {
			err = cmp.Or(err, theirs.failAndMend(save, peer.failed))
		}
		if err != nil {
			return nil, err
		}
	}
	median := func(w *watcher) time.Duration { return percentile(w.times[1:], 50) } // the first warms the caches
	figures := func(w *watcher) string {
		if w.times == nil {
			return "none"
		}
		return millis(median(w)) + ", " + millis(slices.Max(w.times[1:]))
	}
	return []string{filepath.Base(project), watched, figures(ours), figures(alone), fmt.Sprintf("%.2f", float64(median(ours))/float64(median(alone))), figures(theirs)}, nil
}

// breakOf returns a project's uncommitted change.
func breakOf(project string) (change diff.File, err error) {
	name, err := output(project, "git", "diff", "--name-only")
	if change.Path = strings.TrimSpace(name); err != nil || len(strings.Fields(change.Path)) != 1 {
		return change, cmp.Or(err, errors.New("it must have one changed file"))
	}
	before, err := output(project, "git", "show", "HEAD:"+change.Path)
	after, readErr := os.ReadFile(filepath.Join(project, change.Path))
	change.Before, change.After = []byte(before+"\n"), after // output trims it
	return change, cmp.Or(err, readErr)
}

// failAndMend saves a change, waits to see its failure, and takes it back.
func (w *watcher) failAndMend(change diff.File, failed string) error {
	path, start := filepath.Join(w.dir, change.Path), time.Now()
	if err := cmp.Or(writeFile(path, change.After), w.waitFor(failed)); err != nil {
		return err
	}
	w.times = append(w.times, time.Since(start))
	return cmp.Or(writeFile(path, change.Before), w.waitFor(w.clean))
}

// runOnce times a command that must fail with a change.
func (w *watcher) runOnce(change diff.File, command []string) error {
	if err := writeFile(filepath.Join(w.dir, change.Path), change.After); err != nil {
		return err
	}
	start := time.Now()
	if _, err := output(w.dir, command[0], command[1:]...); err == nil {
		return errors.New("its tests pass with the change")
	}
	w.times = append(w.times, time.Since(start))
	return nil
}
