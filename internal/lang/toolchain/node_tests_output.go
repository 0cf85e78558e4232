package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// readAVA reads the accounts of failures between AVA's two rules. Only they tell a test's title from its message.
func readAVA(r *diagnostic.Reading) {
	total := regexp.MustCompile(`^  (\d+) (?:tests? failed|hooks? failed|uncaught exception|unhandled rejection|tests? remained pending)`)
	var failing []string
	var headings []int
	ticks, counted, passesShown, rules := 0, 0, false, 0
	for i, line := range r.Lines {
		title, indented := strings.CutPrefix(line, "  ")
		isFailing := func(result string) bool { return strings.HasPrefix(result+" ", title+" ") }
		switch result, failed := strings.CutPrefix(title, "✘ [fail]: "); {
		case !indented || title == "":
		case failed:
			failing = append(failing, result)
		case title == "─":
			rules, headings = rules+1, append(headings, i)
		case rules == 0 && strings.HasPrefix(title, "✔ ") && !strings.HasPrefix(title, "✔ [expected fail]"):
			ticks++
		case rules == 0:
		case total.MatchString(line):
			counted += diagnostic.Number(strings.Fields(line)[0])
		case strings.HasSuffix(title, " passed") && diagnostic.Count(line, "test") > 0:
			passesShown = true
		case len(failing) > 0 && isFailing(failing[0]) && r.Lines[i-1] == "":
			failing, headings = failing[1:], append(headings, i)
		}
	}
	for n := 1; n+1 < len(headings); n++ {
		if block := r.Lines[headings[n]:headings[n+1]]; block[0] != "  ─" {
			r.Add(avaFailure(block))
		}
	}
	if r.Counted = counted; counted > 0 && !passesShown { // it leaves their total out once a test has failed
		r.AddPassed(ticks)
	}
}

func avaFailure(block []string) diagnostic.Diagnostic {
	const longest = 40
	block = slices.DeleteFunc(slices.Clone(block), func(line string) bool {
		return strings.Contains(line, "node_modules/") || strings.Contains(line, "node:internal")
	})
	title := strings.TrimSpace(block[0])
	d := diagnostic.Diagnostic{Tool: "ava", Test: title, Title: title, Detail: strings.TrimSpace(strings.Join(block[:min(len(block), longest)], "\n"))}
	d.File, d.Line = testFrame(d.Detail)
	// The message follows the title, or else the place and its lines of code.
	if m := regexp.MustCompile(`(?m)^  (\w+Error\b.*: .*)`).FindStringSubmatch(d.Detail); m != nil {
		d.Message = m[1]
	} else if m := regexp.MustCompile(`\n\n(?:  \S+:\d+\n\n(?: +\d+:.*\n)+\n)?  (.+)`).FindStringSubmatch(d.Detail); m != nil {
		d.Message = m[1]
	}
	// A title starts with its file's name only when several files run.
	parts := strings.Split(title, " › ")
	d.ID = diagnostic.ID(d.File, parts[len(parts)-1])
	return d
}

// readMocha reads the numbered failures after the totals. readTotals counts the passes.
func readMocha(r *diagnostic.Reading) {
	total, number := regexp.MustCompile(`^  (\d+) failing$`), regexp.MustCompile(`^  \d+\) |^\S*npm |^  \d+ passing`)
	// A title has a line for each suite, and ends with a colon.
	parts := regexp.MustCompile(`^  \d+\) ((?:.*\n {7,})*?.*):\n\s+(.*)`)
	left := 0
	for i, line := range r.Lines {
		if strings.HasSuffix(line, " failing") && total.MatchString(line) {
			left = diagnostic.Count(line, "failing")
			r.Counted += left
		} else if left > 0 && number.MatchString(line) {
			left--
			detail := r.Block(i, number)
			if m := parts.FindStringSubmatch(detail); m != nil {
				name := regexp.MustCompile(`\n +`).ReplaceAllString(m[1], " > ")
				d := diagnostic.Diagnostic{Tool: "mocha", Test: name, Title: name, Message: m[2], Detail: detail}
				d.File, d.Line = testFrame(detail)
				r.AddTest(d)
			}
		}
	}
}

// testFrame finds the first place in a file of tests that a text names.
func testFrame(text string) (file string, line int) {
	for _, m := range regexp.MustCompile(`([^\s(:]+\.[cm]?[jt]sx?):(\d+)`).FindAllStringSubmatch(text, -1) {
		if file := strings.TrimPrefix(m[1], "//"); MayBeTest(file) && !strings.Contains(file, "node_modules/") {
			return file, diagnostic.Number(m[2])
		}
	}
	return "", 0
}
