package probe

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// eleven is the shipped probes, each with something to look at. PostgreSQL and PM2 are real.
func eleven(b *testing.B) *Set {
	p := newProject(b)
	b.Setenv("LLM_ENDPOINT", llmtest.New(b, llmtest.Options{}).URL)
	daemon := testenv.PM2(b)
	daemon.Setenv()
	p.write("app.sh", "exec sleep 6000")
	daemon.Run(p.root, "start", "app.sh", "-i", "6")
	for i := range 100 {
		p.write(fmt.Sprint("out/", i), "")
	}
	server := serve(b, "127.0.0.1:0", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, rateLimit(4870)) })
	p.write(config.FileName, fmt.Sprintf(`{"probes": [
		{"name": "ollama", "kind": "model"}, {"name": "neon", "kind": "postgres", "url": %q},
		{"name": "enricher", "kind": "freshness", "path": "out/*"}, {"name": "trend-scanner", "kind": "freshness", "path": "out/1*"},
		{"name": "similarity", "kind": "freshness", "path": "out/2"}, {"name": "content", "kind": "queue", "path": "out"},
		{"name": "github", "kind": "github", "url": %[2]q}, {"name": "pm2", "kind": "pm2"}, {"name": "api", "kind": "http", "url": %[2]q},
		{"name": "disk", "kind": "disk", "maxPercent": 100}, {"name": "memory", "kind": "memory", "maxPercent": 100}]}`,
		testenv.Postgres(b).URL, server.URL))
	s := p.set()
	for _, got := range s.RunAll(b.Context()) {
		if got.State != task.OK {
			b.Fatalf("%s is %s: %s", got.Name, got.State, got.Detail)
		}
	}
	return s
}

// BenchmarkCycle compares a cycle with its slowest probe, timed alone.
func BenchmarkCycle(b *testing.B) {
	s := eleven(b)
	var cycles, slowest time.Duration
	alone := map[*probe]time.Duration{}
	for b.Loop() {
		b.StopTimer()
		for _, p := range s.probes {
			s.run(b.Context(), p, s.now(), true)
			alone[p] += p.Last.Latency
			slowest = max(slowest, alone[p])
		}
		b.StartTimer()
		started := time.Now()
		s.RunAll(b.Context())
		cycles += time.Since(started)
	}
	b.ReportMetric(float64(cycles)/float64(slowest), "cycle/slowest")
}

// BenchmarkIdle estimates the share of a core that the eleven take at their usual
// pace while nothing changes. It counts child processes, and the stand-in servers too.
func BenchmarkIdle(b *testing.B) {
	s := eleven(b)
	cpu := func() (used time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage)
			used += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return used
	}
	const span = 30 * time.Minute
	before := cpu()
	for b.Loop() {
		for _, p := range s.probes {
			for at := time.Duration(0); at < span; at += p.every {
				s.run(b.Context(), p, s.now(), at%(5*time.Minute) == 0) // PM2's cache lasts that long
			}
		}
	}
	b.ReportMetric(100*float64(cpu()-before)/float64(span)/float64(b.N), "%core")
}
