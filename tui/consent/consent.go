// Package consent asks a question of yes or no that only a deliberate key answers.
// Typing that was meant for something else, a held key and a paste all count for nothing.
package consent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	// SettleTime is the pause that must come before an answer. It outlasts a keyboard's
	// repeat delay, so a key held down from the last question cannot answer this one.
	SettleTime = 700 * time.Millisecond
	// BurstTime is less than a hand needs between two keys. A paste needs less still.
	BurstTime = 25 * time.Millisecond
	// endTime is the pause that ends an answer.
	endTime = 300 * time.Millisecond
)

// ErrInterrupted means that the user pressed ctrl+c, or the terminal went.
var ErrInterrupted = errors.New("stopped")

// Ask asks on a terminal.
func Ask(ctx context.Context, in *os.File, out io.Writer, question string) (yes bool, err error) {
	saved, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return false, err
	}
	defer term.Restore(int(in.Fd()), saved) //nolint:errcheck // the terminal has gone
	// With bracketed paste, even one pasted letter differs from a key press.
	fmt.Fprint(out, ansi.SetModeBracketedPaste)
	defer fmt.Fprint(out, ansi.ResetModeBracketedPaste+"\r\n")
	show := func(tail string) { fmt.Fprintf(out, "\r%s%s y yes, n no: %s", ansi.EraseEntireLine, question, tail) }

	show("")
	for quietSince := time.Now(); ; quietSince = time.Now() {
		var keys []byte
		for keys == nil && err == nil {
			keys, err = read(ctx, in, endTime)
		}
		settled := time.Since(quietSince) >= SettleTime
		var soon, later []byte
		if err == nil {
			soon, later, err = following(ctx, in)
		}
		key := string(bytes.ToLower(keys))
		// The rest of the word, or Enter, may follow at the pace of a hand.
		alone := settled && soon == nil && len(bytes.Trim(bytes.ToLower(later), "eso\r")) == 0
		switch {
		case err != nil:
			return false, err
		case alone && key == "y":
			show("yes")
			return true, nil
		case alone && key == "n":
			show("no")
			return false, nil
		}
		show("take a moment, then press one key ")
	}
}

// following reads on until the keyboard is quiet. It returns what came in a burst, and what came after that.
func following(ctx context.Context, in *os.File) (soon, later []byte, err error) {
	soon, err = read(ctx, in, BurstTime)
	for more := []byte{}; more != nil && err == nil; later = append(later, more...) {
		more, err = read(ctx, in, endTime)
	}
	return soon, later, err
}

// read returns nil if nothing is typed in time. It leaves no reader behind to take the next program's keys.
func read(ctx context.Context, in *os.File, wait time.Duration) ([]byte, error) {
	var ready unix.FdSet
	ready.Set(int(in.Fd()))
	// Select, because a Mac cannot poll a terminal.
	n, err := unix.Select(int(in.Fd())+1, &ready, nil, nil, new(unix.NsecToTimeval(wait.Nanoseconds())))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, unix.EINTR):
		return read(ctx, in, wait)
	case n <= 0:
		return nil, err
	}
	keys := make([]byte, 4096)
	if n, err = in.Read(keys); err != nil || bytes.ContainsAny(keys[:n], "\x03\x04") {
		return nil, ErrInterrupted
	}
	return keys[:n], nil
}
