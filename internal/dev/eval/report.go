package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// result is one tool's run on one case.
type result struct {
	Case, Kind, Tool string
	Verdict          verdict
	TimedOut         bool
	Strays           int
	spending
	Wall, Verify time.Duration
}

// overhead is the tool's own time.
func (r result) overhead() time.Duration { return r.Wall - r.Model - r.Verify }

func (r result) String() string {
	return fmt.Sprintf("%-34s %-12s %-12s %d calls, %5d tokens in, %5d out, %6.2f s, %5.2f s its own",
		r.Case, r.Tool, r.Verdict, r.Calls, r.PromptTokens, r.OutputTokens, r.Wall.Seconds(), r.overhead().Seconds())
}

// tally is the sum of some results.
type tally struct {
	spending
	runs, timedOut int
	left           map[verdict]int
	wall           time.Duration
	overheads      []time.Duration
}

func (t *tally) count(r result) {
	t.add(r.spending)
	t.runs++
	t.left[r.Verdict]++
	t.wall, t.overheads = t.wall+r.Wall, append(t.overheads, r.overhead())
	if r.TimedOut {
		t.timedOut++
	}
}

// table is the layout of a report.
type table struct {
	heading []string
	row     func(tally) []string
}

var caseTable = table{
	[]string{"Fixed", "Right, left to a person", "Wrong on disk (fails verify)", "Calls", "Tokens in (cached)", "Tokens out", "Own time, median", "Wall time", "Per fix", "Out of time"},
	func(t tally) []string {
		perFix := "none"
		if t.left[fixed] > 0 {
			perFix = seconds(t.wall / time.Duration(t.left[fixed]))
		}
		slices.Sort(t.overheads)
		return []string{
			fmt.Sprintf("%d of %d", t.left[fixed], t.runs), fmt.Sprint(t.left[offered]), fmt.Sprintf("%d (%d)", t.left[wrong]+t.left[failing], t.left[failing]),
			fmt.Sprint(t.Calls), fmt.Sprintf("%d (%d)", t.PromptTokens, t.CachedTokens), fmt.Sprint(t.OutputTokens),
			seconds(t.overheads[t.runs/2]), seconds(t.wall), perFix, fmt.Sprint(t.timedOut),
		}
	},
}

var exerciseTable = table{
	[]string{"Fixed", "Fits only those shown", "Not fixed (left changed)", "Out of time", "Wall time", "Calls", "Tokens in", "Tokens out", "Tokens out a second"},
	func(t tally) []string {
		speed := "none"
		if t.Writing > 0 {
			speed = fmt.Sprintf("%.1f", float64(t.OutputTokens)/t.Writing.Seconds())
		}
		return []string{
			fmt.Sprintf("%d of %d", t.left[fixed], t.runs), fmt.Sprint(t.left[wrong]), fmt.Sprintf("%d (%d)", t.left[untouched]+t.left[failing], t.left[failing]),
			fmt.Sprint(t.timedOut), seconds(t.wall), fmt.Sprint(t.Calls), fmt.Sprint(t.PromptTokens), fmt.Sprint(t.OutputTokens), speed,
		}
	},
}

// report prints a Markdown table with a row for each tool in each kind of case, and one for all kinds.
func report(out io.Writer, layout table, results []result) {
	fmt.Fprintf(out, "\n| Cases | Tool | %s |\n|%s\n", strings.Join(layout.heading, " | "), strings.Repeat("---|", 2+len(layout.heading)))
	groups := slices.Clone(kinds)
	for _, l := range languages {
		groups = append(groups, l.name)
	}
	for _, kind := range append(groups, "all") {
		for _, t := range tools {
			sum := tally{left: map[verdict]int{}}
			for _, r := range results {
				if r.Tool == t.name && (kind == "all" || r.Kind == kind) {
					sum.count(r)
				}
			}
			if sum.runs > 0 {
				fmt.Fprintf(out, "| %s | %s | %s |\n", kind, t.name, strings.Join(layout.row(sum), " | "))
			}
		}
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
