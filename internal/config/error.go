package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"mechanic/internal/api"
)

// Place is where a value was set: a file and position, or a variable's name.
type Place struct {
	Source       string
	Line, Column int

	project bool // the source came with the project, and is not the user's own
}

func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.Source
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.Source, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.Source, p.Line, p.Column)
}

// Error says where a setting is wrong, how, and what to do about it.
type Error struct {
	Place Place
	At    string // the key: "nodes[1].id"
	Text  string
	Hint  string
}

func (e *Error) Error() string {
	var parts []string
	for _, part := range []string{e.Place.String(), e.At, e.Text} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	text := strings.Join(parts, ": ")
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	return text
}

// ErrorCode implements what api.CodeOf looks for.
func (*Error) ErrorCode() api.Code { return api.BadConfig }

// PlaceOf says where key was set, or else the nearest key around it. A default has no place.
func (c *Config) PlaceOf(key string) Place {
	for ; key != ""; key = key[:max(0, strings.LastIndexAny(key, ".["))] {
		if place, ok := c.places[key]; ok {
			return place
		}
	}
	return Place{}
}

// Sets reports whether any layer has key.
func (c *Config) Sets(key string) bool {
	_, set := c.places[key]
	return set
}

// FromEnvironment reports whether key was set by a variable, and not by a file of settings.
func (c *Config) FromEnvironment(key string) bool {
	return strings.HasPrefix(c.places[key].Source, "LLM_")
}

// Wrong reports a bad value at key.
func (c *Config) Wrong(key, text, hint string) error {
	return &Error{Place: c.PlaceOf(key), At: key, Text: text, Hint: hint}
}

// didYouMean is a hint that names the nearest known word.
func didYouMean(word string, known []string) string {
	best, least := "", 0
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if best == "" || distance < least {
			best, least = candidate, distance
		}
	}
	if least > len(word)/2 {
		return fmt.Sprintf("the nearest is %q", best)
	}
	return fmt.Sprintf("did you mean %q?", best)
}
