package issue

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// setupError is a way for a new test to fail that shows nothing about the bug, such as a bad import.
type setupError struct {
	// pattern's first group is what to tell the model.
	pattern *regexp.Regexp
	// place finds the file that raised it, for an error that the project's own code may raise too.
	place func(before, after string) string
}

var setupErrors = sync.OnceValue(func() []setupError {
	re := regexp.MustCompile
	return []setupError{
		{re(`((?:Cannot find (?:module|package)|Failed to (?:load url|resolve import)) ['"]?[^\s'"]+)`), nil},
		{re(`(ReferenceError: (?:test|it|describe|expect|assert|require) is not defined|does not provide an export named|Cannot use import statement)`), nil},
		{re(`(?:ReferenceError: |error: ['"])([\w$]+ is not defined|Cannot access '[\w$]+' before initialization)`), scriptFrame},
		{re(`(\(0 ?, [\w$.]+\) is not a function)`), scriptFrame}, // an import that the module does not export
		{re(`● Test suite failed to run\s+(.+)`), nil},
		{re(`(?s)⎯ Failed Suites \d+ ⎯.*?\n(\w*Error: [^\n]+)`), nil},

		{re(`(?s)_ ERROR collecting .*?\nE +(\w[\w.]*(?:Error|Exception)\b[^\n(]*)`), nil},
		{re(`(?s)Failed to import test module.*?\n(\w[\w.]*(?:Error|Exception)\b[^\n(]*)`), nil},
		{re(`(fixture '\w+' not found)`), nil},
		{re(`(?m)^(?:E +)?((?:NameError|UnboundLocalError|ModuleNotFoundError|SyntaxError|ImportError: (?:cannot|attempted)|AttributeError: module)\b[^\n(]*)`), pythonFrame},

		{re(`(?s)_test\.go:\d+:\d+: ([^\n]+).*\[(?:build|setup) failed\]`), nil},
	}
})

// setupErrorIn returns the setup error in a test's output, or "". An error that the issue quotes does not count: it is the bug itself.
func setupErrorIn(output, test, issue string) string {
	output = ansi.Strip(output)
	for _, m := range setupErrors() {
		for _, at := range m.pattern.FindAllStringSubmatchIndex(output, -1) {
			said := strings.TrimSpace(output[at[2]:at[3]])
			own := m.place == nil || path.Base(m.place(output[:at[0]], output[at[1]:])) == path.Base(test)
			if own && !strings.Contains(issue, withoutClass(said)) {
				return said
			}
		}
	}
	return ""
}

// withoutClass drops "TypeError: " and the like, which a report often leaves out.
func withoutClass(message string) string {
	return regexp.MustCompile(`^[\w.]+: `).ReplaceAllString(message, "")
}

// scriptFrame is the first frame of the stack that follows a JavaScript error.
func scriptFrame(_, after string) string {
	place := regexp.MustCompile(`[^\s(]+\.[cm]?[jt]sx?:\d+:\d+`).FindString(after)
	return regexp.MustCompile(`:\d+:\d+$`).ReplaceAllString(place, "")
}

// pythonFrame is a traceback's last frame. pytest's long form names it after the error, and the others before.
func pythonFrame(before, after string) string {
	if m := regexp.MustCompile(`^.*\n(?:E.*\n)*\n(\S+\.py):\d+: \w+`).FindStringSubmatch(after); m != nil {
		return m[1]
	}
	frames := regexp.MustCompile(`(?m)File "(.+)", line \d+|^(\S+\.py):\d+: in `).FindAllStringSubmatch(before, -1)
	if len(frames) == 0 {
		return ""
	}
	last := frames[len(frames)-1]
	return last[1] + last[2]
}
