package suite

import (
	"slices"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/lazy"
)

// mochaArguments has Mocha load every file, since any may hold hooks for all. The reporter then drops the tests that are not selected.
func mochaArguments(x *run) ([]string, bool) {
	return slices.Concat(x.Flags, []string{"--reporter", `"$reporters/mocha.cjs"`}, x.Paths), x.choose(isScript)
}

// mochaReader also reads the crash with which Mocha meets a file that does not load, before it has a reporter.
type mochaReader struct{ eventReader }

func newMochaReader(x *run) reader { return mochaReader{eventReader{x}} }

var thrown = lazy.Regexp(`(?m)\b\w*Error\b(?: \[\w+\]|\[[^\]]*\])?: .*`)

func (r mochaReader) end(err error) {
	if err == nil || r.ended || len(r.running)+len(r.loaded) > 0 {
		return
	}
	crash := r.output.String()
	var files []string
	for _, frame := range slices.Backward(r.trace(crash)) {
		files = append(files, frame.File)
	}
	// The stack of an ES module that does not link has none of its importers.
	if files = append(files, r.Select.Changed...); !slices.ContainsFunc(files, toolchain.MayBeTest) {
		files = slices.Sorted(slices.Values(analysis.Importers(string(r.Request.Dir), r.Files, files)))
	}
	files = append(files, diagnostic.Files(r.Select.Tests)...)
	if at, message := slices.IndexFunc(files, toolchain.MayBeTest), thrown().FindString(crash); at >= 0 && message != "" {
		r.record(event{Kind: "fail", File: r.fromSuite(files[at]), Message: message, Stack: crash})
	}
}
