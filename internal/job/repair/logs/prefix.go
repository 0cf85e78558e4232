package logs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/lazy"
)

// labels are what runners put before each line of a program's output.
var labels = []func() *regexp.Regexp{
	lazy.Regexp(`^\d+\|[^|]{1,40}\|(?: |$)`),                     // PM2: "0|api  | "
	lazy.Regexp(`^[A-Za-z][\w.-]* +\|(?: |$)`),                   // Compose, foreman: "api-1  | "
	lazy.Regexp(`^\[[\w@./:#-]+ *\]:?(?: |$)`),                   // concurrently, kubectl, a level: "[api] "
	lazy.Regexp(`^[a-z]+\[[\w.-]+\]:(?: |$)`),                    // Heroku: "app[web.1]: "
	lazy.Regexp(`^[a-z@][\w./-]*(?::[a-z][a-z\d_-]*)+:(?: |$)`),  // turbo: "@shop/api:dev: "
	lazy.Regexp(`^(?:\.|[\w.-]+/[\w./-]+) [a-z][\w:-]*:(?: |$)`), // pnpm: "apps/api dev: "
	lazy.Regexp(`^std(?:out|err) [FP](?: |$)`),                   // containerd, podman: "stderr F "
}

// Syslog's and journald's "host app[12]: ", which follows the time.
var senderPrefix = lazy.Regexp(`^[\w.-]+ (?:[\w./-]+\[\d+\]|[a-z][a-z\d./_-]*):(?: |$)`)

// A prefixReader takes off what the logging around a program has put before its lines.
type prefixReader struct {
	stamps          *formatMemo[stampSpan]
	labels, senders *formatMemo[int]
}

func newPrefixReader() prefixReader {
	return prefixReader{memoOf(findStamp), memoOf(labelSize), memoOf(func(head string) int { return len(senderPrefix().FindString(head)) })}
}

// strip returns a line without its colours, timestamps and labels, and the outermost of the last two.
func (r prefixReader) strip(raw string) (text, stamp, label string) {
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
		at := r.stamps.in(beforeOtherWords(head))
		end := at.size
		if end == 0 {
			end = r.labels.in(possibleLabel(head))
		} else if !strings.HasSuffix(head[:end], ": ") { // After PM2's colon comes the program's own text.
			end += r.senders.in(possibleLabel(head[end:]))
		}
		if end == 0 {
			break
		}
		text, stamp, label = text[end:], cmp.Or(stamp, head[at.start:at.end]), cmp.Or(label, strings.TrimSpace(head[at.size:end]))
	}
	return text, stamp, label
}

func labelSize(head string) int {
	for _, label := range labels {
		if found := label().FindString(head); found != "" {
			return len(found)
		}
	}
	return 0
}

// possibleLabel is as much of a line as a label could take up. The rest would make a new format of each line.
func possibleLabel(head string) string {
	if head != "" && isDigit(head[0]) && strings.Contains(head, "|") { // PM2's is the only one that may have many words.
		return head[:min(len(head), strings.LastIndexByte(head, '|')+2)]
	}
	end := 0
	for words, at := 0, 0; words < 2 && at < len(head); {
		word, _, _ := strings.Cut(head[at:], " ")
		at += len(word) + 1
		if word == "" {
			continue
		}
		if words++; strings.IndexByte("|]:FP", word[len(word)-1]) >= 0 {
			end = min(at, len(head))
		}
	}
	return head[:end]
}
