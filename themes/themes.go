// Package themes gives the console its colours. A view asks for a meaning, such as
// Bad or AddedWord, and never for a colour, so that one file can restyle it all.
package themes

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"image/color"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/tailscale/hujson"

	"mechanic/internal/text/bom"
)

// Role is what a colour means.
type Role uint8

const (
	Text Role = iota
	Muted
	Border
	Accent
	Good
	Warn
	Bad

	Keyword
	String
	Number
	Comment
	Function

	// The rest are backgrounds. All but the first are tints, under a part of the screen.
	Background
	Selected
	AddedLine
	AddedWord
	RemovedLine
	RemovedWord

	// Roles is how many there are.
	Roles
)

// roleNames are the keys of a theme file, in the order of the roles.
var roleNames = [Roles]string{
	"text", "muted", "border", "accent", "good", "warn", "bad",
	"keyword", "string", "number", "comment", "function",
	"background", "selected", "addedLine", "addedWord", "removedLine", "removedWord",
}

// Theme is a colour for each role. The zero Theme uses the terminal's own colours throughout.
type Theme struct {
	colors [Roles]shade
	light  *Theme // what the default theme becomes on a light terminal
}

// shade is a colour and its fallback for a 256-colour terminal, where the nearest match to a tint is often too strong.
type shade struct{ exact, palette color.Color }

// Color returns the role's colour, or nil for the terminal's own.
func (t Theme) Color(r Role, trueColor bool) color.Color {
	if trueColor {
		return t.colors[r].exact
	}
	return t.colors[r].palette
}

// OnLight returns the theme to use once the terminal turns out to be light.
// Only the default theme changes; one that the user chose stays.
func (t Theme) OnLight() Theme {
	if t.light != nil {
		return *t.light
	}
	return t
}

//go:embed *.json
var builtIn embed.FS

// Names lists the built-in themes.
func Names() []string { return []string{"dark", "light", "high-contrast"} }

// Load returns a built-in theme, or the one in a file. The empty name is the
// default, which is dark unless the terminal says that it is light.
func Load(nameOrPath string) (Theme, error) {
	if nameOrPath == "" {
		return adaptive()
	}
	read, path := os.ReadFile, nameOrPath
	if slices.Contains(Names(), nameOrPath) {
		read, path = builtIn.ReadFile, nameOrPath+".json"
	}
	data, err := read(path)
	if err != nil {
		return Theme{}, fmt.Errorf("theme: %w; name a theme file or one of %s", err, strings.Join(Names(), ", "))
	}
	theme, err := parse(data)
	if err != nil {
		return Theme{}, fmt.Errorf("theme %s: %w", path, err)
	}
	return theme, nil
}

func adaptive() (Theme, error) {
	light, err := Load("light")
	if err != nil {
		return Theme{}, err
	}
	dark, err := Load("dark")
	dark.light = &light
	return dark, err
}

// parse reads a theme file. Roles that it leaves out come from its "base".
func parse(data []byte) (Theme, error) {
	data, err := hujson.Standardize(bom.Trim(data))
	if err != nil {
		return Theme{}, err
	}
	var values map[string]string
	if json.Unmarshal(data, &values) != nil {
		return Theme{}, fmt.Errorf("want an object of strings, such as %s", `{"base": "dark", "accent": "#ff8800"}`)
	}
	theme, err := baseOf(values)
	if err != nil {
		return Theme{}, err
	}
	const hex, number = `#([0-9a-fA-F]{3}){1,2}`, `(1?\d?\d|2[0-4]\d|25[0-5])`
	isColor := regexp.MustCompile("^(" + hex + "|" + number + "|" + hex + " " + number + ")$")
	for _, name := range slices.Sorted(maps.Keys(values)) {
		role, value := slices.Index(roleNames[:], name), values[name]
		switch {
		case role < 0:
			return Theme{}, fmt.Errorf("unknown key %q; use base, %s", name, strings.Join(roleNames[:], ", "))
		case value == "":
			theme.colors[role] = shade{}
		case isColor.MatchString(value):
			exact, palette, _ := strings.Cut(value, " ")
			theme.colors[role] = shade{lipgloss.Color(exact), lipgloss.Color(cmp.Or(palette, exact))}
		default:
			return Theme{}, fmt.Errorf(`%s: %q is not a colour; write "#rrggbb", "0" to "255", both with a space between, or "" for the terminal's own`, name, value)
		}
	}
	return theme, nil
}

// baseOf takes "base" out of a file's values and loads it. A file that sets every role needs none.
func baseOf(values map[string]string) (Theme, error) {
	base := cmp.Or(values["base"], "dark")
	delete(values, "base")
	if !slices.Contains(Names(), base) {
		return Theme{}, fmt.Errorf("base: %q is not one of %s", base, strings.Join(Names(), ", "))
	}
	if len(values) == len(roleNames) {
		return Theme{}, nil
	}
	return Load(base)
}
