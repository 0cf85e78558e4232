package suite

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// The limits keep one enormous value from filling the screen or a prompt.
const longestMessage, longestValue, mostFrames = 4000, 2000, 20

// failure describes a failed test. One of a whole file has the file's name, which is what FailedToLoad looks for.
func (x *run) failure(id, file string, e event) diagnostic.Diagnostic {
	text := func(s string, limit int) string { return clip.Chars(strings.TrimSpace(x.plain(s)), limit) }
	d := diagnostic.Diagnostic{
		ID: id, Tool: x.Runner, File: file, Line: e.Line, Test: cmp.Or(x.plain(e.Test), file), Trace: x.trace(e.Stack),
		Message: cmp.Or(text(e.Message, longestMessage), "failed"), Expected: text(e.Expected, longestValue), Got: text(e.Got, longestValue),
	}
	if e.File == "" { // as from an early Mocha: file is then the suite's folder
		d.File = ""
	}
	if d.Got == "{}" && !strings.Contains(d.Message, "{}") { // SuperTest compares a text, and reports the body that it did not parse
		d.Expected, d.Got = "", ""
	}
	if at := slices.IndexFunc(d.Trace, func(f diagnostic.Frame) bool { return f.File == file }); at >= 0 {
		d.Line = d.Trace[at].Line
	} else if d.Line == 0 {
		d.Line = declaration(string(x.read(file)), e.Test)
	}
	heading := file
	if e.Test != "" {
		heading += " > " + d.Test
	}
	d.Title = clip.Words(d.Test+": "+d.FirstLine(), 200)
	if oneLine := d.Expected + d.Got; d.Expected != d.Got && len(oneLine) < 100 && !strings.Contains(oneLine, "\n") {
		d.Title = clip.Words(fmt.Sprintf("%s: expected %s, got %s", d.Test, d.Expected, d.Got), 200)
	}
	lines := []string{heading, d.Message}
	if detail := text(e.Detail, longestMessage); detail != "" {
		lines = append(lines, detail)
	} else if d.Expected != d.Got {
		lines = append(lines, "Expected: "+d.Expected, "Got: "+d.Got)
	}
	for _, f := range d.Trace {
		lines = append(lines, fmt.Sprintf("    at %s:%d", f.File, f.Line))
	}
	d.Detail = strings.Join(lines, "\n")
	return d
}

// declaration finds a test's line by the names of its suites and then its own. It is 0 if that is not written out.
func declaration(source, test string) (line int) {
	at := 0
	for name := range strings.SplitSeq(test, " > ") {
		line = 0
		if found := regexp.MustCompile("['\"`]" + regexp.QuoteMeta(name) + "['\"`]").FindStringIndex(source[at:]); found != nil && name != "" {
			at += found[1]
			line = strings.Count(source[:at], "\n") + 1
		}
	}
	return line
}

// plain takes out colours, and the folder that the project happens to be in.
func (x *run) plain(text string) string {
	root := string(x.Request.Dir)
	address := (&url.URL{Scheme: "file", Path: root}).String()
	return strings.NewReplacer(address+"/", "", root+"/", "", "\r\n", "\n").Replace(ansi.Strip(text))
}

// inProject names a file as mechanic does. A runner names it by its URL, its absolute path, or from the suite's folder.
func (x *run) inProject(name string) string {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		name = address.Path
	}
	if !path.IsAbs(name) {
		return path.Join(x.Suite.Dir, name)
	}
	return pathname.Rel(string(x.Request.Dir), name)
}

// fromSuite names one of the project's files from the suite's folder.
func (x *run) fromSuite(name string) string {
	name, _ = filepath.Rel(x.Suite.Dir, name) // both are relative
	return name
}

// placeInStack takes "at f (path:3:7)", "at path:3:7", and Go's "path:3 +0x1d".
var placeInStack = lazy.Regexp(`^\s*(?:at (?:async )?|› )?(?:[^/]*? \()?(.+?):(\d+)(?::\d+)?\)?(?: \+0x\w+.*)?$`)

// trace keeps the places in a stack that are the project's own.
func (x *run) trace(stack string) (frames []diagnostic.Frame) {
	for line := range strings.SplitSeq(ansi.Strip(stack), "\n") {
		m := placeInStack().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		frame := diagnostic.Frame{File: x.inProject(m[1]), Line: diagnostic.Number(m[2])}
		if x.own[frame.File] && !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
	}
	if len(frames) > mostFrames { // the last is the test's own
		frames = append(frames[:mostFrames-1], frames[len(frames)-1])
	}
	return frames
}
