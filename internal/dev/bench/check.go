package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	rounds     = 15
	nodeSample = 60 // files given to node --check, whose time is then scaled to the corpus
	biomeRules = `{"linter": {"rules": {"recommended": false}}, "files": {"includes": ["**", "!contracts.config.json"]}}`
)

// A contender is one whole process to time.
type contender struct {
	name    string
	command []string
	before  func(round int) error
	times   []time.Duration
	cpu     []time.Duration
	peak    int64 // bytes
}

func (c *contender) median() time.Duration { return percentile(c.times, 50) }

func (b *bench) check() error {
	dir, err := b.project("check")
	if err != nil {
		return err
	}
	peers, err := b.once("peers", func(dir string) error {
		_, err := output(dir, "npm", "install", "--prefix", ".", "--silent", "oxlint@1.100.0", "@biomejs/biome@2.6.9")
		return err
	})
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(dir, "biome.json"), []byte(biomeRules)); err != nil {
		return err
	}
	settle()

	bin, check := filepath.Join(peers, "node_modules", ".bin"), []string{b.binary, "-C", dir, "check"}
	first := &contender{name: "mechanic check, first", command: check, before: func(int) error { return os.RemoveAll(b.stateDir()) }}
	afterJS := &contender{name: "mechanic check, after one JS edit", command: check, before: editor(dir, webpack, "Compiler.js")}
	afterTS := &contender{name: "mechanic check, after one TS edit", command: check, before: editor(dir, rxjs, "internal/Observable.ts")}
	oxlint := &contender{name: "oxlint -A all", command: []string{filepath.Join(bin, "oxlint"), "-A", "all", "."}}
	biome := &contender{name: "biome lint, rules off", command: []string{filepath.Join(bin, "biome"), "lint", "."}}
	all := []*contender{first, afterJS, afterTS, oxlint, biome}
	for round := range rounds { // In turns, so that a busy moment slows them all alike.
		for _, c := range all {
			if err := b.time(c, dir, round); err != nil {
				return err
			}
		}
	}
	node, err := b.nodePerFile(dir)
	if err != nil {
		return err
	}

	var rows [][]string
	for _, c := range append(all, node) {
		rows = append(rows, []string{c.name, millis(c.median()), millis(percentile(c.times, 1)), millis(percentile(c.cpu, 50)), fmt.Sprintf("%d MB", c.peak/1e6)})
	}
	printTable([]string{"whole process", "median", "best", "CPU", "peak memory"}, rows)
	faster := func(ours, peer *contender, target string) []string {
		return []string{ours.name, peer.name, fmt.Sprintf("%.2fx", peer.median().Seconds()/ours.median().Seconds()), target}
	}
	printTable([]string{"speed of", "against", "ratio", "target"}, [][]string{
		faster(afterJS, oxlint, "2x"), faster(afterTS, oxlint, "2x"),
		faster(first, node, "400x"), faster(first, biome, "1x"), faster(first, oxlint, "near 1x"),
	})
	return nil
}

// editor returns a function that adds a line to a file of the corpus.
func editor(dir string, t tree, name string) func(round int) error {
	path := filepath.Join(dir, t.from, t.folder, name)
	return func(round int) error {
		src, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return writeFile(path, fmt.Appendf(src, "const edit%d = 1;\n", round))
	}
}

func (b *bench) time(c *contender, dir string, round int) error {
	if c.before != nil {
		if err := c.before(round); err != nil {
			return err
		}
	}
	cmd := b.command(dir, c.command[0], c.command[1:]...)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", c.name, err, out)
	}
	c.times, c.peak = append(c.times, time.Since(start)), max(c.peak, peakMemory(cmd))
	c.cpu = append(c.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return nil
}

func peakMemory(cmd *exec.Cmd) int64 {
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

func (b *bench) nodePerFile(dir string) (*contender, error) {
	names, err := filesIn(dir, ".js", ".ts")
	if err != nil {
		return nil, err
	}
	node := &contender{name: "node --check per file"}
	for i := 0; i < len(names); i += len(names) / nodeSample {
		node.command = []string{"node", "--check", names[i]}
		if filepath.Ext(names[i]) == ".js" {
			if err := b.time(node, dir, 0); err != nil {
				return nil, err
			}
		}
	}
	node.times = []time.Duration{node.median() * time.Duration(len(names))}
	node.cpu = []time.Duration{percentile(node.cpu, 50) * time.Duration(len(names))}
	return node, nil
}
