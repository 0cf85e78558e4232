package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Duration is a length of time written as "90s", "2m", "6h" or "3d".
type Duration struct{ time.Duration }

func (d *Duration) UnmarshalText(text []byte) error {
	spelled := string(text)
	if days, rest, found := strings.Cut(spelled, "d"); found {
		if count, err := strconv.ParseFloat(days, 64); err == nil {
			spelled = strconv.FormatFloat(24*count, 'f', -1, 64) + "h" + rest
		}
	}
	value, err := time.ParseDuration(spelled)
	if err != nil || value < 0 {
		return fmt.Errorf(`%q is not a length of time such as "30s", "2m", "6h" or "3d"`, text)
	}
	d.Duration = value
	return nil
}

func (d Duration) MarshalText() ([]byte, error) {
	text := d.String()
	for _, zeros := range []string{"m0s", "h0m"} {
		if strings.HasSuffix(text, zeros) {
			text = text[:len(text)-2]
		}
	}
	return []byte(text), nil
}

// Clock is a local time of day written as "22:00".
type Clock struct{ Hour, Minute int }

func (c *Clock) UnmarshalText(text []byte) error {
	at, err := time.Parse("15:04", string(text))
	if err != nil {
		return fmt.Errorf(`%q is not a time of day such as "22:00"`, text)
	}
	*c = Clock{at.Hour(), at.Minute()}
	return nil
}

func (c Clock) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02d:%02d", c.Hour, c.Minute), nil
}

// Expanded is a URL, path or credential in which ${VAR} stands for a variable
// from the environment or the project's .env.
type Expanded struct {
	Raw   string // as written; safe to show unless it holds a credential itself
	Value string // empty if a variable is unset
	Unset string // the name of that variable, or TrustVariable if the value is withheld

	stated string // with only the variables from .env expanded, so it is what the project alone says
}

// Literal is a value with no variables in it.
func Literal(value string) Expanded { return Expanded{Raw: value, Value: value, stated: value} }

// withheld makes the value look like one whose variable is unset, which every caller already handles.
func (e Expanded) withheld() Expanded { return Expanded{Raw: e.Raw, Unset: TrustVariable} }

// Withheld reports whether the value is missing because it is not trusted.
func (e Expanded) Withheld() bool { return e.Unset == TrustVariable }

// variables lists those that were looked up for the value.
func (e Expanded) variables() (names []string) {
	if e.stated == "" {
		return nil
	}
	for _, after := range strings.Split(e.Raw, "${")[1:] {
		name, _, _ := strings.Cut(after, "}")
		names = append(names, name)
	}
	return names
}

func (e Expanded) MarshalText() ([]byte, error) { return []byte(e.Raw), nil }

// expand leaves a bare $ alone, unless it is all there is to a value, since passwords hold them.
func expand(raw string, dotenv map[string]string) (Expanded, error) {
	e, misspelt := Expanded{Raw: raw}, errors.New("a variable is written "+strconv.Quote("${NAME}"))
	if name, bare := strings.CutPrefix(raw, "$"); bare && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
		return e, misspelt
	}
	for rest := raw; ; {
		before, after, found := strings.Cut(rest, "${")
		e.Value, e.stated = e.Value+before, e.stated+before
		if !found {
			break
		}
		name, tail, closed := strings.Cut(after, "}")
		if !closed || name == "" || strings.ContainsAny(name, " :$/{") { // A shell's ${NAME:-default} would pass for unset.
			return e, misspelt
		}
		value, stated := os.Getenv(name), "${"+name+"}"
		if value == "" && dotenv[name] != "" {
			value, stated = dotenv[name], dotenv[name]
		}
		if value == "" {
			e.Unset = cmp.Or(e.Unset, name)
		}
		e.Value, e.stated, rest = e.Value+value, e.stated+stated, tail
	}
	if e.Unset != "" {
		e.Value = ""
	}
	return e, nil
}

// Kinds is a list of kinds of repair, or true for the usual two.
type Kinds []string

var usualKinds = Kinds{"syntax", "log"}

// UnmarshalJSON reads true or false. The decoder reads a list itself.
func (k *Kinds) UnmarshalJSON(text []byte) error {
	var usual bool
	err := json.Unmarshal(text, &usual)
	*k = map[bool]Kinds{true: usualKinds}[usual]
	return err
}

func (k Kinds) MarshalJSON() ([]byte, error) {
	if len(k) == 0 || slices.Equal(k, usualKinds) {
		return json.Marshal(len(k) > 0)
	}
	return json.Marshal([]string(k))
}

// Paths is a list of files, folders and globs. One of them may be written without the brackets.
type Paths []string

// UnmarshalJSON reads a lone path. The decoder reads a list itself.
func (p *Paths) UnmarshalJSON(text []byte) error {
	*p = Paths{""}
	return json.Unmarshal(text, &(*p)[0])
}

func (p Paths) MarshalJSON() ([]byte, error) {
	if len(p) == 1 {
		return json.Marshal(p[0])
	}
	return json.Marshal(append([]string{}, p...))
}

func (p Paths) String() string { return strings.Join(p, ", ") }

// Match reports whether a path is one of the files, is in one of the folders, or matches one of the globs.
func (p Paths) Match(path string) bool {
	return slices.ContainsFunc(p, func(entry string) bool {
		return entry == path || strings.HasPrefix(path, entry+"/") || doublestar.MatchUnvalidated(entry, path)
	})
}

// Overlaps reports whether an entry of either list is covered by the other.
func (p Paths) Overlaps(other Paths) bool {
	return slices.ContainsFunc(other, p.Match) || slices.ContainsFunc(p, other.Match)
}
