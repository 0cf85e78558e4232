package logs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/pathname"
)

type tree = map[string]string

// newLog makes a project that is reached through a link and has an awkward name.
func newLog(t testing.TB, sources tree) Log {
	t.Helper()
	dir := t.TempDir()
	testenv.Write(t, dir+"/café (100%) copy", sources)
	must(t, os.Symlink("café (100%) copy", dir+"/link"))
	return Log{Path: filepath.Join(t.TempDir(), "app.log"), Root: dir + "/link", Eager: true}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output is what a command writes as it fails.
func output(t testing.TB, l Log, command string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = cmp.Or(l.Dir, l.Root)
	out, _ := cmd.CombinedOutput()
	return string(out)
}

func failuresIn(t testing.TB, l Log, text string) []Failure {
	t.Helper()
	must(t, os.WriteFile(l.Path, []byte(text), 0o600))
	failures, _, err := l.Read(Position{})
	must(t, err)
	return failures
}

func only(t testing.TB, l Log, text string) Failure {
	t.Helper()
	failures := failuresIn(t, l, text)
	if len(failures) != 1 {
		t.Fatalf("got %d failures %+v in:\n%s", len(failures), failures, text)
	}
	return failures[0]
}

func TestRealPrograms(t *testing.T) {
	address := testenv.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	const refused = "connection refused"
	for name, c := range map[string]struct {
		command                      string
		sources                      tree
		place, message, outage, hint string
	}{
		"CommonJS": {"node a.js", tree{"a.js": "require('m')(function job() {\n  total += 1\n})", "node_modules/m/index.js": "module.exports = f => [1].map(f)"},
			"a.js:2", "ReferenceError: total is not defined", "", ""},
		"thrown in a dependency": {"node a.js", tree{"a.js": "\nrequire('m')()", "node_modules/m/index.js": "module.exports = () => null.x"}, "a.js:2", "TypeError: Cannot", "", ""},
		"ES module rejection":    {"node a.mjs", tree{"a.mjs": "(async () => {\n await 0; throw new RangeError('two\\nlines') })()"}, "a.mjs:2", "RangeError: two", "", ""},
		"syntax":                 {"node a.js", tree{"a.js": "require('./b.js')", "b.js": "\n\nlet x = (1;"}, "b.js:3", "SyntaxError", "", ""},
		"syntax at the end":      {"node a.mjs", tree{"a.mjs": "if (1) {\n"}, "a.mjs:2", "SyntaxError: Unexpected end", "", ""},
		"broken JSON":            {"node a.js", tree{"a.js": "require('./b.json')", "b.json": "{"}, "b.json:0", "SyntaxError", "", ""},
		"missing import":         {"node a.mjs", tree{"a.mjs": "import './gone.mjs'"}, "a.mjs:0", "Error [ERR_MODULE_NOT_FOUND]", "", ""},
		"missing require":        {"node a.js", tree{"a.js": "require('./gone')"}, "a.js:1", "Error: Cannot find module './gone'", "", ""},
		"thrown string":          {"node a.js", tree{"a.js": "\nthrow 'boom'"}, "a.js:2", "Uncaught boom", "", ""},
		"logged in colour":       {"FORCE_COLOR=1 node a.js", tree{"a.js": "console.error('failed:', new TypeError('no'))"}, "a.js:1", "TypeError: no", "", ""},
		"logged in an object":    {"node a.js", tree{"a.js": "console.error({id: 1, err: new TypeError('no'), b: 2})"}, "a.js:1", "TypeError: no", "", ""},
		"quotes an outage":       {"node a.js", tree{"a.js": "if (JSON.parse('{').code === 'ECONNREFUSED') {}"}, "a.js:1", "SyntaxError", "", ""},
		"unheard error event":    {"node a.js", tree{"a.js": "const e = new Error('bad row')\nnew (require('events'))().emit('error', e)"}, "a.js:1", "Error: bad row", "", ""},
		"unheard outage":         {"node a.js", tree{"a.js": "require('net').connect(" + port + ", '127.0.0.1')"}, ":0", "Error: connect ECONNREFUSED", refused, ""},
		"fetch":                  {"node a.js", tree{"a.js": "fetch('http://" + address + "')"}, ":0", "TypeError: fetch failed", refused, ""},
		"AggregateError": {"node a.js", tree{"a.js": "require('net').connect(" + port + ", '127.0.0.1').on('error', e => { throw new AggregateError([e]) })"},
			"a.js:1", "AggregateError", refused, ""},

		"python":        {"python3 a.py", tree{"a.py": "import json\ndef f():\n  json.loads('')\nf()"}, "a.py:3", "json.decoder.JSONDecodeError", "", ""},
		"python syntax": {"python3 a.py", tree{"a.py": "\nx = (1"}, "a.py:2", "SyntaxError", "", ""},
		"python import": {"python3 a.py", tree{"a.py": "import gone"}, "a.py:1", "ModuleNotFoundError", "", ""},
		"python cause": {"python3 a.py", tree{"a.py": "import socket\ntry: socket.create_connection(('127.0.0.1', " + port + "))\nexcept OSError as e: raise RuntimeError('db') from e"},
			"a.py:3", "RuntimeError: db", refused, ""},
		"python handler": {"python3 a.py", tree{"a.py": "try: raise ConnectionRefusedError()\nexcept OSError: retry()"}, "a.py:2", "NameError", "", ""},
		"python group": {"python3 a.py", tree{"a.py": "try: 1/0\nexcept Exception as e: kept = e\nraise ExceptionGroup('jobs', [kept])"},
			"a.py:1", "ZeroDivisionError", "", ""},

		"go": {"go run -trimpath .", tree{"go.mod": "module example.com/a", "a.go": "package main\nfunc main() {\ndefer func() { panic(recover()) }()\nvar m map[int]int\nm[0] = 1 }"},
			"a.go:5", "panic: assignment to entry in nil map", "", ""},

		"bash":        {"bash 'my job.sh'", tree{"my job.sh": "\n\nnope"}, "my job.sh:3", "nope: command not found", "", ""},
		"bash syntax": {"bash ./a.sh", tree{"a.sh": "if then"}, "a.sh:1", "syntax error", "", ""},
		"sh":          {"sh job", tree{"job": "\nnope"}, "job:2", "nope: ", "", ""},
		"bare node":   {"bash a.sh", tree{"a.sh": "PATH=/nowhere\nnode a.js"}, "a.sh:2", "node: command not found", "", "PATH"},
		"env node":    {"env PATH=/nowhere node", tree{"a.js": ""}, ":0", "env: ", "", "PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLog(t, c.sources)
			text := output(t, l, c.command)
			f := only(t, l, "starting\n"+text+"again\n"+text)
			if fmt.Sprintf("%s:%d", f.File, f.Line) != c.place || !strings.HasPrefix(f.Message, c.message) || f.Count != 2 ||
				f.Outage != c.outage || !strings.Contains(f.Hint, c.hint) || (f.Hint == "") != (c.hint == "") || strings.Contains(f.Trace, "again") {
				t.Errorf("got %+v in:\n%s", f, text)
			}
			if f.Language == "node" && f.Outage != "" && f.Address != address {
				t.Errorf("got address %q, want %s", f.Address, address)
			}
		})
	}
}

