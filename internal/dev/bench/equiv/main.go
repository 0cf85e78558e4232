// Command bench measures the equivalence gate on functions from real npm packages:
// how many changes of behaviour it lets through, and how many harmless rewrites it stops.
//
//	go run ./internal/dev/bench/equiv [-set report|tune] [-dir folder] [-each n] [-v]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
)

func main() {
	set := flag.String("set", "report", `"tune" has the packages that the gate was tuned on, and "report" others`)
	dir := flag.String("dir", "", "where to install the packages; by default a folder that is removed afterwards")
	each := flag.Int("each", 26, "changes of each kind of mutation; each kind of rewrite gets half as many")
	only := flag.String("only", "", "run only the changes whose kind or place holds this")
	verbose := flag.Bool("v", false, "show each change that did not get the verdict it should")
	flag.Parse()
	if err := run(context.Background(), *set, *dir, *each, *only, *verbose); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, set, dir string, each int, only string, verbose bool) (err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "equiv-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	functions, err := install(ctx, dir, sets[set])
	if err != nil {
		return err
	}
	var all []*change
	for _, k := range kinds {
		all = append(all, k.sample(functions, each)...)
	}
	all = slices.DeleteFunc(all, func(c *change) bool { return !strings.Contains(c.String(), only) })
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, c := range all {
		group.Go(func() error {
			started := time.Now()
			c.result = equiv.Compare(ctx, c.Case, shell.Run)
			c.took = time.Since(started)
			if (c.result.Verdict == equiv.Same) != c.kind.keeps && (verbose || !c.kind.keeps && harmless[c.String()] == "") {
				c.show()
			}
			return nil
		})
	}
	_ = group.Wait() // none fails
	report(all)
	return nil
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
		fmt.Printf("| %s | %d | %d (%.1f%%) | %d | %d | %d |\n", name, n, verdicts[equiv.Same], 100*float64(verdicts[equiv.Same])/float64(max(n, 1)),
			verdicts[equiv.Different], verdicts[equiv.Unreached], verdicts[equiv.CannotRun])
	}
	fmt.Println("| Change | Made | Passed | Told apart | Not reached | Could not run |\n|---|--:|--:|--:|--:|--:|")
	for _, k := range kinds {
		row(k.name, func(c *change) bool { return c.kind.name == k.name && harmless[c.String()] == "" })
	}
	row("**all mutations**", func(c *change) bool { return !c.kind.keeps && harmless[c.String()] == "" })
	row("**all rewrites**", func(c *change) bool { return c.kind.keeps })
	row("mutations that change nothing", func(c *change) bool { return harmless[c.String()] != "" })
	slices.SortFunc(all, func(a, b *change) int { return int(a.took - b.took) })
	if n := len(all); n > 0 {
		fmt.Printf("\nTime for one change: median %s, longest %s\n", all[n/2].took.Round(time.Millisecond), all[n-1].took.Round(time.Millisecond))
	}
}
