// Command bench measures syntax checking, repair by rule and masking, each figure beside its
// peer or target and all from one run, since timings from different runs do not compare.
// It downloads its corpus and peers into the user's cache folder. docs/performance.md
// has the method.
//
//	go run ./internal/dev/bench [flags] [check] [console] [types] [tests] [repair] [valid] [secrets]
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

type bench struct {
	binary  string // mechanic
	cache   string // downloads, kept between runs
	trees   string // the user's own checkouts, for the valid section
	broken  string // the user's own projects, for the tests section
	scratch string
	slips   int
	tuning  bool
	misses  bool
}

type section struct {
	name string
	run  func(*bench) error
}

var sections = []section{
	{"check", (*bench).check},
	{"console", (*bench).console},
	{"types", (*bench).types},
	{"tests", (*bench).tests},
	{"repair", (*bench).repair},
	{"valid", (*bench).valid},
	{"secrets", (*bench).secrets},
}

func main() {
	var b bench
	flag.StringVar(&b.binary, "binary", "bin/mechanic", "the mechanic to measure")
	flag.StringVar(&b.trees, "trees", "", "a folder of checkouts, such as Helm charts, to check as valid code too")
	flag.StringVar(&b.broken, "broken", "", "a folder of Go or Vitest repositories, each with one uncommitted file that fails a test")
	flag.IntVar(&b.slips, "slips", 400, "slips to seed in each set of files")
	flag.BoolVar(&b.tuning, "tuning", false, "repair the packages set aside for tuning, not those reported on")
	flag.BoolVar(&b.misses, "misses", false, "print each wrong repair or mask")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			return fmt.Errorf("no section %q: choose from check, console, types, tests, repair, valid and secrets", name)
		}
	}
	if b.binary, err = filepath.Abs(b.binary); err != nil {
		return err
	}
	if b.cache, err = os.UserCacheDir(); err != nil {
		return err
	}
	b.cache = filepath.Join(b.cache, "mechanic-bench")
	if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, s := range sections {
		if len(names) == 0 || slices.Contains(names, s.name) {
			if err := s.run(b); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}
