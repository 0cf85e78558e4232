package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"
)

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
