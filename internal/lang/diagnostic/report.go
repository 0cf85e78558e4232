package diagnostic

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/text/clip"
	"mechanic/internal/text/lazy"
)

// Report is what a command's output says.
type Report struct {
	Failures []Diagnostic `json:"failures,omitempty"`
	// Warnings are what a linter found that does not fail it.
	Warnings []Diagnostic `json:"warnings,omitempty"`
	OfTests  bool         `json:"ofTests,omitempty"`
	Passed   int          `json:"passed,omitempty"`
	// Complete means that the tool ran to its end, and that Failures are all that it found.
	Complete bool `json:"complete,omitempty"`
}

// Reader adds what one tool wrote to a Reading. It is given every tool's output, and must ignore the others'.
type Reader func(*Reading)

// Reading gathers one tool's part of a report.
type Reading struct {
	Lines []string
	Report
	// Counted is how many failures the tool's totals admit to. A difference from those listed means that some were missed.
	Counted int
}

// Lines splits output, without its colours.
func Lines(output string) []string {
	return strings.Split(strings.ReplaceAll(ansi.Strip(output), "\r", ""), "\n")
}

// Read tries every reader, since a script may run any tool, or several.
func Read(lines []string, readers []Reader) Report {
	all := Report{Complete: true}
	for _, read := range readers {
		r := Reading{Lines: lines}
		read(&r)
		all.Failures, all.Passed = append(all.Failures, r.Failures...), all.Passed+r.Passed
		all.Warnings = append(all.Warnings, r.Warnings...)
		all.OfTests, all.Complete = all.OfTests || r.OfTests, all.Complete && r.Counted == len(r.Failures)
	}
	if len(all.Failures) == 0 {
		r := Reading{Lines: lines}
		readUnknownTool(&r)
		all.Failures, all.Complete = r.Failures, false
	}
	return all
}

// Add lists a failure. Without an ID, it gets one from its file and message.
func (r *Reading) Add(d Diagnostic) {
	d.ID, d.Title = cmp.Or(d.ID, ID(d.File, d.Message)), clip.Words(d.Title, 200)
	r.Failures = append(r.Failures, d)
}

// AddTest lists a failed test, whose Detail may say where in its file it is.
func (r *Reading) AddTest(d Diagnostic) {
	if m := regexp.MustCompile(regexp.QuoteMeta(path.Base(d.File)) + `:((\d+):(\d+))`).FindStringSubmatch(d.Detail); m != nil {
		d.At, d.Line, d.Column = m[1], Number(m[2]), Number(m[3])
	}
	d.ID = ID(d.File, d.Test)
	r.Add(d)
}

// AddPassed counts tests that passed.
func (r *Reading) AddPassed(tests int) { r.OfTests, r.Passed = true, r.Passed+tests }

// Block is line i and what follows it, up to a line that matches end.
func (r *Reading) Block(i int, end *regexp.Regexp) string {
	const longest = 30
	j := i + 1
	for j < min(len(r.Lines), i+longest) && !end.MatchString(r.Lines[j]) {
		j++
	}
	return strings.TrimRight(strings.Join(r.Lines[i:j], "\n"), "\n")
}

// Number reads digits, and is 0 for anything else.
func Number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// Count reads the number before a word, as in "2 failed".
func Count(line, word string) int {
	before, _, found := strings.Cut(line, " "+word)
	if !found {
		return 0
	}
	return Number(before[strings.LastIndexAny(before, " (")+1:])
}

var placedError = lazy.Regexp(`^(\S.*?)[(:](\d+)[,:](\d+)\)?[\s:-]+error\b:?\s*(.*)`)

// readUnknownTool reads errors in the form that most compilers use: "a.c:3:7: error: …".
func readUnknownTool(r *Reading) {
	for _, line := range r.Lines {
		if !strings.Contains(line, "error") {
			continue
		}
		if m := placedError().FindStringSubmatch(line); m != nil {
			r.Add(Diagnostic{File: m[1], Line: Number(m[2]), Column: Number(m[3]), Message: m[4], Title: line, Detail: line})
		}
	}
}
