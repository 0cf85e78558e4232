package themes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

func load(t *testing.T, name string) Theme {
	t.Helper()
	theme, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return theme
}

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "mine.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyTheDefaultAdapts(t *testing.T) {
	dark, light := load(t, "dark"), load(t, "light")
	if theme := load(t, ""); theme.colors != dark.colors || theme.OnLight() != light || dark.OnLight() != dark {
		t.Fatal("want dark by default, light on a light terminal, and a chosen theme to stay")
	}
	if load(t, "high-contrast").Color(Text, true) == nil {
		t.Fatal("high-contrast leaves text to the terminal")
	}
}

func TestOwnFileOverridesItsBase(t *testing.T) {
	theme := load(t, saved(t, "\ufeff{\r\n// mine\r\n\"base\": \"light\", \"accent\": \"#f80 208\", \"muted\": \"\",}"))
	if theme.Color(Accent, false) != lipgloss.Color("208") || theme.Color(Muted, true) != nil || theme.Color(Bad, true) != load(t, "light").Color(Bad, true) {
		t.Fatalf("got %v", theme)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for name, want := range map[string]string{
		"drak":                            "dark, light, high-contrast",
		saved(t, `{"acent": "1"}`):        `unknown key "acent"`,
		saved(t, `{"accent": "256"}`):     `accent: "256" is not a colour`,
		saved(t, `{"accent": 1}`):         "an object of strings",
		saved(t, `{"base": "/dev/zero"}`): "base:",
		saved(t, "{\n\"accent\" }"):       "line 2",
	} {
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSixteenColoursStillTellTheStatesApart(t *testing.T) {
	for _, name := range Names() {
		in16 := func(r Role) ansi.BasicColor { return ansi.Convert16(load(t, name).Color(r, false)) % 8 }
		if good, warn, bad := in16(Good), in16(Warn), in16(Bad); good == warn || warn == bad || bad == good {
			t.Errorf("%s: good, warn and bad become %d, %d and %d", name, good, warn, bad)
		}
	}
}
