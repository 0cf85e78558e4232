package issue

import (
	"path"
	"regexp"
	"slices"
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
		{re(`(?m)^[\s#]*((?:Type|Range|Syntax)Error: .+|Error: ENOENT.+)`), scriptFrame},
		{re(`(?m)^\s*error: ["'](.+)["']\n.*\n\s*name: '(?:Type|Range|Syntax)Error'`), scriptFrame},
		{re(`● Test suite failed to run\s+(.+)`), nil},
		{re(`(?s)⎯ Failed Suites \d+ ⎯.*?\n(\w*Error: [^\n]+)`), nil},

		{re(`(?s)_ ERROR collecting .*?\nE +(\w[\w.]*(?:Error|Exception)\b[^\n(]*)`), nil},
		{re(`(?s)Failed to import test module.*?\n(\w[\w.]*(?:Error|Exception)\b[^\n(]*)`), nil},
		{re(`(fixture '\w+' not found)`), nil},
		{re(`(?m)^(?:E +)?((?:Name|UnboundLocal|ModuleNotFound|Syntax|Import|Attribute|Type|Key|Index|Value|FileNotFound|JSONDecode)Error\b[^\n]*)`), pythonFrame},

		{re(`(?s)_test\.go:\d+:\d+: ([^\n]+).*\[(?:build|setup) failed\]`), nil},
		{re(`(?m)^panic: (runtime error: [^\n\[]+)`), goFrame},
	}
})

// setupErrorIn returns the setup error in a test's output, or "". An error that the issue quotes does not count: it is the bug itself.
func setupErrorIn(output string, tests []string, issue string) string {
	output = ansi.Strip(output)
	for _, m := range setupErrors() {
		for _, at := range m.pattern.FindAllStringSubmatchIndex(output, -1) {
			said := strings.TrimSpace(output[at[2]:at[3]])
			raisedIn := func(test string) bool { return path.Base(m.place(output[:at[0]], output[at[1]:])) == path.Base(test) }
			own := m.place == nil || slices.ContainsFunc(tests, raisedIn)
			if own && !strings.Contains(issue, withoutClass(said)) {
				return said
			}
		}
	}
	return ""
}

// withoutClass drops "TypeError: " and a module's path, which a report often leaves out.
func withoutClass(message string) string {
	return regexp.MustCompile(`^[\w. ]+: | \(/.*\)$`).ReplaceAllString(message, "")
}

// firstOwn returns the first file that a pattern's groups name, other than a library's or the runtime's.
func firstOwn(frames [][]string) string {
	library := regexp.MustCompile(`node_modules/|^node:|/(site-packages|lib/python[\d.]+|src/runtime|src/testing|pkg/mod)/`)
	for _, frame := range frames {
		if file := strings.Join(frame[1:], ""); !library.MatchString(file) {
			return file
		}
	}
	return ""
}

// scriptFrame is the project's innermost frame in the stack that follows a JavaScript error.
func scriptFrame(_, after string) string {
	return firstOwn(regexp.MustCompile(`([^\s(]+\.[cm]?[jt]sx?):\d+:\d+`).FindAllStringSubmatch(after, -1))
}

func goFrame(_, after string) string {
	return firstOwn(regexp.MustCompile(`(?m)^\s+(\S+\.go):\d+`).FindAllStringSubmatch(after, -1))
}

// pythonFrame is the project's innermost frame in a traceback. pytest's long form names the last one after the error.
func pythonFrame(before, after string) string {
	frames := regexp.MustCompile(`(?m)File "(.+)", line \d+|^(\S+\.py):\d+: `).FindAllStringSubmatch(before, -1)
	if last := regexp.MustCompile(`^.*\n(?:E.*\n)*\n(\S+\.py):\d+: \w+`).FindStringSubmatch(after); last != nil {
		frames = append(frames, last)
	}
	slices.Reverse(frames)
	return firstOwn(frames)
}
