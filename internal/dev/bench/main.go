// Command bench times each feature beside its peer or its floor, all in one run, since timings
// from different runs do not compare. The sections that count mistakes run only when named.
// It downloads its corpus and peers into the user's cache folder. docs/performance.md has the method.
//
//	go run ./internal/dev/bench [flags] [SECTION...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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

	model  string // a stand-in's address, while a section has one
	tries  int
	headed bool // the table of times has its heading
}

var sections = []struct {
	name string
	// A section has one of these: time adds rows to the table of times, and count prints tables of its own.
	time  func(*bench)
	count func(*bench) error
}{
	{name: "start", time: (*bench).start},
	{name: "check", time: (*bench).check},
	{name: "liquid", time: (*bench).liquid},
	{name: "fix", time: (*bench).fix},
	{name: "contracts", time: (*bench).contracts},
	{name: "hook", time: (*bench).hook},
	{name: "console", time: (*bench).console},
	{name: "types", time: (*bench).types},
	{name: "tests", time: (*bench).tests},
	{name: "logs", time: (*bench).logs},
	{name: "probes", time: (*bench).probes},
	{name: "serve", time: (*bench).serve},
	{name: "issues", time: (*bench).issues},
	{name: "improve", time: (*bench).improve},
	{name: "masking", time: (*bench).masking},
	{name: "repair", count: (*bench).repair},
	{name: "valid", count: (*bench).valid},
	{name: "secrets", count: (*bench).secrets},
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
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no section %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	if b.binary, err = filepath.Abs(b.binary); err != nil {
		return err
	}
	if b.cache, err = os.UserCacheDir(); err != nil {
		return err
	}
	b.cache = filepath.Join(b.cache, "mechanic-bench")

	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, s := range sections {
		if slices.Contains(names, s.name) || len(names) == 0 && s.time != nil {
			if failed := b.runSection(s.time, s.count); failed != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", s.name, failed))
			}
		}
	}
	return err
}

// runSection gives a section its own scratch folder, and so its own state.
func (b *bench) runSection(time func(*bench), count func(*bench) error) (err error) {
	if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if count != nil {
		return count(b)
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.error
		default:
			panic(r)
		}
	}()
	save(b.scratch, files{"config/mechanic/config.json": `{"notify": {"desktop": false}}`})
	time(b)
	return nil
}

type failure struct{ error }

// must ends a timed section on an error, as a test's Fatal does. The other sections still run.
func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// need is must for a call that returns a value too.
func need[T any](value T, err error) T {
	must(err)
	return value
}
