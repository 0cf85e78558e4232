package styled

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Wrap breaks the line into rows of at most width columns, between words where it can.
func (l Line) Wrap(width int) []Line {
	var rows []Line
	text := l.String()
	for from := 0; from < len(text) || rows == nil; {
		to := from + Break(text[from:], width)
		rows = append(rows, l.Slice(from, to))
		from = to
		if strings.HasPrefix(text[from:], " ") {
			from++
		}
	}
	return rows
}

// Hang wraps text beside a lead, and indents the rows after the first to match.
func Hang(lead, text Line, width int) []Line {
	rows := text.Wrap(width - lead.Width())
	for i := range rows {
		rows[i] = Cat(lead, rows[i])
		lead = Space(lead.Width())
	}
	return rows
}

// Paragraphs wraps text of several lines in one style.
func (s Style) Paragraphs(text string, width int) []Line {
	var rows []Line
	for line := range strings.Lines(text) {
		rows = append(rows, s.Text(strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return rows
}

// Break returns how many bytes of text go on a row of width columns: up to a space or
// punctuation if one is near the end, else up to the last whole word, and always at least one character.
func Break(text string, width int) int {
	n := fitting(text, width)
	switch {
	case n == len(text):
		return n
	case n == 0:
		first, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		return len(first)
	case text[n] == ' ':
		return n
	}
	for _, stops := range []string{" ", ",;({[/>"} {
		if stop := strings.LastIndexAny(text[:n], stops); stop > n/2 {
			return stop + 1
		}
	}
	return wordStart(text, n, width)
}

// wordStart moves a break at n to the start of the word that it would split, unless no row could hold that word.
func wordStart(text string, n, width int) int {
	before := strings.TrimRightFunc(text[:n], InWord)
	word := text[len(before):]
	end := fitting(word, width)
	next, _ := utf8.DecodeRuneInString(word[end:])
	tooLong := InWord(next) && strings.TrimLeftFunc(word[:end], InWord) == ""
	if split, _ := utf8.DecodeRuneInString(text[n:]); !InWord(split) || tooLong || before == "" {
		return n
	}
	return len(before)
}

// InWord reports whether a character can be part of a name or a number.
func InWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// fitting returns how many bytes of text fit in width columns. It reads no further than that.
func fitting(text string, width int) int {
	for i := 0; i < len(text); {
		size, columns := 1, 1
		if text[i] >= utf8.RuneSelf || i+1 < len(text) && text[i+1] >= utf8.RuneSelf {
			cluster, w := ansi.FirstGraphemeCluster(text[i:], ansi.GraphemeWidth)
			size, columns = len(cluster), w
		}
		width -= columns
		if width < 0 {
			return i
		}
		i += size
	}
	return len(text)
}

// Flow sets items across rows with gap between them, and breaks only one that is wider than a row.
func Flow(items []Line, gap string, width int) []Line {
	var rows []Line
	for _, item := range items {
		if last := len(rows) - 1; last >= 0 && Join(gap, rows[last], item).Width() <= width {
			rows[last] = Join(gap, rows[last], item)
		} else {
			rows = append(rows, item.Wrap(width)...)
		}
	}
	return rows
}
