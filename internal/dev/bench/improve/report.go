package main

import (
	"fmt"
	"io"
	"strings"

	"mechanic/internal/text/clip"
)

func writeReport(out io.Writer, suggestions []suggestion, rec record) {
	const mostLines = 10
	type cell struct {
		label string
		place place
	}
	totals := map[cell]int{}
	for _, s := range suggestions {
		ended, why := rec.fate(s)
		totals[cell{s.label, ended}]++
		fmt.Fprintf(out, "%s (%s, %s, %s): %s\n", s.name, s.label, s.pass, s.target, ended)
		lines := strings.FieldsFunc(why, func(c rune) bool { return c == '\n' })
		for _, line := range lines[:min(len(lines), mostLines)] {
			fmt.Fprintln(out, "    "+clip.Line(line, 400))
		}
	}
	fmt.Fprintf(out, "\n%-12s %5s %5s\n", "", labels[0], labels[1])
	for _, p := range places {
		fmt.Fprintf(out, "%-12s %5d %5d\n", p, totals[cell{labels[0], p}], totals[cell{labels[1], p}])
	}
}
