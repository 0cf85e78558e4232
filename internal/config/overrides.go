package config

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// overridesName is how messages refer to the layer that `mechanic config set` writes.
const overridesName = "config set"

func overridesOf(root string) string { return filepath.Join(StateDir(root), "overrides.json") }

// Setting is one value in force, and the layer it came from.
type Setting struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
	Layer string          `json:"layer"`
}

// Get lists the settings at or under key, or all of them if key is empty.
func (c *Config) Get(key string) ([]Setting, error) {
	c = c.Whole()
	var found []Setting
	var keys []string
	for _, s := range c.settings(reflect.ValueOf(c).Elem(), "") {
		keys = append(keys, s.Key)
		if key == "" || s.Key == key || strings.HasPrefix(s.Key, key+".") {
			found = append(found, s)
		}
	}
	if found == nil {
		return nil, &Error{At: key, Text: "unknown key", Hint: didYouMean(key, keys)}
	}
	return found, nil
}

func (c *Config) settings(v reflect.Value, key string) []Setting {
	if _, isText := v.Interface().(encoding.TextMarshaler); isText || v.Kind() != reflect.Struct {
		layer := "default"
		if place, ok := c.places[key]; ok {
			layer = place.Source
		} else if c.inherits[key[:max(0, strings.LastIndexByte(key, '.'))]] {
			layer = "as model"
		}
		var value bytes.Buffer
		encoder := json.NewEncoder(&value)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v.Interface()) // every setting came from JSON
		return []Setting{{key, bytes.TrimSpace(value.Bytes()), layer}}
	}
	var all []Setting
	fields, names := fieldsOf(v.Type())
	for _, name := range names {
		all = append(all, c.settings(v.Field(fields[name]), strings.TrimPrefix(key+"."+name, "."))...)
	}
	return all
}

// MarshalJSON writes a producer as it was configured.
func (p Producer) MarshalJSON() ([]byte, error) {
	if p.Command != "" {
		return json.Marshal(p.Command)
	}
	type function Producer
	return json.Marshal(function(p))
}

// Set stores an override for the project at root, if the config is valid with it.
// The value is JSON, or else a string. null removes the override.
func Set(root, key, value string) error {
	return UpdatePrivate(overridesOf(root), func() ([]byte, error) { return overridesWith(root, key, value) })
}

func overridesWith(root, key, value string) ([]byte, error) {
	path := overridesOf(root)
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	quoted, _ := json.Marshal(value)
	var firstErr error
	// A value such as 7 or true may be meant as a string.
	for _, raw := range []json.RawMessage{json.RawMessage(value), quoted} {
		if !json.Valid(raw) {
			continue
		}
		overrides := put(stored, strings.Split(key, "."), raw)
		l, err := parseLayer(path, overridesName, overrides)
		if err == nil {
			_, err = load(root, l, os.Getenv)
		}
		if err == nil {
			return pruned(overrides), nil
		}
		firstErr = cmp.Or(firstErr, err)
		if value == "null" {
			break
		}
	}
	return nil, firstErr
}

// pruned leaves out nulls and the objects that they leave empty, which would still count as set.
func pruned(value json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil || members == nil {
		return value
	}
	for name, member := range members {
		members[name] = pruned(member)
		if string(members[name]) == "null" || string(members[name]) == "{}" {
			delete(members, name)
		}
	}
	text, _ := json.MarshalIndent(members, "", "  ")
	return text
}

// Portable returns what another machine needs to work on this project's branches
// by the same rules. Models and notifications are each machine's own, and ${VAR} stays unexpanded.
// What is withheld is left out, since overrides need no trust.
func (c *Config) Portable() json.RawMessage {
	portable := json.RawMessage("{}")
	for _, s := range c.settings(reflect.ValueOf(c).Elem(), "") {
		path := strings.Split(s.Key, ".")
		if c.Sets(s.Key) && c.Withholds(s.Key) == nil && slices.Contains([]string{"issues", "improve", "gates", "protected"}, path[0]) && !slices.Contains(path, "model") {
			portable = put(portable, path, s.Value)
		}
	}
	return portable
}

// SetAll replaces the stored overrides of the project at root.
func SetAll(root string, overrides json.RawMessage) error {
	return WritePrivate(overridesOf(root), overrides)
}

func put(object json.RawMessage, path []string, value json.RawMessage) json.RawMessage {
	if len(path) == 0 {
		return value
	}
	members := map[string]json.RawMessage{}
	if len(object) > 0 && object[0] == '{' {
		_ = json.Unmarshal(object, &members) // Set wrote it
	}
	members[path[0]] = put(members[path[0]], path[1:], value)
	text, _ := json.MarshalIndent(members, "", "  ")
	return text
}
