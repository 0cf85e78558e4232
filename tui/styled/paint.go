package styled

import (
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"mechanic/themes"
)

// Painter turns lines into what a terminal is sent.
type Painter struct {
	theme   themes.Theme
	profile colorprofile.Profile
	codes   map[Style]string
}

// NewPainter paints in a theme, with the colours that a terminal has.
func NewPainter(theme themes.Theme, profile colorprofile.Profile) *Painter {
	return &Painter{theme, profile, map[Style]string{}}
}

// Paint returns the lines as one frame.
func (p *Painter) Paint(lines []Line) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		current := ""
		for _, s := range line {
			if code := p.code(s.style); code != current {
				if current != "" {
					out.WriteString(ansi.ResetStyle)
				}
				out.WriteString(code)
				current = code
			}
			out.WriteString(s.text)
		}
		if current != "" {
			out.WriteString(ansi.ResetStyle)
		}
	}
	return out.String()
}

func (p *Painter) code(s Style) string {
	code, ok := p.codes[s]
	if !ok {
		if style := p.resolve(s); len(style) > 0 {
			code = style.String()
		}
		p.codes[s] = code
	}
	return code
}

func (p *Painter) resolve(s Style) ansi.Style {
	var style ansi.Style
	trueColor := p.profile == colorprofile.TrueColor
	if fg := p.theme.Color(s.Fg, trueColor); fg != nil && p.profile >= colorprofile.ANSI {
		style = style.ForegroundColor(fg)
	}
	// Sixteen colours have no tints, so there a changed word is underlined instead.
	if bg := p.theme.Color(s.Bg, trueColor); s.Bg != 0 && bg != nil && p.profile >= colorprofile.ANSI256 {
		style = style.BackgroundColor(bg)
	} else if s.Bg == themes.AddedWord || s.Bg == themes.RemovedWord {
		s.Underline = true
	}
	if s.Bold {
		style = style.Bold()
	}
	if s.Italic {
		style = style.Italic(true)
	}
	if s.Underline {
		style = style.Underline(true)
	}
	return style
}
