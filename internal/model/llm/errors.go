package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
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

	errDisconnected = fmt.Errorf("%w: disconnected", ErrIncomplete)
	errLoading      = fmt.Errorf("%w: still loading", ErrUnavailable)
	errNotOllama    = fmt.Errorf("%w: not Ollama", ErrUnavailable)
)

// failure is one of the errors above, with a description and a hint on what to do.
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

// isOverflow recognises each server's message for a prompt that is too long.
func isOverflow(message string) bool {
	return regexp.MustCompile(`(?i)context[ _](size|length)|context window|prompt (is )?too long`).MatchString(message)
}

// failedMidway wraps an error message that arrives inside a stream.
func failedMidway(message string) error {
	if isOverflow(message) {
		return overflow("%s", message)
	}
	return incomplete(seeLog, "the model server failed during the reply: %s", message)
}

// sanitize removes the key from a failure and cuts it to one line: a server may echo the key, or send a whole page.
func (c *Client) sanitize(err error) error {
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

const statusOverloaded = 529 // Anthropic's own

func busy(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable || status == statusOverloaded
}

// refusesRequest reports whether a server objects to something in a request's body.
func refusesRequest(err error) bool {
	status := statusOf(err)
	return errors.Is(err, ErrUnavailable) && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity)
}

// statusOf is the HTTP status behind an error, or 0.
func statusOf(err error) int {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.status
	}
	return 0
}

func (e *endpoint) unreachable(err error) error {
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err // without the URL, which may hold a credential
	}
	if op, ok := errors.AsType[*net.OpError](err); errors.Is(err, io.EOF) || ok && op.Op != "dial" {
		return disconnected(err)
	}
	return unavailable("start it, or correct model.endpoint or LLM_ENDPOINT", "no model server answers at %s (%v)", e, err)
}

// disconnected is the error for a stream that could not be read to its end.
func disconnected(err error) error {
	if _, ok := errors.AsType[*failure](err); ok {
		return err
	}
	return &failure{kind: errDisconnected, text: "the reply was cut off: " + err.Error(), hint: seeLog}
}

func (e *endpoint) refusal(status int, message string) *failure {
	said := fmt.Sprintf("the model server at %s answered %d %s", e, status, cmp.Or(strings.TrimSpace(message), http.StatusText(status)))
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		// The server's message is left out, because some quote a part of the key.
		return unavailable("set "+cmp.Or(e.key.Unset, "model.key or LLM_API_KEY")+" to a key that it accepts", "the model server at %s refused access (%d)", e, status)
	case status == http.StatusServiceUnavailable && strings.Contains(strings.ToLower(message), "loading model"):
		return &failure{kind: errLoading, text: said, hint: "wait for it"}
	case busy(status):
		return unavailable("try again later", "%s", said)
	case status == http.StatusRequestEntityTooLarge, isOverflow(message):
		return overflow("%s", message)
	case status >= http.StatusInternalServerError:
		return incomplete(seeLog, "%s", said)
	}
	return unavailable("check model.name and model.endpoint", "%s", said)
}

// errorIn returns the message of {"error": "…"} or {"error": {"message": "…"}}, if data is either.
func errorIn(data []byte) string {
	var outer struct{ Error json.RawMessage }
	if json.Unmarshal(data, &outer) != nil || outer.Error == nil {
		return ""
	}
	var text string
	if json.Unmarshal(outer.Error, &text) == nil {
		return text
	}
	var inner struct{ Message string }
	_ = json.Unmarshal(outer.Error, &inner) // any other shape is quoted whole
	return cmp.Or(inner.Message, string(outer.Error))
}

func tooLong() error {
	return incomplete("the model may be repeating itself: try again, or use another", "the reply passed the limit of 2 MB")
}

func promptTruncated(tokens int, messages []Message) error {
	return overflow("the server read only %d tokens of %d bytes", tokens, sizeOf(messages))
}
