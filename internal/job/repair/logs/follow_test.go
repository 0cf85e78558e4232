package logs

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
)

// follower passes its position through JSON each time, as a restart would.
type follower struct {
	testing.TB
	Log
	at Position
}

func follow(t testing.TB) *follower {
	f := &follower{TB: t, Log: newLog(t, sampleFiles)}
	f.Eager = false
	return f
}

func (f *follower) write(path, text string, age time.Duration) {
	f.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(f.TB, err)
	defer file.Close()
	_, err = file.WriteString(text)
	must(f.TB, err)
	must(f.TB, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

// add writes as if long enough ago for the log to count as still.
func (f *follower) add(text string) { f.write(f.Path, text, time.Minute) }

// read names each failure by its file and count.
func (f *follower) read() string {
	f.Helper()
	failures, to, err := f.Read(f.at)
	must(f.TB, err)
	stored, err := json.Marshal(to)
	must(f.TB, err)
	f.at = Position{}
	must(f.TB, json.Unmarshal(stored, &f.at))
	var names []string
	for _, failure := range failures {
		names = append(names, fmt.Sprint(failure.File, "×", failure.Count))
	}
	return strings.Join(names, " ")
}

func (f *follower) expect(want string) {
	f.Helper()
	if got := f.read(); got != want {
		f.Fatalf("got %q, want %q", got, want)
	}
}

func TestEachOccurrenceIsReadOnce(t *testing.T) {
	f := follow(t)
	f.expect("")
	f.add(nodeTrace + shellTrace + nodeTrace)
	f.expect("a.sh×1 a.js×2")
	f.expect("")
	for range 60 {
		f.add("all is well\n")
		f.expect("")
		f.add(nodeTrace)
		f.expect("a.js×1")
	}
}

func TestRotationByRename(t *testing.T) {
	f := follow(t)
	f.add(nodeTrace)
	f.expect("a.js×1")
	must(t, os.Rename(f.Path, f.Path+".1"))
	f.write(f.Path+".1", goTrace, time.Minute)
	f.expect("a.go×1")
	f.write(f.Path+".1", pythonTrace, 0)
	f.add(nodeTrace)
	f.expect("a.py×1 a.js×1")
	f.expect("")
}

func TestCopyAndTruncate(t *testing.T) {
	for name, regrowth := range map[string]int{"shorter": 1, "regrown": 50} {
		t.Run(name, func(t *testing.T) {
			f := follow(t)
			f.add(nodeTrace)
			f.expect("a.js×1")
			f.add(goTrace)
			f.write(strings.TrimSuffix(f.Path, ".log")+"__2020-01-22.log", testenv.Read(t, "/", f.Path), 0)
			must(t, os.Truncate(f.Path, 0))
			f.add(strings.Repeat(shellTrace, regrowth))
			f.expect(fmt.Sprint("a.go×1 a.sh×", regrowth))
		})
	}
}

func TestLogOverwrittenWithTheSameFailure(t *testing.T) {
	f := follow(t)
	for _, age := range []time.Duration{time.Hour, time.Minute} {
		must(t, os.WriteFile(f.Path, nil, 0o600))
		f.write(f.Path, nodeTrace, age)
		f.expect("a.js×1")
		f.expect("")
	}
	touched := time.Now().Add(-10 * time.Second)
	must(t, os.Chtimes(f.Path, touched, touched))
	f.expect("")
	f.expect("")
}

func TestHalfWrittenTraceIsReadWholeAndOnce(t *testing.T) {
	l := newLog(t, sampleFiles)
	withCause := "Error: no\n    at f (a.js:3:7) {\n  [cause]: Error: connect ECONNREFUSED 127.0.0.1:5432\n}\n"
	for _, sample := range append([]string{withCause}, samples...) {
		want := only(t, l, sample)
		for cut := range sample {
			must(t, os.WriteFile(l.Path, []byte(sample[:cut]), 0o600))
			file, err := os.Open(l.Path)
			must(t, err)
			r := collector{project: newProject(l.Root, ""), latest: map[string]occurrence{}}
			at, err := r.readPart(file, Position{}, int64(cut), time.Now(), true)
			must(t, err)
			must(t, os.WriteFile(l.Path, []byte(sample), 0o600))
			_, err = r.readPart(file, at, int64(len(sample)), time.Now(), false)
			must(t, err)
			must(t, file.Close())
			if got := r.failures(); len(got) != 1 || got[0].Count != 1 || got[0].Trace != want.Trace {
				t.Errorf("cut after %q: got %+v", sample[:cut], got)
			}
		}
	}
}

func TestTraceThatGoesOnAfterAPauseIsNotCountedAgain(t *testing.T) {
	f := follow(t)
	f.add("TypeError: no\n")
	f.expect("")
	f.add("    at f (a.js:3:7)\n")
	f.expect("a.js×1")
	f.add("    at g (a.js:9:1)\n")
	f.expect("")
}

func TestHeldTraceComesWithNoFurtherWrite(t *testing.T) {
	f := follow(t)
	f.write(f.Path, nodeTrace, settleTime*9/10)
	testenv.Eventually(t, "the held trace", func() bool { return f.read() == "a.js×1" })
	f.expect("")
}

func TestOnlyTheEndsOfAHugeLogAreRead(t *testing.T) {
	f := follow(t)
	f.add(pythonTrace)
	must(t, os.Truncate(f.Path, 2<<30))
	f.add(nodeTrace)
	f.expect("a.js×1")

	f.add(goTrace + "flood\n")
	must(t, os.Truncate(f.Path, 3<<30))
	f.add(pythonTrace)
	must(t, os.Truncate(f.Path, 4<<30))
	f.add(shellTrace)
	if _, to, _ := f.Read(f.at); to.Unread < 1<<30 {
		t.Errorf("%d bytes are said to be unread", to.Unread)
	}
	f.expect("a.go×1 a.sh×1")
}

const noise = "INFO request handled in 12ms\n"

func TestEveryFailureInABusyLogIsReadOnce(t *testing.T) {
	f := follow(t)
	f.expect("")
	// So many traces that the edges of parts fall inside some.
	f.add(strings.Repeat(noise, partSize/len(noise)) + strings.Repeat(pythonTrace+nodeTrace, 9000) + goTrace + strings.Repeat(noise, partSize/len(noise)))
	f.expect("a.py×9000 a.js×9000 a.go×1")
}

func TestTrimmingRevivesNothingAndHidesNothing(t *testing.T) {
	quiet := func(lines int) string { return strings.Repeat(noise, lines) }
	for name, c := range map[string]struct{ lost, kept, added, want string }{
		"by lines":           {quiet(45), quiet(5) + nodeTrace + quiet(5), "", ""},
		"by bytes":           {quiet(45) + noise[:9], noise[9:] + nodeTrace, "", ""},
		"of nothing":         {"", quiet(5) + nodeTrace, "", ""},
		"of a long log":      {quiet(5000), quiet(5000) + nodeTrace + quiet(300), goTrace, "a.go×1"},
		"of a crash loop":    {strings.Repeat(nodeTrace, 500), strings.Repeat(nodeTrace, 300), "", ""},
		"and the same again": {quiet(45), quiet(5) + nodeTrace + quiet(5), nodeTrace + quiet(5), "a.js×1"},
		"to nothing":         {quiet(45) + nodeTrace, "", nodeTrace, "a.js×1"},
	} {
		t.Run(name, func(t *testing.T) {
			f := follow(t)
			f.add(c.lost + c.kept)
			f.read()
			f.write(f.Root+"/trimmed", c.kept+c.added, time.Minute)
			must(t, os.Rename(f.Root+"/trimmed", f.Path))
			f.expect(c.want)
			f.add(shellTrace)
			f.expect("a.sh×1")
		})
	}
}

func TestCrashLoopUnderPM2IsOneFailure(t *testing.T) {
	t.Parallel()
	// Without a delay, PM2 may close a log before it has written the trace.
	l := newLog(t, tree{"job.js": "setTimeout(function tick() {\n  total += 1\n})", "apps.json": `{"apps": [
		{"name": "plain", "script": "job.js", "restart_delay": 500},
		{"name": "timed", "script": "job.js", "restart_delay": 500, "log_date_format": "DD-MM-YYYY HH:mm Z"},
		{"name": "json", "script": "job.js", "restart_delay": 500, "log_type": "json"},
		{"name": "cluster", "script": "job.js", "restart_delay": 500, "exec_mode": "cluster", "merge_logs": true}]}`})
	pm2 := testenv.PM2(t)
	pm2.Run(l.Root, "start", "apps.json")
	l.Eager = false
	signatures := map[string]bool{}
	for _, app := range []string{"plain", "timed", "json", "cluster"} {
		l.Path = pm2.Home + "/logs/" + app + "-error.log"
		var at Position
		count := 0
		testenv.Eventually(t, "two crashes of "+app, func() bool {
			failures, to, err := l.Read(at)
			must(t, err)
			for _, f := range failures {
				if f.File != "job.js" || f.Line != 2 || f.Stamped != (app == "timed" || app == "json") {
					t.Fatalf("%s: got %+v", app, f)
				}
				signatures[f.Signature] = true
				count += f.Count
			}
			at = to
			return count >= 2
		})
	}
	if len(signatures) != 1 {
		t.Errorf("got signatures %v", signatures)
	}
}

func TestLogThatIsNoFile(t *testing.T) {
	if _, _, err := (Log{Path: t.TempDir()}).Read(Position{}); err == nil || !strings.Contains(err.Error(), "*.log") {
		t.Errorf("a folder gave %v", err)
	}
	if got, _, err := (Log{Path: os.DevNull}).Read(Position{}); got != nil || err != nil {
		t.Errorf("%s gave %v, %v", os.DevNull, got, err)
	}
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat(strings.Repeat("2020-01-22T03:04:05: GET /persons 200 in 12 ms\n", 20)+nodeTrace, 300)
	for name, hole := range map[string]int64{"300KB": 0, "2GB": 2 << 30} {
		f := follow(b)
		f.add("")
		must(b, os.Truncate(f.Path, hole))
		f.add(text)
		b.Run("first/"+name, func(b *testing.B) {
			for b.Loop() {
				_, f.at, _ = f.Read(Position{})
			}
		})
		b.Run("unchanged/"+name, func(b *testing.B) {
			for b.Loop() {
				_, _, _ = f.Read(f.at)
			}
		})
	}
}

func BenchmarkBusyLog(b *testing.B) {
	var text []byte
	for i := range 2500 {
		text = fmt.Appendf(text, `2026-03-04T10:11:12.%03[1]dZ INFO GET /api/items/%[1]d 200 in 12 ms
api-1  | [2026-03-04 10:11:12] debug: cache miss for user:%[1]d, loading from db
10.0.0.7 - - [04/Mar/2026:10:11:12 +0000] "GET /assets/app-%[1]d.js HTTP/1.1" 200 5120 "-" "Mozilla/5.0"
{"level":30,"time":1772619072%03[1]d,"pid":41,"hostname":"web","req":{"method":"GET","url":"/cart"},"msg":"request completed"}
`, i%1000)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		findTraces(splitLines(string(text), 0))
	}
}
