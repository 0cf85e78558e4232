package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

func readTSC(r *diagnostic.Reading) {
	problem := regexp.MustCompile(`^(?:(.+?)[(:](\d+)[,:](\d+)(?:\): | - ))?error (TS\d+): (.*)`)
	// After a syntax error, a bad config or a missing type package, tsc checks no types.
	fatal := regexp.MustCompile(`^TS(1[01]\d\d|138\d|143\d|1700\d|1800[23]|2688|5\d\d\d|6053|6306|6310)$`)
	unindented := regexp.MustCompile(`^\S`)
	for i, line := range r.Lines {
		if !strings.Contains(line, "error TS") {
			continue
		}
		if m := problem.FindStringSubmatch(line); m != nil {
			r.Add(diagnostic.Diagnostic{
				ID: diagnostic.ID(m[1], m[4], m[5]), Tool: "tsc", File: m[1], Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]),
				Code: m[4], Message: m[5], Title: line, Detail: r.Block(i, unindented),
			})
			if !fatal.MatchString(m[4]) {
				r.Counted++
			}
		}
	}
}

func readESLint(r *diagnostic.Reading) {
	problem := regexp.MustCompile(`^\s+(\d+:\d+)\s+(error|warning)\s+(.*)`)
	position := regexp.MustCompile(`\b(line|column) \d+`)
	warningsFail := slices.ContainsFunc(r.Lines, func(line string) bool { return strings.HasPrefix(line, "ESLint found too many warnings") })
	file := ""
	for _, line := range r.Lines {
		switch m := problem.FindStringSubmatch(line); {
		case m != nil:
			message := strings.Join(strings.Fields(m[3]), " ")
			title := file + ":" + m[1] + ": " + m[2] + ": " + message
			line, column, _ := strings.Cut(m[1], ":")
			d := diagnostic.Diagnostic{
				ID: diagnostic.ID(file, position.ReplaceAllString(message, "")), Tool: "eslint", File: file,
				Line: diagnostic.Number(line), Column: diagnostic.Number(column), Message: message, Title: title, Detail: title,
			}
			if m[2] == "error" || warningsFail {
				r.Add(d)
			} else {
				r.Warnings = append(r.Warnings, d)
			}
		case strings.HasPrefix(line, "✖ ") && strings.Contains(line, " problem"):
			r.Counted += diagnostic.Count(line, "error")
			if warningsFail {
				r.Counted += diagnostic.Count(line, "warning")
			}
		case line != "" && line[0] != ' ':
			file = line
		}
	}
}

// readWarningTotal counts Biome's and oxlint's warnings, which are told apart only by their number.
func readWarningTotal(r *diagnostic.Reading) {
	for _, line := range r.Lines {
		if strings.HasPrefix(line, "Found ") {
			warning := diagnostic.Diagnostic{ID: diagnostic.ID("warning"), Title: "a warning", Detail: line}
			r.Warnings = append(r.Warnings, slices.Repeat([]diagnostic.Diagnostic{warning}, diagnostic.Count(line, "warning"))...)
		}
	}
}

func readVitest(r *diagnostic.Reading) {
	heading := regexp.MustCompile(`^⎯+ (?:Failed (?:Tests|Suites) \d+|(Unhandled Rejection|Uncaught Exception|Unhandled Error)) ⎯`)
	// A test is listed once for each of its errors, as with soft assertions. Only this counts the same way.
	progress := regexp.MustCompile(`^⎯+\[(\d+)/(\d+)\]⎯`)
	path := regexp.MustCompile(`\S+ > `)
	rule := regexp.MustCompile(`^⎯`)
	failed, unhandled := false, false
	for i, line := range r.Lines {
		m, shown := heading.FindStringSubmatch(line), progress.FindStringSubmatch(line)
		switch name, isFailure := strings.CutPrefix(line, " FAIL "); {
		case m != nil && m[1] == "":
			failed = true
		case shown != nil && shown[1] == shown[2]:
			r.Counted += diagnostic.Number(shown[2])
		case m != nil && i+1 < len(r.Lines):
			unhandled = true
			message := r.Lines[i+1]
			r.Add(diagnostic.Diagnostic{ID: diagnostic.ID(message), Tool: "vitest", Message: message, Title: m[1] + ": " + message, Detail: r.Block(i, rule)})
		case isFailure && failed:
			file := strings.TrimSuffix(path.FindString(name), " > ")
			r.AddTest(diagnostic.Diagnostic{Tool: "vitest", File: file, Test: name, Title: strings.TrimSpace(name), Detail: r.Block(i, rule)})
		case strings.HasPrefix(line, "      Tests  "):
			r.AddPassed(diagnostic.Count(line, "passed"))
		case strings.HasPrefix(line, "     Errors  ") && unhandled:
			r.Counted += diagnostic.Count(line, "error")
		}
	}
}

