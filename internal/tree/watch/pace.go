package watch

import (
	"os"
	"path/filepath"
	"time"
)

const (
	saveQuiet   = 12 * time.Millisecond // One save is several events: truncate and write, or two renames.
	saveLongest = 60 * time.Millisecond // A file that never rests must not hold up the others.
	burstSize   = 20                    // This many files at once is a program at work, with more to come.
	burstQuiet  = 200 * time.Millisecond
	burstLimit  = 10 * time.Second
	pollEvery   = 1500 * time.Millisecond
	auditEvery  = time.Minute // For what raises no event: a network drive, a link's target, git's own ignore files.
)

// pace decides when a save, or a burst of them, is over.
type pace struct {
	firstEvent, lastEvent time.Time
	burstBegan, lastGrew  time.Time
	found                 int
}

// heard notes an event, and returns how long to wait for the next.
func (p *pace) heard(now time.Time) time.Duration {
	if p.firstEvent.IsZero() {
		p.firstEvent = now
	}
	p.lastEvent = now
	return p.untilQuiet(now)
}

func (p *pace) untilQuiet(now time.Time) time.Duration {
	return max(time.Nanosecond, min(p.lastEvent.Add(saveQuiet).Sub(now), p.firstEvent.Add(saveLongest).Sub(now)))
}

func (p *pace) inBurst() bool { return !p.burstBegan.IsZero() }

// untilCalm is zero for a few files, and for many once their number has stopped growing.
func (p *pace) untilCalm(now time.Time, found int, gitBusy bool) time.Duration {
	p.firstEvent = time.Time{}
	if found > p.found {
		p.found, p.lastGrew = found, now
	}
	if found < burstSize && !gitBusy {
		return 0
	}
	if !p.inBurst() {
		p.burstBegan = now
	}
	var wait time.Duration
	if gitBusy {
		wait = saveQuiet
	} else {
		wait = p.lastGrew.Add(burstQuiet).Sub(now)
	}
	return max(0, min(wait, p.burstBegan.Add(burstLimit).Sub(now)))
}

// gitIsWriting sees a checkout from start to end, however it pauses. An old lock
// is a commit waiting on its editor, or was left by a crash.
func gitIsWriting(gitDir string) bool {
	if gitDir == "" {
		return false
	}
	lock, err := os.Stat(filepath.Join(gitDir, "index.lock"))
	return err == nil && time.Since(lock.ModTime()).Abs() < burstLimit
}
