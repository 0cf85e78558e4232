// Package shape compares two versions of a contract, and grades each change. JSON and YAML (documents) and the languages
// of package schema are compared by structure, so that reformatting one is no change; anything else by its text.
package shape

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/text/clip"

	"github.com/cespare/xxhash/v2"
)

type kind byte

const (
	literal kind = iota // true, false, null
	number
	text
	list
	object
)

// value is a node of a JSON or YAML document. Keys stay in the file's order and
// numbers as they were written, neither of which a map of float64 would allow.
type value struct {
	kind  kind
	isSet bool  // a list whose order means nothing
	depth int32 // how many levels it holds
	text  string
	keys  []string
	items []*value
	// sum is equal for equal values, so that a comparison skips what has not changed.
	sum uint64
	// index finds a key in a large object.
	index map[string]int
}

func scalar(k kind, s string) *value {
	canonical := s
	if k == number {
		canonical = canonicalNumber(s)
	}
	return &value{kind: k, text: s, sum: mix(uint64(k), xxhash.Sum64String(canonical))}
}

// container makes a list if keys is nil, and otherwise an object. It reuses both slices.
func container(keys []string, items []*value) *value {
	v := &value{kind: list, depth: 1, items: items}
	if keys != nil {
		v.kind, v.keys, v.items = object, keys[:0], items[:0]
		v.addMembers(keys, items)
	}
	for i, item := range v.items {
		v.depth = max(v.depth, item.depth+1)
		if v.kind == object {
			if item.kind == list && v.holdsSet(i) {
				item = item.asSet()
				v.items[i] = item
			}
			v.sum += mix(xxhash.Sum64String(v.keys[i]), item.sum) // addition ignores the keys' order
		} else {
			v.sum = mix(v.sum, item.sum)
		}
	}
	v.sum = mix(uint64(v.kind), v.sum)
	return v
}

// holdsSet reports whether a key is one whose list JSON Schema or OpenAPI gives no order.
func (v *value) holdsSet(i int) bool {
	switch v.keys[i] {
	case "required", "oneOf", "anyOf", "allOf":
		return true
	case "enum": // unless another list names its values, one for one
		return !slices.ContainsFunc(v.keys, func(key string) bool { return strings.HasPrefix(key, "x-enum") || key == "enumNames" })
	case "parameters":
		return !slices.ContainsFunc(v.items[i].items, func(item *value) bool { return item.find("in") < 0 && item.find("$ref") < 0 })
	}
	return false
}

// asSet returns a copy, since a YAML alias may share the list.
func (v *value) asSet() *value {
	set := *v
	set.isSet, set.sum = true, uint64(list)
	for _, item := range v.items {
		set.sum += mix(uint64(list), item.sum)
	}
	return &set
}

// addMembers keeps the last value of a key that is given twice, as whatever reads the contract will.
func (v *value) addMembers(keys []string, items []*value) {
	const large = 32
	if len(keys) >= large {
		v.index = make(map[string]int, len(keys))
	}
	for i, key := range keys {
		if earlier := v.find(key); earlier >= 0 {
			v.items[earlier] = items[i]
			continue
		}
		v.keys, v.items = append(v.keys, key), append(v.items, items[i])
		if v.index != nil {
			v.index[key] = len(v.keys)
		}
	}
}

func mix(a, b uint64) uint64 {
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:8], a)
	binary.LittleEndian.PutUint64(pair[8:], b)
	return xxhash.Sum64(pair[:])
}

// canonicalNumber spells 100, 100.0 and 1e2 alike, without rounding any digit.
func canonicalNumber(s string) string {
	mantissa, power, scientific := strings.Cut(strings.ToLower(s), "e")
	exponent, err := strconv.Atoi(power)
	if scientific && err != nil {
		return s
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	all := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(all, "0")
	if digits == "" {
		return "0"
	}
	if strings.HasPrefix(s, "-") {
		digits = "-" + digits
	}
	return digits + "e" + strconv.Itoa(exponent-len(fraction)+len(all)-len(strings.TrimRight(all, "0")))
}

// at returns the value at a path of keys and list indexes, or nil.
func (v *value) at(path ...string) *value {
	for _, key := range path {
		if v == nil {
			return nil
		}
		i := v.find(key)
		if n, err := strconv.Atoi(key); v.kind == list && err == nil && n < len(v.items) {
			i = n
		}
		if i < 0 {
			return nil
		}
		v = v.items[i]
	}
	return v
}

// equal compares two values by content. Either may be nil.
func (v *value) equal(other *value) bool {
	return v == other || v != nil && other != nil && v.sum == other.sum
}

func (v *value) find(key string) int {
	if v.index == nil {
		return slices.Index(v.keys, key)
	}
	return v.index[key] - 1
}

// render writes the value as JSON on one line, cut short at about limit bytes.
func (v *value) render(limit int) (json string, whole bool) {
	var out strings.Builder
	v.write(&out, limit)
	if out.Len() > limit {
		return clip.Words(out.String(), limit), false
	}
	return out.String(), true
}

func (v *value) write(out *strings.Builder, limit int) {
	if v.kind == text {
		out.WriteString(strconv.Quote(v.text))
		return
	} else if v.kind < list {
		out.WriteString(v.text)
		return
	}
	brackets := map[kind]string{list: "[]", object: "{}"}[v.kind]
	out.WriteByte(brackets[0])
	for i, item := range v.items {
		if out.Len() > limit {
			return
		}
		if i > 0 {
			out.WriteString(", ")
		}
		if v.kind == object {
			out.WriteString(strconv.Quote(v.keys[i]) + ": ")
		}
		item.write(out, limit)
	}
	out.WriteByte(brackets[1])
}
