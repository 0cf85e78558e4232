// Package outage recognises the failures that no edit can cure, such as a refused connection, by how programs word them.
package outage

import (
	"net"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/text/cue"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

// NodeConnect is the function that raises an AggregateError when no address of a host answers.
const NodeConnect = "internalConnectMultiple"

// Codes keep their case, or ENOTFOUND would be found in FileNotFoundError.
var outages = []struct {
	name           string
	unreachable    bool
	codes, phrases []string
}{
	{"connection refused", true, []string{"ECONNREFUSED", "ConnectionRefusedError"},
		[]string{"connection refused", "couldn't connect to server", "can't reach database server"}},
	{"connection reset", false, []string{"ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "RemoteDisconnected"},
		[]string{"connection reset", "socket hang up", "broken pipe", "connection terminated", "server closed the connection"}},
	{"connection timed out", false, []string{"ETIMEDOUT", "ESOCKETTIMEDOUT", "UND_ERR_CONNECT_TIMEOUT", "ConnectTimeout", "ReadTimeout", "HeadersTimeoutError"},
		[]string{"connection timed out", "operation timed out", "i/o timeout", "timeouterror: timed out", "urlopen error timed out",
			"aborted due to timeout", "axioserror: timeout", "timeout exceeded when trying to connect"}},
	{"DNS lookup failed", true, []string{"ENOTFOUND", "EAI_AGAIN", "socket.gaierror"},
		[]string{"no such host", "name or service not known", "nodename nor servname", "failure in name resolution",
			"could not resolve host", "could not translate host name"}},
	{"network unreachable", true, []string{"ENETUNREACH", "EHOSTUNREACH", "ENETDOWN", "EHOSTDOWN"}, []string{"network is unreachable", "no route to host"}},
	{"disk full", false, []string{"ENOSPC", "EDQUOT"}, []string{"no space left on device", "disk quota exceeded", "disk is full"}},
	{"address in use", false, []string{"EADDRINUSE"}, []string{"address already in use"}},
	{"service unavailable", false, nil, []string{"503 service unavailable", "503: service unavailable", "502 bad gateway", "status code 502", "status code 503",
		"status code 504", "the database system is ", "too many clients already", "due to administrator command"}},
	// PM2 logs a crash without its causes, and then this is all that is left.
	{"connection failed", true, []string{"TypeError: fetch failed", NodeConnect}, nil},
}

// In names the outage that a text tells of, or returns "".
func In(text string) string {
	name, _ := find(text)
	return name
}

// Unreachable reports whether a text tells of a connection that could not be made at all.
func Unreachable(text string) bool {
	_, unreachable := find(text)
	return unreachable
}

func find(text string) (name string, unreachable bool) {
	if !signs().In(text) {
		return "", false
	}
	lower := strings.ToLower(text)
	for _, o := range outages {
		if words.ContainsAny(text, o.codes...) || words.ContainsAny(lower, o.phrases...) {
			return o.name, o.unreachable
		}
	}
	return "", false
}

// signs are all the codes and phrases. Each line of a busy log is searched for them.
var signs = sync.OnceValue(func() *cue.Set {
	var all []string
	for _, o := range outages {
		all = slices.Concat(all, o.codes, o.phrases)
	}
	return cue.NewSet(all...)
})

// IsCodeBug reports whether an error is of a kind that is the code's own, even one that quotes an outage's name.
func IsCodeBug(message string) bool { return codeBug().MatchString(message) }

var (
	codeBug = lazy.Regexp(`^(?:Reference|Syntax|Name|Attribute)Error\b|^TypeError: Cannot `)

	hostAndPort = lazy.Regexp(`(?:ECONN[A-Z]+|ETIMEDOUT|E[A-Z]+UNREACH|already in use|->|(?:dial|listen) tcp[46]?|server at|address:) ?` + "`?" +
		`\[?([\w.:-]*?)[\]` + "`" + `]*:` + "`?" + `(\d{2,5})\b(?:[^:]|: |$)`)
	hostThenPort = lazy.Regexp(`(?:host='|server at "|connect to |call failed \(')([\w.:-]+)['"]?(?: \([^)]*\))?,? (?:port[= ])?(\d{2,5})\b`)
	hostAlone    = lazy.Regexp(`(?:getaddrinfo [A-Z_]+|lookup|resolve host:|host name) "?([\w.-]+)`)
)

// Address returns the host, and the port if there is one, that an outage's text names.
func Address(text string) string {
	for _, m := range [][]string{hostAndPort().FindStringSubmatch(text), hostThenPort().FindStringSubmatch(text)} {
		if m != nil {
			return net.JoinHostPort(m[1], m[2])
		}
	}
	if m := hostAlone().FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}
