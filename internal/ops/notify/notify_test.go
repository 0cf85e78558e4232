package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/secret"
)

const hook = "/services/T0/B0/sample"

var awkward = Message{
	Title: "-api \"down\"\r\nBcc: other@example.com",
	Body:  "<!channel> a & b \\n $(id) \x1b[31msample-\x1b[1mtoken-1\x1b[0m\x00\u202e\n.\ncafé",
}

const awkwardTitle = `-api "down" Bcc: other@example.com`

func notifier(t *testing.T, cfg config.Notify) *Notifier {
	masker := secret.New(t.TempDir(), []string{"API_TOKEN=sample-token-1"})
	return New(cfg, func(text string) string {
		return strings.ReplaceAll(masker.Mask(text), masker.Mask("sample-token-1"), "MASK")
	})
}

// deliver passes one message through a queue, and joins its channels' errors.
func (n *Notifier) deliver(m Message) error {
	var errs [Email + 1]error
	q := n.Queue(func(c Channel, err error) { errs[c] = err })
	m.Awaited = true
	q.Post(m)
	q.Close(context.Background())
	return errors.Join(errs[:]...)
}

func slackAt(t *testing.T, handle http.HandlerFunc) config.Expanded {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return config.Literal(server.URL + hook)
}

func TestDesktopTextStaysText(t *testing.T) {
	for goos, want := range map[string][]string{
		"darwin": {"--", awkwardTitle, "<!channel> a & b \\n $(id) MASK\n.\ncafé"},
		"linux":  {"--", awkwardTitle, "&lt;!channel&gt; a &amp; b \\\\n $(id) MASK\n.\ncafé"},
	} {
		t.Setenv("DISPLAY", ":99")
		calls := testenv.StandIn(t, desktopProgram(goos), "")
		n := notifier(t, config.Notify{Desktop: true})
		n.goos = goos
		if err := n.deliver(awkward); err != nil {
			t.Fatal(err)
		}
		if err := n.deliver(Message{Title: "summary", To: Remote}); err != nil {
			t.Fatal(err)
		}
		if got := calls(); len(got) != 1 || !slices.Equal(got[0][len(got[0])-3:], want) {
			t.Errorf("%s: got %q", goos, got)
		}
	}
}

func TestDesktopFailsOnlyWithASession(t *testing.T) {
	n := notifier(t, config.Notify{Desktop: true})
	n.goos = "linux"
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("PATH", t.TempDir())
	for _, want := range []string{"not on PATH", "no daemon"} {
		t.Setenv("DISPLAY", "")
		if err := n.deliver(awkward); err != nil {
			t.Errorf("with no session: %v", err)
		}
		t.Setenv("DISPLAY", ":99")
		if err := n.deliver(awkward); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		testenv.StandIn(t, "notify-send", "echo no daemon; exit 1")
	}
}

func TestSlackWaitsOutItsRateLimit(t *testing.T) {
	var tries atomic.Int32
	got := make(chan slackMessage, 1)
	n := notifier(t, config.Notify{Slack: slackAt(t, func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		m := slackMessage{Markup: true, UnfurlLinks: true}
		_ = json.NewDecoder(r.Body).Decode(&m)
		got <- m
	})})
	if err := n.deliver(awkward); err != nil {
		t.Fatal(err)
	}
	if m := <-got; m != (slackMessage{Text: awkwardTitle + "\n&lt;!channel&gt; a &amp; b \\n $(id) MASK\n.\ncafé"}) {
		t.Errorf("got %+v", m)
	}
}

func TestErrorsNameTheChannelAndNoCredential(t *testing.T) {
	closed := testenv.FreeAddress(t)
	for want, webhook := range map[string]config.Expanded{
		"refused": config.Literal("http://" + closed + hook),
		"404":     slackAt(t, func(w http.ResponseWriter, r *http.Request) { http.Error(w, "no "+r.URL.Path, http.StatusNotFound) }),
		"302":     slackAt(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) }),
	} {
		text := fmt.Sprint(notifier(t, config.Notify{Slack: webhook, Email: account("smtp://user:pw9@" + closed)}).deliver(awkward))
		slack, email, _ := strings.Cut(text, "\n")
		if !strings.HasPrefix(slack, "Slack notification:") || !strings.Contains(slack, want) || !strings.HasPrefix(email, "email notification:") ||
			strings.Contains(text, "B0") || strings.Contains(text, "pw9") {
			t.Errorf("got %s", text)
		}
	}
}

func TestQueueFlushesInOrder(t *testing.T) {
	got := make(chan string, 3)
	q := notifier(t, config.Notify{Slack: slackAt(t, func(_ http.ResponseWriter, r *http.Request) {
		var m slackMessage
		_ = json.NewDecoder(r.Body).Decode(&m)
		got <- m.Text
	})}).Queue(func(_ Channel, err error) {
		if err != nil {
			t.Error(err)
		}
	})
	q.Post(Message{Title: "one"})
	q.Post(Message{Title: "two"})
	q.Close(t.Context())
	q.Post(Message{Title: "late"})
	if len(got) != 2 || <-got != "one" || <-got != "two" {
		t.Error("want one, then two")
	}
}

func TestHungChannelBlocksNothing(t *testing.T) {
	hung := slackAt(t, func(_ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body); <-r.Context().Done() })
	box := startMailbox(t, plain)
	const posts = backlog + 2
	results := map[Channel]chan error{Slack: make(chan error, posts+1), Email: make(chan error, 1)}
	q := notifier(t, config.Notify{Slack: hung, Email: account("smtp://" + box.address)}).Queue(func(c Channel, err error) { results[c] <- err })
	for range posts {
		q.Post(Message{Title: "stuck", To: Slack})
	}
	if err := <-results[Slack]; !strings.Contains(fmt.Sprint(err), "dropped") {
		t.Errorf("got %v", err)
	}
	q.Post(Message{Title: "gets through"})
	if err := <-results[Email]; err != nil {
		t.Error(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	q.Close(ended)
	if len(results[Slack]) != posts {
		t.Errorf("%d of %d lost messages were reported", len(results[Slack]), posts)
	}
}

func TestAnAwaitedMessageOutlastsASlowServer(t *testing.T) {
	n := notifier(t, config.Notify{Email: account("smtp://" + testenv.FreeAddress(t))})
	n.dial = func(ctx context.Context, _, _ string) (net.Conn, error) {
		select {
		case <-time.After(3 * flushTime):
			return nil, errors.New("the server answered")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	synctest.Test(t, func(t *testing.T) {
		if err := n.deliver(awkward); !strings.Contains(fmt.Sprint(err), "the server answered") {
			t.Errorf("got %v", err)
		}
	})
}
