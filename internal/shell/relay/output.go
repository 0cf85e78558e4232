package relay

import (
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// output is one stream of the command, and where it belongs.
type output struct{ from, to *os.File }

// pump passes a stream on until it ends. A process that the command left behind may hold it open, so after
// the exit it waits only a moment for more. What has been written by then is passed on, however long that takes.
func (o output) pump(duplicate io.WriteCloser, exited *os.File) {
	const lull, mostAfterExit = 200 * time.Millisecond, 1 << 20
	defer duplicate.Close()
	defer o.from.Close() // If nobody reads any more, as after `head`, the command must find that out.
	buffer, passed := make([]byte, 32<<10), 0
	pass := func() bool {
		n, err := o.from.Read(buffer)
		if passed += n; err == nil {
			_, _ = duplicate.Write(buffer[:n])
			_, err = o.to.Write(buffer[:n])
		}
		return err == nil
	}
	for firstReadable(time.Time{}, exited, o.from) == o.from {
		if !pass() {
			return
		}
	}
	deadline, limit := time.Now().Add(lull), passed+mostAfterExit
	for passed < limit && firstReadable(deadline, o.from) != nil {
		if !pass() {
			return
		}
	}
}

// firstReadable waits until some of the files can be read, or the deadline if there is one. It looks once even if that has passed.
// A read from a pseudo-terminal cannot be given a deadline, and on macOS poll does not work on one.
func firstReadable(deadline time.Time, files ...*os.File) *os.File {
	for {
		var set unix.FdSet
		count := 0
		for _, f := range files {
			set.Set(int(f.Fd()))
			count = max(count, int(f.Fd())+1)
		}
		var timeout *unix.Timeval
		if !deadline.IsZero() {
			timeout = new(unix.NsecToTimeval(max(0, time.Until(deadline)).Nanoseconds()))
		}
		if _, err := unix.Select(count, &set, nil, nil, timeout); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return files[len(files)-1] // The stream is then read the plain way, which loses nothing.
		}
		if i := slices.IndexFunc(files, func(f *os.File) bool { return set.IsSet(int(f.Fd())) }); i >= 0 {
			return files[i]
		}
		return nil
	}
}
