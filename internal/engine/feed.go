package engine

import (
	"bytes"
	"sync"
	"time"

	"mechanic/internal/engine/board"
	"mechanic/internal/task"
)

const (
	frame    = 40 * time.Millisecond // between updates, however fast text arrives
	shownEnd = 16 << 10              // how much of the end of the text is shown
)

// feed shows a reply or a command's output on the board as it arrives.
type feed struct {
	board *board.Board
	mask  func(string) string

	mu      sync.Mutex
	live    task.Live
	text    []byte
	preview func(partial string) string
	tokens  int
	first   time.Time // when the first token came
	timer   *time.Timer
}

// begin starts a phase with no text. preview, if given, turns its text into a diff.
func (f *feed) begin(phase string, preview func(string) string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.text, f.tokens, f.preview = nil, 0, preview
	f.live = task.Live{Task: f.live.Task, Phase: phase, Since: time.Now(), Progress: f.live.Progress}
	f.board.SetLive(f.live)
}

func (f *feed) phase(phase string) {
	f.change(func() { f.live.Phase, f.live.Since = phase, time.Now() })
}

func (f *feed) progress(p task.Progress) { f.change(func() { f.live.Progress = p }) }

func (f *feed) token(text string) {
	f.change(func() {
		if f.tokens++; f.tokens == 1 {
			f.first, f.live.Phase = time.Now(), "proposing"
		}
		f.text = append(f.text, text...)
	})
}

func (f *feed) Write(p []byte) (int, error) {
	f.change(func() {
		if f.text = append(f.text, p...); len(f.text) > 4*shownEnd {
			f.text = bytes.Clone(f.text[len(f.text)-2*shownEnd:])
		}
	})
	return len(p), nil
}

func (f *feed) change(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
	if f.timer == nil {
		f.timer = time.AfterFunc(frame, f.flush)
	}
}

func (f *feed) flush() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer == nil {
		return
	}
	f.timer = nil
	text := f.text
	// Only whole lines of output are shown, since half a secret would get past the
	// mask. A reply is safe to its last letter: the model was never told one.
	if f.tokens == 0 {
		text = text[:bytes.LastIndexAny(text, "\r\n")+1]
	}
	if f.preview != nil {
		f.live.Diff = f.preview(string(text))
	}
	if len(text) > shownEnd {
		_, text, _ = bytes.Cut(text[len(text)-shownEnd:], []byte("\n"))
	}
	if f.live.Text = ""; f.live.Diff == "" {
		f.live.Text = f.mask(string(text))
	}
	if f.tokens > 1 {
		f.live.TokensPerSecond = float64(f.tokens-1) / time.Since(f.first).Seconds()
	}
	f.board.SetLive(f.live)
}

// stop drops any update that is still due.
func (f *feed) stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer != nil {
		f.timer.Stop()
		f.timer = nil
	}
}
