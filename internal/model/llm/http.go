package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"mechanic/internal/config"
)

const (
	lookupTimeout = 10 * time.Second
	loadingPoll   = 250 * time.Millisecond
	busyRetries   = 4
	// statusOverloaded is Anthropic's own.
	statusOverloaded = 529
)

var (
	errDisconnected = fmt.Errorf("%w: disconnected", ErrIncomplete)
	errLoading      = fmt.Errorf("%w: still loading", ErrUnavailable)
)

// httpClient sends a prompt only where the config says: it follows no redirect,
// and keeps calls within the private network away from any proxy.
var httpClient = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = func(req *http.Request) (*url.URL, error) {
		if config.Private(req.URL.Host) {
			return nil, nil
		}
		return http.ProxyFromEnvironment(req)
	}
	// Servers close idle connections after a few seconds, and a POST that meets one is not resent.
	transport.DisableKeepAlives = true
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
})

// send makes one request: a POST if it has a body. Any status but 200 is an
// error, and then only the response's headers are of use.
func (e *endpoint) send(ctx context.Context, route string, body []byte) (io.ReadCloser, http.Header, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, e.url(route), bytes.NewReader(body))
	if err != nil {
		return nil, nil, e.unreachable(err)
	}
	req.Header.Set("Content-Type", "application/json")
	if e.anthropic {
		req.Header.Set("Anthropic-Version", "2023-06-01")
		req.Header.Set("X-Api-Key", e.key.Value)
	} else if e.key.Value != "" {
		req.Header.Set("Authorization", "Bearer "+e.key.Value)
	}
	resp, err := httpClient().Do(req)
	if err != nil {
		return nil, nil, e.unreachable(err)
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		said, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status is enough to go on
		f := e.refusal(resp.StatusCode, cmp.Or(errorIn(said), string(said)))
		f.status = resp.StatusCode
		return nil, resp.Header, f
	}
	return resp.Body, resp.Header, nil
}

// lookUp asks a quick question. An answer that is not the JSON expected leaves into as it was.
func (e *endpoint) lookUp(ctx context.Context, route string, body []byte, into any) (http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	answer, header, err := e.send(ctx, route, body)
	if err != nil {
		return header, err
	}
	defer answer.Close()
	_ = json.NewDecoder(io.LimitReader(answer, 16<<20)).Decode(into)
	return header, nil
}

// stream posts a call and returns the reply's body, waiting out a server that is loading or busy.
func (e *endpoint) stream(ctx context.Context, route string, body []byte, r *reading) (io.ReadCloser, error) {
	for retries := 0; ; {
		reply, header, err := e.send(ctx, route, body)
		wait := loadingPoll
		switch {
		case errors.Is(err, errLoading):
			r.status(statusLoading)
		case busy(statusOf(err)) && retries < busyRetries:
			r.status("the model server is busy")
			wait = time.Second << retries
			if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
				wait = time.Duration(min(seconds, 60)) * time.Second
			}
			retries++
		default:
			return reply, err
		}
		if err := pause(ctx, wait); err != nil {
			return nil, err
		}
	}
}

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
	f := incomplete(seeLog, "the reply was cut off: %v", err)
	f.kind = errDisconnected
	return f
}

func (e *endpoint) refusal(status int, message string) *failure {
	said := fmt.Sprintf("the model server at %s answered %d %s", e, status, cmp.Or(strings.TrimSpace(message), http.StatusText(status)))
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		// Not in the server's words: some quote a part of the key.
		return unavailable("set "+cmp.Or(e.key.Unset, "model.key or LLM_API_KEY")+" to a key that it accepts", "the model server at %s refused access (%d)", e, status)
	case status == http.StatusServiceUnavailable && strings.Contains(strings.ToLower(message), "loading model"):
		return &failure{kind: errLoading, text: said, hint: "wait for it"}
	case busy(status):
		return unavailable("try again later", "%s", said)
	case status == http.StatusRequestEntityTooLarge, aboutContext(message):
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

// encode is for this package's own request types, which always marshal.
func encode[T any](request T) []byte {
	data, _ := json.Marshal(request)
	return data
}
