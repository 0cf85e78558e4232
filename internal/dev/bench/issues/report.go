package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"mechanic/internal/task"
)

// result is what came of one case.
type result struct {
	Base string `json:"base"`
	// Prompted means that the model was asked for the fix, and Unshown are the faulty lines that it was not shown the first time.
	Prompted bool     `json:"prompted"`
	Unshown  []string `json:"unshown,omitempty"`
	// NoProof says why no new test was accepted. It is empty if one was.
	NoProof string `json:"noProof,omitempty"`
	// Waits says why the task waited, each time. State and Reason are how it ended after those approvals.
	Waits  []string   `json:"waits,omitempty"`
	State  task.State `json:"state"`
	Reason string     `json:"reason"`
	Pull   bool       `json:"pull"`
	// Upstream is how upstream's tests fare on the pull request.
	Upstream string `json:"upstream,omitempty"`
	Seconds  int    `json:"seconds"`
}

func (r result) write(out io.Writer, name string) {
	lines, proof, outcome := "all in the first fix prompt", "accepted", fmt.Sprintf("%s: %s", r.State, r.Reason)
	if !r.Prompted {
		lines = "no fix was asked for"
	} else if len(r.Unshown) > 0 {
		lines = "left out: " + strings.Join(r.Unshown, " ")
	}
	if r.NoProof != "" {
		proof = "none: " + r.NoProof
	}
	if r.Pull {
		outcome = "pull request"
	}
	if len(r.Waits) > 0 {
		outcome = fmt.Sprintf("waiting (%s), and once approved, %s", strings.Join(r.Waits, "; "), outcome)
	}
	fmt.Fprintf(out, "%s, %d s\n", name, r.Seconds)
	for _, row := range [][2]string{
		{"base", r.Base}, {"faulty lines", lines}, {"proof", proof}, {"outcome", outcome}, {"upstream's tests", cmp.Or(r.Upstream, "no result to test")},
	} {
		fmt.Fprintf(out, "  %-17s %s\n", row[0], strings.Join(strings.Fields(row[1]), " "))
	}
}

func writeTotals(out io.Writer, results []result) {
	fmt.Fprintf(out, "\nOf %d:\n", len(results))
	for _, total := range []struct {
		name   string
		counts func(result) bool
	}{
		{"a green base", func(r result) bool { return strings.HasPrefix(r.Base, green) }},
		{"every faulty line in the first fix prompt", func(r result) bool { return r.Prompted && len(r.Unshown) == 0 }},
		{"a new test accepted as proof", func(r result) bool { return r.NoProof == "" }},
		{"a pull request with no decision", func(r result) bool { return r.Pull && len(r.Waits) == 0 }},
		{"a pull request after a decision", func(r result) bool { return r.Pull && len(r.Waits) > 0 }},
		{"a result that is upstream's, or passes its tests", func(r result) bool { return r.Upstream == sameFiles || r.Upstream == testsPass }},
	} {
		n := 0
		for _, r := range results {
			if total.counts(r) {
				n++
			}
		}
		fmt.Fprintf(out, "%4d  %s\n", n, total.name)
	}
}
