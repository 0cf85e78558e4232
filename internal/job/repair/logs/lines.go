package logs

import (
	"cmp"
	"strings"
	"unicode"

	"mechanic/internal/text/clip"
)

const longestLine = 2000

// line is what a program wrote, without what the logging around it added.
type line struct {
	text       string
	stamp      string // Its own timestamp, or else the next one in the log.
	label      string // Names its writer, in a log that several share.
	start, end int64  // The bytes of the log that hold it.
	partial    bool   // Its newline has yet to be written.
}

// splitLines takes text that begins at offset in its log.
func splitLines(text string, offset int64) []line {
	lines, prefixes := make([]line, 0, strings.Count(text, "\n")+1), newPrefixReader()
	continues := false
	for raw := range strings.Lines(text) {
		whole := line{start: offset, end: offset + int64(len(raw)), partial: !strings.HasSuffix(raw, "\n")}
		offset = whole.end
		if strings.IndexByte(raw, 0) >= 0 { // A writer that keeps its offset across a truncation leaves a run of zeros.
			raw = raw[strings.LastIndexByte(raw, 0)+1:]
		}
		whole.text, whole.stamp, whole.label = prefixes.strip(raw)
		rec, isRecord := parseRecord(whole.text)
		if !isRecord {
			lines, continues = appendLine(lines, whole), false
			continue
		}
		whole.stamp, whole.label = cmp.Or(rec.stamp, whole.stamp), cmp.Or(whole.label, rec.label)
		if continues {
			last := lines[len(lines)-1]
			rec.text, whole.start, lines = last.text+rec.text, last.start, lines[:len(lines)-1]
		}
		lines = appendRecord(lines, whole, rec.text, prefixes)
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

// appendRecord adds the lines inside a JSON line, which under PM2 or Docker may be JSON lines again.
func appendRecord(lines []line, whole line, text string, prefixes prefixReader) []line {
	for raw := range strings.Lines(text) {
		whole.text, _, _ = prefixes.strip(raw)
		if inner, ok := parseRecord(whole.text); ok && inner.text != "" {
			lines = appendRecord(lines, whole, inner.text, prefixes)
		} else {
			lines = appendLine(lines, whole)
		}
	}
	return lines
}

func appendLine(lines []line, l line) []line {
	l.text = strings.TrimRight(clean(clip.Words(unquoteInspected(l.text), longestLine)), " \t")
	return append(lines, l)
}

// clean drops control characters, and makes the rest valid UTF-8.
func clean(s string) string {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return strings.Map(dropControl, s)
		}
	}
	return s
}

func dropControl(r rune) rune {
	if r != '\t' && unicode.IsControl(r) {
		return -1
	}
	return r
}

func indentOf(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }

// byWriter separates the programs that share a log, since their traces may interleave. A label names a writer
// only if it is also put before indented lines, as frames are. Any other is part of a message, as "[error]" is.
func byWriter(lines []line) [][]line {
	writers := map[string]int{}
	for _, l := range lines {
		if l.label != "" && indentOf(l.text) > 0 && writers[l.label] == 0 {
			writers[l.label] = len(writers) + 1
		}
	}
	if len(writers) == 0 {
		return [][]line{lines}
	}
	groups := make([][]line, len(writers)+1)
	for _, l := range lines {
		groups[writers[l.label]] = append(groups[writers[l.label]], l)
	}
	return groups
}
