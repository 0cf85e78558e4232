// Package diagnostic is what a type checker, a linter or a test runner found wrong,
// whichever tool it was, and how to tell the new from the old.
package diagnostic

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/task"
)

// Diagnostic is one error or failed test. Only what identifies it is stored, since its text may hold a secret.
type Diagnostic struct {
	// ID leaves out what an unrelated edit moves: lines, columns and timings.
	ID string `json:"id"`
	// At tells apart two that have one ID: a test's line and column, or a hash of an error's line.
	// Source is the hash of its file.
	At     string    `json:"at,omitempty"`
	Source task.Hash `json:"source,omitempty"`

	Tool               string `json:"-"`
	File               string `json:"-"`
	Line, Column       int    `json:"-"` // counted from 1; 0 if the tool gave none
	EndLine, EndColumn int    `json:"-"` // just past its last character
	Code               string `json:"-"`
	Message            string `json:"-"`
	Test               string `json:"-"` // a test's full name
	// Title is one line for a person, and Detail all that the tool said of it.
	Title, Detail string `json:"-"`
	// Expected and Got are the two sides of a failed assertion, where the runner tells them.
	Expected, Got string `json:"-"`
	// Trace holds only the project's own files, innermost first.
	Trace []Frame `json:"-"`
}

// Frame is one call on the way to a failure.
type Frame struct {
	File string
	Line int
}

// ID makes an ID of the parts that identify a diagnostic.
func ID(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// Without returns the diagnostics that old lacks. Two alike count as two, and the one that is where it was is the old one.
func Without(all, old []Diagnostic) (fresh []Diagnostic) {
	byID, byPlace := map[string]int{}, map[string]int{}
	for _, d := range old {
		byID[d.ID]++
		byPlace[d.ID+d.At]++
	}
	var elsewhere []Diagnostic
	for _, d := range all {
		if byPlace[d.ID+d.At] > 0 {
			byPlace[d.ID+d.At]--
			byID[d.ID]--
		} else {
			elsewhere = append(elsewhere, d)
		}
	}
	for _, d := range elsewhere {
		byID[d.ID]--
		if byID[d.ID] < 0 {
			fresh = append(fresh, d)
		}
	}
	return fresh
}

// Moved returns a failed test that old has by name only: in the same file, it is at another place.
func Moved(all, old []Diagnostic) *Diagnostic {
	for _, d := range all {
		namesake := func(o Diagnostic) bool { return d.Source != "" && o.ID == d.ID && o.Source == d.Source }
		same := func(o Diagnostic) bool { return namesake(o) && o.At == d.At }
		if slices.ContainsFunc(old, namesake) && !slices.ContainsFunc(old, same) {
			return &d
		}
	}
	return nil
}

// Summary is one line about some diagnostics, of which there must be at least one.
func Summary(all []Diagnostic) string {
	if len(all) == 1 {
		return all[0].Title
	}
	return fmt.Sprintf("%s, and %d more", all[0].Title, len(all)-1)
}

// Details is what the tools said of the first few.
func Details(all []Diagnostic) string {
	const shown = 20
	var text []string
	for _, d := range all[:min(len(all), shown)] {
		text = append(text, d.Detail)
	}
	return strings.Join(text, "\n")
}

// FailedToLoad reports whether a test's failure is that of its whole file, as each runner names it.
func (d Diagnostic) FailedToLoad() bool {
	return d.Test != "" && (d.Test == "Test suite failed to run" || strings.HasSuffix(strings.TrimSuffix(d.Test, " ]"), path.Base(d.File)))
}

// FirstLine is the message without the explanation that may follow it.
func (d Diagnostic) FirstLine() string {
	line, _, _ := strings.Cut(d.Message, "\n")
	return line
}

// Files lists the files of some diagnostics, which are grouped by file.
func Files(all []Diagnostic) (paths []string) {
	for _, d := range all {
		paths = append(paths, d.File)
	}
	return slices.Compact(paths)
}
