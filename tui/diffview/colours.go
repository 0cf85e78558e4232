package diffview

import (
	"maps"

	"mechanic/tui/highlight"
	"mechanic/tui/styled"
)

const (
	// A missing line is coloured with those behind it, which tell the lexer where
	// it is, and those ahead, which will be wanted next.
	behind, ahead = 20, 80
	// remembered bounds the cache, at many screens' worth of lines.
	remembered = 5000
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
		c.wanted = &excerpt{path, d.lines[max(h.first, index-behind):min(h.end, index+ahead)]}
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
	if c.known == nil || len(c.known) > remembered {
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
