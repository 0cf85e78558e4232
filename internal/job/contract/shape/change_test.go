package shape

import (
	"fmt"
	"strings"
	"testing"
)

var kinds = map[Kind]string{Other: "other", Added: "add", Removed: "remove", Renamed: "rename", Retyped: "retype", Revalued: "revalue", Nested: "nest"}

func TestChangesAreTyped(t *testing.T) {
	const flat = `{"id": "number", "mail": "string", "type": "string"}`
	for _, c := range []struct{ before, after, want string }{
		{flat, `{"id": "number", "mail": "string", "type": "string", "age": "number"}`, "add >age"},
		{flat, `{"id": "number", "type": "string"}`, "remove mail>"},
		{flat, `{"id": "number", "contact": "string", "type": "string"}`, "rename mail>contact"},
		{flat, `{"id": "number", "type": "string", "mailAddress": "string"}`, "rename mail>mailAddress"},
		{flat, `{"id": "number", "type": "string", "city": "string"}`, "remove mail>, add >city"},
		{flat, `{"id": "number", "age": "number", "type": "string"}`, "remove mail>, add >age"},
		{flat, `{"id": "string", "mail": "string", "type": "string"}`, "retype id>id"},
		{flat, `{"id": "number", "to": {"mail": "string"}, "type": "string"}`, "nest mail>to"},
		{`{"properties": {"title": {"anyOf": [{"type": "null"}], "title": "Title"}}}`, `{"properties": {"name": {"anyOf": [{"type": "null"}], "title": "Name"}}}`, "rename title>name"},
		{`{"enum": ["a", "b"]}`, `{"enum": ["a", "b", "c"]}`, "add >c"},
		{`{"name": "P", "fields": {"name": {"type": "string"}}}`, `{"name": "P", "fields": {"name": {"type": "string"}, "age": {"type": "number"}}}`, "add >age"},
		{`[{"name": "a", "type": "int"}, {"name": "b", "type": "int"}]`, `[{"name": "a", "type": "int"}, {"name": "c", "type": "int"}]`, "rename b>c"},
		{`{"properties": {"a": {"type": "string"}}, "required": ["a"]}`, `{"properties": {"b": {"type": "string"}}, "required": ["b"]}`, "rename a>b"},
		{`{"properties": {"a": {"type": "string"}}}`, `{"properties": {"a": {"type": "string"}}, "required": ["a"]}`, "other a>a"},
		{`{"a": {"type": "string", "maxLength": 4}}`, `{"a": {"type": "string", "maxLength": 5}}`, "revalue a>a"},
		{`{"a": {"type": "string", "description": "x"}}`, `{"a": {"type": "string", "description": "y"}}`, ""},
		{`{"a": {"type": "string"}}`, `{"a": {"type": "string", "format": "date"}}`, "other a>a"},
	} {
		before, _ := Parse("c.json", []byte(c.before))
		after, _ := Parse("c.json", []byte(c.after))
		var got []string
		for _, change := range Compare(before, after, nil).Changes {
			got = append(got, fmt.Sprintf("%s %s>%s", kinds[change.Kind], change.Old.Name, change.New.Name))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}
