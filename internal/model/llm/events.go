package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// events reads the JSON values of a streamed reply, whether they come as
// server-sent events, one to a line, or as a single document.
type events struct {
	lines   *bufio.Scanner
	pending []byte // for Read
	io.Closer
}

// maxEvent leaves room for a whole reply in one value, with every byte escaped.
const maxEvent = 8 * maxReply

func eventsOf(body io.ReadCloser) *events {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	return &events{lines: lines, Closer: body}
}

// next returns a value, the error that the server sent in place of one, or io.EOF.
func (e *events) next() ([]byte, error) {
	for e.lines.Scan() {
		data, isEvent := bytes.CutPrefix(e.lines.Bytes(), []byte("data:"))
		data = bytes.TrimSpace(data)
		switch {
		case isEvent && string(data) == "[DONE]":
			return nil, io.EOF
		case !isEvent && string(data) == "{":
			data = e.indented()
		case !bytes.HasPrefix(data, []byte("{")):
			continue // a keep-alive, or an event's name
		}
		if !json.Valid(data) {
			return nil, disconnected(errors.New("the stream broke in the middle of a message"))
		}
		if message := errorIn(data); message != "" {
			return nil, failedMidway(message)
		}
		return data, nil
	}
	switch err := e.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, tooLong()
	case err != nil:
		return nil, disconnected(err)
	}
	return nil, io.EOF
}

// indented joins the lines of a document whose opening brace has just been read.
func (e *events) indented() []byte {
	data := []byte("{")
	for len(data) < maxEvent && e.lines.Scan() {
		data = append(data, e.lines.Bytes()...)
	}
	return data
}

// Read gives the values as plain server-sent events. go-openai needs that: it
// gives up after a run of keep-alives, and loses the text of an error that follows one.
func (e *events) Read(p []byte) (int, error) {
	if len(e.pending) == 0 {
		data, err := e.next()
		if err != nil {
			return 0, err
		}
		// The space keeps go-openai from taking a leading "error":null for a failure.
		e.pending = append(append([]byte("data: { "), data[1:]...), '\n')
	}
	n := copy(p, e.pending)
	e.pending = e.pending[n:]
	return n, nil
}

// decodeEach decodes the values that next returns and hands them to take, until the stream ends.
func decodeEach[T any](next func() ([]byte, error), take func(T) error) error {
	for {
		data, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return disconnected(err)
		}
		var value T
		if err := json.Unmarshal(data, &value); err != nil {
			return incomplete("check model.api and model.endpoint", "the reply is not in the form expected: %v", err)
		}
		if err := take(value); err != nil {
			return err
		}
	}
}
