// Package notify tells a person who is not looking at the console. Messages quote
// logs and models, so each channel gets them masked and as plain text: nothing in
// one can run a script, ping a Slack channel or add a mail header.
package notify

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/config"
	"mechanic/internal/text/clip"
)

const longestLine = 300

// Channel is a place that messages go. Channels combine with |.
type Channel uint8

const (
	Desktop Channel = 1 << iota
	Slack
	Email
	// Remote is the channels that reach someone who is away from the machine.
	Remote = Slack | Email
)

func (c Channel) String() string {
	return map[Channel]string{Desktop: "desktop", Slack: "Slack", Email: "email"}[c]
}

// Message is a notification.
type Message struct {
	Title, Body string
	To          Channel // 0 means all
	// Awaited is for a message that is a run's result, and is worth holding up the exit for.
	Awaited bool
}

// timeout bounds one message on one channel.
const timeout = 20 * time.Second

// Notifier sends to the channels that a config names. It is safe for concurrent use.
type Notifier struct {
	config config.Notify
	mask   func(string) string
	goos   string
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// New returns a notifier that passes every message and error through mask.
func New(cfg config.Notify, mask func(string) string) *Notifier {
	return &Notifier{config: cfg, mask: mask, goos: runtime.GOOS, dial: new(net.Dialer).DialContext}
}

// channels returns those wanted that are configured, with their variables set.
func (n *Notifier) channels(wanted Channel) (channels []Channel) {
	on := map[Channel]bool{Desktop: n.config.Desktop, Slack: n.config.Slack.Value != "", Email: n.config.Email.SMTP.Value != ""}
	for _, channel := range []Channel{Desktop, Slack, Email} {
		if on[channel] && (wanted == 0 || wanted&channel != 0) {
			channels = append(channels, channel)
		}
	}
	return channels
}

func (n *Notifier) send(ctx context.Context, channel Channel, m Message) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %s", timeout))
	defer cancel()
	deliver := map[Channel]func(ctx context.Context, title, body string) error{Desktop: n.desktop, Slack: n.slack, Email: n.email}[channel]
	err := deliver(ctx, clip.Line(n.plain(m.Title), longestLine), n.plain(m.Body))
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return fmt.Errorf("%s notification: %s", channel, clip.Line(n.plain(err.Error()), longestLine))
}

// plain masks last, so that a colour code inside a secret cannot hide it from the mask.
func (n *Notifier) plain(text string) string {
	return n.mask(strings.Map(func(c rune) rune {
		if c != '\n' && c != '\t' && unicode.In(c, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return c
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD"))))
}

// escape keeps text from being read as markup, by Slack or by a notification daemon.
func escape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// redact takes an account's own credential out of an error, however short it is and whatever the mask knows.
func redact(credential string, err error) error {
	if err == nil || credential == "" {
		return err
	}
	return errors.New(strings.ReplaceAll(err.Error(), credential, "…"))
}

const (
	backlog   = 32 // messages per channel
	flushTime = 3 * time.Second
)

// Queue sends in the background. Each channel has its own queue, so a dead mail
// server holds up no desktop notification.
type Queue struct {
	notifier *Notifier
	onResult func(Channel, error)
	cancel   context.CancelFunc
	sending  sync.WaitGroup

	mu           sync.Mutex
	pending      map[Channel]chan Message // nil once closed
	closeTimeout time.Duration            // how long Close waits
}

// Queue starts a queue. onResult hears the result of each message on each channel, so a
// failure can be shown until the channel's next success. It is called from any goroutine.
func (n *Notifier) Queue(onResult func(Channel, error)) *Queue {
	ctx, cancel := context.WithCancel(context.Background())
	q := &Queue{notifier: n, onResult: onResult, cancel: cancel, pending: map[Channel]chan Message{}, closeTimeout: flushTime}
	for _, channel := range n.channels(0) {
		pending := make(chan Message, backlog)
		q.pending[channel] = pending
		q.sending.Go(func() {
			for m := range pending {
				onResult(channel, n.send(ctx, channel, m))
			}
		})
	}
	return q
}

// Post never waits. A message that finds its channel's queue full is dropped, and reported as a failure.
func (q *Queue) Post(m Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.pending == nil {
		return
	}
	if m.Awaited {
		q.closeTimeout = timeout
	}
	for _, channel := range q.notifier.channels(m.To) {
		select {
		case q.pending[channel] <- m:
		default:
			// Not on the caller's goroutine, which may hold a lock that onResult takes.
			q.sending.Go(func() {
				q.onResult(channel, fmt.Errorf("%s notification: dropped, because %d others are waiting", channel, backlog))
			})
		}
	}
}

// Close sends what is waiting, for a few seconds (longer after an Awaited message) or until ctx ends.
// Later posts are ignored.
func (q *Queue) Close(ctx context.Context) {
	q.mu.Lock()
	for _, pending := range q.pending {
		close(pending)
	}
	q.pending = nil
	q.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, q.closeTimeout)
	defer cancel()
	context.AfterFunc(ctx, q.cancel)
	q.sending.Wait()
}
