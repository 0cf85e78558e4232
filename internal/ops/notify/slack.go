package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/text/clip"
)

const (
	slackLength = 39_000 // Slack cuts at 40,000 characters, silently
	slackTries  = 3
)

type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

func (n *Notifier) slack(ctx context.Context, title, body string) error {
	webhook, err := url.Parse(n.config.Slack.Value)
	if err != nil {
		return errors.New("notify.slack is not a URL")
	}
	payload, _ := json.Marshal(slackMessage{Text: clip.Chars(escape(strings.TrimSpace(title+"\n"+body)), slackLength)})
	for try := 1; ; try++ {
		wait, err := post(ctx, webhook, payload)
		if wait < 0 || try == slackTries {
			return redact(strings.TrimPrefix(webhook.EscapedPath(), "/"), err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// post returns how long to wait before trying again, which is negative if that is no use.
func post(ctx context.Context, webhook *url.URL, payload []byte) (time.Duration, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook.String(), bytes.NewReader(payload))
	if err != nil {
		return -1, err
	}
	request.Header.Set("Content-Type", "application/json")
	// Following a redirect would drop the message and report success.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return -1, errors.Unwrap(err) // the wrapper prints the URL, which is the secret
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return -1, nil
	}
	reply, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	err = fmt.Errorf("%s %s", response.Status, reply)
	if response.StatusCode != http.StatusTooManyRequests {
		return -1, err
	}
	seconds, parseErr := strconv.Atoi(response.Header.Get("Retry-After"))
	if parseErr != nil {
		seconds = 1
	}
	return time.Duration(seconds) * time.Second, err
}