func TestWhatIsNoFailureOfTheProject(t *testing.T) {
	l := newLog(t, tree{
		"a.js": "console.trace('here'); process.emitWarning('old')", "a.py": "raise KeyboardInterrupt",
		"a.go": "", "a.sh": "",
	})
	text := output(t, l, "node --trace-warnings a.js; python3 a.py") + "2020/01/02 03:04:05 a.go:12: started\na.sh:3: started\nworker: 3: started\n"
	if got := failuresIn(t, l, text); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestRelativePathsStartFromTheProcess(t *testing.T) {
	l := newLog(t, tree{"a.sh": "", "jobs/a.sh": "nope"})
	l.Dir = l.Root + "/jobs"
	if f := only(t, l, output(t, l, "bash a.sh")); f.File != "jobs/a.sh" {
		t.Errorf("got %+v", f)
	}
}

func TestSourceMaps(t *testing.T) {
	for name, kind := range map[string]api.SourceMap{"inline": api.SourceMapInline, "linked": api.SourceMapLinked, "sibling": api.SourceMapExternal} {
		t.Run(name, func(t *testing.T) {
			l := newLog(t, tree{"src/a.ts": "import m from 'm'\ntype T = number\n\n  m(1 as T)", "node_modules/m/index.js": "export default () => globalThis.no.x"})
			api.Build(api.BuildOptions{AbsWorkingDir: pathname.Real(l.Root), EntryPoints: []string{"src/a.ts"}, Outfile: "dist/a.js", Bundle: true, MinifyWhitespace: true, Sourcemap: kind, Write: true})
			text := output(t, l, "node dist/a.js")
			if got, want := only(t, l, text).Frames[0], (Frame{File: "src/a.ts", Line: 4, Column: 3, Built: "dist/a.js"}); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			testenv.Write(t, l.Root, tree{"dist/a.js": "", "dist/a.js.map": `{"version":3,"sources":[],"mappings":"AEAA"}`})
			if f := only(t, l, text); f.File != "dist/a.js" {
				t.Errorf("with a damaged map, got %+v", f)
			}
		})
	}
}

const (
	nodeTrace   = "TypeError: job.run is not a function\n    at tick (a.js:3:7)\n    at node:internal/timers:1:2\n"
	pythonTrace = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    f()\nKeyError: 'a'\n\n" +
		"During handling of the above exception, another exception occurred:\n\n" +
		"Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n    g()\nValueError: bad value\n"
	goTrace    = "panic: oh no\n\ngoroutine 1 [running]:\nmain.f(...)\n\ta.go:3\nmain.main()\n\ta.go:9 +0x1d\n"
	shellTrace = "a.sh: line 3: nope: command not found\n"
)

var (
	samples     = []string{nodeTrace, pythonTrace, goTrace, shellTrace}
	sampleFiles = tree{"a.js": "", "a.py": "", "a.go": "", "a.sh": ""}
)

func quoted(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

func TestPrefixesChangeNothingButTheTime(t *testing.T) {
	l := newLog(t, sampleFiles)
	local, utc := time.Date(2020, 1, 22, 3, 4, 5, 0, time.Local), time.Date(2020, 1, 22, 3, 4, 5, 0, time.UTC)
	for prefix, want := range map[string]time.Time{
		"2020-01-22T03:04:05: ":                             local,
		"2020-01-22 04:04:05.120 +01:00: ":                  utc,
		"22-01-2020 03:04 +00:00: ":                         utc.Add(54 * time.Second),
		"1/22/2020, 3:04:05 AM: ":                           local,
		"[2020-01-22T03:04:05.000Z] ":                       utc,
		"2020/01/22 03:04:05 ":                              local,
		"1579662245000: ":                                   utc,
		"\x1b[31m0|my app  | \x1b[39m2020-01-22T03:04:05: ": local,
		"2020-01-22T03:04:05+0000 host app[12]: ":           utc,
		"Jan 22 03:04:05 host app: ":                        local,
		"Monday, January 2nd 3:04 pm: ":                     {},
		"2999-01-22T03:04:05: ":                             {},
		"api-1  | ":                                         {},
		"":                                                  {},
	} {
		for _, sample := range samples {
			plain := only(t, l, sample)
			text := "\uFEFF" + prefix + strings.ReplaceAll(strings.TrimSuffix(sample, "\n"), "\n", "\r\n"+prefix)
			must(t, os.WriteFile(l.Path, []byte(text), 0o600))
			written := utc.AddDate(0, 1, 0)
			must(t, os.Chtimes(l.Path, written, written))
			got, _, err := l.Read(Position{})
			if err != nil || len(got) != 1 || got[0].Signature != plain.Signature || got[0].Trace != plain.Trace || got[0].Line != 3 {
				t.Fatalf("got %+v, %v in:\n%s", got, err, text)
			}
			if f := got[0]; f.Stamped == want.IsZero() || !f.At.Truncate(time.Second).Equal(cmp.Or(want, written)) {
				t.Errorf("%q: got %v, stamped %v", prefix, f.At, f.Stamped)
			}
		}
	}
}

func TestLaterTimestampDatesATraceWithoutOne(t *testing.T) {
	f := only(t, newLog(t, sampleFiles), nodeTrace+"2020-01-22T03:04:05Z started\n")
	if !f.Stamped || f.At.Year() != 2020 {
		t.Errorf("got %+v", f)
	}
}

func TestJSONLines(t *testing.T) {
	l := newLog(t, sampleFiles)
	pm2 := func(chunk string) string {
		return `{"message":` + quoted(chunk) + `,"timestamp":"2020-01-22T03:04:05.000Z","type":"err","app_name":"a"}` + "\n"
	}
	pino := `{"level":50,"time":1579662245000,"err":{"type":"TypeError","stack":` + quoted(nodeTrace) + `},"msg":"failed"}` + "\n"
	winston := `{"error":"text","message":` + quoted("uncaught\n"+nodeTrace) + `,"stack":` + quoted(nodeTrace) + `,"timestamp":"2020-01-22 03:04:05"}`
	cases := map[string]string{pino: nodeTrace, pm2(pino): nodeTrace, winston: nodeTrace}
	for _, sample := range samples {
		for cut := range sample {
			cases[pm2(sample[:cut])+pm2(sample[cut:])] = sample
		}
	}
	for text, sample := range cases {
		if f := only(t, l, text); f.Signature != only(t, l, sample).Signature || f.Count != 1 || f.At.Year() != 2020 {
			t.Errorf("got %+v in:\n%s", f, text)
		}
	}
	f := only(t, l, `{"err":{"stack":`+quoted(nodeTrace)+`,"aggregateErrors":[{"message":"connect ECONNREFUSED ::1:5432"}]}}`)
	if f.Outage == "" || f.Address != "[::1]:5432" || f.File != "a.js" {
		t.Errorf("got %+v", f)
	}
}

func TestOutagesAndHints(t *testing.T) {
	l := newLog(t, sampleFiles)
	for text, want := range (tree{
		"Error: getaddrinfo ENOTFOUND db.example":                                                     "DNS lookup failed db.example",
		"Error: listen EADDRINUSE: address already in use :::3000":                                    "address in use [::]:3000",
		"dial tcp [::1]:5432: connect: connection refused":                                            "connection refused [::1]:5432",
		"read tcp 10.0.0.1:50123->10.0.0.2:5432: read: connection reset by peer":                      "connection reset 10.0.0.2:5432",
		"Can't reach database server at `db.example`:`5432`":                                          "connection refused db.example:5432",
		`connection to server at "localhost" (::1), port 5432 failed: Connection refused`:             "connection refused localhost:5432",
		"HTTPConnectionPool(host='api.example', port=80): ConnectTimeoutError":                        "connection timed out api.example:80",
		"curl: (7) Failed to connect to localhost port 3000 after 0 ms: Connection refused":           "connection refused localhost:3000",
		"TypeError: fetch failed\n    at async poll (a.js:3:7)":                                       "connection failed ",
		"AggregateError\n    at internalConnectMultiple (node:net:1:2)\n    at async poll (a.js:3:7)": "connection failed ",
		"a.sh: line 3: echo: write error: No space left on device":                                    "disk full ",
		"a.sh: line 3: declare: -A: invalid option\ndeclare: usage: declare [-afFirtx] [-p]":          " bash 4",
		"a.sh: line 3: ${name,,}: bad substitution":                                                   " bash 4",
		"a.sh: line 3: syntax error near unexpected token `>'\na.sh: line 3: `job &>> log'":           " bash 4",
		"a.sh: line 3: ${a b}: bad substitution":                                                      " ",
	}) {
		f := only(t, l, text)
		got := f.Outage + " " + f.Address
		if strings.Contains(f.Hint, "bash 4") {
			got += "bash 4"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSignature(t *testing.T) {
	l := newLog(t, sampleFiles)
	signature := func(message, frame string) string { return only(t, l, message+"\n    at "+frame+"\n").Signature }
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Error: job 12 (pid 4411) failed at 2020-01-22T03:04:05Z", "Error: job 907 (pid 5) failed at 2021-11-02T13:14:15Z", true},
		{"Error: no row 1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "Error: no row fec0bd7f-11c0-43da-975e-2a8ad9ebae0b", true},
		{"Error: no user 'one' at https://a.example/x", "Error: no user 'two' at https://a.example/y", true},
		{"ReferenceError: a1 is not defined", "ReferenceError: a2 is not defined", false},
		{"TypeError: Cannot read properties of null (reading 'a')", "TypeError: Cannot read properties of null (reading 'b')", false},
	} {
		if same := signature(c.a, "tick (a.js:3:7)") == signature(c.b, "Timeout.tick [as _onTimeout] (a.js:40:1)"); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
}

func TestHugeLinesAndTracesAreBounded(t *testing.T) {
	l := newLog(t, sampleFiles)
	f := only(t, l, "Error: "+strings.Repeat("token-1234 ", 9000)+"\n"+strings.Repeat("    at f (a.js:3:7)\n", 5000))
	if len(f.Trace) > 10<<10 || len(f.Frames) != 1 || !strings.HasSuffix(f.Message, " token-1234 …") {
		t.Errorf("got a trace of %d bytes, %d frames, and %q", len(f.Trace), len(f.Frames), f.Message)
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
		f.Add(`{"app_name":"a","message":` + quoted(sample[:30]) + "}\n0|a | 2020-01-22 03:04: \x1b[31m" + sample)
	}
	f.Add("/a.js:1\nthrow 1\n^\n1\n\nNode.js v20\n  + Exception Group " + pythonHeading + "\n  |   File \"a.py\", line 1\n  | E: x\nECONNRESET")
	root := newLog(f, sampleFiles).Root
	f.Fuzz(func(t *testing.T, text string) {
		r := collector{project: newProject(root, ""), latest: map[string]occurrence{}}
		for _, found := range findTraces(splitLines(text, 0)) {
			if found.start > found.end || found.end > int64(len(text)) {
				t.Fatalf("a trace runs from %d to %d", found.start, found.end)
			}
			if failure, ok := r.project.failureOf(found); ok {
				r.count(failure, found, time.Now())
			}
		}
		for _, failure := range r.failures() {
			_, inProject := sampleFiles[failure.File]
			if shown := failure.Message + failure.Trace; !utf8.ValidString(shown) || strings.ContainsAny(shown, "\x1b\r\x00") || failure.File != "" && !inProject {
				t.Fatalf("got %+v", failure)
			}
		}
	})
}

func TestErrorWithAnUnusualNameIsNotJoinedToAnEarlierOne(t *testing.T) {
	got := failuresIn(t, newLog(t, sampleFiles), "Error: connect ECONNREFUSED 127.0.0.1:5432\nretrying\nNoSuchKey: gone\n    at f (a.js:3:7)\n")
	if len(got) != 2 || got[1].Message != "NoSuchKey: gone" || got[1].Outage != "" {
		t.Errorf("got %+v", got)
	}
}

func TestRememberedPrefixesAreThoseOfThePatterns(t *testing.T) {
	words := strings.Fields(`2026-03-04 10:11:12 10:11:12.345Z 1772619072 [04/03/2026 10:11] 10:11: +01:00 -0800 4th January Feb March Apr May June Aug Sep Oct
		Nov Dec Mon, Tuesday Wed Fri Sat Sunday am AM pm PM Z UTC GMT+1 GET app[12]: error: - [api] [api ] ]: 0|my 1|api| | api-1 apps/api 3d/web . dev: @shop/api:dev: stderr F`)
	words = append(words, "") // for two spaces
	random, r := rand.New(rand.NewPCG(1, 2)), newPrefixReader()
	for range 50_000 {
		var parts []string
		for range 1 + random.IntN(5) {
			parts = append(parts, words[random.IntN(len(words))])
		}
		head := strings.Join(parts, " ")
		if got, want := r.stamps.in(beforeOtherWords(head)), findStamp(head); got != want {
			t.Fatalf("%q has its stamp at %v, want %v", head, got, want)
		}
		for _, memo := range []*formatMemo[int]{r.labels, r.senders} {
			if got, want := memo.in(possibleLabel(head)), memo.find(head); got != want {
				t.Fatalf("%q has a label of %d bytes, want %d", head, got, want)
			}
		}
	}
}
