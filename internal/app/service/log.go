package service

import (
	"io"
	"os"
	"sync"
)

// logLimit is the size at which the log moves to serve.log.1, in place of the one before.
const logLimit = 5 << 20

// BoundLog returns w, or if that is the service's log file, a writer that keeps it small. launchd only ever appends.
func BoundLog(w io.Writer) io.Writer {
	file, ok := w.(*os.File)
	if !ok {
		return w
	}
	ours, _ := file.Stat() // SameFile is false for what could not be looked at
	named, _ := os.Stat(logFile())
	if !os.SameFile(ours, named) {
		return w
	}
	log := &boundedLog{file: file, path: logFile()}
	log.rotateIfFull() // a service that fails at each start writes its error without this writer
	return log
}

type boundedLog struct {
	mu   sync.Mutex
	file *os.File
	path string
}

func (l *boundedLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rotateIfFull()
	return l.file.Write(p)
}

// rotateIfFull copies and truncates, since standard output and a panic's trace would follow a rename.
func (l *boundedLog) rotateIfFull() {
	info, err := l.file.Stat()
	if err != nil || info.Size() < logLimit {
		return
	}
	_ = copyEnd(l.path, l.path+".1", info.Size()) // on a full disk, the room matters more than old lines
	_ = l.file.Truncate(0)
	_, _ = l.file.Seek(0, io.SeekStart)
}

// copyEnd keeps only the end of a log that has grown far past the limit.
func copyEnd(from, to string, size int64) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	end, err := io.ReadAll(io.NewSectionReader(source, size-logLimit, logLimit))
	if err != nil {
		return err
	}
	return os.WriteFile(to, end, 0o600)
}
