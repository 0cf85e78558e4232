package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"mechanic/internal/config"
)

func account(server string) config.Email {
	return config.Email{SMTP: config.Literal(server), From: "mechanic@example.com", To: []string{"one@example.com"}}
}

type security string

const plain, startTLS, implicitTLS security = "plain", "STARTTLS", "implicit TLS"

// mailbox is a real SMTP server whose certificate nobody trusts.
type mailbox struct {
	address string
	logins  chan string
	letters chan []byte
}

func startMailbox(t *testing.T, kind security) *mailbox {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	box := &mailbox{listener.Addr().String(), make(chan string, 1), make(chan []byte, 1)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	server.ErrorLog, server.AllowInsecureAuth = log.New(io.Discard, "", 0), kind == plain
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	switch secure := (&tls.Config{Certificates: lender.TLS.Certificates}); kind {
	case startTLS:
		server.TLSConfig = secure
	case implicitTLS:
		listener = tls.NewListener(listener, secure)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	return box
}

func (*mailbox) Reset()                               {}
func (*mailbox) Logout() error                        { return nil }
func (*mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (*mailbox) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*mailbox) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (b *mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if b.logins <- user + ":" + password; password != "p@ss" {
			return fmt.Errorf("%s is wrong", password)
		}
		return nil
	}), nil
}

func (b *mailbox) Data(r io.Reader) error {
	letter, err := io.ReadAll(r)
	b.letters <- letter
	return err
}

func TestEmailTextStaysText(t *testing.T) {
	for kind, scheme := range map[security]string{plain: "smtp", startTLS: "smtp", implicitTLS: "smtps"} {
		box := startMailbox(t, kind)
		if err := notifier(t, config.Notify{Email: account(scheme + "://key:p%40ss@" + box.address)}).deliver(awkward); err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		letter, err := mail.ReadMessage(bytes.NewReader(<-box.letters))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(quotedprintable.NewReader(letter.Body))
		if h := letter.Header; <-box.logins != "key:p@ss" || h.Get("Subject") != awkwardTitle || h.Get("Bcc") != "" ||
			!strings.HasPrefix(h.Get("Content-Type"), "text/plain") || strings.TrimSpace(string(body)) != "<!channel> a & b \\n $(id) MASK\r\n.\r\ncafé" {
			t.Errorf("%s: got %v %q", kind, h, body)
		}
	}
}

func TestPasswordLeavesTheMachineOnlyUnderTrustedTLS(t *testing.T) {
	for _, c := range []struct {
		kind               security
		scheme, port, want string
	}{{plain, "smtp", "587", "STARTTLS"}, {startTLS, "smtp", "587", "certificate"}, {implicitTLS, "smtps", "465", "certificate"}} {
		box := startMailbox(t, c.kind)
		n := notifier(t, config.Notify{Email: account(c.scheme + "://key:p%40ss@mail.invalid")})
		n.dial = func(_ context.Context, network, address string) (net.Conn, error) {
			if address != "mail.invalid:"+c.port {
				t.Errorf("dialled %s", address)
			}
			return net.Dial(network, box.address)
		}
		if err := n.deliver(awkward); !strings.Contains(fmt.Sprint(err), c.want) || len(box.logins) > 0 {
			t.Errorf("%s: got %v and %d logins", c.kind, err, len(box.logins))
		}
	}
}

func TestRefusedPasswordIsNotRepeated(t *testing.T) {
	box := startMailbox(t, plain)
	text := fmt.Sprint(notifier(t, config.Notify{Email: account("smtp://key:pw9@" + box.address)}).deliver(awkward))
	if !strings.Contains(text, "is wrong") || strings.Contains(text, "pw9") {
		t.Errorf("got %s", text)
	}
}
