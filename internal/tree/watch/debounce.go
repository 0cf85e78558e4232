package watch

import (
	"os"
	"path/filepath"
	"time"
)

const (
	saveQuiet   = 12 * time.Millisecond // One save is several events: truncate and write, or two renames.
	saveLongest = 60 * time.Millisecond // A file that is written constantly must not delay the others.
	burstSize   = 20                    // This many files at once is a program at work, with more to come.
	burstQuiet  = 200 * time.Millisecond
	burstLimit  = 10 * time.Second
	pollEvery   = 1500 * time.Millisecond
	auditEvery  = time.Minute // For what raises no event: a network drive, a link's target, git's own ignore files.
)

// debouncer decides when a save, or a burst of them, is over.
type debouncer struct {
	firstEvent, lastEvent time.Time
	burstBegan, lastGrew  time.Time
	found                 int
}

// noteEvent notes an event, and returns how long to wait for the next.
func (d *debouncer) noteEvent(now time.Time) time.Duration {
	if d.firstEvent.IsZero() {
		d.firstEvent = now
	}
	d.lastEvent = now
	return d.untilSaveEnds(now)
}

func (d *debouncer) untilSaveEnds(now time.Time) time.Duration {
	return max(time.Nanosecond, min(d.lastEvent.Add(saveQuiet).Sub(now), d.firstEvent.Add(saveLongest).Sub(now)))
}

func (d *debouncer) inBurst() bool { return !d.burstBegan.IsZero() }

// untilBurstEnds is how long to wait for more files. It is zero for a few, and for many once their number has stopped growing.
func (d *debouncer) untilBurstEnds(now time.Time, found int, gitBusy bool) time.Duration {
	d.firstEvent = time.Time{}
	if found > d.found {
		d.found, d.lastGrew = found, now
	}
	if found < burstSize && !gitBusy {
		return 0
	}
	if !d.inBurst() {
		d.burstBegan = now
	}
	wait := d.lastGrew.Add(burstQuiet).Sub(now)
	if gitBusy {
		wait = saveQuiet
	}
	return max(0, min(wait, d.burstBegan.Add(burstLimit).Sub(now)))
}

// gitIsWriting reports whether git holds its index lock, as it does throughout a checkout. An old lock
// does not count: it is a commit waiting on its editor, or was left by a crash.
func gitIsWriting(gitDir string) bool {
	if gitDir == "" {
		return false
	}
	lock, err := os.Stat(filepath.Join(gitDir, "index.lock"))
	return err == nil && time.Since(lock.ModTime()).Abs() < burstLimit
}
