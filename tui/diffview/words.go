package diffview

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// longLine is the length past which a line gets no colours or word marks. Both
// cost time for the whole line on each of its rows.
const longLine = 500

// markWords marks the words of l that its partner lacks. Lines that share little
// get no marks, which would only be noise.
func markWords(text styled.Line, l, partner line, mark themes.Role) styled.Line {
	if len(partner.text) > longLine {
		return text
	}
	own, other := words(l.text), words(partner.text)
	offset := func(word int) int {
		n := 0
		for _, w := range own[:word] {
			n += len(w)
		}
		return n
	}
	var marked styled.Line
	done, changed := 0, 0
	for _, d := range lcs.DiffLines(own, other) {
		from, to := offset(d.Start), offset(d.End)
		marked = styled.Cat(marked, text.Slice(done, from), text.Slice(from, to).On(mark))
		done, changed = to, changed+to-from
	}
	shorter := min(len(strings.TrimSpace(l.text)), len(strings.TrimSpace(partner.text)))
	if shared := len(strings.TrimSpace(l.text)) - changed; shared*2 < shorter {
		return text
	}
	return styled.Cat(marked, text.Slice(done, len(l.text)))
}

// words splits text into names and numbers, and single characters between them.
func words(text string) []string {
	var all []string
	start, inWord := 0, false
	for i, r := range text {
		wordy := r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if i > 0 && (!wordy || !inWord) {
			all, start = append(all, text[start:i]), i
		}
		inWord = wordy
	}
	return append(all, text[start:])
}
