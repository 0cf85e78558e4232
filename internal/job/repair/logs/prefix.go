package logs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/lazy"
)

// labels are what runners put before each line of a program's output. A pattern
// is tried only on a line with a word that ends as the label does, which keeps a large log quick to read.
var labels = []struct {
	ending  endings
	pattern func() *regexp.Regexp
}{
	{endsBar, lazy.Regexp(`^\d+\|[^|]{1,40}\|(?: |$)`)},                       // PM2: "0|api  | "
	{endsBar, lazy.Regexp(`^[A-Za-z][\w.-]* +\|(?: |$)`)},                     // Compose, foreman: "api-1  | "
	{endsBracket | endsColon, lazy.Regexp(`^\[[\w@./:#-]+ *\]:?(?: |$)`)},     // concurrently, kubectl, a level: "[api] "
	{endsColon, lazy.Regexp(`^[a-z]+\[[\w.-]+\]:(?: |$)`)},                    // Heroku: "app[web.1]: "
	{endsColon, lazy.Regexp(`^[a-z@][\w./-]*(?::[a-z][a-z\d_-]*)+:(?: |$)`)},  // turbo: "@shop/api:dev: "
	{endsColon, lazy.Regexp(`^(?:\.|[\w.-]+/[\w./-]+) [a-z][\w:-]*:(?: |$)`)}, // pnpm: "apps/api dev: "
	{endsTag, lazy.Regexp(`^std(?:out|err) [FP](?: |$)`)},                     // containerd, podman: "stderr F "
}

// Syslog's and journald's "host app[12]: ", which follows the time.
var senderPrefix = lazy.Regexp(`^[\w.-]+ (?:[\w./-]+\[\d+\]|[a-z][a-z\d./_-]*):(?: |$)`)

// stripPrefixes returns a line without its colours, timestamps and labels, and the outermost of the last two.
func stripPrefixes(raw string, stamps *stampReader) (text, stamp, label string) {
	const mostPrefixes, longestPrefix = 6, 100
	text = bom.Trim(strings.TrimRight(raw, "\r\n"))
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	for range mostPrefixes {
		head := text[:min(len(text), longestPrefix)]
		if head == "" || head[0] == ' ' || head[0] == '\t' || head[0] == '{' {
			break
		}
		var prefix string
		found, size := stamps.leading(head)
		if size == 0 {
			prefix = leadingLabel(head)
		} else if !strings.HasSuffix(head[:size], ": ") && wordEndings(head[size:])&endsColon != 0 { // After PM2's colon comes the program's own text.
			prefix = senderPrefix().FindString(head[size:])
		}
		if size+len(prefix) == 0 {
			break
		}
		text, stamp, label = text[size+len(prefix):], cmp.Or(stamp, found), cmp.Or(label, strings.TrimSpace(prefix))
	}
	return text, stamp, label
}

func leadingLabel(head string) string {
	found := wordEndings(head)
	for _, l := range labels {
		if found&l.ending == 0 {
			continue
		}
		if label := l.pattern().FindString(head); label != "" {
			return label
		}
	}
	return ""
}

// endings is a set of the characters that a label can end in.
type endings uint8

const (
	endsBar endings = 1 << iota
	endsBracket
	endsColon
	endsTag
)

var endingOf = [256]endings{'|': endsBar, ']': endsBracket, ':': endsColon, 'F': endsTag, 'P': endsTag}

func wordEndings(head string) (found endings) {
	for i := range len(head) {
		if e := endingOf[head[i]]; e != 0 && (i+1 == len(head) || head[i+1] == ' ') {
			found |= e
		}
	}
	return found
}
