package diff

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"mechanic/internal/text/bom"
)

// Document is a file as lines, each with its own ending.
type Document struct {
	bom   string
	lines []string
}

// Parse splits a file into lines.
func Parse(content []byte) Document {
	return Document{bom: string(content[:bom.Len(content)]), lines: splitLines(string(bom.Trim(content)))}
}

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// Shown returns a file's lines as a model is shown them, and so as it will quote them.
func Shown(content []byte) []string { return Parse(content).Shown() }

// Shown returns the lines without their endings.
func (d Document) Shown() []string {
	shown := make([]string, len(d.lines))
	for i, line := range d.lines {
		shown[i] = strings.TrimSuffix(line, endingOf(line))
		if !utf8.ValidString(shown[i]) {
			shown[i] = string([]rune(shown[i])) // each stray byte becomes U+FFFD, as in JSON
		}
	}
	return shown
}

func endingOf(line string) string {
	switch {
	case strings.HasSuffix(line, "\r\n"):
		return "\r\n"
	case strings.HasSuffix(line, "\n"):
		return "\n"
	}
	return ""
}

// endingNear is the ending of line i, or of the nearest line above that has one.
func (d Document) endingNear(i int) string {
	for i = min(i, len(d.lines)-1); i >= 0; i-- {
		if ending := endingOf(d.lines[i]); ending != "" {
			return ending
		}
	}
	return "\n"
}

// Splice puts lines in place of d.lines[from:to]. A line that reads the same keeps its bytes.
func (d Document) Splice(from, to int, lines []string) []byte {
	old := Document{lines: d.lines[from:to]}
	result := slices.Clone(d.lines[:from])
	done := 0
	for _, s := range Lines(old.Shown(), lines) {
		result = append(result, old.lines[done:s.Start]...)
		stray := strayBytes(strings.Join(old.lines[s.Start:s.End], ""))
		for i, line := range lines[s.ReplStart:s.ReplEnd] {
			neighbour := max(from+min(s.Start+i, s.End-1), 0)
			result = append(result, restoreStray(line, &stray)+d.endingNear(neighbour))
		}
		done = s.End
	}
	result = slices.Concat(result, old.lines[done:], d.lines[to:])

	out := bytes.NewBuffer([]byte(d.bom))
	unterminated := len(d.lines) > 0 && endingOf(d.lines[len(d.lines)-1]) == ""
	for i, line := range result {
		switch last := i == len(result)-1; {
		case last && unterminated:
			line = strings.TrimSuffix(line, endingOf(line))
		case endingOf(line) == "":
			line += d.endingNear(len(d.lines))
		}
		out.WriteString(line)
	}
	return out.Bytes()
}

// strayBytes lists the original bytes behind each U+FFFD in the shown form of text.
func strayBytes(text string) (stray []string) {
	for i, c := range text {
		if c == utf8.RuneError {
			_, size := utf8.DecodeRuneInString(text[i:])
			stray = append(stray, text[i:i+size])
		}
	}
	return stray
}

func restoreStray(line string, stray *[]string) string {
	var out strings.Builder
	for len(*stray) > 0 {
		before, after, found := strings.Cut(line, string(utf8.RuneError))
		if !found {
			break
		}
		out.WriteString(before + (*stray)[0])
		line, *stray = after, (*stray)[1:]
	}
	return out.String() + line
}
