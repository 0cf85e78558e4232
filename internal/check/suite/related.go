package suite

import (
	"path"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

var (
	prose = lazy.Regexp(`(?i)\.(md|rst|adoc)$|(^|/)(licen[cs]e|copying|authors|changelog|changes)(\.txt)?$|(^|/)\.(git(ignore|attributes)$|github/)`)
	// setUp matches the files that a runner loads with no import of a test's.
	setUp    = lazy.Regexp(`(?i)(^|/)(conftest\.py|[^/]*(\.config|\.workspace|set-?up|teardown)[^/]*|\.[^/]*rc\.[^/]*|__mocks__/.*)$`)
	forTests = lazy.Regexp(`(?i)(test|spec|fixture|snapshot|golden)[^/]*/`)
)

// mostSelected keeps a command within the system's limit on its length. Beyond it, everything runs.
const mostSelected = 500

// isProse reports whether a file is one that people read and tests do not.
func isProse(name string) bool { return prose().MatchString(name) && !forTests().MatchString(name) }

func (x *run) everything() bool { return len(x.Select.Changed)+len(x.Select.Tests) == 0 }

func (x *run) covers(name string) bool {
	return pathname.IsUnder(name, x.Suite.Dir)
}

// read is for names and line numbers, and none of the text is shown. So it spares the cost of checking each path for links.
func (x *run) read(name string) []byte {
	content, _ := tree.ReadFile(x.Request.Dir.Abs(name)) // what cannot be read names nothing
	return content
}

// changedSources returns the changed files that are in the suite's language. all means that
// something else has changed which its tests may read, so that imports cannot tell.
func (x *run) changedSources(is func(*lang.Language) bool) (sources []string, all bool) {
	for _, name := range x.Select.Changed {
		switch l := lang.Of(name); {
		case is(l) && !toolchain.IsFixture(name):
			sources = append(sources, name)
		case isProse(name), l.Summarize != nil && l.Kind == lang.Program && !forTests().MatchString(name): // another language's code
		default:
			// Of another package's files, only code and what is at the top can reach this one.
			all = all || x.covers(name) || path.Dir(name) == "."
			sources = append(sources, name)
		}
	}
	return sources, all
}

// selectedFiles returns the suite's files that the selection reaches, tests or not, or all.
func (x *run) selectedFiles(is func(*lang.Language) bool) (files []string, all bool) {
	if len(x.Select.Tests) > 0 {
		return x.filesOfTests(is)
	}
	changed, all := x.changedSources(is)
	if all || x.everything() || len(changed) == 0 {
		return nil, all || x.everything()
	}
	sources := slices.DeleteFunc(slices.Clone(x.Files), func(name string) bool { return !is(lang.Of(name)) && lang.Of(name).Kind != lang.Data })
	files = slices.Concat(changed, analysis.Importers(string(x.Request.Dir), sources, changed))
	if len(files) > mostSelected || slices.ContainsFunc(files, x.isSetUp) {
		return nil, true
	}
	return x.present(append(files, x.testsNaming(files, is)...)), false
}

// filesOfTests returns the files of the selected tests that may be this suite's. A failure outside any test file calls for all.
func (x *run) filesOfTests(is func(*lang.Language) bool) (files []string, all bool) {
	for _, d := range x.Select.Tests {
		if l := lang.Of(d.File); x.covers(d.File) && (is(l) || l.Tests == "") {
			files, all = append(files, d.File), all || !toolchain.MayBeTest(d.File) || x.isSetUp(d.File)
		}
	}
	return x.present(files), all
}

// present keeps those of some files that are the suite's and are still there, once each.
func (x *run) present(files []string) []string {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	return slices.DeleteFunc(files, func(name string) bool { return !x.covers(name) || !x.Request.Dir.Exists(name) })
}

func (x *run) isSetUp(name string) bool {
	if !x.covers(name) && !pathname.IsAtOrUnder(x.Suite.Dir, path.Dir(name)) {
		return false
	}
	stem := strings.TrimSuffix(x.fromSuite(name), path.Ext(name))
	return setUp().MatchString(name) && path.Base(name) != "setup.py" ||
		slices.ContainsFunc(slices.Concat(x.Env, x.Program, x.Flags), func(word string) bool { return strings.Contains(word, stem) })
}

// loadsByName are the ways in which a test may run or read a file that it does not import.
var loadsByName = strings.Fields("child_process execa worker_threads readFile readdir subprocess importlib runpy proxyquire rewire esmock require(` import(` require(path")

// testsNaming finds the tests that load a file by its name and have one of some files' names in them, as the test of a command has.
func (x *run) testsNaming(files []string, is func(*lang.Language) bool) (tests []string) {
	var stems []string
	for _, name := range files {
		if stem, _, _ := strings.Cut(path.Base(name), "."); !toolchain.MayBeTest(name) {
			stems = append(stems, stem)
		}
	}
	for _, test := range x.Files {
		if stems == nil || !x.covers(test) || !is(lang.Of(test)) || !toolchain.MayBeTest(test) {
			continue
		}
		content := string(x.read(test))
		has := func(word string) bool { return strings.Contains(content, word) }
		if slices.ContainsFunc(loadsByName, has) && slices.ContainsFunc(stems, has) {
			tests = append(tests, test)
		}
	}
	return tests
}

// words quotes some of the project's files for the suite's command. None can pass for a flag.
func (x *run) words(files []string) (words []string) {
	for _, name := range files {
		words = append(words, shell.Quoted("./"+x.fromSuite(name)))
	}
	return words
}

// choose leaves the choice among the runner's own list of files to the reporter. It reports whether any test may be selected.
func (x *run) choose(is func(*lang.Language) bool) bool {
	files, all := x.selectedFiles(is)
	if all {
		return true
	}
	for _, name := range files {
		x.selected = append(x.selected, x.fromSuite(name))
	}
	return len(files) > 0
}
