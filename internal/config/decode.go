package config

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

// layer lays one file over a config: objects merge and lists replace. It walks
// the syntax tree itself because encoding/json forgets where a value was.
type layer struct {
	config *Config
	name   string
	text   []byte
}

func (c *Config) lay(name string, text []byte) error {
	l := layer{c, name, bytes.TrimPrefix(text, []byte("\uFEFF"))}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return &Error{Place: Place{Source: name}, Text: "the file is UTF-16", Hint: "save it as UTF-8"}
	}
	if len(bytes.TrimSpace(l.text)) == 0 {
		return &Error{Place: Place{Source: name}, Text: "the file is empty", Hint: "write {} for no settings"}
	}
	// The newline ends a comment on the last line.
	root, err := hujson.Parse(append(bytes.Clone(l.text), '\n'))
	if err != nil {
		place := Place{Source: name}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &place.Line, &place.Column)
		return &Error{Place: place, Text: "not valid JSON: " + errors.Unwrap(err).Error()}
	}
	return l.decode(root, reflect.ValueOf(c).Elem(), "")
}

func (l layer) place(v hujson.Value) Place {
	before := l.text[:min(v.StartOffset, len(l.text))]
	return Place{l.name, bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n')}
}

func (l layer) decode(v hujson.Value, into reflect.Value, key string) error {
	if v.Value.Kind() == 'n' { // null leaves the layer below in force
		return nil
	}
	l.config.places[key] = l.place(v)
	target := into.Addr().Interface()
	if producer, ok := target.(*Producer); ok && v.Value.Kind() == '"' {
		target, into = &producer.Command, reflect.ValueOf(&producer.Command).Elem()
	}
	_, isText := target.(encoding.TextMarshaler)
	switch value := v.Value.(type) {
	case *hujson.Object:
		if into.Kind() == reflect.Struct && !isText {
			return l.object(value, into, key)
		}
	case *hujson.Array:
		if into.Kind() == reflect.Slice {
			return l.list(value, into, key)
		}
	case hujson.Literal:
		var err error
		if expanded, ok := target.(*Expanded); ok && value.Kind() == '"' {
			*expanded, err = expand(value.String(), l.config.Lookup)
		} else {
			err = json.Unmarshal(value, target)
		}
		if err == nil {
			return nil
		}
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); !mismatch {
			return l.config.Wrong(key, err.Error(), "")
		}
	}
	return l.config.Wrong(key, "must be "+describe(into.Type()), "")
}

func (l layer) object(object *hujson.Object, into reflect.Value, key string) error {
	fields, names := fieldsOf(into.Type())
	seen := map[string]bool{}
	for _, member := range object.Members {
		name := member.Name.Value.(hujson.Literal).String()
		at := strings.TrimPrefix(key+"."+name, ".")
		index, known := fields[name]
		switch {
		case !known:
			return &Error{Place: l.place(member.Name), At: at, Text: "unknown key", Hint: meant(name, names)}
		case seen[name]:
			return &Error{Place: l.place(member.Name), At: at, Text: "set twice", Hint: "keep one"}
		}
		seen[name] = true
		if err := l.decode(member.Value, into.Field(index), at); err != nil {
			return err
		}
	}
	return nil
}

func (l layer) list(list *hujson.Array, into reflect.Value, key string) error {
	for old := range l.config.places {
		if strings.HasPrefix(old, key+"[") {
			delete(l.config.places, old)
		}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list.Elements), len(list.Elements)))
	for i, element := range list.Elements {
		if item, ok := into.Index(i).Addr().Interface().(defaulted); ok {
			item.setDefaults()
		}
		if err := l.decode(element, into.Index(i), fmt.Sprintf("%s[%d]", key, i)); err != nil {
			return err
		}
	}
	return nil
}

// fieldsOf returns a struct's keys, and each one's field.
func fieldsOf(t reflect.Type) (map[string]int, []string) {
	fields := map[string]int{}
	var names []string
	for i := range t.NumField() {
		if name := t.Field(i).Tag.Get("json"); name != "" && name != "-" {
			fields[name] = i
			names = append(names, name)
		}
	}
	return fields, names
}

func describe(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[Duration]():
		return `a length of time in quotes, such as "2m"`
	case reflect.TypeFor[Clock]():
		return `a time of day in quotes, such as "22:00"`
	case reflect.TypeFor[Expanded]():
		return "a string"
	case reflect.TypeFor[Producer]():
		return `a command, or {"module": …, "export": …}`
	}
	return map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Slice: "a list in [ ]", reflect.Struct: "an object in { }",
	}[t.Kind()]
}
