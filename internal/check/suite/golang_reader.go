package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/text/lazy"
)

// goReader reads go test -json.
type goReader struct {
	*run
	folders  map[string]string // by import path
	packages map[string]*goPackage
	builds   map[string]string // the compiler's words, by the package that it was building
}

type goPackage struct {
	folder string
	first  string           // its first test file
	tests  map[string]event // the File and Line of each test function
	output map[string]shell.Transcript
	failed []string
	open   []string // the tests that are running, in the order that they began
}

func newGoReader(x *run) reader {
	return &goReader{x, x.goFolders(), map[string]*goPackage{}, map[string]string{}}
}

var (
	goTestFunc = lazy.Regexp(`^func ((?:Test|Example|Fuzz)[\pL\pN_]*)\(`)
	goFraming  = lazy.Regexp(`^\s*(=== [A-Z]+|--- [A-Z]+:) |^(PASS|FAIL|ok)\s|^exit status \d`)
)

func (r *goReader) packageAt(importPath string) *goPackage {
	if p := r.packages[importPath]; p != nil {
		return p
	}
	p := &goPackage{folder: cmp.Or(r.folders[importPath], r.Suite.Dir), tests: map[string]event{}, output: map[string]shell.Transcript{}}
	for _, name := range r.goTestFiles(p.folder) {
		p.first = cmp.Or(p.first, r.fromSuite(name))
		for i, line := range strings.Split(string(r.read(name)), "\n") {
			if !strings.HasPrefix(line, "func ") {
				continue
			}
			if m := goTestFunc().FindStringSubmatch(line); m != nil {
				p.tests[m[1]] = event{File: r.fromSuite(name), Line: i + 1}
			}
		}
	}
	p.first = cmp.Or(p.first, r.fromSuite(p.folder))
	r.packages[importPath] = p
	return p
}

func (p *goPackage) event(kind, test string) event {
	top, _, _ := strings.Cut(test, "/")
	return event{Kind: kind, Test: test, File: cmp.Or(p.tests[top].File, p.first), Line: p.tests[top].Line}
}

func (p *goPackage) printed(test string) string {
	if p.output[test] == nil {
		return ""
	}
	return p.output[test].String()
}

func (r *goReader) line(text string) string {
	var e struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }
	if json.Unmarshal([]byte(text), &e) != nil {
		return text
	}
	if e.Package == "" {
		r.builds[e.ImportPath] += e.Output
		return e.Output
	}
	p := r.packageAt(e.Package)
	switch {
	case e.Action == "output":
		if p.output[e.Test] == nil {
			p.output[e.Test] = shell.NewTranscript(nil)
		}
		if !goFraming().MatchString(e.Output) {
			_, _ = p.output[e.Test].Write([]byte(e.Output)) // it takes everything
		}
		if e.Test == "" {
			return e.Output
		}
	case e.Test != "":
		r.testEvent(p, e.Action, e.Test)
	case e.Action == "fail":
		r.packageFailed(p, r.builds[e.FailedBuild])
	}
	return ""
}

func (r *goReader) testEvent(p *goPackage, action, test string) {
	p.open = slices.DeleteFunc(p.open, func(name string) bool { return name == test })
	switch action {
	case "run", "cont":
		p.open = append(p.open, test)
		r.record(p.event("start", test))
	case "pause":
		r.record(p.event("skip", test))
	case "pass", "skip":
		delete(p.output, test)
		r.record(p.event(action, test))
	case "fail":
		p.failed = append(p.failed, test)
		r.record(p.event("skip", test)) // it is described when the package ends: a subtest's panic is printed after it
	}
}

// packageFailed describes a package's failed tests. With none, the package did not build, or ended outside any test.
func (r *goReader) packageFailed(p *goPackage, build string) {
	failed := slices.Concat(p.failed, p.open) // a test that is still open called os.Exit, or was there for a fatal error
	for _, test := range failed {
		hasSubtest := slices.ContainsFunc(failed, func(other string) bool { return strings.HasPrefix(other, test+"/") })
		if own, _, _ := strings.Cut(p.printed(test), "panic: "); hasSubtest && !goPlace().MatchString(own) {
			r.record(p.event("skip", test))
			continue
		}
		text := p.printed(test)
		for parent := path.Dir(test); parent != "." && !strings.Contains(text, "panic: "); parent = path.Dir(parent) {
			if _, stack, found := strings.Cut(p.printed(parent), "panic: "); found && test == lastSubtest(failed, parent) {
				text += "panic: " + stack
			}
		}
		if slices.Contains(p.open, test) {
			text = cmp.Or(text+p.printed(""), "ended the whole run before it had finished")
		}
		r.record(r.described(p.event("fail", test), p.folder, text))
	}
	p.failed, p.open = nil, nil
	switch text := cmp.Or(build, p.printed("")); {
	case len(failed) > 0:
	case strings.Contains(text, "build constraints exclude all Go files"):
		r.excused = true // "./..." would have passed over it
	case goModuleMissing().MatchString(text):
		r.broken = fmt.Sprintf("%s needs a module that is not downloaded: run `go mod tidy`", r.Suite)
	case build != "":
		r.record(r.described(p.event("fail", ""), r.Suite.Dir, text))
	default: // before Go 1.24, the compiler's words are on standard error
		r.record(r.described(p.event("fail", ""), r.Suite.Dir, cmp.Or(text, r.errorsSoFar())))
	}
}

