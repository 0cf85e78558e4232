package styled

import (
	"image/color"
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
	changed := s.Bg == themes.AddedWord || s.Bg == themes.RemovedWord
	fg, bg := p.color(s.Fg, colorprofile.ANSI), p.color(themes.Background, colorprofile.ANSI)
	// Sixteen colours have no tints, so there a changed word is reversed instead.
	if tint := p.color(s.Bg, colorprofile.ANSI256); s.Bg != 0 && tint != nil {
		bg = tint
		if fg == nil || changed {
			fg = textOn(tint)
		}
	} else if changed {
		style = style.Reverse(true)
	}
	if fg != nil {
		style = style.ForegroundColor(fg)
	}
	if bg != nil {
		style = style.BackgroundColor(bg)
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

// color returns a role's colour, or nil on a terminal with less than the profile that it needs.
func (p *Painter) color(role themes.Role, needs colorprofile.Profile) color.Color {
	if p.profile < needs {
		return nil
	}
	return p.theme.Color(role, p.profile == colorprofile.TrueColor)
}

// textOn is a text colour that shows on a tint. The terminal's own may not: a light
// terminal that does not report its background would put black text on the dark theme's green.
func textOn(tint color.Color) color.Color {
	if color.GrayModel.Convert(tint).(color.Gray).Y < 128 {
		return ansi.IndexedColor(231)
	}
	return ansi.IndexedColor(234)
}
