// Bench measures how often ranking finds a file that a real fix changed. A published
// package's changelog entry stands for the issue, and the source files that differ
// between its two releases are the answer. It needs npm and its registry.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"mechanic/internal/job/issue/rank"
	"mechanic/internal/text/pathname"
)

func main() {
	cache := flag.String("cache", filepath.Join(os.TempDir(), "mechanic-rank-bench"), "the folder for downloads")
	only := flag.String("only", "", `"tuning" or "held-out", for that half of the packages alone`)
	verbose := flag.Bool("v", false, "list each fix with the place of its best file")
	flag.Parse()
	if err := run(context.Background(), releases(pathname.Real(*cache)), *only, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// tally counts fixes by where a right file came.
type tally struct{ fixes, files, first, topFive, pathFirst, pathTopFive int }

func (t *tally) add(f fix, place, pathPlace int) {
	t.fixes, t.files = t.fixes+1, t.files+len(f.source.Paths)
	for count, counts := range map[*int]bool{&t.first: place == 1, &t.topFive: place <= 5, &t.pathFirst: pathPlace == 1, &t.pathTopFive: pathPlace <= 5} {
		if counts {
			*count++
		}
	}
}

func (t tally) String() string {
	n := max(t.fixes, 1)
	share := func(count int) string { return fmt.Sprintf("%d (%.0f%%)", count, 100*float64(count)/float64(n)) }
	return fmt.Sprintf("%d\t%d\t%s\t%s\t%s\t%s", t.fixes, t.files/n, share(t.first), share(t.topFive), share(t.pathFirst), share(t.pathTopFive))
}

func run(ctx context.Context, r releases, only string, verbose bool) error {
	if err := os.MkdirAll(string(r), 0o755); err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tfixes\tmean files\tfirst\ttop five\tby path: first\ttop five")
	for parity, half := range []string{"tuning", "held-out"} {
		if only != "" && only != half {
			continue
		}
		var total tally
		for i := parity; i < len(packages); i += 2 {
			fixes, err := r.fixes(ctx, packages[i])
			if err != nil {
				return err
			}
			var own tally
			for _, f := range fixes {
				place, pathPlace := f.place(rank.Files(ctx, f.issue, f.source)), f.place(byPathKeywords(f))
				own.add(f, place, pathPlace)
				total.add(f, place, pathPlace)
				if verbose {
					fmt.Println(f.name, place, f.changed)
				}
			}
			fmt.Fprintf(table, "%s\t%s\n", packages[i], own)
		}
		fmt.Fprintf(table, "all %s\t%s\n", half, total)
	}
	return table.Flush()
}

// place is where the first right file comes, counted from 1.
func (f fix) place(ranked []rank.Ranked) int {
	i := slices.IndexFunc(ranked, func(r rank.Ranked) bool { return slices.Contains(f.changed, r.Path) })
	return cmp.Or(i+1, len(f.source.Paths)+1)
}

// byPathKeywords is the plain way: a source file scores one for each of the issue's words in its path.
func byPathKeywords(f fix) (ranked []rank.Ranked) {
	words := regexp.MustCompile(`[a-z]{3,}`).FindAllString(strings.ToLower(f.issue.Body), -1)
	slices.Sort(words)
	words = slices.Compact(words)
	for _, path := range f.source.Paths {
		r := rank.Ranked{Path: path}
		for _, word := range words {
			if strings.Contains(strings.ToLower(path), word) {
				r.Score++
			}
		}
		if r.Score > 0 && filepath.Ext(path) == ".js" {
			ranked = append(ranked, r)
		}
	}
	slices.SortStableFunc(ranked, func(a, b rank.Ranked) int { return cmp.Compare(b.Score, a.Score) })
	return ranked
}
