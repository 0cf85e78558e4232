package gitcopy

import (
	"errors"
	"regexp"
)

// ErrOutage marks a fault of the network or of a server, which is worth trying again later.
var ErrOutage = errors.New("the network or the server is down")

// outage makes an error match ErrOutage without changing its text.
type outage struct{ error }

func (o outage) Unwrap() []error { return []error{o.error, ErrOutage} }

// MarkOutage makes err an ErrOutage if the failed command's output describes one. The exit status
// cannot tell: git, ssh and the package managers use the same one for every fault.
func MarkOutage(err error, output string) error {
	transient := regexp.MustCompile(`(?i)could not resolve (host|proxy)|(failed|unable|couldn't|could not) (to )?connect|` +
		`connection (refused|reset|closed|timed out)|closed by remote host|(operation|resolving) timed out|operation too slow|network is (unreachable|down)|no route to host|` +
		`(returned error:|HTTP) (408|429|5\d\d)|internal server error|RPC failed|early EOF|unexpected disconnect|remote end hung up|remote failure|` +
		`empty reply|(recv|send) failure|broken pipe|SSL_(read|connect|ERROR_SYSCALL)|gnutls_handshake|GnuTLS recv|` +
		`\b(ENOTFOUND|EAI_AGAIN|ECONNRESET|ECONNREFUSED|E(SOCKET)?TIMEDOUT|ENETUNREACH|EHOSTUNREACH|ERR_SOCKET_TIMEOUT|(code E|ERR_PNPM_FETCH_)(429|5\d\d))\b`)
	// A refusal also ends the connection, which is then reported too.
	permanent := regexp.MustCompile(`(?i)permission denied|authentication failed|(returned error:|HTTP) 4(0[0-79]|1\d|22)|certificate|hook declined|host key`)
	if err != nil && transient.MatchString(output) && !permanent.MatchString(output) {
		return outage{err}
	}
	return err
}
