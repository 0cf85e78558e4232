package logs

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"mechanic/internal/text/pathname"
)

func eachLine(text string, wrap func(line string) string) (wrapped string) {
	for line := range strings.Lines(text) {
		wrapped += wrap(strings.TrimSuffix(line, "\n")) + "\n"
	}
	return wrapped
}

func prefixed(prefix, text string) string {
	return eachLine(text, func(line string) string { return strings.TrimRight(prefix+line, " ") })
}

func placeOf(f Failure) string { return fmt.Sprintf("%s:%d", f.File, f.Line) }

func TestEveryWrapperIsReadThrough(t *testing.T) {
	l := newLog(t, sampleFiles)
	for _, sample := range samples {
		wrapped := []string{
			eachLine(sample, func(line string) string {
				return `{"log":` + quoted(line+"\n") + `,"stream":"stderr","time":"2020-01-22T03:04:05.123456789Z"}`
			}),
			eachLine(sample, func(line string) string {
				return `{"__REALTIME_TIMESTAMP":"1579662245000000","_PID":"12","MESSAGE":` + quoted(line) + `}`
			}),
		}
		for _, prefix := range []string{
			"app    | ", "[api] ", "[pod/api-7d/app] ", "@shop/api:dev: ", "web:dev:watch: ", "apps/api dev: ", "03:04:05 web.1  | ",
			"2020-01-22T03:04:05.123456789Z stderr F ", "2020-01-22T03:04:05+00:00 app[web.1]: ", "[0] api-1  | 2020-01-22T03:04:05Z web:dev: ",
		} {
			wrapped = append(wrapped, prefixed(prefix, sample))
		}
		plain := only(t, l, sample)
		for _, text := range wrapped {
			if f := only(t, l, text); f.Signature != plain.Signature || f.Trace != plain.Trace || f.Stamped != (f.At.Year() == 2020) {
				t.Errorf("got %+v in:\n%s", f, text)
			}
		}
	}
}

func TestTracesOfTwoProgramsMayInterleave(t *testing.T) {
	f := follow(t)
	f.expect("")
	python, golang := strings.SplitAfter(prefixed("api  | ", pythonTrace), "\n"), strings.SplitAfter(prefixed("job  | ", goTrace+"exit status 2\n"), "\n")
	var got []string
	for i, line := range python {
		if i < len(golang) {
			line += golang[i]
		}
		f.write(f.Path, line, 0)
		got = append(got, strings.Fields(f.read())...)
	}
	f.add("api  | restarting\n")
	if got := strings.Join(append(got, strings.Fields(f.read())...), " "); got != "a.go×1 a.py×1" {
		t.Errorf("got %q", got)
	}
}

func TestTraceInAQuotedString(t *testing.T) {
	l := newLog(t, sampleFiles)
	const stack = "goroutine 1 [running]:\nruntime/debug.Stack()\n\t/usr/local/go/src/runtime/debug/stack.go:26 +0x5e\nmain.guard()\n\ta.go:11 +0x2e\n" +
		"panic({0x71dec0?, 0xa42e80?})\n\t/usr/local/go/src/runtime/panic.go:860 +0x13a\nmain.f(...)\n\ta.go:3\n"
	const divide = "runtime error: integer divide by zero"
	for text, message := range (tree{
		`{"msg":"recovered","error":"` + divide + `","stack":` + quoted(stack) + `}`:     "panic: " + divide,
		`{"msg":"recovered","error":"` + divide + `","where":` + quoted(stack) + `}`:     "panic: " + divide,
		`level=ERROR msg=recovered error="` + divide + `" stack=` + strconv.Quote(stack): "panic: " + divide,
		"2020/01/22 03:04:05 recovered: no such cart\n" + stack:                          "panic: recovered: no such cart",
		`{"event":"failed","exception":` + quoted(pythonTrace) + `}`:                     "ValueError: bad value",
		`error: job.run is not a function {"stack":` + quoted(nodeTrace) + `}`:           "TypeError: job.run is not a function",
		"{\n  stack: 'TypeError: no\\n' +\n    '    at tick (a.js:3:7)'\n}\n":            "TypeError: no",
	}) {
		if f := only(t, l, text); f.Message != message || f.Line != 3 || f.Count != 1 {
			t.Errorf("got %+v in:\n%s", f, text)
		}
	}
	if got := failuresIn(t, l, "here\ngoroutine 1 [running]:\nmain.f(...)\n\ta.go:3\n"); got != nil {
		t.Errorf("a stack with no panic gave %+v", got)
	}
}

