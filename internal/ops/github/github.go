// Package github reads a repository's issues and opens its pull requests. Every
// repository that a process serves draws on one account's limits, so they share
// one connection to it, and other people's text is made inert before it is posted.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"mechanic/internal/config"
	"mechanic/internal/shell"
)

const publicAPI = "https://api.github.com/"

// API is the address of the project's GitHub.
func API(cfg *config.Config) string { return cmp.Or(cfg.Issues.API.Value, publicAPI) }

// hostOf is the name by which git and gh know the server behind an API.
func hostOf(api string) string {
	u, err := url.Parse(api)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(u.Host, "api.")
}

// Token is GITHUB_TOKEN from the environment, else what gh holds for the project's
// GitHub, else "". One in .env is the application's own, and is not used.
func Token(ctx context.Context, cfg *config.Config) string {
	if token := strings.TrimSpace(os.Getenv("GITHUB_TOKEN")); token != "" {
		return token
	}
	var out strings.Builder
	ask := []string{"gh", "auth", "token", "--hostname", hostOf(API(cfg))}
	if _, err := shell.Run(ctx, shell.Command{Args: ask, Stdout: &out, Timeout: 10 * time.Second}); err != nil {
		return ""
	}
	return strings.TrimSpace(out.String())
}

// Client is one account on one server.
type Client struct {
	api  *gh.Client
	host string
}

// New returns a client, which is anonymous if token is empty. It makes no request.
func New(api, token string) (*Client, error) {
	u, err := url.Parse(api)
	if err != nil || u.Host == "" {
		return nil, errors.New("GitHub's address is not an http:// or https:// URL")
	}
	if token != "" && u.Scheme != "https" && !config.Private(api) {
		return nil, fmt.Errorf("the token would cross the internet to %s unencrypted; use https://", u.Host)
	}
	options := []gh.ClientOptionsFunc{
		gh.WithURLs(&api, nil), gh.WithUserAgent("mechanic"), gh.WithTransport(accountOf(u, token)),
		gh.WithDisableRateLimitCheck(), // the account keeps the limits, for all its clients
	}
	if u.Scheme == "https" && strings.Trim(u.Path, "/") == "" {
		options[0] = gh.WithEnterpriseURLs(api, api) // a bare host is a server's site, not its API
	}
	if token != "" {
		options = append(options, gh.WithAuthToken(token))
	}
	client, err := gh.NewClient(options...)
	return &Client{api: client, host: u.Host}, err
}

// Rate is what is left of an account's hourly requests.
type Rate struct {
	// Limit is 0 on a server that has none.
	Limit, Remaining int
	Reset            time.Time
}

// Rate asks for the account's allowance, and uses none of it.
func (c *Client) Rate(ctx context.Context) (Rate, error) {
	limits, response, err := c.api.RateLimit.Get(ctx)
	switch {
	case statusOf(err) == http.StatusNotFound && response.Header.Get("X-GitHub-Enterprise-Version") != "":
		return Rate{}, nil
	case err != nil:
		return Rate{}, c.explain("read the rate limit", err)
	case limits.GetCore() == nil:
		return Rate{}, fmt.Errorf("%s does not answer as GitHub's API does", c.host)
	}
	return Rate{limits.Core.Limit, limits.Core.Remaining, limits.Core.Reset.Time}, nil
}

// Error is a request that did not succeed.
type Error struct {
	// Status is 0 if the server gave no answer.
	Status int
	// Retry is when the same request may succeed. It is zero if waiting would not help.
	Retry time.Time

	text  string
	cause error
}

func (e *Error) Error() string { return e.text }
func (e *Error) Unwrap() error { return e.cause }

// IsGone reports whether the thing asked for does not exist, or is hidden from the token.
func IsGone(err error) bool {
	status := statusOf(err)
	return status == http.StatusNotFound || status == http.StatusGone
}

// isUnreadable reports whether the server lacks something, or keeps it from this token. A rate limit has already become an *Error.
func isUnreadable(err error) bool { return IsGone(err) || statusOf(err) == http.StatusForbidden }

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// refusedFor reports whether one of the reasons for a refusal has some words in its field or message.
func refusedFor(err error, words string) bool {
	refusal, ok := errors.AsType[*gh.ErrorResponse](err)
	return ok && slices.ContainsFunc(refusal.Errors, func(e gh.Error) bool { return strings.Contains(e.Field+" "+e.Message, words) })
}

const outageRetry = time.Minute

var hints = map[int]string{
	http.StatusUnauthorized: "; set GITHUB_TOKEN to a valid token, or run `gh auth login`",
	http.StatusForbidden:    "; the token needs to read and write issues and pull requests, and to read contents",
	http.StatusNotFound:     "; check the name, and that the token can see the repository",
}

// explain says what was being done, what GitHub said, and what to do about it.
func (c *Client) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	e := &Error{Status: statusOf(err), text: err.Error(), cause: err}
	if limit, ok := errors.AsType[*Error](err); ok {
		*e = *limit
	} else if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		e.text = fmt.Sprintf("%s answered %d %s", c.host, e.Status, cmp.Or(refusal.Message, http.StatusText(e.Status)))
		for _, detail := range refusal.Errors {
			e.text += ": " + cmp.Or(detail.Message, detail.Field+" is "+detail.Code)
		}
		e.text += hints[e.Status]
		if e.Status >= http.StatusInternalServerError {
			e.Retry = time.Now().Add(outageRetry)
		}
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		e.text, e.Retry = fmt.Sprintf("cannot reach %s: %v", c.host, failure.Err), time.Now().Add(outageRetry)
	} else if _, ok := errors.AsType[*json.SyntaxError](err); ok { // a maintenance page or a captive portal
		e.text, e.Retry = c.host+" does not answer as GitHub's API does; check issues.api", time.Now().Add(outageRetry)
	}
	e.text = doing + ": " + e.text
	return e
}
