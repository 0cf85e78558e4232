package diffview

import (
	"maps"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"mechanic/themes"
	"mechanic/tui/highlight"
	"mechanic/tui/styled"
)

const (
	// A line is highlighted together with those before it, which give the lexer
	// its context, and those after it, which will be drawn next.
	linesBefore, linesAfter = 20, 80
	// cacheSize bounds the cache, at many screens' worth of lines.
	cacheSize = 5000
)

// Colours remembers highlighted lines by their text, so that a diff that grows
// keeps the colours it has. The zero value is ready to use.
type Colours struct {
	known  Coloured
	wanted *excerpt
	busy   bool
}

// Coloured is the result of a Colours job.
type Coloured map[source]styled.Line

type source struct{ path, text string }

type excerpt struct {
	path  string
	lines []line
}

func (c *Colours) of(d *diff, h hunk, index int) styled.Line {
	path, text := d.files[h.file].path, d.lines[index].text
	if coloured, ok := c.known[source{path, text}]; ok {
		return coloured
	}
	if c.wanted == nil && !c.busy {
		c.wanted = &excerpt{path, d.lines[max(h.first, index-linesBefore):min(h.end, index+linesAfter)]}
	}
	return styled.Text(text)
}

// Job returns the highlighting that the rows drawn so far are waiting for, or nil.
// Run it on another goroutine and pass its result to Learn. There is one at a time.
func (c *Colours) Job() func() Coloured {
	if c.wanted == nil {
		return nil
	}
	job := c.wanted.colour
	c.wanted, c.busy = nil, true
	return job
}

// Learn takes a job's result.
func (c *Colours) Learn(lines Coloured) {
	if c.known == nil || len(c.known) > cacheSize {
		c.known = Coloured{}
	}
	maps.Copy(c.known, lines)
	c.busy = false
}

// colour highlights the old text and the new apart, since together they are not a program.
func (e *excerpt) colour() Coloured {
	result := Coloured{}
	for _, sign := range []byte{'-', '+'} {
		var texts []string
		for _, l := range e.lines {
			if (l.sign == sign || l.sign == ' ') && len(l.text) <= longLine {
				texts = append(texts, l.text)
			}
		}
		for i, coloured := range highlight.Lines(e.path, texts) {
			result[source{e.path, texts[i]}] = coloured
		}
	}
	return result
}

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
		wordy := styled.InWord(r)
		if i > 0 && (!wordy || !inWord) {
			all, start = append(all, text[start:i]), i
		}
		inWord = wordy
	}
	return append(all, text[start:])
}
