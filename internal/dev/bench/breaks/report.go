package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

// report prints a Markdown table: a row for each tool and kind, and then the totals.
func report(w io.Writer, trials []trial) {
	rows := map[string][]trial{}
	for _, t := range trials {
		if t.Seen {
			for _, row := range []string{t.Tool + " | " + t.Kind, "~all | " + t.Kind, "~all | ~all"} {
				rows[row] = append(rows[row], t)
			}
		}
	}
	fmt.Fprintln(w, "| tool | break | n | first is right | sure | wrongly sure | median | no history: right | sure | wrongly sure | median | the tool's first fix |")
	fmt.Fprintln(w, "|---|---|---|---|---|---|---|---|---|---|---|---|")
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		all := rows[row]
		fmt.Fprintf(w, "| %s | %d | %s | %s | %s |\n", withoutTildes.Replace(row), len(all),
			columns(all, func(t trial) outcome { return t.WithHistory }),
			columns(all, func(t trial) outcome { return t.Without }),
			percent(all, func(t trial) bool { return t.ToolIsRight }))
	}
}

// withoutTildes drops the marks that sort the totals last.
var withoutTildes = strings.NewReplacer("~", "")

func columns(all []trial, of func(trial) outcome) string {
	var times []time.Duration
	wrong := 0
	for _, t := range all {
		if o := of(t); o.Offered {
			times = append(times, o.Time)
			if o.Sure && !o.Right {
				wrong++
			}
		}
	}
	slices.Sort(times)
	median := append(times, 0)[len(times)/2]
	return fmt.Sprintf("%s | %s | %d | %d ms", percent(all, func(t trial) bool { return of(t).Right }),
		percent(all, func(t trial) bool { return of(t).Sure }), wrong, median.Milliseconds())
}

func percent(all []trial, holds func(trial) bool) string {
	n := len(all) - len(slices.DeleteFunc(slices.Clone(all), holds))
	return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(len(all)))
}