func (r *goReader) errorsSoFar() string {
	r.output.mu.Lock()
	defer r.output.mu.Unlock()
	return r.output.String()
}

// lastSubtest is the innermost of the failures that ended with parent's, given in the order that they ended.
func lastSubtest(failed []string, parent string) string {
	at := slices.Index(failed, parent)
	for at > 0 && strings.HasPrefix(failed[at-1], failed[at]+"/") {
		at--
	}
	return failed[max(at, 0)]
}

var (
	goModuleMissing = lazy.Regexp(`module lookup disabled|missing go\.sum entry|updates to go\.mod needed|: Get "https?://`)
	// goPlace is how t.Error and the compiler begin a line.
	goPlace   = lazy.Regexp(`(?m)^ *([^\s:][^:\n]*\.go):(\d+)(?::\d+)?: ?`)
	goLog     = lazy.Regexp(`\.Logf?\(`)
	goStack   = lazy.Regexp(`(?m)^goroutine \d+ .*\[`)
	goFrame   = lazy.Regexp(`(?m)^\s+(?:Error Trace:\s+)?(\S[^\t\n]*\.go):(\d+)(?: \+0x.*)?$`)
	goSides   = lazy.Regexp(`(?m)^\s*expected *: (.*)\n\s*actual *: (.*)|(?s)\Agot:\n(.*)\nwant:\n(.*)`)
	goTestify = lazy.Regexp(`(?s)\n?[ \t]*Error Trace:.*?\n\s*Error: *\t|\n\s*Test: *\t[^\n]*`)
	goIndent  = lazy.Regexp(`(?m)^ {4,}\t +\t|^ {4,}\t|^ {8}|^# .*\n`)
)

// described fills in a failure from what the test printed. Its own lines name files from folder.
func (r *goReader) described(e event, folder, text string) event {
	message := r.logsLast(goStack().Split(text, 2)[0], folder)
	for _, m := range goFrame().FindAllStringSubmatch(text, -1) {
		e.Stack += r.goFile(m[1]) + ":" + m[2] + "\n"
	}
	for _, m := range goPlace().FindAllStringSubmatch(message, -1) {
		e.Stack += r.goFile(r.fromSuite(path.Join(folder, m[1]))) + ":" + m[2] + "\n"
	}
	if e.Test != "" { // the compiler's places are part of its message
		message = goPlace().ReplaceAllString(message, "")
	}
	e.Message = goIndent().ReplaceAllString(goTestify().ReplaceAllString(message, ""), "")
	if m := goSides().FindStringSubmatch(e.Message); m != nil {
		e.Expected, e.Got = m[1]+m[4], m[2]+m[3]
	}
	return e
}

// logsLast moves what t.Log printed behind the errors. It looks just like them, so only its line of source can tell.
func (r *goReader) logsLast(text, folder string) string {
	var others, logs strings.Builder
	into, sources := &others, map[string][]string{}
	for line := range strings.Lines(text) {
		if m := goPlace().FindStringSubmatch(line); m != nil {
			if sources[m[1]] == nil {
				sources[m[1]] = strings.Split(string(r.read(path.Join(folder, m[1]))), "\n")
			}
			into = &others
			if at := diagnostic.Number(m[2]) - 1; at >= 0 && at < len(sources[m[1]]) && goLog().MatchString(sources[m[1]][at]) {
				into = &logs
			}
		} else if !strings.HasPrefix(line, " ") {
			into = &others
		}
		into.WriteString(line)
	}
	return others.String() + logs.String()
}

// goFile undoes -trimpath, with which a stack names a file by its package.
func (r *goReader) goFile(name string) string {
	if folder, ok := r.folders[path.Dir(name)]; ok && !r.own[r.inProject(name)] {
		return r.fromSuite(path.Join(folder, path.Base(name)))
	}
	return name
}

func (r *goReader) end(err error) {
	var exited *exec.ExitError
	r.ended = err == nil || errors.As(err, &exited) && len(r.packages) > 0
	for _, p := range r.packages {
		if len(p.failed) > 0 { // the run was stopped before the package ended
			p.open = nil
			r.packageFailed(p, "")
		}
	}
}
