package shell

import (
	"bytes"
	"fmt"
	"io"
)

// The start of a run says what ran and the end says how it went.
const headSize, tailSize = 16 << 10, 48 << 10

// bounded keeps the start and the end of what is written to it.
type bounded struct {
	live       io.Writer
	head, tail []byte
	total      int
}

// Transcript keeps what is written to it as a Result's Output does.
type Transcript interface {
	io.Writer
	fmt.Stringer
}

// NewTranscript is for a caller that takes a command's standard output itself. live may be nil.
func NewTranscript(live io.Writer) Transcript { return &bounded{live: live} }

func (b *bounded) Write(p []byte) (int, error) {
	if b.live != nil {
		_, _ = b.live.Write(p) // a viewer's trouble is not the command's
	}
	b.total += len(p)
	room := min(headSize-len(b.head), len(p))
	b.head = append(b.head, p[:room]...)
	b.tail = append(b.tail, p[room:]...)
	if len(b.tail) > 2*tailSize {
		b.tail = append(b.tail[:0], b.tail[len(b.tail)-tailSize:]...)
	}
	return len(p), nil
}

// String cuts between words, because half a secret would get past the mask.
func (b *bounded) String() string {
	if b.total <= headSize+tailSize {
		return string(b.head) + string(b.tail)
	}
	const spaces = " \t\n"
	head := b.head[:bytes.LastIndexAny(b.head, spaces)+1]
	tail := b.tail[len(b.tail)-tailSize:]
	tail = tail[bytes.IndexAny(tail, spaces)+1:]
	return fmt.Sprintf("%s\n… %d bytes left out …\n%s", head, b.total-len(head)-len(tail), tail)
}
