package gitcopy

import (
	"errors"
	"regexp"
)

// ErrOutage marks a fault of the network or of a server, which is worth trying again later.
var ErrOutage = errors.New("the network or the server is down")

// outage is an error that is ErrOutage, in its own words.
type outage struct{ error }

func (o outage) Unwrap() []error { return []error{o.error, ErrOutage} }

// MarkOutage makes err an ErrOutage if the output of the command that failed tells of
// one. Git, ssh and the package managers have one exit status for every kind of fault.
func MarkOutage(err error, output string) error {
	passing := regexp.MustCompile(`(?i)could not resolve (host|proxy)|(failed|unable|couldn't|could not) (to )?connect|` +
		`connection (refused|reset|closed|timed out)|closed by remote host|(operation|resolving) timed out|operation too slow|network is (unreachable|down)|no route to host|` +
		`(returned error:|HTTP) (408|429|5\d\d)|internal server error|RPC failed|early EOF|unexpected disconnect|remote end hung up|remote failure|` +
		`empty reply|(recv|send) failure|broken pipe|SSL_(read|connect|ERROR_SYSCALL)|gnutls_handshake|GnuTLS recv|` +
		`\b(ENOTFOUND|EAI_AGAIN|ECONNRESET|ECONNREFUSED|E(SOCKET)?TIMEDOUT|ENETUNREACH|EHOSTUNREACH|ERR_SOCKET_TIMEOUT|(code E|ERR_PNPM_FETCH_)(429|5\d\d))\b`)
	// A refusal also ends the connection, which is then reported too.
	lasting := regexp.MustCompile(`(?i)permission denied|authentication failed|(returned error:|HTTP) 4(0[0-79]|1\d|22)|certificate|hook declined|host key`)
	if err != nil && passing.MatchString(output) && !lasting.MatchString(output) {
		return outage{err}
	}
	return err
}
