package shape

import (
	"cmp"
	"slices"
	"strconv"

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
	case before == nil || after == nil || before.kind != after.kind || before.kind < list || before.isSet != after.isSet:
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
	if before.isSet && after.isSet {
		for _, p := range pairs(before, after) {
			d.compare(append(path, p.key), p.before, p.after, nil)
		}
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

// pair is what two versions have under one key. Either may be nil.
type pair struct {
	key           string
	before, after *value
}

// pairs matches up what differs in two objects, or in two lists whose order means nothing.
func pairs(before, after *value) (all []pair) {
	if before.kind == object {
		for i, key := range before.keys {
			all = append(all, pair{key, before.items[i], after.at(key)})
		}
		for i, key := range after.keys {
			if before.find(key) < 0 {
				all = append(all, pair{key, nil, after.items[i]})
			}
		}
		return slices.DeleteFunc(all, func(p pair) bool { return p.before.equal(p.after) })
	}
	all = before.itemsNotIn(after)
	for _, added := range after.itemsNotIn(before) {
		now := added.before
		i := slices.IndexFunc(all, func(p pair) bool {
			return p.after == nil && now.kind == object && p.before.kind == object && p.before.at("name").equal(now.at("name"))
		})
		if i < 0 {
			all = append(all, pair{added.key, nil, now})
		} else {
			all[i].after = now
		}
	}
	return all
}

// itemsNotIn returns, as removals, the items that another list lacks. Each has its name, its text or its index as a key.
func (v *value) itemsNotIn(other *value) (removed []pair) {
	spare := map[uint64]int{}
	for _, item := range other.items {
		spare[item.sum]++
	}
	for i, item := range v.items {
		if spare[item.sum]--; spare[item.sum] >= 0 {
			continue
		}
		key := strconv.Itoa(i)
		if name := cmp.Or(item.at("name"), item); name.kind == text {
			key = name.text
		}
		removed = append(removed, pair{key: key, before: item})
	}
	return removed
}