func TestFileIsFoundUnderAnotherPath(t *testing.T) {
	const code = "function total() {\n}\n"
	l := newLog(t, tree{
		"src/cart.js": code, "index.js": code, "server.go": code, "decoder.py": code,
		"apps/api/package.json": "{}", "apps/api/lib/a.js": code, "apps/api/lib/only.js": code, "apps/web/package.json": "{}", "apps/web/lib/a.js": code,
	})
	for _, c := range []struct{ label, frame, want string }{
		{"", "total (/app/src/cart.js:2:1)", "src/cart.js"},
		{"", "total (file:///usr/src/app/index.js:2:1)", "index.js"},
		{"", "total (webpack-internal:///(rsc)/./src/cart.js:2:1)", "src/cart.js"},
		{"", "total (turbopack:///[project]/src/cart.js:2:1)", "src/cart.js"},
		{"", "total (http://localhost:5173/src/cart.js?t=1:2:1)", "src/cart.js"},
		{"", "total (/app/lib/only.js:2:1)", "apps/api/lib/only.js"},
		{"", "total (lib/only.js:2:1)", "apps/api/lib/only.js"},
		{"web-1  | ", "total (/app/lib/a.js:2:1)", "apps/web/lib/a.js"},
		{"@shop/api:dev: ", "total (lib/a.js:2:1)", "apps/api/lib/a.js"},

		{"", "total (/app/lib/a.js:2:1)", ""},
		{"", "total (/app/src/cart.js:90:1)", ""},
		{"", "other (/app/src/cart.js:2:1)", ""},
		{"", "total (/app/dist/index.js:2:1)", ""},
		{"", "total (/app/node_modules/m/index.js:2:1)", ""},
		{"", "total (/opt/go/1.22.0/x64/src/net/http/server.go:2:1)", ""},
		{"", "total (/opt/lib/python3.12/json/decoder.py:2:1)", ""},
		{"", "total (" + pathname.Real(l.Root) + "/deleted/index.js:2:1)", ""},
	} {
		if f := only(t, l, prefixed(c.label, "TypeError: no\n    at "+c.frame+"\n")); f.File != c.want {
			t.Errorf("%s%s: got %q, want %q", c.label, c.frame, f.File, c.want)
		}
	}
}

func TestFailureOutsideTheProjectIsStillOne(t *testing.T) {
	l := newLog(t, tree{
		"a.js":                           "Error.stackTraceLimit = 2; require('@web/app')()",
		"node_modules/@web/app/index.js": "module.exports = () => { require('router')() }",
		"node_modules/router/index.js":   "module.exports = () => { throw new TypeError('bad path') }",
	})
	if f := only(t, l, output(t, l, "node a.js")); f.File != "" || f.Message != "TypeError: bad path" || f.Dependency != "@web/app" {
		t.Errorf("got %+v", f)
	}
	for _, sample := range samples {
		if f := only(t, newLog(t, tree{"b.js": ""}), sample); f.File != "" || f.Message == "" {
			t.Errorf("got %+v", f)
		}
	}
}

func TestCompilersAndBundlers(t *testing.T) {
	l := newLog(t, tree{"go.mod": "module example.com/a", "a.go": "package main\nfunc main() {\none()\ntwo() }", "a.ts": ""})
	const frames = "      at transform (file:///app/node_modules/vite/dist/node.js:1:2)\n"
	for text, want := range (tree{
		output(t, l, "go build ."):                                                    "a.go:3 undefined: one",
		"a.ts(4,9): error TS2304: Cannot find name 'x'.\n":                            "a.ts:4 TS2304: Cannot find name 'x'.",
		"a.ts:4:9 - error TS2304: Cannot find name 'x'.\n":                            "a.ts:4 TS2304: Cannot find name 'x'.",
		"⨯ ./a.ts:1:1\nModule not found: Can't resolve './b'\n> 1 | import './b'\n\n": "a.ts:1 Module not found: Can't resolve './b'",
		"3:04:05 PM [vite] Internal server error: Failed to resolve import\n  Plugin: vite:import-analysis\n  File: a.ts:2:8\n" + frames: "a.ts:2 Internal server error: Failed to resolve import",
		"Error: Transform failed\n\n[PARSE_ERROR] Expected `)`\n   ╭─[ a.ts:5:21 ]\n" + frames:                                           "a.ts:5 Error: Transform failed",
		"Error: Transform failed\na.ts:6:1: ERROR: Expected \")\"\n" + frames:                                                            "a.ts:6 Error: Transform failed",
	}) {
		if f := only(t, l, text); placeOf(f)+" "+f.Message != want {
			t.Errorf("got %+v, want %s", f, want)
		}
	}
}
