package gate

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/tree"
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
	// At is the line and column in a test's file, and Source that file's hash. While the
	// file stays the same, they tell apart two tests that have one name.
	At     string    `json:"at,omitempty"`
	Source task.Hash `json:"source,omitempty"`

	title, detail, file string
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

// moved returns a failure that old has by name only: in the same file, it is at another place.
func (r report) moved(old report) *failure {
	for _, f := range r.Failures {
		namesake := func(o failure) bool { return f.Source != "" && o.ID == f.ID && o.Source == f.Source }
		same := func(o failure) bool { return namesake(o) && o.At == f.At }
		if slices.ContainsFunc(old.Failures, namesake) && !slices.ContainsFunc(old.Failures, same) {
			return &f
		}
	}
	return nil
}

// hashSources notes which version of its file each failed test is in. A runner names it from its own folder, or in full.
func (r report) hashSources(root tree.Dir, dir string) {
	hashes := map[string]task.Hash{"": ""}
	for i, f := range r.Failures {
		if _, known := hashes[f.file]; !known {
			content, _ := root.Read(path.Join(dir, strings.TrimPrefix(f.file, dir+"/"))) // without it, the name is all there is to go by
			hashes[f.file] = task.HashOf(content)
		}
		r.Failures[i].Source = hashes[f.file]
	}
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
	r.Failures = append(r.Failures, failure{ID: fmt.Sprintf("%x", sum[:8]), title: clip.Words(title, 200), detail: detail})
}

// addTest is add for a failed test, whose detail may say where in its file it is.
func (r *reading) addTest(title, detail, file, name string) {
	r.add(title, detail, file, name)
	if m := regexp.MustCompile(regexp.QuoteMeta(path.Base(file)) + `:(\d+:\d+)`).FindStringSubmatch(detail); m != nil {
		last := &r.Failures[len(r.Failures)-1]
		last.file, last.At = file, m[1]
	}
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

func plainLines(output string) []string {
	return strings.Split(strings.ReplaceAll(ansi.Strip(output), "\r", ""), "\n")
}

// parse tries every format, since a script may run any tool, or several.
func parse(lines []string) report {
	all := report{Complete: true}
	for _, read := range []func(*reading){readTSC, readESLint, readVitest, readJest, readTAP, readSpec, readTotals} {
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
