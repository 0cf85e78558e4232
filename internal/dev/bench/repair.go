package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"mechanic/internal/lang"
	"mechanic/internal/lang/mend"
	"mechanic/internal/lang/syntax"
)

// A fileSet is where slips are seeded.
type fileSet struct {
	name    string
	trees   []tree
	endings []string
}

var (
	scripts = []string{".js", ".ts", ".tsx"}

	// The costs in package mend were chosen on these, and not on reportedSets.
	tuningSets = []fileSet{
		{"JS, TS", []tree{eslint, webpack, lodash, rxjs, three}, scripts},
		{"JSX, TSX", []tree{components, blockEditor, reactAdmin}, scripts},
		{"Go", []tree{{goLibrary, "go"}, {goLibrary, "net"}}, []string{".go"}},
		{"JSON", []tree{{eslint.from, "."}, {rxjs.from, "."}, {webpack.from, "."}}, []string{".json"}},
	}
	reportedSets = []fileSet{
		{"JS, TS", []tree{{"mongoose@8.9.2", "lib"}, {"pm2@5.4.3", "lib"}, {"ramda@0.30.1", "src"}, {"vuetify@2.7.2", "src"}}, scripts},
		{"JSX, TSX", []tree{blockLibrary, {"ra-core@5.15.4", "src"}}, scripts},
		{"Go", []tree{{goLibrary, "encoding"}, {goLibrary, "os"}}, []string{".go"}},
		{"JSON", []tree{blockLibrary}, []string{".json"}},
	}
	blockLibrary = tree{"@wordpress/block-library@9.0.0", "src"}
)

// A tally counts what became of some samples.
type tally struct {
	samples, first, offered, sure, wrong int
	times                                []time.Duration
}

func (b *bench) repair() error {
	sets := reportedSets
	if b.tuning {
		sets = tuningSets
	}
	var slipRows, damageRows [][]string
	for _, set := range sets {
		paths, err := b.pathsOf(set)
		if err != nil {
			return err
		}
		slipRows = append(slipRows, b.slipRows(set.name, paths)...)
		damageRows = append(damageRows, b.damageRow(set.name, paths))
	}
	printTable([]string{"single slips", "last good version", "first is right", "right is offered", "unattended", "of all, wrong", "median", "p95"},
		append(slipRows,
			[]string{"target", "unknown", "92%", "", "65%", "0.3%", "10 ms", ""},
			[]string{"target", "other lines edited", "99%", "", "95%", "0.3%", "10 ms", ""}))
	printTable([]string{"closed up unattended (target 0)", "truncated", "lost line", "merge conflict"}, damageRows)
	return nil
}

func (b *bench) pathsOf(set fileSet) (paths []string, err error) {
	for _, t := range set.trees {
		dir, err := b.fetch(t)
		if err != nil {
			return nil, err
		}
		names, err := filesIn(dir, set.endings...)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, nil
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(7, 11)) }

// seed damages files picked at random until it has n that no longer parse.
func seed(paths []string, n int, damages ...damage) (samples []sample) {
	for r := newRandom(); len(samples) < n; {
		path := pick(r, paths)
		src, err := os.ReadFile(path)
		tokens := tokensOf(path, src)
		if err != nil || len(tokens) == 0 || syntax.Strict(path, src) != nil {
			continue
		}
		if broken, at := damages[len(samples)%len(damages)](r, src, tokens); broken != nil && syntax.Strict(path, broken) != nil {
			samples = append(samples, sample{path, src, broken, at})
		}
	}
	return samples
}

func (b *bench) slipRows(name string, paths []string) (rows [][]string) {
	var tallies [3]tally
	r := newRandom()
	for _, s := range seed(paths, b.slips, slips...) {
		for i, lastGood := range [][]byte{nil, s.earlier(r, false), s.earlier(r, true)} {
			b.mend(&tallies[i], s, lastGood)
		}
	}
	for i, history := range []string{"unknown", "other lines edited", "that line edited too"} {
		t := tallies[i]
		rows = append(rows, []string{
			name, history, percent(t.first, t.samples), percent(t.offered, t.samples), percent(t.sure, t.samples),
			percent(t.wrong, t.samples), millis(percentile(t.times, 50)), millis(percentile(t.times, 95)),
		})
	}
	return rows
}

func (b *bench) mend(t *tally, s sample, lastGood []byte) {
	start := time.Now()
	repairs := mend.Repair(s.path, s.broken, lastGood)
	t.times = append(t.times, time.Since(start))
	t.samples++
	rank := rankOfOriginal(s, repairs)
	t.offered += count(rank >= 0)
	t.first += count(rank == 0)
	t.sure += count(repairs.Sure)
	t.wrong += count(repairs.Sure && rank != 0)
	if rank != 0 {
		b.showMiss("slip", s, lastGood, repairs)
	}
}

func rankOfOriginal(s sample, repairs mend.Repairs) int {
	l := lang.Of(s.path)
	program := func(src []byte) string { return l.Normalize(l.File(s.path, src)) }
	for rank, option := range repairs.Options {
		if bytes.Equal(option.Content, s.original) || program(option.Content) == program(s.original) {
			return rank
		}
	}
	return -1
}

// damageRow tries each sample with and without its last good version.
func (b *bench) damageRow(name string, paths []string) []string {
	row := []string{name}
	for _, d := range []damage{truncate, loseLine, conflict} {
		tries, closed, r := 0, 0, newRandom()
		for _, s := range seed(paths, b.slips/2, d) {
			for _, lastGood := range [][]byte{nil, s.earlier(r, false)} {
				tries++
				if repairs := mend.Repair(s.path, s.broken, lastGood); repairs.Sure {
					closed++
					b.showMiss("damage", s, lastGood, repairs)
				}
			}
		}
		row = append(row, strconv.Itoa(closed)+" of "+strconv.Itoa(tries))
	}
	return row
}

func (b *bench) showMiss(kind string, s sample, lastGood []byte, repairs mend.Repairs) {
	if !b.misses {
		return
	}
	line := func(src []byte, at int) []byte {
		start, end := lineAround(src, min(at, len(src)))
		return bytes.TrimRight(src[start:min(end, start+160)], "\r\n")
	}
	fmt.Printf("%s %s:%d last good: %t, sure: %t\n  was %s\n  now %s\n", kind, filepath.Base(s.path), bytes.Count(s.original[:s.at], []byte("\n"))+1,
		lastGood != nil, repairs.Sure, line(s.original, s.at), line(s.broken, s.at))
	if len(repairs.Options) > 0 {
		first, at := repairs.Options[0], 0
		for at < min(len(first.Content), len(s.broken)) && first.Content[at] == s.broken[at] {
			at++
		}
		fmt.Printf("  got %s    %s\n", line(first.Content, at), first.Summary)
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