func readJest(r *diagnostic.Reading) {
	suite := regexp.MustCompile(`^ ?(?:FAIL|PASS) +(.+?)(?: \([\d.]+ ?m?s.*\))?$`)
	next := regexp.MustCompile(`^  ● |^\S`)
	const unloadable = "Test suite failed to run"
	file, repeating, last := "", false, ""
	for i, line := range r.Lines {
		name, isFailure := strings.CutPrefix(line, "  ● ")
		switch m := suite.FindStringSubmatch(line); {
		case m != nil:
			file, last = m[1], ""
		case line == "Summary of all failing tests":
			repeating = true
		// A test with two errors is listed twice in a row.
		case isFailure && !repeating && name != "Console" && name != last:
			r.AddTest(diagnostic.Diagnostic{Tool: "jest", File: file, Test: name, Title: file + " › " + name, Detail: file + "\n" + r.Block(i, next)})
			last = name
			if name == unloadable {
				r.Counted++
			}
		case strings.HasPrefix(line, "Tests: "):
			repeating, r.Counted = false, r.Counted+diagnostic.Count(line, "failed")
			r.AddPassed(diagnostic.Count(line, "passed"))
		}
	}
}

// readTAP reads node:test as it reports to a pipe up to Node 22.
func readTAP(r *diagnostic.Reading) {
	result := regexp.MustCompile(`^( *)(?:# Subtest: (.*)|not ok \d+ - (.*))`)
	end := regexp.MustCompile(`^ *\.\.\.$`)
	var suites []string
	for i, line := range r.Lines {
		m := result.FindStringSubmatch(line)
		if m == nil {
			readNodeTotal(r, line, "# ")
			continue
		}
		suites = suites[:min(len(suites), len(m[1])/4)]
		if m[2] != "" {
			suites = append(suites, m[2])
		} else if detail := r.Block(i, end); !strings.Contains(m[3], " # TODO") && !strings.Contains(detail, "type: 'suite'") {
			name := strings.Join(append(slices.Clone(suites), m[3]), " > ")
			r.AddTest(diagnostic.Diagnostic{Tool: "node:test", File: testFile(detail), Test: name, Title: name, Detail: detail})
		}
	}
}

// readSpec reads node:test's list of failing tests, as it reports from Node 23.
func readSpec(r *diagnostic.Reading) {
	result := regexp.MustCompile(`^✖ (.*?)(?: \([\d.]+ms\))?$`)
	next := regexp.MustCompile(`^\S`)
	listing, tree := false, specTree{failed: map[string][]string{}}
	for i, line := range r.Lines {
		readNodeTotal(r, line, "ℹ ")
		if m := result.FindStringSubmatch(line); m != nil && listing && !strings.Contains(line, "ms) # ") {
			name := tree.take(line) + m[1]
			r.AddTest(diagnostic.Diagnostic{Tool: "node:test", File: testFile(r.Lines[i-1]), Test: name, Title: name, Detail: r.Lines[i-1] + "\n" + r.Block(i, next)})
		} else if !listing {
			tree.read(line)
		}
		listing = line == "✖ failing tests:" || listing && !strings.HasPrefix(line, "> ")
	}
	// The totals count a test whose subtest failed, and the list does not.
	if len(r.Failures) > 0 {
		r.Counted = min(r.Counted, len(r.Failures))
	}
}

// specTree follows the results that node:test prints as it goes. Its list of failures names no suites, and they do.
type specTree struct {
	suites []string
	// failed holds, for each line that reports a failure, the suites that it was printed in.
	failed map[string][]string
}

func (t *specTree) read(line string) {
	text := strings.TrimLeft(line, " ")
	around := t.suites[:min(len(t.suites), (len(line)-len(text))/2)]
	if name, opens := strings.CutPrefix(text, "▶ "); opens {
		t.suites = slices.Concat(around, []string{name + " > "})
	} else if strings.HasPrefix(text, "✖ ") {
		t.failed[text] = append(t.failed[text], strings.Join(around, ""))
	}
}

// take returns the suites of the next failure that was reported by this line.
func (t *specTree) take(line string) (suites string) {
	if all := t.failed[line]; len(all) > 0 {
		suites, t.failed[line] = all[0], all[1:]
	}
	return suites
}

func readNodeTotal(r *diagnostic.Reading, line, mark string) {
	total, ok := strings.CutPrefix(line, mark)
	word, number, _ := strings.Cut(total, " ")
	switch n := diagnostic.Number(number); {
	case ok && word == "pass":
		r.AddPassed(n)
	case ok && (word == "fail" || word == "cancelled"):
		r.Counted += n
	}
}

// testFile finds where node:test says that a test is, without the line.
func testFile(text string) string {
	for _, lead := range []string{"location: '", "test at "} {
		if _, place, ok := strings.Cut(text, lead); ok {
			file, _, _ := strings.Cut(strings.TrimPrefix(place, "file://"), ":")
			return file
		}
	}
	return ""
}
