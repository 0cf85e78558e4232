package llm

import (
	"errors"
	"fmt"
	"strings"

	"mechanic/internal/text/clip"
)

// Every error from a Client is one of these, or the cause of its context's end.
var (
	// ErrUnavailable means that another attempt would not help: no server, no such model, a bad key.
	ErrUnavailable = errors.New("no model is available")
	// ErrOverflow means that the prompt does not fit the context.
	ErrOverflow = errors.New("the prompt does not fit the model's context")
	// ErrIncomplete means that the reply did not reach an explicit stop.
	ErrIncomplete = errors.New("the reply is incomplete")
)

// failure is one of the errors above in words that say what to do.
type failure struct {
	kind       error
	text, hint string
	status     int // the HTTP status behind it, if any
}

func (f *failure) Error() string { return f.text + "; " + f.hint }
func (f *failure) Unwrap() error { return f.kind }

func unavailable(hint, format string, args ...any) *failure {
	return &failure{kind: ErrUnavailable, text: fmt.Sprintf(format, args...), hint: hint}
}

func incomplete(hint, format string, args ...any) *failure {
	return &failure{kind: ErrIncomplete, text: fmt.Sprintf(format, args...), hint: hint}
}

func overflow(format string, args ...any) *failure {
	return &failure{
		kind: ErrOverflow, text: fmt.Sprintf("%s: %s", ErrOverflow, fmt.Sprintf(format, args...)),
		hint: "raise model.context or the server's own, or give the task fewer files",
	}
}

const seeLog = "try again, and see the server's log if it repeats"

// aboutContext recognises each server's words for a prompt that is too long.
func aboutContext(message string) bool {
	message = strings.ToLower(message)
	for _, words := range []string{"context size", "context length", "context window", "context_size", "context_length", "prompt is too long", "prompt too long"} {
		if strings.Contains(message, words) {
			return true
		}
	}
	return false
}

// failedMidway is the error for one that a server reports inside a stream.
func failedMidway(message string) error {
	if aboutContext(message) {
		return overflow("%s", message)
	}
	return incomplete(seeLog, "the model server failed during the reply: %s", message)
}

// presentable makes one short line of a failure, which may quote a server
// that echoes the key or answers with a whole page.
func (c *Client) presentable(err error) error {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	clean := *f
	if key := c.model.Key.Value; key != "" {
		clean.text = strings.ReplaceAll(clean.text, key, "[key]")
	}
	clean.text = clip.Line(clean.text, 320)
	return &clean
}

// Advice returns the end of an error's text that tells a person what to do, or "".
func Advice(err error) string {
	if f, ok := errors.AsType[*failure](err); ok {
		return "; " + f.hint
	}
	return ""
}

// Explain splits an error from a Client into what went wrong and, if it says, what to do.
func Explain(err error) (text, hint string) {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.text, f.hint
	}
	return err.Error(), ""
}
