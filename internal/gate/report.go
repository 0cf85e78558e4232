package gate

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/secret"
)

// report is what a tool's output says.
type report struct {
	Failures []failure `json:"failures,omitempty"`
	OfTests  bool      `json:"ofTests,omitempty"`
	Passed   int       `json:"passed,omitempty"`
	// Complete means that the tool ran to its end, and that Failures are all that it found.
	Complete bool `json:"complete,omitempty"`
}

// failure is one error or failed test.
type failure struct {
	// ID leaves out what an unrelated edit moves: lines, columns and timings.
	ID string `json:"id"`

	title, detail string
}

// without returns the failures that old lacks. Two alike count as two.
func (r report) without(old report) (fresh []failure) {
	known := map[string]int{}
	for _, f := range old.Failures {
		known[f.ID]++
	}
	for _, f := range r.Failures {
		if known[f.ID]--; known[f.ID] < 0 {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// reading gathers one tool's part of a report.
type reading struct {
	lines []string
	report
	// counted is how many failures the tool's totals admit to. A difference from those listed means that some were missed.
	counted int
}

func (r *reading) add(title, detail string, id ...string) {
	sum := sha256.Sum256([]byte(strings.Join(id, "\x00")))
	r.Failures = append(r.Failures, failure{ID: fmt.Sprintf("%x", sum[:8]), title: secret.Cut(title, 200), detail: detail})
}

func (r *reading) passed(tests int) { r.OfTests, r.Passed = true, r.Passed+tests }

// block is line i and what follows it, up to a line that matches end.
func (r *reading) block(i int, end *regexp.Regexp) string {
	const longest = 30
	j := i + 1
	for j < min(len(r.lines), i+longest) && !end.MatchString(r.lines[j]) {
		j++
	}
	return strings.TrimRight(strings.Join(r.lines[i:j], "\n"), "\n")
}

// parse tries every format, since a script may run any tool, or several.
func parse(output string) report {
	lines := strings.Split(strings.ReplaceAll(ansi.Strip(output), "\r", ""), "\n")
	all := report{Complete: true}
	for _, read := range []func(*reading){readTSC, readESLint, readVitest, readJest, readTAP, readSpec} {
		r := reading{lines: lines}
		read(&r)
		all.Failures, all.Passed = append(all.Failures, r.Failures...), all.Passed+r.Passed
		all.OfTests, all.Complete = all.OfTests || r.OfTests, all.Complete && r.counted == len(r.Failures)
	}
	all.Complete = all.Complete && len(all.Failures) > 0
	return all
}

// count reads the number before a word, as in "2 failed".
func count(line, word string) int {
	before, _, found := strings.Cut(line, " "+word)
	n, _ := strconv.Atoi(before[strings.LastIndexAny(before, " (")+1:])
	if !found {
		return 0
	}
	return n
}
