package runs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/config"
	"mechanic/internal/text/secret"
)

const (
	largestLog  = 2 << 20   // At this size the log is trimmed to its last half.
	mostPending = 256 << 10 // Of a flood that outruns the masking, only the latest is kept.
	longestLine = 64 << 10
	batchTime   = 50 * time.Millisecond
)

// Recorder writes a run's log in the background, so that the command never waits for it. Secrets are masked first,
// since only this process knows the command's environment. Each line is dated, or an old failure would look new.
type Recorder struct {
	path    string
	lock    io.Closer
	masker  *secret.Masker
	arrived chan struct{}
	done    chan error

	mu      sync.Mutex
	pending []byte // whole lines
	latest  time.Time
}

func newRecorder(path string, lock io.Closer, masker *secret.Masker) *Recorder {
	r := &Recorder{path: path, lock: lock, masker: masker, arrived: make(chan struct{}, 1), done: make(chan error)}
	go func() {
		var failed error
		for range r.arrived {
			time.Sleep(batchTime)
			failed = cmp.Or(failed, r.flush())
		}
		r.done <- failed
	}()
	return r
}

// Stream returns a writer for one stream of output. Lines of different streams are never mixed.
func (r *Recorder) Stream() io.WriteCloser { return &stream{recorder: r} }

// Close ends the run, once its streams are closed. It returns the first error in writing the log.
func (r *Recorder) Close() error {
	close(r.arrived)
	return errors.Join(<-r.done, r.lock.Close())
}

func (r *Recorder) add(lines []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending, r.latest = append(r.pending, lines...), time.Now()
	if len(r.pending) > 2*mostPending {
		r.pending = lastLines(r.pending, mostPending)
	}
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

// lastLines returns the whole lines in the last size bytes of text.
func lastLines(text []byte, size int) []byte {
	_, lines, _ := bytes.Cut(text[max(0, len(text)-size):], []byte("\n"))
	return lines
}

func (r *Recorder) flush() error {
	r.mu.Lock()
	pending, stamp := r.pending, r.latest.UTC().Format("2006-01-02T15:04:05.000Z: ")
	r.pending = nil
	r.mu.Unlock()

	var shown strings.Builder
	for line := range strings.Lines(string(pending)) {
		line = strings.TrimRight(line, "\r\n")
		shown.WriteString(ansi.Strip(line[strings.LastIndexByte(line, '\r')+1:]) + "\n") // A progress bar leaves only its last state.
	}
	var dated bytes.Buffer
	for line := range strings.Lines(r.masker.Mask(shown.String())) {
		dated.WriteString(stamp + line)
	}
	return r.write(dated.Bytes())
}

func (r *Recorder) write(lines []byte) error {
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if int(size)+len(lines) <= largestLog {
		_, err = file.Write(lines)
		return err
	}
	old, err := os.ReadFile(r.path)
	if err != nil {
		return err
	}
	return config.WritePrivate(r.path, lastLines(append(old, lines...), largestLog/2))
}

// stream holds a line back until it is whole, since half a secret would not be masked.
type stream struct {
	recorder *Recorder
	line     []byte
	overlong bool // The rest of this line is dropped.
}

func (s *stream) Write(chunk []byte) (int, error) {
	text := chunk
	if s.overlong {
		end := bytes.IndexByte(text, '\n')
		if end < 0 {
			return len(chunk), nil
		}
		text, s.overlong = text[end:], false
	}
	s.line = append(s.line, text...)
	if end := bytes.LastIndexByte(s.line, '\n') + 1; end > 0 {
		s.recorder.add(s.line[:end])
		s.line = s.line[:copy(s.line, s.line[end:])]
	}
	if len(s.line) > longestLine { // It is cut between words, for the same reason.
		s.line, s.overlong = s.line[:max(0, bytes.LastIndexByte(s.line[:longestLine], ' '))], true
	}
	return len(chunk), nil
}

func (s *stream) Close() error {
	if len(s.line) > 0 {
		s.recorder.add(append(s.line, '\n'))
	}
	return nil
}
