package github

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	requestTimeout = 30 * time.Second
	largestAnswer  = 32 << 20
	// longestWait is the longest rate limit that a request waits out. A longer one is returned as an error.
	longestWait = 90 * time.Second
	// maxConcurrent is well under the hundred at which GitHub refuses.
	maxConcurrent = 8
)

// account is the transport for one token on one server. It keeps to both of
// GitHub's rate limits, which count by account and not by repository.
type account struct {
	id      string
	next    http.RoundTripper
	spacing time.Duration // between writes
	slots   chan struct{}
	// writeTurn is a lock on writes, whose token is the time of the last write.
	writeTurn chan time.Time

	mu    sync.Mutex
	limit *Error // the last rate limit hit, which holds until its Retry
}

var accounts sync.Map

func accountOf(api *url.URL, token string) *account {
	id := fmt.Sprintf("%s %x", api.Host, sha256.Sum256([]byte(token)))
	a, _ := accounts.LoadOrStore(id, newAccount(id, api.Hostname(), http.DefaultTransport))
	return a.(*account)
}

func newAccount(id, host string, next http.RoundTripper) *account {
	a := &account{id: id, next: next, spacing: time.Second, slots: make(chan struct{}, maxConcurrent), writeTurn: make(chan time.Time, 1)}
	if host == "localhost" || net.ParseIP(host).IsLoopback() {
		a.spacing = 0
	}
	a.writeTurn <- time.Time{}
	return a
}

func (a *account) RoundTrip(req *http.Request) (*http.Response, error) {
	switch {
	case strings.HasSuffix(req.URL.Path, "/rate_limit"): // it does not count against the limits
		return a.send(req)
	case req.Method == http.MethodGet:
		return answers.get(a.id, req, a.withinLimits)
	}
	select {
	case last := <-a.writeTurn:
		defer func() { a.writeTurn <- time.Now() }()
		if err := sleep(req.Context(), time.Until(last.Add(a.spacing))); err != nil {
			return nil, err
		}
		return a.withinLimits(req)
	case <-req.Context().Done():
		return nil, context.Cause(req.Context())
	}
}

// withinLimits sends nothing while a limit holds. A request that hit one was not
// carried out, so even a write is safe to send again.
func (a *account) withinLimits(req *http.Request) (*http.Response, error) {
	const mostTries = 3
	for try := 0; ; try++ {
		a.mu.Lock()
		limit := a.limit
		a.mu.Unlock()
		if limit != nil {
			if time.Until(limit.Retry) > longestWait || try == mostTries {
				return nil, limit
			}
			if err := sleep(req.Context(), time.Until(limit.Retry)); err != nil {
				return nil, err
			}
		}
		response, err := a.send(req)
		if err != nil {
			return nil, err
		}
		limit = limitIn(response)
		if limit == nil {
			return response, nil
		}
		a.mu.Lock()
		a.limit = limit
		a.mu.Unlock()
	}
}

// bufferedBody is a body that has been read to its end.
type bufferedBody struct {
	io.ReadCloser
	content []byte
}

func buffered(content []byte) bufferedBody {
	return bufferedBody{io.NopCloser(bytes.NewReader(content)), content}
}

// send makes one request. The response's body is a bufferedBody.
func (a *account) send(req *http.Request) (response *http.Response, err error) {
	select {
	case a.slots <- struct{}{}:
		defer func() { <-a.slots }()
	case <-req.Context().Done():
		return nil, context.Cause(req.Context())
	}
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	req = req.Clone(ctx)
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	if response, err = a.next.RoundTrip(req); err != nil {
		return nil, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, largestAnswer))
	if err != nil {
		return nil, err
	}
	response.Body = buffered(content)
	return response, nil
}

// limitIn returns the rate limit that an answer reports, or nil.
func limitIn(response *http.Response) *Error {
	status, header := response.StatusCode, response.Header
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return nil
	}
	name, wait := "secondary", time.Minute
	seconds, secondsErr := strconv.Atoi(header.Get("Retry-After"))
	reset, resetErr := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	switch {
	case secondsErr == nil:
		wait = time.Duration(seconds) * time.Second
	case resetErr == nil && header.Get("X-RateLimit-Remaining") == "0":
		name, wait = "hourly", time.Until(time.Unix(reset, 0))
		if now, err := http.ParseTime(header.Get("Date")); err == nil {
			wait = time.Unix(reset, 0).Sub(now) // this machine's clock may be off
		}
	case status == http.StatusForbidden && !bytes.Contains(response.Body.(bufferedBody).content, []byte("secondary rate limit")):
		return nil
	}
	until := time.Now().Add(wait).Round(0) // without its monotonic reading, it passes while the machine sleeps
	return &Error{Status: status, Retry: until, text: fmt.Sprintf("GitHub's %s rate limit holds until %s", name, until.Format("15:04"))}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
