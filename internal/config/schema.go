package config

import (
	"encoding/json"
	"reflect"
)

type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Default     json.RawMessage    `json:"default,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Additional  *bool              `json:"additionalProperties,omitempty"`
}

// Schema is the config's JSON Schema, made from its types and defaults.
func Schema() []byte {
	s := schemaOf(reflect.ValueOf(Default()).Elem(), "")
	s.Dialect = "https://json-schema.org/draft/2020-12/schema"
	text, _ := json.MarshalIndent(s, "", "  ") // it is plain data
	return append(text, '\n')
}

// schemaOf describes the key called name, given its default.
func schemaOf(v reflect.Value, name string) *schema {
	s := &schema{Type: "string"}
	switch v.Interface().(type) {
	case Duration:
		s.Pattern = `^(0|([0-9.]+(ms|s|m|h|d))+)$`
	case Clock:
		s.Pattern = `^[0-9]{1,2}:[0-9]{2}$`
	case Expanded:
	case string:
		s.Enum = choices(name)
	case bool:
		s.Type = "boolean"
	case int:
		s.Type = "integer"
	case float64:
		s.Type = "number"
	case Kinds:
		return &schema{AnyOf: []*schema{{Type: "boolean"}, {Type: "array", Items: &schema{Type: "string", Enum: choices(name)}}}}
	case Paths:
		return &schema{AnyOf: []*schema{s, {Type: "array", Items: s}}}
	case Producer:
		return &schema{AnyOf: []*schema{s, objectSchema(v)}}
	default:
		if v.Kind() == reflect.Struct {
			return objectSchema(v)
		}
		item := reflect.New(v.Type().Elem())
		if d, ok := item.Interface().(defaulted); ok {
			d.setDefaults()
		}
		s.Type, s.Items = "array", schemaOf(item.Elem(), name)
	}
	if !v.IsZero() {
		s.Default, _ = json.Marshal(v.Interface())
	}
	return s
}

func objectSchema(v reflect.Value) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, Additional: new(false)}
	fields, names := fieldsOf(v.Type())
	for _, name := range names {
		s.Properties[name] = schemaOf(v.Field(fields[name]), name)
		s.Properties[name].Description = v.Type().Field(fields[name]).Tag.Get("help")
	}
	switch v.Interface().(type) {
	case Node:
		s.Required = []string{"id", "consumes"}
	case Probe:
		s.Required = []string{"name", "kind"}
	}
	return s
}
