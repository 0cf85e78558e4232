package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// A cost is what one try took. What it could not measure is zero.
type cost struct {
	wall, cpu time.Duration
	memory    uint64 // bytes
}

// A try measures something once. n counts the tries, so that each can make an edit of its own.
type try func(n int) cost

// A side is a feature of mechanic's, or what it is compared with.
type side struct {
	name   string
	try    try
	target string // a ratio or a time to stay under
}

const rowFormat = "%-38s %7s %7s %4s  %-22s %7s %7s %5s %6s\n"

// race tries the sides in turns, so that a busy moment slows them all alike, and prints a row for
// each of ours. A first round warms the caches, and is not counted.
func (b *bench) race(rounds int, peer side, ours ...side) { b.raceAt(50, rounds, peer, ours...) }

// raceAt is race with another percentile than the median.
func (b *bench) raceAt(p, rounds int, peer side, ours ...side) {
	sides := append([]side{peer}, ours...)
	wall, cpu, memory := make([][]time.Duration, len(sides)), make([][]time.Duration, len(sides)), make([]uint64, len(sides))
	for round := range rounds + 1 {
		for i, s := range sides {
			b.tries++
			if c := s.try(b.tries); round > 0 {
				wall[i], cpu[i], memory[i] = append(wall[i], c.wall), append(cpu[i], c.cpu), max(memory[i], c.memory)
			}
		}
	}
	summary := func(i int) cost { return cost{percentile(wall[i], p), percentile(cpu[i], p), memory[i]} }
	for i, s := range ours {
		b.printRow(s, summary(i+1), peer.name, summary(0))
	}
}

func (b *bench) printRow(s side, ours cost, peer string, theirs cost) {
	if !b.headed {
		fmt.Printf("\n"+rowFormat, "", "time", "CPU", "MB", "against", "time", "CPU", "ratio", "target")
		b.headed = true
	}
	var ratio, memory string
	if base := cmp.Or(theirs.wall, theirs.cpu); base > 0 {
		ratio = significant(cmp.Or(ours.wall, ours.cpu).Seconds() / base.Seconds())
	}
	if ours.memory > 0 {
		memory = fmt.Sprint(ours.memory / 1e6)
	}
	fmt.Printf(rowFormat, s.name, brief(ours.wall), brief(ours.cpu), memory, peer, brief(theirs.wall), brief(theirs.cpu), ratio, s.target)
}

// after returns a try that does something first, off the clock.
func (t try) after(prepare func(n int)) try {
	return func(n int) cost {
		prepare(n)
		return t(n)
	}
}

// process returns a try that runs a program, which must exit with status.
func (b *bench) process(dir string, status int, command ...string) try {
	return func(int) cost { return timeProcess(b.command(dir, command[0], command[1:]...), status, "") }
}

// mechanic is process for the binary. Its output must hold says, which shows that it did the work.
func (b *bench) mechanic(dir string, status int, says string, args ...string) try {
	return func(int) cost { return timeProcess(b.command(dir, b.binary, args...), status, says) }
}

func timeProcess(cmd *exec.Cmd, status int, says string) cost {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall, ended := time.Since(start), cmd.ProcessState
	if ended.ExitCode() != status || !bytes.Contains(out, []byte(says)) {
		must(fmt.Errorf("%s: want status %d and %q, got %v:\n%.2000s", cmd, status, says, cmp.Or[any](err, ended), out))
	}
	c := cost{wall: wall, cpu: ended.UserTime() + ended.SystemTime()}
	// Linux starts a child's peak at its parent's, so a lower one cannot be known.
	if peak := ended.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS == "darwin" {
		c.memory = uint64(peak)
	} else if peak > ownUsage().Maxrss {
		c.memory = uint64(peak) << 10
	}
	return c
}

func ownUsage() (usage syscall.Rusage) {
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage
}

// call returns a try that times a function of this process.
func call(do func()) try {
	used := func() time.Duration {
		usage := ownUsage()
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return func(int) cost {
		start, before := time.Now(), used()
		do()
		return cost{wall: time.Since(start), cpu: used() - before}
	}
}
