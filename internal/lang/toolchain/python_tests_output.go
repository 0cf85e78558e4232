package toolchain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// readPytest reads the short summary of failures. readTotals counts the passes.
func readPytest(r *diagnostic.Reading) {
	result := regexp.MustCompile(`^(?:FAILED|ERROR|SUBFAIL(?:ED)?([\[(].*[\])])) (\S+?\.(?:py|rst|md|txt))(?:::([^\s\[]+(?:\[.*?\])?))?(?: - (.*))?$`)
	total := regexp.MustCompile(`^(=+ )?\d+ [a-z]+.* in [\d.]+ ?s`)
	heading := regexp.MustCompile(`^(_+ .*[^_ ].* _+|=+ .* =+)$`)
	listing, stopped := false, false
	for _, line := range r.Lines {
		listing = listing || strings.Contains(line, "= short test summary info =")
		if !listing {
			continue
		}
		// It stops at a file that cannot be imported, and with -x.
		stopped = stopped || strings.HasPrefix(line, "!!!")
		if m := result.FindStringSubmatch(line); m != nil {
			d := diagnostic.Diagnostic{Tool: "pytest", File: m[2], Test: strings.TrimSpace(m[3] + " " + m[1]), Message: m[4], Title: line, Detail: line}
			name := " " + cmp.Or(strings.Replace(d.Test, "::", ".", 1), "collecting "+d.File) + " _"
			if at := slices.IndexFunc(r.Lines, func(line string) bool { return strings.HasPrefix(line, "_") && strings.Contains(line, name) }); at >= 0 {
				d.Detail = r.Block(at, heading) + "\n" + line
			}
			if at := regexp.MustCompile(`(?m)^\S*` + regexp.QuoteMeta(path.Base(d.File)) + `:(\d+): `).FindStringSubmatch(d.Detail); at != nil {
				d.Line = diagnostic.Number(at[1])
			}
			r.AddTest(d)
		} else if total.MatchString(line) && !stopped {
			r.Counted, listing = r.Counted+diagnostic.Count(line, "failed")+diagnostic.Count(line, "error"), false
			r.AddPassed(0) // with none, its totals do not speak of passes
		}
	}
}

// readUnittest works the passes out, since unittest counts only the tests that ran and those that did not pass.
func readUnittest(r *diagnostic.Reading) {
	result := regexp.MustCompile(`^(?:FAIL|ERROR): ((\S+ \(\S+\)).*)`)
	ran := regexp.MustCompile(`^Ran (\d+) tests? in [\d.]+s$`)
	count := regexp.MustCompile(`(?:\(|, )([a-z ]+)=(\d+)`)
	end := regexp.MustCompile(`^={70}$|^Ran \d+ test`)
	failed := map[string]bool{} // a test may fail in several of its subtests
	for i, line := range r.Lines {
		if i == 0 || !strings.HasPrefix(r.Lines[i-1], "=====") && !strings.HasPrefix(r.Lines[i-1], "-----") {
			continue
		}
		if m := result.FindStringSubmatch(line); m != nil {
			failed[m[2]] = true
			r.AddTest(unittestFailure(m[1], strings.TrimRight(r.Block(i, end), "-\n")))
		} else if m := ran.FindStringSubmatch(line); m != nil && i+2 < len(r.Lines) {
			counts := map[string]int{}
			for _, c := range count.FindAllStringSubmatch(r.Lines[i+2], -1) {
				counts[c[1]] = diagnostic.Number(c[2])
			}
			r.Counted += counts["failures"] + counts["errors"] + counts["unexpected successes"]
			r.AddPassed(max(diagnostic.Number(m[1])-len(failed)-counts["skipped"]-counts["expected failures"], 0))
			clear(failed)
		}
	}
}

func unittestFailure(name, detail string) diagnostic.Diagnostic {
	d := diagnostic.Diagnostic{Tool: "unittest", Test: name, Title: name, Detail: detail}
	for _, frame := range regexp.MustCompile(`(?m)^  File "([^/].*)", line (\d+)`).FindAllStringSubmatch(detail, -1) {
		if file := path.Clean(frame[1]); d.File == "" && MayBeTest(file) {
			d.File, d.Line = file, diagnostic.Number(frame[2])
		}
	}
	if m := regexp.MustCompile(`(?m)^ .*\n(\w.*)`).FindStringSubmatch(detail); m != nil {
		d.Message = m[1]
	}
	return d
}
