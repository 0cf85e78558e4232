package config

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

// decoder applies one layer to a config: objects merge and lists replace. It walks
// the syntax tree itself because encoding/json forgets where a value was.
type decoder struct {
	*layer
	config *Config
}

func (c *Config) apply(l *layer) error {
	return decoder{l, c}.decode(l.tree, reflect.ValueOf(c).Elem(), "")
}

func (d decoder) decode(v hujson.Value, into reflect.Value, key string) error {
	if v.Value.Kind() == 'n' { // null leaves the layer below in force
		return nil
	}
	d.config.places[key] = d.place(v)
	target := into.Addr().Interface()
	if producer, ok := target.(*Producer); ok && v.Value.Kind() == '"' {
		target, into = &producer.Command, reflect.ValueOf(&producer.Command).Elem()
	}
	_, isText := target.(encoding.TextMarshaler)
	switch value := v.Value.(type) {
	case *hujson.Object:
		if into.Kind() == reflect.Struct && !isText {
			return d.object(value, into, key)
		}
	case *hujson.Array:
		if into.Kind() == reflect.Slice {
			return d.list(value, into, key)
		}
	case hujson.Literal:
		var err error
		if expanded, ok := target.(*Expanded); ok && value.Kind() == '"' {
			*expanded, err = expand(value.String(), d.config.dotenv)
		} else {
			err = json.Unmarshal(value, target)
		}
		if err == nil {
			return nil
		}
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); !mismatch {
			return d.config.Wrong(key, err.Error(), "")
		}
	}
	return d.config.Wrong(key, "must be "+describeType(into.Type()), "")
}

func (d decoder) object(object *hujson.Object, into reflect.Value, key string) error {
	fields, names := fieldsOf(into.Type())
	seen := map[string]bool{}
	for _, member := range object.Members {
		name := member.Name.Value.(hujson.Literal).String()
		at := strings.TrimPrefix(key+"."+name, ".")
		index, known := fields[name]
		switch {
		case !known:
			return &Error{Place: d.place(member.Name), At: at, Text: "unknown key", Hint: didYouMean(name, names)}
		case seen[name]:
			return &Error{Place: d.place(member.Name), At: at, Text: "set twice", Hint: "keep one"}
		}
		seen[name] = true
		if err := d.decode(member.Value, into.Field(index), at); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) list(list *hujson.Array, into reflect.Value, key string) error {
	for old := range d.config.places {
		if strings.HasPrefix(old, key+"[") {
			delete(d.config.places, old)
		}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list.Elements), len(list.Elements)))
	for i, element := range list.Elements {
		if item, ok := into.Index(i).Addr().Interface().(defaulted); ok {
			item.setDefaults()
		}
		if err := d.decode(element, into.Index(i), fmt.Sprintf("%s[%d]", key, i)); err != nil {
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
		if name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = i
			names = append(names, name)
		}
	}
	return fields, names
}

func describeType(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[Duration]():
		return `a length of time with its unit, in quotes, such as "2m"`
	case reflect.TypeFor[Clock]():
		return `a time of day in quotes, such as "22:00"`
	case reflect.TypeFor[Expanded]():
		return "a string"
	case reflect.TypeFor[Kinds]():
		return "true or false, or a list of kinds"
	case reflect.TypeFor[Paths]():
		return "a path, or a list of paths"
	case reflect.TypeFor[Producer]():
		return `a command, or {"module": …, "export": …}`
	}
	return map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Slice: "a list in [ ]", reflect.Struct: "an object in { }",
	}[t.Kind()]
}
