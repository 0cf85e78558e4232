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
	Lines            int // in the file
	Verdict          verdict
	TimedOut         bool
	Held             bool // in ideal replies: the first prompt had every line that must change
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

const largeFile = 300 // lines

// report prints a Markdown table with a row for each tool in each group of cases.
func report(out io.Writer, results []result, ideal bool) {
	// What mechanic repairs by rule says nothing about how it asks a model.
	byRule := map[string]bool{}
	for _, r := range results {
		byRule[r.Case] = byRule[r.Case] || r.Verdict != untouched && r.Calls == 0
	}
	ofKind := func(kind string) func(result) bool {
		return func(r result) bool { return r.Kind == kind && !byRule[r.Case] }
	}
	groups := []struct {
		name string
		has  func(result) bool
	}{
		{contractKind, ofKind(contractKind)}, {runtimeKind, ofKind(runtimeKind)}, {syntaxKind, ofKind(syntaxKind)},
		{"by rule", func(r result) bool { return byRule[r.Case] }},
		{"300+ lines", func(r result) bool { return r.Lines >= largeFile && !byRule[r.Case] }},
	}
	heading := []string{"Cases", "Tool", "Fixed", "Wrong on disk (fails verify)", "Calls", "Tokens in (cached)", "Tokens out", "Own time, median", "Wall time", "Per fix", "Out of time"}
	if ideal {
		heading = append(heading, "First prompt held the lines")
	}
	fmt.Fprintf(out, "\n| %s |\n|%s\n", strings.Join(heading, " | "), strings.Repeat("---|", len(heading)))
	for _, group := range groups {
		for _, t := range tools {
			own := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.Tool != t.name || !group.has(r) })
			if len(own) > 0 {
				fmt.Fprintf(out, "| %s | %s | %s |\n", group.name, t.name, strings.Join(row(own, ideal), " | "))
			}
		}
	}
}

func row(results []result, ideal bool) []string {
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
	cells := []string{
		fmt.Sprintf("%d of %d", left(fixed), len(results)), fmt.Sprintf("%d (%d)", left(wrong)+left(failing), left(failing)),
		fmt.Sprint(total.Calls), fmt.Sprintf("%d (%d)", total.PromptTokens, total.CachedTokens), fmt.Sprint(total.OutputTokens),
		seconds(overheads[len(overheads)/2]), seconds(wall), perFix, fmt.Sprint(count(func(r result) bool { return r.TimedOut })),
	}
	if ideal {
		return append(cells, fmt.Sprintf("%d of %d", count(func(r result) bool { return r.Held }), count(func(r result) bool { return r.Calls > 0 })))
	}
	return cells
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
