package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func (b *bench) serve() {
	for _, s := range sizes {
		b.serving(b.repository(s.copies), func(server pane) { server.idle("serve " + s.name + " files, idle, each second") })
	}
}

// serving does some work beside a server that has finished its first checks.
func (b *bench) serving(dir string, work func(server pane)) {
	server := b.open(dir, `"msg":"serving"`, b.binary, "serve")
	defer server.close()
	b.askHook(dir, "{}")(0)
	work(server)
}

func (b *bench) askHook(dir, says string, flags ...string) try {
	return func(int) cost {
		cmd := b.command(dir, b.binary, append([]string{"hook"}, flags...)...)
		cmd.Stdin = strings.NewReader(`{"hook_event_name": "PostToolUse"}`)
		return timeProcess(cmd, 0, says)
	}
}

// hook times an agent's hook beside a running mechanic. With no edit the checks have
// nothing to do, so all of that time is what the hook adds. Its floor is git's look at each file.
func (b *bench) hook() {
	wall := func(t try) try { return func(n int) cost { return cost{wall: t(n).wall} } } // Its processor time is mostly the server's.
	pause := func(int) { time.Sleep(300 * time.Millisecond) }
	unedited := func(dir, name string, flags ...string) {
		b.race(11, side{name: "git status", try: b.process(dir, 0, "git", "status")},
			side{"hook, no edit, " + name, wall(b.askHook(dir, "{}", flags...)).after(pause), "50 ms"})
	}
	for _, s := range sizes {
		b.serving(b.typeScriptProject("7.1.2", s.copies), func(server pane) {
			const name = "src/0/internal/util/pipe.ts"
			dir, content := server.dir, read(server.dir, name)
			unedited(dir, comma(251*s.copies)+" files")
			mend := func(n int) {
				save(dir, files{name: content})
				b.askHook(dir, "{}")(n)
				pause(n)
			}
			typeError := func(n int) cost {
				save(dir, files{name: fmt.Sprintf("%sconst wrong: 'w%d' = 1;\n", content, n)})
				return b.askHook(dir, fmt.Sprint("w", n))(n)
			}
			b.race(s.rounds, side{name: "tsc 7.1", try: b.process(dir, 0, "node_modules/.bin/tsc").after(mend)}, side{name: "  after a type error", try: wall(typeError)})
		})
	}
	b.serving(b.repository(10), func(server pane) { unedited(server.dir, "29,190 files, syntax", "--kind", "syntax") })
}

// logLines are what services write: plain, labelled, an access log's and JSON.
const logLines = `2026-03-04T10:11:12.%03[1]dZ INFO GET /api/items/%[1]d 200 in 12 ms
api-1  | [2026-03-04 10:11:12] debug: cache miss for user:%[1]d, loading from db
10.0.0.7 - - [04/Mar/2026:10:11:12 +0000] "GET /assets/app-%[1]d.js HTTP/1.1" 200 5120 "-" "Mozilla/5.0"
{"level":30,"time":1772619072%03[1]d,"pid":41,"hostname":"web","req":{"method":"GET","url":"/cart"},"msg":"request completed"}
`

// logs writes 20 MB a second to a log, with a failure in each megabyte.
func (b *bench) logs() {
	dir := b.project(files{"app.js": "run(1);\n", "app.log": "", configFile: `{"probes": [], "repair": {"logs": ["app.log"]}}`})
	var megabyte []byte
	for i := 0; len(megabyte) < 1e6; i++ {
		megabyte = fmt.Appendf(megabyte, logLines, i%1000)
	}
	megabyte = append(megabyte, "Error: connect ECONNREFUSED 127.0.0.1:5432\n    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)\n"...)
	flood := func(p pane, name string) try {
		return func(int) cost {
			log := need(os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_APPEND, 0))
			defer log.Close()
			const seconds = 3
			start := time.Now()
			c := p.busy(func() {
				for i := range 20 * seconds {
					time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / 20)))
					need(log.Write(megabyte))
				}
				for p.busy(func() { time.Sleep(time.Second) }).cpu > 20*time.Millisecond { // until it has caught up
				}
			})
			c.cpu = time.Duration(float64(c.cpu) * time.Since(start).Seconds() / seconds)
			return c
		}
	}
	save(dir, files{"peer.txt": "Error\n"})
	grep := b.open(dir, "Error", "sh", "-c", "tail -f peer.txt | grep --line-buffered -E 'Error|Traceback|panic:'")
	defer grep.close()
	b.serving(dir, func(server pane) {
		b.race(3, side{name: "tail -f | grep -E", try: flood(grep, "peer.txt")}, side{name: "follow a log at 20 MB/s, each second", try: flood(server, "app.log")})
		b.mechanic(dir, 1, "ECONNREFUSED", "check")(0)
	})
}

// probes asks a service that takes 100 ms to answer. Its floor is one such request.
func (b *bench) probes() {
	service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(100 * time.Millisecond) }))
	defer service.Close()
	var ours []side
	for _, count := range []int{11, 110} {
		var list []string
		for i := range count {
			list = append(list, fmt.Sprintf(`{"name": "p%d", "kind": "http", "url": %q}`, i, service.URL))
		}
		dir := b.project(files{configFile: `{"probes": [` + strings.Join(list, ",") + `]}`})
		ours = append(ours, side{fmt.Sprintf("probes, %d of 100 ms", count), b.mechanic(dir, 0, "ok", "probes"), "1.2"})
	}
	request := func() {
		response, err := http.Get(service.URL)
		must(err)
		response.Body.Close()
	}
	b.race(5, side{name: "one request", try: call(request)}, ours...)
}
