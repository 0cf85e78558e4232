package gate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func readTSC(r *reading) {
	problem := regexp.MustCompile(`^(?:(.+?)(?:\(\d+,\d+\): |:\d+:\d+ - ))?error (TS\d+): (.*)`)
	// After a syntax error, a bad config or a missing type package, tsc checks no types.
	fatal := regexp.MustCompile(`^TS(1[01]\d\d|138\d|143\d|1700\d|1800[23]|2688|5\d\d\d|6053|6306|6310)$`)
	unindented := regexp.MustCompile(`^\S`)
	for i, line := range r.lines {
		if !strings.Contains(line, "error TS") {
			continue
		}
		if m := problem.FindStringSubmatch(line); m != nil {
			r.add(line, r.block(i, unindented), m[1:]...)
			if !fatal.MatchString(m[2]) {
				r.counted++
			}
		}
	}
}

func readESLint(r *reading) {
	problem := regexp.MustCompile(`^\s+(\d+:\d+)\s+(error|warning)\s+(.*)`)
	position := regexp.MustCompile(`\b(line|column) \d+`)
	warningsFail := slices.ContainsFunc(r.lines, func(line string) bool { return strings.HasPrefix(line, "ESLint found too many warnings") })
	file := ""
	for _, line := range r.lines {
		switch m := problem.FindStringSubmatch(line); {
		case m != nil && (m[2] == "error" || warningsFail):
			message := strings.Join(strings.Fields(m[3]), " ")
			title := file + ":" + m[1] + ": " + m[2] + ": " + message
			r.add(title, title, file, position.ReplaceAllString(message, ""))
		case strings.HasPrefix(line, "✖ ") && strings.Contains(line, " problem"):
			if r.counted += count(line, "error"); warningsFail {
				r.counted += count(line, "warning")
			}
		case line != "" && line[0] != ' ':
			file = line
		}
	}
}

func readVitest(r *reading) {
	heading := regexp.MustCompile(`^⎯+ (?:Failed (?:Tests|Suites) \d+|(Unhandled Rejection|Uncaught Exception|Unhandled Error)) ⎯`)
	// A test is listed once for each of its errors, as with soft assertions. Only this counts the same way.
	progress := regexp.MustCompile(`^⎯+\[(\d+)/(\d+)\]⎯`)
	path := regexp.MustCompile(`\S+ > `)
	rule := regexp.MustCompile(`^⎯`)
	failed, unhandled := false, false
	for i, line := range r.lines {
		m, shown := heading.FindStringSubmatch(line), progress.FindStringSubmatch(line)
		switch name, isFailure := strings.CutPrefix(line, " FAIL "); {
		case m != nil && m[1] == "":
			failed = true
		case shown != nil && shown[1] == shown[2]:
			n, _ := strconv.Atoi(shown[2])
			r.counted += n
		case m != nil && i+1 < len(r.lines):
			unhandled = true
			r.add(m[1]+": "+r.lines[i+1], r.block(i, rule), r.lines[i+1])
		case isFailure && failed:
			r.addTest(strings.TrimSpace(name), r.block(i, rule), strings.TrimSuffix(path.FindString(name), " > "), name)
		case strings.HasPrefix(line, "      Tests  "):
			r.passed(count(line, "passed"))
		case strings.HasPrefix(line, "     Errors  ") && unhandled:
			r.counted += count(line, "error")
		}
	}
}

func readJest(r *reading) {
	suite := regexp.MustCompile(`^ ?(?:FAIL|PASS) +(.+?)(?: \([\d.]+ ?m?s.*\))?$`)
	next := regexp.MustCompile(`^  ● |^\S`)
	const unloadable = "Test suite failed to run"
	file, repeating, last := "", false, ""
	for i, line := range r.lines {
		name, isFailure := strings.CutPrefix(line, "  ● ")
		switch m := suite.FindStringSubmatch(line); {
		case m != nil:
			file, last = m[1], ""
		case line == "Summary of all failing tests":
			repeating = true
		// A test with two errors is listed twice in a row.
		case isFailure && !repeating && name != "Console" && name != last:
			r.addTest(file+" › "+name, file+"\n"+r.block(i, next), file, name)
			if last = name; name == unloadable {
				r.counted++
			}
		case strings.HasPrefix(line, "Tests: "):
			repeating, r.counted = false, r.counted+count(line, "failed")
			r.passed(count(line, "passed"))
		}
	}
}

// readTAP reads node:test as it reports to a pipe up to Node 22.
func readTAP(r *reading) {
	result := regexp.MustCompile(`^( *)(?:# Subtest: (.*)|not ok \d+ - (.*))`)
	end := regexp.MustCompile(`^ *\.\.\.$`)
	var suites []string
	for i, line := range r.lines {
		m := result.FindStringSubmatch(line)
		if m == nil {
			r.nodeTotal(line, "# ")
			continue
		}
		suites = suites[:min(len(suites), len(m[1])/4)]
		if m[2] != "" {
			suites = append(suites, m[2])
		} else if detail := r.block(i, end); !strings.Contains(m[3], " # TODO") && !strings.Contains(detail, "type: 'suite'") {
			name := strings.Join(append(slices.Clone(suites), m[3]), " > ")
			r.addTest(name, detail, testFile(detail), name)
		}
	}
}

// readSpec reads node:test's list of failing tests, as it reports from Node 23.
func readSpec(r *reading) {
	result := regexp.MustCompile(`^✖ (.*?)(?: \([\d.]+ms\))?$`)
	next := regexp.MustCompile(`^\S`)
	listing, tree := false, specTree{failed: map[string][]string{}}
	for i, line := range r.lines {
		r.nodeTotal(line, "ℹ ")
		if m := result.FindStringSubmatch(line); m != nil && listing && !strings.Contains(line, "ms) # ") {
			name := tree.take(line) + m[1]
			r.addTest(name, r.lines[i-1]+"\n"+r.block(i, next), testFile(r.lines[i-1]), name)
		} else if !listing {
			tree.read(line)
		}
		listing = line == "✖ failing tests:" || listing && !strings.HasPrefix(line, "> ")
	}
	// The totals count a test whose subtest failed, and the list does not.
	if len(r.Failures) > 0 {
		r.counted = min(r.counted, len(r.Failures))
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

func (r *reading) nodeTotal(line, mark string) {
	total, ok := strings.CutPrefix(line, mark)
	word, number, _ := strings.Cut(total, " ")
	switch n, _ := strconv.Atoi(number); {
	case ok && word == "pass":
		r.passed(n)
	case ok && (word == "fail" || word == "cancelled"):
		r.counted += n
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
