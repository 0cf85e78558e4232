package main

import (
	"fmt"
	"path/filepath"
	"runtime"
)

// fewWatches starts a program that can watch only a few folders. On Linux the limit
// belongs to a user namespace, so lowering it touches no other process.
func fewWatches() []string {
	if runtime.GOOS == "linux" {
		return []string{"unshare", "--map-root-user", "sh", "-c", `echo 64 >/proc/sys/user/max_inotify_watches && exec "$0"`}
	}
	return []string{"sh", "-c", `ulimit -n 256 && exec "$0"`}
}

// console drives the real console. Its floor is a program that only echoes, since tmux takes time too.
func (b *bench) console() {
	small := b.commit(b.project(files{"echoed": "ready\n"}))
	firstFrame := func(ready string, command ...string) try {
		return func(n int) cost {
			var p pane
			c := call(func() { p = b.open(small, ready, command...) })(n)
			p.close()
			return cost{wall: c.wall}
		}
	}
	tail := []string{"tail", "-f", "echoed"}
	b.race(11, side{name: "tail -f", try: firstFrame("ready", tail...)}, side{"console, first frame", firstFrame("Tasks", b.binary), "100 ms"})

	echo := b.open(small, "ready", tail...)
	defer echo.close()
	floor := side{name: "tail -f", try: func(n int) cost {
		shown := fmt.Sprintln("save", n)
		text := read(small, "echoed") + shown
		return echo.timeSave(n, "echoed", text, shown, text, "")
	}}
	for _, s := range sizes {
		dir := b.repository(s.copies)
		b.timeFindings(dir, floor, side{name: "save to finding, " + s.name + " files, p95", target: "100 ms"}, s.copies == 1, b.binary)
		if s.copies > 1 {
			b.timeFindings(dir, floor, side{name: "  polled, p95", target: "2 s"}, false, append(fewWatches(), b.binary)...)
		}
	}
}

// timeFindings saves broken files beside random ones, each until its name is on screen.
func (b *bench) timeFindings(dir string, floor, ours side, idle bool, command ...string) {
	names, random := need(filesIn(dir)), newRandom()
	console := b.open(dir, "Tasks", command...)
	defer console.close()
	ours.try = func(n int) cost {
		name := fmt.Sprintf("s%d.js", n)
		return console.timeSave(n, filepath.Join(filepath.Dir(pick(random, names)), name), "run(1;\n", name, "run(1);\n", "")
	}
	b.raceAt(95, 20, floor, ours)
	if idle {
		console.idle("  idle, each second")
	}
}
