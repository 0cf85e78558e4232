package shape

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// valueChange is one value that was added, removed or replaced.
type valueChange struct {
	path          []string
	before, after *value
	siblings      []string // the keys beside it, which mark the code it belongs with
}

// mostChanges stops a comparison at more than any prompt could hold.
const mostChanges = 10000

type differ struct{ changes []valueChange }

func (d *differ) compare(path []string, before, after *value, siblings []string) {
	switch {
	case len(d.changes) >= mostChanges, before.equal(after):
	case before == nil || after == nil || before.kind != after.kind || before.kind < list:
		d.changes = append(d.changes, valueChange{slices.Clone(path), before, after, siblings})
	case before.kind == object:
		d.members(path, before, after, before.keys, after.keys)
	default:
		d.lists(path, before, after)
	}
}

func (d *differ) members(path []string, before, after *value, oldKeys, newKeys []string) {
	old, now := byKey(oldKeys, before.items), byKey(newKeys, after.items)
	for _, key := range oldKeys {
		if now[key] == nil {
			d.compare(append(path, key), old[key], nil, nil)
		}
	}
	for _, key := range newKeys {
		d.compare(append(path, key), old[key], now[key], oldKeys)
	}
}

func byKey(keys []string, items []*value) map[string]*value {
	m := make(map[string]*value, len(keys))
	for i, key := range keys {
		m[key] = items[i]
	}
	return m
}

func (d *differ) lists(path []string, before, after *value) {
	// Named items are matched by name, whatever their order.
	found := len(d.changes)
	if oldNames, newNames := before.names("name"), after.names("name"); oldNames != nil && newNames != nil {
		d.members(path, before, after, oldNames, newNames)
	}
	if len(d.changes) > found {
		return
	}
	// A short list of words, such as an enum, reads best whole.
	const short = 20
	if len(before.items)+len(after.items) <= short && !slices.ContainsFunc(slices.Concat(before.items, after.items), func(v *value) bool { return v.kind >= list }) {
		d.changes = append(d.changes, valueChange{slices.Clone(path), before, after, nil})
		return
	}
	for _, span := range lcs.DiffLines(before.sums(), after.sums()) {
		for i, j := span.Start, span.ReplStart; i < span.End || j < span.ReplEnd; i, j = i+1, j+1 {
			var old, now *value
			at := i
			if i < span.End {
				old = before.items[i]
			}
			if j < span.ReplEnd {
				now, at = after.items[j], j
			}
			d.compare(append(path, strconv.Itoa(at)), old, now, nil)
		}
	}
}

// names returns the name of each item in a list, or nil unless each has its own.
func (v *value) names(key string) []string {
	names, seen := []string{}, map[string]bool{}
	for _, item := range v.items {
		name := item.at(key)
		if name == nil || name.kind != text && name.kind != number || seen[name.text] {
			return nil
		}
		names, seen[name.text] = append(names, name.text), true
	}
	return names
}

func (v *value) sums() []string {
	sums := make([]string, len(v.items))
	for i, item := range v.items {
		sums[i] = strconv.FormatUint(item.sum, 36)
	}
	return sums
}

// scopes returns path and every place in either version that it reaches by $ref, none inside another.
func scopes(path []string, roots ...*value) [][]string {
	if len(path) == 0 {
		return [][]string{nil}
	}
	all := [][]string{path}
	seenRef, seenValue := map[string]bool{}, map[*value]bool{}
	var visit func(v *value)
	visit = func(v *value) {
		if v == nil || v.kind < list || seenValue[v] {
			return
		}
		seenValue[v] = true
		if ref := v.at("$ref"); ref != nil && strings.HasPrefix(ref.text, "#") && !seenRef[ref.text] {
			seenRef[ref.text], all = true, append(all, pointer(ref.text))
		}
		for _, item := range v.items {
			visit(item)
		}
	}
	for i := 0; i < len(all); i++ {
		for _, root := range roots {
			visit(root.at(all[i]...))
		}
	}
	slices.SortFunc(all, slices.Compare)
	outer := all[:1]
	for _, scope := range all[1:] {
		if last := outer[len(outer)-1]; len(scope) < len(last) || !slices.Equal(scope[:len(last)], last) {
			outer = append(outer, scope)
		}
	}
	return outer
}

func pointer(ref string) []string {
	if plain, err := url.PathUnescape(ref); err == nil {
		ref = plain
	}
	parts := strings.Split(ref, "/")[1:]
	for i, part := range parts {
		parts[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(part)
	}
	return parts
}
