package shape

import (
	"slices"
	"strings"
)

// Member is a field of a record, or a value of an enum.
type Member struct {
	Name string
	Type string // as the contract writes it, or ""
	// Facts are the other plain things that are said of it, by key. A member that
	// is only a name and a value has that value under the empty key.
	Facts map[string]string

	definition *value
	listed     bool // it is an item of a list, and its definition holds its name
}

// Type is a kind of value, whatever a language calls it.
type Type string

const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Array   Type = "array"
	Object  Type = "object"
	Date    Type = "date"
)

var typeWords = map[Type][]string{
	String:  strings.Fields("string str text varchar char nvarchar citext"),
	Integer: strings.Fields("integer int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 bigint smallint tinyint long sint32 sint64 fixed32 fixed64"),
	Number:  strings.Fields("number float float32 float64 double real decimal numeric"),
	Boolean: strings.Fields("boolean bool"),
	Array:   strings.Fields("array list"),
	Object:  strings.Fields("object dict"),
	Date:    strings.Fields("date datetime timestamp timestamptz"),
}

// TypeOf returns the type that a word names, or "".
func TypeOf(word string) Type {
	word = strings.ToLower(word)
	for t, words := range typeWords {
		if slices.Contains(words, word) {
			return t
		}
	}
	return ""
}

// docKeys hold only documentation, which no code depends on.
var docKeys = strings.Fields("description summary example examples $comment")

// nameKeys are those by which the items of a list may be known.
var nameKeys = strings.Fields("name key id code value const")

// members lists what a record or an enum holds. required is the list beside it of the names that must be given.
func (v *value) members(required *value) (members []Member) {
	names, nameKey := v.keys, ""
	for i := 0; v.kind == list && names == nil && i < len(nameKeys); i++ {
		names, nameKey = v.names(nameKeys[i]), nameKeys[i]
	}
	for i, item := range v.items {
		m := Member{Name: item.text, Facts: map[string]string{}}
		if names != nil {
			m.Name, m.Type, m.definition, m.listed = names[i], item.typeName(), item, v.kind == list
			m.readFacts(item)
			if m.listed {
				delete(m.Facts, nameKey)
			}
		} else if item.kind >= list {
			return nil
		}
		if required.lists(m.Name) {
			m.Facts["required"] = "true"
		}
		members = append(members, m)
	}
	return members
}

func (m *Member) readFacts(definition *value) {
	if definition.kind < list && m.Type == "" {
		m.Facts[""] = definition.text
	}
	for i, key := range definition.keys {
		switch fact := definition.items[i]; {
		case fact.kind < list && key != "type":
			m.Facts[key] = fact.text
		case key == "enum" && len(fact.items) > 0:
			m.Facts[key] = fact.items[0].text
		}
	}
}

func (v *value) lists(word string) bool {
	return v != nil && slices.ContainsFunc(v.items, func(item *value) bool { return item.kind == text && item.text == word })
}

// typeName reads "number", {"type": "number"} and {"type": ["number", "null"]} alike.
func (v *value) typeName() string {
	if first, _, _ := strings.Cut(v.text, "|"); v.kind == text && TypeOf(strings.TrimRight(first, "?![] ")) != "" {
		return strings.TrimSuffix(strings.TrimSuffix(v.text, " | None"), " | null")
	}
	switch t := v.at("type"); {
	case t == nil || !v.isDefinition():
		return ""
	case t.kind == list && len(t.items) > 0:
		return t.items[0].text
	default:
		return t.text
	}
}

// isDefinition tells an object that describes one thing from a record, which may have a field called "type".
func (v *value) isDefinition() bool {
	t := v.at("type")
	if t == nil || t.kind == object {
		return t == nil && slices.ContainsFunc(v.keys, func(key string) bool {
			return slices.Contains([]string{"properties", "enum", "$ref", "anyOf", "oneOf", "allOf"}, key)
		})
	}
	isField := func(item *value) bool { return item.kind == text && item.typeName() != "" }
	named := v.find("name") >= 0 && len(v.keys) == 2 // a field may be called "text" or "date"
	return len(v.keys) == 1 || named || slices.ContainsFunc(v.items, func(item *value) bool { return !isField(item) })
}

// fields lists the names inside a member that is itself a record.
func (m Member) fields() []string {
	if m.definition == nil {
		return nil
	} else if inner := m.definition.at("properties"); inner != nil {
		return inner.keys
	} else if m.definition.isDefinition() {
		return nil
	}
	return m.definition.keys
}
