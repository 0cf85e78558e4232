package logs

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"mechanic/internal/text/clip"

	"github.com/charmbracelet/x/ansi"
)

const longestLine = 2000

// line is what a program wrote, without what the logging around it added.
type line struct {
	text       string
	stamp      string // Its own timestamp, or else the next one in the log.
	start, end int64  // The bytes of the log that hold it.
	partial    bool   // Its newline has yet to be written.
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	// PM2's "0|api  | ", Compose's "api-1  | ", concurrently's "[0] " and a level in brackets.
	labelPrefix = pattern(`^(?:\d+\|[^|]{1,40}\||[\w.-]+[-_]\d+ +\||\[(?i:\d\d?|err|error|stderr|fatal)\]:?)(?: |$)`)
	// Syslog's "host app[12]: ".
	senderPrefix = pattern(`^[\w.-]+ (?:[\w./-]+\[\d+\]|[a-z][a-z\d./_-]*):(?: |$)`)
)

// splitLines takes text that begins at offset in its log.
func splitLines(text string, offset int64) []line {
	var lines []line
	continues := false
	for raw := range strings.Lines(text) {
		whole := line{start: offset, end: offset + int64(len(raw)), partial: !strings.HasSuffix(raw, "\n")}
		offset = whole.end
		// A writer that keeps its offset across a truncation leaves a run of zeros.
		whole.text, whole.stamp = stripPrefixes(raw[strings.LastIndexByte(raw, 0)+1:])
		rec, isRecord := parseRecord(whole.text)
		if !isRecord {
			lines, continues = appendLine(lines, whole), false
			continue
		}
		whole.stamp = cmp.Or(rec.stamp, whole.stamp)
		if continues {
			last := lines[len(lines)-1]
			rec.text, whole.start, lines = last.text+rec.text, last.start, lines[:len(lines)-1]
		}
		lines = appendRecord(lines, whole, rec.text)
		continues = rec.chunk && rec.text != "" && !strings.HasSuffix(rec.text, "\n")
		if continues {
			last := &lines[len(lines)-1]
			last.text, last.partial = clean(clip.Words(rec.text[strings.LastIndexByte(rec.text, '\n')+1:], longestLine)), true
		}
	}
	for i := len(lines) - 2; i >= 0; i-- {
		lines[i].stamp = cmp.Or(lines[i].stamp, lines[i+1].stamp)
	}
	return lines
}

// appendRecord adds the lines inside a JSON line, which under PM2 may be JSON lines again.
func appendRecord(lines []line, whole line, text string) []line {
	for raw := range strings.Lines(text) {
		whole.text, _ = stripPrefixes(raw)
		if inner, ok := parseRecord(whole.text); ok && inner.text != "" {
			lines = appendRecord(lines, whole, inner.text)
		} else {
			lines = appendLine(lines, whole)
		}
	}
	return lines
}

func appendLine(lines []line, l line) []line {
	l.text = strings.TrimRight(clean(clip.Words(l.text, longestLine)), " \t")
	return append(lines, l)
}

func stripPrefixes(raw string) (text, stamp string) {
	text = strings.TrimPrefix(strings.TrimRight(raw, "\r\n"), "\uFEFF")
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	for range 4 {
		head := text[:min(len(text), 100)]
		if head == "" || head[0] == ' ' || head[0] == '\t' || head[0] == '{' {
			break
		}
		if found, size := leadingStamp(head); size > 0 {
			stamp = cmp.Or(stamp, found)
			if !strings.HasSuffix(head[:size], ": ") { // After PM2's colon comes the program's own text.
				size += len(senderPrefix().FindString(head[size:]))
			}
			text = text[size:]
		} else if label := labelPrefix().FindString(head); label != "" {
			text = text[len(label):]
		} else {
			break
		}
	}
	return text, stamp
}

// clean drops control characters, and makes the rest valid UTF-8.
func clean(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, s)
}

func indentOf(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }
