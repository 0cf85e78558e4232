package analysis

// sourceLines is a file, each line with its break. It converts the ways in which tools count places.
type sourceLines []string

// charPlace is a line and a column in characters, both counted from 1.
type charPlace struct{ Row, Column int }

// bytePlace returns the line and the column in bytes.
func (s sourceLines) bytePlace(at charPlace) (line, column int) {
	if at.Row < 1 || at.Row > len(s) {
		return at.Row, at.Column
	}
	for offset := range s[at.Row-1] {
		if at.Column--; at.Column <= 0 {
			return at.Row, offset + 1
		}
	}
	return at.Row, len(s[at.Row-1]) + 1
}

// offset returns how many bytes come before a line and a column in bytes.
func (s sourceLines) offset(line, column int) int {
	for _, text := range s[:min(max(line-1, 0), len(s))] {
		column += len(text)
	}
	return column - 1
}

// place is the inverse of offset.
func (s sourceLines) place(offset int) (line, column int) {
	for line < len(s)-1 && offset >= len(s[line]) {
		offset -= len(s[line])
		line++
	}
	return line + 1, offset + 1
}
