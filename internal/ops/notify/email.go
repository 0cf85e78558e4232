package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/wneessen/go-mail"
)

func (n *Notifier) email(ctx context.Context, title, body string) error {
	account := n.config.Email
	server, err := url.Parse(account.SMTP.Value)
	if err != nil {
		return errors.New("notify.email.smtp is not a URL")
	}
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := message.From(account.From); err != nil {
		return fmt.Errorf("notify.email.from: %w", err)
	}
	if err := message.To(account.To...); err != nil {
		return fmt.Errorf("notify.email.to: %w", err)
	}
	message.Subject(title)
	message.SetBodyString(mail.TypeTextPlain, body)

	client, err := mail.NewClient(server.Hostname(), n.mailOptions(ctx, server)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	password, _ := server.User.Password()
	return redact(password, err)
}

func (n *Notifier) mailOptions(ctx context.Context, server *url.URL) []mail.Option {
	host := server.Hostname()
	loopback := host == "localhost" || net.ParseIP(host).IsLoopback()
	// On loopback plain text is accepted, so a relay's self-signed certificate is too.
	secure := &tls.Config{ServerName: host, InsecureSkipVerify: loopback}
	port, policy := 25, mail.TLSOpportunistic
	var options []mail.Option
	if server.User != nil {
		port = 587
		if !loopback {
			policy = mail.TLSMandatory
		}
		password, _ := server.User.Password()
		options = append(options, mail.WithUsername(server.User.Username()), mail.WithPassword(password),
			// The policy above is what keeps these off an unencrypted connection.
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc))
	}
	implicit := server.Scheme == "smtps"
	if implicit {
		port, policy = 465, mail.NoTLS
	}
	named, _ := strconv.Atoi(server.Port())
	dial := func(dialing context.Context, network, address string) (net.Conn, error) {
		conn, err := n.dial(dialing, network, address)
		if err != nil {
			return nil, err
		}
		// The library ignores the context after the dial, and leaves a refused session open.
		context.AfterFunc(ctx, func() { conn.Close() })
		if implicit {
			return tls.Client(conn, secure), nil
		}
		return conn, nil
	}
	return append(options, mail.WithPort(cmp.Or(named, port)), mail.WithTLSPolicy(policy), mail.WithTLSConfig(secure),
		mail.WithDialContextFunc(dial), mail.WithoutNoop(), mail.WithoutRset())
}
