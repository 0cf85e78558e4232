package e2e_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
)

// Each of these is one long run: give them -benchtime 1x.

// BenchmarkWorkers is how much sooner three machines finish than one, when each fix takes a model some seconds.
func BenchmarkWorkers(b *testing.B) {
	const repos, issues, thinking = 3, 4, 6 * time.Second
	finish := func(machines int) time.Duration {
		db, a := testenv.Postgres(b), newAgency(b, repos, `"triage": true, "every": "200ms", "maxPerDay": 100`)
		for i := range machines {
			p := a.machine(func() { time.Sleep(thinking) })
			if i == 0 {
				p.Run(0, append([]string{"repo", "add"}, a.dirs...)...)
			}
			defer p.Serve("--queue", db.URL).Kill()
		}
		started := time.Now()
		a.openIssues(issues)
		testenv.Within(b, 10*time.Minute, "every pull request", func() bool { return a.pulls() == repos*issues })
		return time.Since(started)
	}
	one, three := finish(1), finish(3)
	b.ReportMetric(one.Seconds(), "s/one")
	b.ReportMetric(three.Seconds(), "s/three")
	b.ReportMetric(one.Seconds()/three.Seconds(), "times-faster")
}

type footprint struct {
	megabytes   float64
	descriptors int32
	cpu         float64
}

func footprintOf(b *testing.B, server *Process) footprint {
	p, err := process.NewProcess(int32(server.Pid()))
	must(b, err)
	memory, err := p.MemoryInfo()
	must(b, err)
	times, err := p.Times()
	must(b, err)
	descriptors, _ := p.NumFDs() // 0 where the system does not tell
	return footprint{float64(memory.RSS) / 1e6, descriptors, times.User + times.System}
}

// BenchmarkIdleRepositories serves 500 repositories through three rounds of polling.
func BenchmarkIdleRepositories(b *testing.B) {
	const repos, round = 500, 150 * time.Second
	a := newAgency(b, repos, `"every": "1m"`)
	a.openIssues(3)
	p := a.machine(func() {})
	closed := time.Now().Add(6 * time.Hour)
	testenv.Write(b, p.Home, files{"mechanic/config.json": fmt.Sprintf(`{"improve": {"enabled": true, "at": "%02d:00", "until": "%02[1]d:30"}}`, closed.Hour())})
	p.Run(0, append([]string{"repo", "add"}, a.dirs...)...)
	server := p.Serve()
	time.Sleep(2*round + 5*time.Second)
	before, warm := footprintOf(b, server), len(a.hub.Requests())
	b.ReportMetric(float64(githubtest.HourlyLimit-a.hub.Remaining()), "counted-at-start")
	time.Sleep(round)
	after, counted := footprintOf(b, server), 0
	for _, r := range a.hub.Requests()[warm:] {
		if r.Status != http.StatusNotModified {
			counted++
		}
	}
	b.ReportMetric(after.megabytes, "MB")
	b.ReportMetric(float64(after.descriptors), "descriptors")
	b.ReportMetric(100*(after.cpu-before.cpu)/round.Seconds(), "%core")
	b.ReportMetric(float64(len(a.hub.Requests())-warm)/round.Minutes(), "requests/min")
	b.ReportMetric(float64(counted)/round.Hours(), "counted/hour")
}

// BenchmarkSoak runs 2,000 tasks through one server: cascades, repairs by the model, and issues.
func BenchmarkSoak(b *testing.B) {
	const rounds, perRound = 40, 50
	soak := func(rounds int) {
		a := newAgency(b, 1, `"maxPerDay": 1000`)
		p := a.machine(func() {})
		p.Dir = a.dirs[0]
		p.Write(files{"schema.json": "[0]", "api.js": "exports.version = 0;\n"})
		p.Run(0, "config", "set", "probes", "[]")
		p.Run(0, "config", "set", "nodes", `[{"id": "api", "consumes": "schema.json", "owns": ["api.js"], "verify": "true"}]`)
		issues := llmtest.New(b, llmtest.Options{Answer: issueAnswers(func() {})})
		p.Run(0, "config", "set", "issues.model.endpoint", issues.URL)
		p.UseModel(llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
			if strings.Contains(r.Prompt, "+*") {
				return llmtest.Reply{Text: sumFix}
			}
			return llmtest.Reply{Text: Block("", strings.TrimSpace(p.Read("api.js")), "exports.version = "+p.Read("schema.json")+";")}
		}})
		server := p.Serve()
		p.Run(0, "check")
		for round := 1; round <= rounds; round++ {
			for i := range perRound/2 - 1 {
				p.Write(files{"schema.json": fmt.Sprint("[", round*perRound+i, "]"), "sum.js": fmt.Sprint("// ", round, i, "\n", brokenSum)})
				p.Run(0, "fix", "--yes", "--force")
			}
			a.openIssues(2)
			for n := range 2 {
				p.Run(0, "issue", fmt.Sprint(4*round-3+n), "--yes")
			}
			if round == rounds || round%10 == 0 {
				trees, _ := filepath.Glob(filepath.Join(p.State, "*", "*", "tree"))
				now := footprintOf(b, server)
				b.Logf("%4d tasks: %.0f MB, %d descriptors, %d work trees, %.1f MB of state",
					round*perRound, now.megabytes, now.descriptors, len(trees), float64(sizeOf(b, p.State))/1e6)
			}
		}
		// Its stack dump is the only way to count a process's goroutines from outside.
		b.Logf("%4d tasks: %d goroutines", rounds*perRound, strings.Count(server.Quit(), "\ngoroutine "))
	}
	soak(2)
	soak(rounds)
}
