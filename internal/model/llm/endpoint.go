package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"mechanic/internal/config"
)

// endpoint is a server's address and the key to it.
type endpoint struct {
	root url.URL // the base of all the server's routes
	v1   string  // the path from root to the OpenAI routes
	key  config.Expanded
	// anthropic servers take the key in a header of their own.
	anthropic bool
}

// parseEndpoint accepts a bare host, a base URL, or the URL of a chat route.
func parseEndpoint(text string, key config.Expanded) (*endpoint, error) {
	bare := !strings.Contains(text, "://")
	u, err := url.Parse(config.WithScheme(text))
	if err != nil || u.Host == "" {
		return nil, errors.New("not an address")
	}
	if bare && (u.Port() == "443" || u.Port() == "" && !config.Private(text)) {
		u.Scheme = "https" // a key and source code do not cross the internet in the clear
	}
	path, whole := strings.CutSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	for _, route := range []string{"/api/chat", "/api/generate", "/v1/messages"} {
		path = strings.TrimSuffix(path, route)
	}
	e := &endpoint{root: *u, v1: "/v1", key: key}
	if root, ok := strings.CutSuffix(path, "/v1"); ok {
		path = root
	} else if whole || versioned(path) {
		e.v1 = ""
	}
	e.root.Path, e.root.RawPath = path, ""
	return e, nil
}

// versioned recognises a hosted service's own base, such as /v1beta/openai.
func versioned(path string) bool { return regexp.MustCompile(`(^|/)v\d`).MatchString(path) }

// String leaves out the user and the query, which may hold credentials.
func (e *endpoint) String() string { return e.root.Scheme + "://" + e.root.Host + e.root.Path }

func (e *endpoint) url(route string) string {
	u := e.root
	u.Path += route
	return u.String()
}

const (
	lookupTimeout = 10 * time.Second
	loadingPoll   = 250 * time.Millisecond
	busyRetries   = 4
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
		text, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status is enough to go on
		f := e.refusal(resp.StatusCode, cmp.Or(errorIn(text), string(text)))
		f.status = resp.StatusCode
		return nil, resp.Header, f
	}
	return resp.Body, resp.Header, nil
}

// lookUp calls a metadata route. If the answer is not the JSON expected, into is left unchanged.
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
func (e *endpoint) stream(ctx context.Context, route string, body []byte, r *collector) (io.ReadCloser, error) {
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

// encode is for this package's own request types, which always marshal.
func encode[T any](request T) []byte {
	data, _ := json.Marshal(request)
	return data
}
