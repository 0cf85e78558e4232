package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// event is one thing that a runner reports, whichever it is.
type event struct {
	// Kind is "start", "pass", "fail" or "skip", or "end" once the runner has finished.
	Kind string
	// File is absolute, or relative to the suite. With no Test, the event is of the whole file.
	File, Test string
	// Line is where the test is declared, for a failure whose Stack does not pass through its file.
	Line                   int
	Message, Expected, Got string
	// Stack names places as "path:line", one to a line, innermost first.
	Stack string
	// Detail is what the runner would show beyond the message, such as a diff.
	Detail string

	heard time.Time
}

// reader turns a runner's standard output into events.
type reader interface {
	// line returns the part of a line that is for a person.
	line(text string) string
	// end is told how the command ended.
	end(err error)
}

// eventMark comes before an event's JSON, which runs to the end of the line. A test may have printed half a line before it.
const eventMark = "\x1emechanic "

// eventReader reads what the scripts in the reporters folder print.
type eventReader struct{ *run }

func (r eventReader) line(text string) string {
	before, encoded, found := strings.Cut(text, eventMark)
	if !found {
		return text
	}
	var e event
	if err := json.Unmarshal([]byte(encoded), &e); err != nil {
		r.broken = fmt.Sprintf("the report of %s is garbled: run the tests again", r.Suite)
		return before
	}
	r.record(e)
	return before
}

func (eventReader) end(error) {}

// run is one run of a suite, and what has been heard of it.
type run struct {
	toolchain.Suite
	Request
	own    map[string]bool // the project's files
	output *transcript
	// selected has the files to run, relative to the suite, for a reporter that chooses among them. nil is all.
	selected []string
	// delegated means that the runner was left to find the related tests. again means that it could not, and this is the second try.
	delegated, again bool

	failures []diagnostic.Diagnostic
	passed   map[string]bool
	loaded   map[string]bool
	running  map[string]event
	ended    bool
	excused  bool   // the runner may exit with a failure although no test failed
	broken   string // why the events cannot be believed
}

func newRun(s toolchain.Suite, r Request) *run {
	if len(r.Select.Changed) > mostSelected {
		r.Select = Selection{}
	}
	x := &run{
		Suite: s, Request: r, own: make(map[string]bool, len(r.Files)), output: &transcript{Transcript: shell.NewTranscript(r.Live)},
		passed: map[string]bool{}, loaded: map[string]bool{}, running: map[string]event{},
	}
	for _, name := range r.Files {
		x.own[name] = true
	}
	return x
}

// id tells apart tests of one name in different files or suites.
func (x *run) id(file, test string) string { return diagnostic.ID(x.String(), file, test) }

// idOf gives a Go test the same ID in whichever file of its package it is.
func (x *run) idOf(file, test string) string {
	if x.Protocol == "go" {
		file = path.Dir(file)
	}
	return x.id(file, test)
}

func (x *run) record(e event) {
	if e.Kind == "end" {
		x.ended = true
		return
	}
	file := x.inProject(e.File)
	id := x.idOf(file, e.Test)
	delete(x.running, id)
	switch e.Kind {
	case "start":
		e.heard = time.Now()
		x.running[id] = e
		return
	case "pass":
		x.passed[id], x.loaded[file] = true, true
	case "fail":
		if !slices.ContainsFunc(x.failures, func(d diagnostic.Diagnostic) bool { return d.ID == id }) {
			d := x.failure(id, file, e)
			x.failures = append(x.failures, d)
			x.output.print(d.Detail + "\n\n")
			if x.OnFailure != nil {
				x.OnFailure(d)
			}
		}
	}
	if e.Test != "" {
		x.loaded[file] = true
	}
}

// failRunning fails the tests that began at least some time ago and never ended, and reports
// whether there were any. It passes over one that waits for its subtest.
func (x *run) failRunning(ago time.Duration, message string) (found bool) {
	running := maps.Clone(x.running)
	for _, id := range slices.Sorted(maps.Keys(running)) {
		e := running[id]
		isSubtest := func(other event) bool {
			return other.File == e.File && (strings.HasPrefix(other.Test, e.Test+"/") || strings.HasPrefix(other.Test, e.Test+" > "))
		}
		if e.Test != "" && time.Since(e.heard) >= ago && !slices.ContainsFunc(slices.Collect(maps.Values(running)), isSubtest) {
			e.Kind, e.Message, found = "fail", message, true
			x.record(e)
		}
	}
	return found
}

// unfinishedFiles is " in a.test.js", if it is known which files were running.
func (x *run) unfinishedFiles() string {
	var files []string
	for _, e := range x.running {
		files = append(files, x.inProject(e.File))
	}
	if files == nil {
		return ""
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	return " in " + strings.Join(files[:min(len(files), 3)], ", ")
}

func (x *run) result() Result {
	loaded := map[string]bool{}
	for _, file := range slices.Concat(slices.Collect(maps.Keys(x.loaded)), x.Select.Changed) {
		if x.loaded[file] || x.isSetUp(file) && len(x.loaded) > 0 {
			loaded[x.idOf(file, "")] = true
		}
	}
	for _, d := range x.failures { // of two tests with one name, the failure counts
		delete(x.passed, d.ID)
		delete(loaded, d.ID)
	}
	return Result{
		Failures: x.failures, Passed: slices.Sorted(maps.Keys(x.passed)), Loaded: slices.Sorted(maps.Keys(loaded)), Files: slices.Sorted(maps.Keys(x.loaded)),
		Ran: true, Output: x.plain(x.output.String()),
	}
}
