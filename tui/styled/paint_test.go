package styled

import (
	"cmp"
	"image/color"
	"math"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"mechanic/themes"
)

// terminal is the colours that a terminal uses where it is sent none.
type terminal struct{ fg, bg color.Color }

var (
	darkTerminal  = terminal{color.Gray{0xd8}, color.Gray{0x1e}}
	lightTerminal = terminal{color.Gray{0x20}, color.White}
)

// wantContrast checks WCAG's ratio for text as it is painted, in true colour and in 256.
func (term terminal) wantContrast(t *testing.T, name string, style Style, want float64) {
	t.Helper()
	theme, err := themes.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256} {
		screen := uv.NewScreenBuffer(1, 1)
		uv.NewStyledString(NewPainter(theme, profile).Paint([]Line{style.Text("x")})).Draw(screen, screen.Bounds())
		pen := screen.CellAt(0, 0).Style
		fg, bg := luminance(cmp.Or(pen.Fg, term.fg)), luminance(cmp.Or(pen.Bg, term.bg))
		if got := (max(fg, bg) + 0.05) / (min(fg, bg) + 0.05); got < want {
			t.Errorf("%s in %s: role %d on role %d has a contrast of %.1f, want %.1f", name, profile, style.Fg, style.Bg, got, want)
		}
	}
}

func luminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		v := float64(channel) / 0xffff
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func TestEveryColourCanBeReadOnEveryTint(t *testing.T) {
	for fg := themes.Text; fg < themes.Background; fg++ {
		for bg := themes.Background; bg < themes.Roles && fg != themes.Border; bg++ {
			if inDiff := bg > themes.Selected; inDiff && (fg == themes.Accent || fg == themes.Warn) {
				continue
			}
			style := Style{Fg: fg, Bg: bg}
			darkTerminal.wantContrast(t, "dark", style, 4.5)
			lightTerminal.wantContrast(t, "light", style, 4.5)
			darkTerminal.wantContrast(t, "high-contrast", style, 7)
			lightTerminal.wantContrast(t, "high-contrast", style, 7)
		}
	}
}

func TestChangedLinesShowInTheWrongTheme(t *testing.T) {
	for bg := themes.Background; bg < themes.Roles; bg++ {
		lightTerminal.wantContrast(t, "dark", Style{Bg: bg}, 4.5)
		darkTerminal.wantContrast(t, "light", Style{Bg: bg}, 4.5)
	}
}
