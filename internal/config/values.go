package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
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
	Unset string // the name of that variable
}

// Literal is a value with no variables in it.
func Literal(value string) Expanded { return Expanded{Raw: value, Value: value} }

func (e Expanded) MarshalText() ([]byte, error) { return []byte(e.Raw), nil }

// expand leaves a bare $ alone, unless it is all there is to a value, since passwords hold them.
func expand(raw string, lookup func(string) string) (Expanded, error) {
	e, misspelt := Expanded{Raw: raw}, errors.New("a variable is written "+strconv.Quote("${NAME}"))
	if name, bare := strings.CutPrefix(raw, "$"); bare && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
		return e, misspelt
	}
	for rest := raw; ; {
		before, after, found := strings.Cut(rest, "${")
		e.Value += before
		if !found {
			break
		}
		name, tail, closed := strings.Cut(after, "}")
		if !closed || name == "" || strings.ContainsAny(name, " :$/{") { // A shell's ${NAME:-default} would pass for unset.
			return e, misspelt
		}
		value := lookup(name)
		if value == "" {
			return Expanded{Raw: raw, Unset: name}, nil
		}
		e.Value, rest = e.Value+value, tail
	}
	return e, nil
}
