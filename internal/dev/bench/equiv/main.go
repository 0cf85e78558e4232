// Command equiv measures the equivalence gate on functions from real npm packages:
// how many changes of behaviour it lets through, and how many harmless rewrites it stops.
//
//	go run ./internal/dev/bench/equiv [-set report|tune] [-dir folder] [-each n] [-v]
//	go run ./internal/dev/bench/equiv -project folder [-files glob] [-copies]
//
// The changes are tried in a shuffled order, so a run that is interrupted reports on a fair sample.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
)

type options struct {
	set, dir, project, files, only string
	each                           int
	limit                          time.Duration
	copies, verbose                bool
}

func main() {
	var o options
	flag.StringVar(&o.set, "set", "report", `"tune" has the packages that the gate was tuned on, and "report" others`)
	flag.StringVar(&o.dir, "dir", "", "where to install the packages; by default a folder that is removed afterwards")
	flag.StringVar(&o.project, "project", "", "a folder to take the functions from, in place of the packages")
	flag.StringVar(&o.files, "files", "**/*.{js,jsx,ts,tsx}", "the files of the project")
	flag.BoolVar(&o.copies, "copies", false, "compare every function with a copy of itself, to see how many can be run")
	flag.IntVar(&o.each, "each", 30, "changes of each kind of mutation; each kind of rewrite gets a fifth as many")
	flag.DurationVar(&o.limit, "limit", equiv.DefaultLimit, "the time for one comparison")
	flag.StringVar(&o.only, "only", "", "run only the changes whose kind or place matches this regular expression")
	flag.BoolVar(&o.verbose, "v", false, "list every change, and show each that did not get the verdict it should")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (o options) changes(ctx context.Context) (all []*change, err error) {
	only, err := regexp.Compile(o.only)
	if err != nil {
		return nil, err
	}
	var functions []function
	if o.project != "" {
		functions, err = inFolder(o.project, o.files)
	} else {
		functions, err = install(ctx, o.dir, sets[o.set])
	}
	if o.copies {
		all = copies(functions)
	} else {
		for _, k := range kinds {
			all = append(all, k.sample(functions, o.each)...)
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return slices.DeleteFunc(all, func(c *change) bool { return !only.MatchString(c.String()) }), err
}

func run(ctx context.Context, o options) (err error) {
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "equiv-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(o.dir)
	}
	if o.dir, err = filepath.Abs(o.dir); err != nil {
		return err
	}
	all, err := o.changes(ctx)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	tried := 0
	for ; tried < len(all) && ctx.Err() == nil; tried++ {
		c := all[tried]
		group.Go(func() error {
			// Those that have started are finished, or the slow ones would be missing from the sample.
			c.try(context.WithoutCancel(ctx), o)
			return nil
		})
	}
	_ = group.Wait() // none fails
	fmt.Printf("\nTried %d of %d changes.\n\n", tried, len(all))
	report(all[:tried])
	return nil
}

func (c *change) try(ctx context.Context, o options) {
	started := time.Now()
	c.Limit = o.limit
	c.result = equiv.Compare(ctx, c.Case, shell.Run)
	c.took = time.Since(started)
	switch wrong := (c.result.Verdict == equiv.Same) != c.kind.keeps; {
	case wrong && (o.verbose || !c.kind.keeps && harmless[c.String()] == ""):
		c.show()
	case o.verbose:
		fmt.Printf("ok  %s: %s, after %d inputs and %s. %.120s\n", c, c.result.Verdict, c.result.Inputs, c.took.Round(time.Second), c.result.Reason)
	}
}

func (c *change) show() {
	var lines []string
	for line := range strings.Lines(diff.Unified([]diff.File{{Path: c.Path, Before: c.Before, After: c.After}})) {
		if !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "+++") && strings.ContainsAny(line[:1], "+-") && len(lines) < 4 {
			lines = append(lines, fmt.Sprintf("  %s %.140s\n", line[:1], strings.TrimSpace(line[1:])))
		}
	}
	check := c.result.Check()
	fmt.Printf("%s: %s\n%s%s\n", c, check.Summary, strings.Join(lines, ""), check.Output)
}

func report(all []*change) {
	row := func(name string, keep func(*change) bool) {
		n, verdicts := 0, map[equiv.Verdict]int{}
		for _, c := range all {
			if keep(c) {
				n++
				verdicts[c.result.Verdict]++
			}
		}
		if n == 0 {
			return
		}
		fmt.Printf("| %s | %d | %d (%.1f%%) | %d | %d | %d |\n", name, n, verdicts[equiv.Same], 100*float64(verdicts[equiv.Same])/float64(n),
			verdicts[equiv.Different], verdicts[equiv.Unreached]+verdicts[equiv.Forced]+verdicts[equiv.Intended], verdicts[equiv.CannotRun])
	}
	fmt.Println("| Change | Made | Passed | Told apart | Left to a person | Could not run |\n|---|--:|--:|--:|--:|--:|")
	for _, k := range kinds {
		row(k.name, func(c *change) bool { return c.kind.name == k.name && harmless[c.String()] == "" })
	}
	row("**all mutations**", func(c *change) bool { return !c.kind.keeps && harmless[c.String()] == "" })
	row("**all rewrites**", func(c *change) bool { return c.kind.keeps })
	row("mutations that change nothing", func(c *change) bool { return harmless[c.String()] != "" })
	row("cut short by the time limit", func(c *change) bool { return c.took >= c.Limit && c.result.Verdict != equiv.Different })
	slices.SortFunc(all, func(a, b *change) int { return int(a.took - b.took) })
	if n := len(all); n > 0 {
		fmt.Printf("\nTime for one change: median %s, longest %s\n", all[n/2].took.Round(time.Millisecond), all[n-1].took.Round(time.Millisecond))
	}
}
