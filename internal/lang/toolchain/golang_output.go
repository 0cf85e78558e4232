package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/lazy"
)

// readGo reads the compiler's errors and those of go vet, which look alike.
func readGo(r *diagnostic.Reading) {
	problem := regexp.MustCompile(`^(?:vet: )?(?:\./)?([^\s:][^:]*\.go):(\d+):(\d+): (.*)`)
	unindented := regexp.MustCompile(`^[^\t]|^$`)
	// These are not vet's findings: a package that it cannot load, and another linter's, which may have left some out.
	notVet := regexp.MustCompile(`^vet: |\(\w+\)$|: (no required module|missing go.sum|package \S+ is not in|cannot find|expected |pattern )|GOPROXY`)
	compiling := false
	for i, line := range r.Lines {
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			compiling = !strings.HasPrefix(heading, "[")
		}
		if !strings.Contains(line, ".go:") {
			continue
		}
		if m := problem.FindStringSubmatch(line); m != nil && m[4] != "too many errors" {
			r.Add(diagnostic.Diagnostic{
				Tool: "go", File: m[1], Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]),
				Message: m[4], Title: line, Detail: r.Block(i, unindented),
			})
			// The compiler's list is never complete: go skips whatever imports a broken package.
			if !compiling && !notVet.MatchString(line) {
				r.Counted++
			}
		}
	}
}

// readGoTest reads the failed tests of each package. A test that fails only through its subtests is left out.
func readGoTest(r *diagnostic.Reading) {
	next := regexp.MustCompile(`^ *(---|===) |^(FAIL|ok|PASS)\b`)
	var failed []diagnostic.Diagnostic
	cutShort := false
	// With -v, what a test says comes before its result, under the last line that named it.
	said, speaker := map[string][]string{}, ""
	for i, line := range r.Lines {
		// A panic hides the tests after it, as a failed build hides them all.
		cutShort = cutShort || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
		switch words := strings.Fields(line); {
		case len(words) == 3 && words[0] == "===" && among("RUN NAME CONT", words[1]):
			r.AddPassed(0)
			speaker = words[2]
		case len(words) == 4 && words[0] == "---" && words[1] == "PASS:" && strings.HasPrefix(words[3], "("):
			r.AddPassed(1)
			speaker = ""
		case len(words) == 4 && words[0] == "---" && words[1] == "FAIL:":
			d := goTestFailure(words[2], r.Block(i, next), said[words[2]])
			failed = slices.DeleteFunc(failed, func(parent diagnostic.Diagnostic) bool {
				return parent.File == "" && strings.HasPrefix(d.Test, parent.Test+"/")
			})
			failed, speaker = append(failed, d), ""
		case strings.HasPrefix(line, "FAIL\t") && len(words) > 1:
			for _, d := range failed {
				d.ID, d.Title = diagnostic.ID(words[1], d.Test), words[1]+": "+d.Test
				r.Add(d)
			}
			r.Counted += len(failed)
			if cutShort || failed == nil {
				r.Counted++
			}
			fallthrough
		case strings.HasPrefix(line, "ok  \t"):
			failed, cutShort, speaker = nil, false, ""
			clear(said)
		case line == "testing: warning: no tests to run":
			r.AddPassed(0)
		case speaker != "" && strings.HasPrefix(line, "    "):
			said[speaker] = append(said[speaker], line)
		}
	}
}

var (
	goTestMessage = lazy.Regexp(`(?m)^ +(\S+\.go):(\d+): (?:\n\s+Error Trace:(?s:.*?)\n\s+Error:\s+)?(.*)`) // testify has a form of its own
	goTestPanic   = lazy.Regexp(`(?m)^(panic: .*?)(?: \[recovered.*)?$(?s:.*?)^\t(\S+_test\.go):(\d+)`)
)

func goTestFailure(name, block string, said []string) diagnostic.Diagnostic {
	const longest = 30
	result, after, _ := strings.Cut(block, "\n")
	detail := slices.Concat([]string{result}, said[max(len(said)-longest, 0):], []string{after})
	d := diagnostic.Diagnostic{Tool: "go test", Test: name, Detail: strings.TrimRight(strings.Join(detail, "\n"), "\n")}
	if m := goTestPanic().FindStringSubmatch(d.Detail); m != nil {
		d.File, d.Line, d.Message = m[2], diagnostic.Number(m[3]), m[1]
	} else if m := goTestMessage().FindStringSubmatch(d.Detail); m != nil {
		d.File, d.Line, d.Message = m[1], diagnostic.Number(m[2]), m[3]
	}
	return d
}
