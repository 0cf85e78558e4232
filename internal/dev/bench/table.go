package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
)

// printTable prints a heading and rows under it.
func printTable(heading []string, rows [][]string) {
	fmt.Println()
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, row := range append([][]string{heading}, rows...) {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush()
}

func percentile(times []time.Duration, p int) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[(len(times)*p-1)/100]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

// brief is a time to two or three digits, and nothing for zero.
func brief(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d >= time.Second:
		return significant(d.Seconds()) + " s"
	}
	return significant(d.Seconds()*1000) + " ms"
}

func significant(x float64) string {
	if x >= 9.95 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%#.2g", x)
}

func comma(n int) string { return humanize.Comma(int64(n)) }
