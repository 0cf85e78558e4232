package lsp

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/diff"
)

// Text converts between a server's positions and a file's bytes.
type Text struct {
	content []byte
	starts  []int // of the server's lines
}

// NewText takes the characters that end a line for the server. "\r\n" is always one ending.
func NewText(content []byte, lineEnds string) Text {
	t := Text{content, []int{bom.Len(content)}}
	for i, r := range string(content) {
		if strings.ContainsRune(lineEnds, r) && !bytes.HasPrefix(content[i:], []byte("\r\n")) {
			t.starts = append(t.starts, i+utf8.RuneLen(r))
		}
	}
	return t
}

// offset takes a position past the end of its line, or of the text, for that end.
func (t Text) offset(p Position) int {
	if p.Line >= len(t.starts) {
		return len(t.content)
	}
	line := max(p.Line, 0)
	start, end := t.starts[line], len(t.content)
	if line+1 < len(t.starts) {
		end = start + len(bytes.TrimRight(t.content[start:t.starts[line+1]], "\r\n"))
	}
	units := 0
	for i, r := range string(t.content[start:end]) {
		if units >= p.Character {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return end
}

// LineColumn counts from 1: lines by "\n", and columns in bytes.
func (t Text) LineColumn(p Position) (line, column int) {
	before := t.content[:t.offset(p)]
	return bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n')
}

// Position is the reverse of LineColumn.
func (t Text) Position(line, column int) Position {
	offset := 0
	for text := range bytes.Lines(t.content) {
		if line--; line <= 0 {
			offset += min(column-1, len(text))
			break
		}
		offset += len(text)
	}
	offset = max(offset, t.starts[0])
	next, _ := slices.BinarySearch(t.starts, offset+1)
	return Position{next - 1, len(utf16.Encode(bytes.Runes(t.content[t.starts[next-1]:offset])))}
}

// Apply returns the content with some edits made. New lines end as the first line does.
func (t Text) Apply(edits []TextEdit) ([]byte, error) {
	newline := "\n"
	if first, _, _ := bytes.Cut(t.content, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		newline = "\r\n"
	}
	endings := strings.NewReplacer("\r\n", newline, "\n", newline)
	var inBytes []diff.Edit
	for _, e := range edits {
		inBytes = append(inBytes, diff.Edit{Start: t.offset(e.Range.Start), End: t.offset(e.Range.End), Text: endings.Replace(e.NewText)})
	}
	after, clean := diff.Apply(t.content, inBytes)
	if !clean {
		return nil, errors.New("its edits overlap")
	}
	return after, nil
}
