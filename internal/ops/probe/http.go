package probe

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/config"
)

const largestBody = 8 << 20

// checkHTTP names only the host in what it says, since a path or a query may hold a token.
func checkHTTP(ctx context.Context, c *checkRun) result {
	link := config.WithScheme(c.URL.Value)
	if link == "" {
		return c.unconfigured(c.URL, `"url"`)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	address := addressOf(link)
	if err != nil || address == "" || !strings.HasPrefix(request.URL.Scheme, "http") {
		return down("bad url", `"url" is not an http:// or https:// URL`)
	}
	request.Close = true // a kept connection would outlive a listener that has died
	request.Header.Set("User-Agent", "mechanic")

	jar, _ := cookiejar.New(nil) // It never fails. A site may redirect until it gets its cookie back.

	started := time.Now()
	response, err := (&http.Client{Jar: jar, CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		return unreachable(address, err)
	}
	defer response.Body.Close()
	var body []byte
	if c.Contains != "" {
		if body, err = io.ReadAll(io.LimitReader(response.Body, largestBody)); err != nil {
			return down("cut off", "the answer broke off: %v", err).at(address)
		}
	}
	return c.responseResult(response.StatusCode, body, time.Since(started)).at(address)
}

// checkRedirect follows redirects only on the configured host.
func (c *checkRun) checkRedirect(next *http.Request, via []*http.Request) error {
	if c.Status/100 == 3 || len(via) > 10 || next.URL.Hostname() != via[0].URL.Hostname() {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c *checkRun) responseResult(status int, body []byte, took time.Duration) result {
	limit := c.MaxLatency.Duration
	switch {
	case c.Status != 0 && status != c.Status:
		return down(strconv.Itoa(status), "answered %d, want %d", status, c.Status)
	case c.Status == 0 && status/100 != 2:
		return down(strconv.Itoa(status), "answered %d, want 2xx", status)
	case !bytes.Contains(body, []byte(c.Contains)):
		return degraded("wrong body", "answered %d without the text, want %q in it", status, c.Contains)
	case limit > 0:
		return okIf(took <= limit, duration(took), "answered %d in %s, want within %s", status, duration(took), duration(limit))
	}
	return ok(duration(took), "answered %d in %s", status, duration(took))
}
