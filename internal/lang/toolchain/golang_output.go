package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// readGo reads the compiler's errors and those of go vet, which look alike.
func readGo(r *diagnostic.Reading) {
	problem := regexp.MustCompile(`^(?:vet: )?(?:\./)?([^\s:][^:]*\.go):(\d+):(\d+): (.*)`)
	unindented := regexp.MustCompile(`^[^\t]|^$`)
	for i, line := range r.Lines {
		if !strings.Contains(line, ".go:") {
			continue
		}
		if m := problem.FindStringSubmatch(line); m != nil && m[4] != "too many errors" {
			r.Add(diagnostic.Diagnostic{
				Tool: "go", File: m[1], Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]),
				Message: m[4], Title: line, Detail: r.Block(i, unindented),
			})
		}
	}
	// Counted stays 0, so such a list is never complete: go skips whatever imports a broken package.
}

// readGoTest reads the failed tests of each package. A test that fails only through its subtests is left out.
func readGoTest(r *diagnostic.Reading) {
	result := regexp.MustCompile(`^ *--- FAIL: (\S+) \(`)
	place := regexp.MustCompile(`(?m)^ +(\S+\.go):(\d+): (.*)`)
	next := regexp.MustCompile(`^ *(---|===) |^(FAIL|ok|PASS)\b`)
	var failed []diagnostic.Diagnostic
	cutShort := false
	for i, line := range r.Lines {
		// A panic hides the tests after it, as a failed build hides them all.
		cutShort = cutShort || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
		if m := result.FindStringSubmatch(line); m != nil {
			d := diagnostic.Diagnostic{Tool: "go test", Test: m[1], Detail: r.Block(i, next)}
			if at := place.FindStringSubmatch(d.Detail); at != nil {
				d.File, d.Line, d.Message = at[1], diagnostic.Number(at[2]), at[3]
			}
			failed = slices.DeleteFunc(failed, func(parent diagnostic.Diagnostic) bool {
				return parent.File == "" && strings.HasPrefix(d.Test, parent.Test+"/")
			})
			failed = append(failed, d)
		} else if rest, ok := strings.CutPrefix(line, "FAIL\t"); ok {
			pkg, _, _ := strings.Cut(strings.ReplaceAll(rest, "\t", " "), " ")
			for _, d := range failed {
				d.ID, d.Title = diagnostic.ID(pkg, d.Test), pkg+": "+d.Test
				r.Add(d)
			}
			r.Counted += len(failed)
			if cutShort || failed == nil {
				r.Counted++
			}
			failed, cutShort = nil, false
		}
	}
}
