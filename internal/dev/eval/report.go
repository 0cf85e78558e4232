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

// report prints a Markdown table with a row for each tool in each kind of case, and one for all kinds.
func report(out io.Writer, results []result) {
	heading := []string{"Cases", "Tool", "Fixed", "Right, left to a person", "Wrong on disk (fails verify)", "Calls", "Tokens in (cached)", "Tokens out", "Own time, median", "Wall time", "Per fix", "Out of time"}
	fmt.Fprintf(out, "\n| %s |\n|%s\n", strings.Join(heading, " | "), strings.Repeat("---|", len(heading)))
	for _, kind := range append(slices.Clone(kinds), "all") {
		for _, t := range tools {
			own := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.Tool != t.name || kind != "all" && r.Kind != kind })
			if len(own) > 0 {
				fmt.Fprintf(out, "| %s | %s | %s |\n", kind, t.name, strings.Join(row(own), " | "))
			}
		}
	}
}

func row(results []result) []string {
	var total spending
	var wall time.Duration
	var overheads []time.Duration
	for _, r := range results {
		total.add(r.spending)
		wall, overheads = wall+r.Wall, append(overheads, r.overhead())
	}
	slices.Sort(overheads)
	count := func(has func(result) bool) int {
		return len(results) - len(slices.DeleteFunc(slices.Clone(results), has))
	}
	left := func(v verdict) int { return count(func(r result) bool { return r.Verdict == v }) }
	perFix := "none"
	if left(fixed) > 0 {
		perFix = seconds(wall / time.Duration(left(fixed)))
	}
	return []string{
		fmt.Sprintf("%d of %d", left(fixed), len(results)), fmt.Sprint(left(offered)), fmt.Sprintf("%d (%d)", left(wrong)+left(failing), left(failing)),
		fmt.Sprint(total.Calls), fmt.Sprintf("%d (%d)", total.PromptTokens, total.CachedTokens), fmt.Sprint(total.OutputTokens),
		seconds(overheads[len(overheads)/2]), seconds(wall), perFix, fmt.Sprint(count(func(r result) bool { return r.TimedOut })),
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
