package watch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"mechanic/internal/tree/files"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkLargeTree measures a tree of 30,000 files. Run it with -benchtime 20x.
func BenchmarkLargeTree(b *testing.B) {
	const size = 30_000
	root := project(b, manyFiles(size, "0")).root
	anyFile := func() int { return rand.N(size) }
	b.Run("start", func(b *testing.B) {
		for b.Loop() {
			w, err := prepare(Options{Set: files.Set{Root: root}})
			if err != nil {
				b.Fatal(err)
			}
			w.notifier.close()
		}
	})
	for _, c := range []struct {
		name   string
		budget int
		pick   func() int
	}{{"watched", 0, anyFile}, {"polled", pollEverything, anyFile}, {"promoted", 64, func() int { return 0 }}} {
		b.Run("save/"+c.name, func(b *testing.B) {
			f := warm(b, root, c.budget)
			var took []time.Duration
			for b.Loop() { // Each save follows a batch, which is the worst moment for polling.
				i, began := c.pick(), time.Now()
				name := fmt.Sprintf("p%d/d%d/f%d.js", i/300, i/15, i)
				f.save(name, "1")
				f.expect(name)
				took = append(took, time.Since(began))
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
		})
		b.Run("idle/"+c.name, func(b *testing.B) {
			warm(b, root, c.budget)
			before := cpuTime()
			for b.Loop() {
				time.Sleep(pollEvery / 5)
			}
			b.ReportMetric(100*(cpuTime()-before).Seconds()/b.Elapsed().Seconds(), "%core")
		})
	}
}

// warm returns once the watcher has put its watches in place.
func warm(b *testing.B, root string, budget int) *fixture {
	f := (&fixture{TB: b, root: root}).start(Options{Budget: budget})
	f.save("p0/d0/f0.js", "1")
	f.expect("p0/d0/f0.js")
	return f
}
