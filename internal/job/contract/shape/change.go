package shape

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Kind is what happened to a member.
type Kind uint8

const (
	Other Kind = iota // not classified: only the diff describes it
	Added
	Removed
	Renamed
	Retyped
	Revalued // one of its facts has another value
	Nested   // it has moved into the new member
)

// Change is what happened to one member of a record or an enum.
type Change struct {
	Kind     Kind
	Old, New Member
	Fact     string // the key of the fact that was Revalued
	Enum     bool
	Record   string // the name of what has the member, if the contract gives one
	// Siblings are the members that both versions have, in order. The member follows the first Place of them.
	Siblings []Member
	Place    int
}

// mostClassified is the most changes that are worth applying one by one.
const mostClassified = 40

type classifier struct {
	changes []Change
	record  string // that is being walked
}

// schemaKeys are the keys that lead to a record's members, and are not its name.
var schemaKeys = strings.Fields("properties fields columns enum items oneOf anyOf allOf components schemas definitions $defs")

// nameRecord sets the current record's name from its key, or else its title.
func (c *classifier) nameRecord(key string, v *value) {
	if title := cmp.Or(v.at("title"), v.at("name")); key != "" && !slices.Contains(schemaKeys, key) {
		c.record = key
	} else if title != nil && title.kind == text && TypeOf(title.text) == "" {
		c.record = title.text
	}
}

func (c *classifier) addUnclassified(key string) {
	c.changes = append(c.changes, Change{Old: Member{Name: key}, New: Member{Name: key}})
}

// walk classifies the differences between two versions of what is under a key. holders are the objects that have the key.
func (c *classifier) walk(key string, before, after *value, holders [2]*value) {
	defer func(outer string) { c.record = outer }(c.record)
	c.nameRecord(key, after)
	switch {
	case len(c.changes) > mostClassified:
	case key == "properties" && before != nil && after != nil && len(before.items)+len(after.items) > 0:
		c.collection(key, before.members(holders[0].at("required")), after.members(holders[1].at("required")))
	case before.equal(after):
	case before == nil || after == nil || before.kind != after.kind || before.kind < list:
		c.addUnclassified(key)
	case before.isDefinition():
		c.definition(key, before, after, nil)
	default:
		c.collection(key, before.members(nil), after.members(nil))
	}
}

// definition walks an object that describes one thing, less the keys that have been dealt with.
func (c *classifier) definition(name string, before, after *value, done []string) {
	for _, key := range distinct(slices.Concat(before.keys, after.keys), len(before.keys)+len(after.keys)) {
		old, now := before.at(key), after.at(key)
		switch {
		case slices.Contains(docKeys, key) || slices.Contains(done, key) || key == "required" && cmp.Or(old, now).kind == list:
		case old == nil || now == nil || old.kind < list && old.sum != now.sum:
			c.addUnclassified(name)
		default:
			c.walk(key, old, now, [2]*value{before, after})
		}
	}
}

func byName(members []Member) map[string]Member {
	named := make(map[string]Member, len(members))
	for _, m := range members {
		named[m.Name] = m
	}
	return named
}

func (c *classifier) collection(key string, before, after []Member) {
	if len(before) == 0 || len(after) == 0 {
		c.addUnclassified(key)
		return
	}
	old, now := byName(before), byName(after)
	base := Change{Record: c.record, Enum: before[0].definition == nil || before[0].definition.find("const") >= 0 && before[0].listed}
	base.Siblings = slices.DeleteFunc(slices.Clone(after), func(m Member) bool { return old[m.Name].Name == "" })
	// missingFrom returns a change for each member that the other version lacks.
	missingFrom := func(members []Member, other map[string]Member) (found []Change) {
		for i, m := range members {
			if _, kept := other[m.Name]; !kept {
				change := base
				change.Old, change.New, change.Place = m, m, i-len(found)
				found = append(found, change)
			}
		}
		return found
	}
	c.pair(missingFrom(before, now), missingFrom(after, old))
	for i, m := range base.Siblings {
		if was := old[m.Name]; was.definition != nil && (was.definition.sum != m.definition.sum || !maps.Equal(was.Facts, m.Facts)) && len(c.changes) <= mostClassified {
			c.classifyMember(Change{Record: c.record, Old: was, New: m, Siblings: slices.Delete(slices.Clone(base.Siblings), i, i+1), Place: i})
		}
	}
}

// pair classifies the removed and added members, matching them up as renames or moves where it can.
func (c *classifier) pair(removed, added []Change) {
	var holders []string
	for _, change := range removed[:min(len(removed), mostClassified+1)] {
		holder := slices.IndexFunc(added, func(other Change) bool { return slices.Contains(other.New.fields(), change.Old.Name) })
		renamed := slices.IndexFunc(added, change.renamedTo)
		switch {
		case holder >= 0:
			change.Kind, change.New, holders = Nested, added[holder].New, append(holders, added[holder].New.Name)
		case renamed >= 0:
			change.Kind, change.New = Renamed, added[renamed].New
			added = slices.Delete(added, renamed, renamed+1)
		case slices.ContainsFunc(added, func(other Change) bool { return slices.Contains(change.Old.fields(), other.New.Name) }):
			change.Kind = Other // its fields have moved out
		default:
			change.Kind, change.New = Removed, Member{}
		}
		c.changes = append(c.changes, change)
	}
	for _, change := range added[:min(len(added), mostClassified+1)] {
		change.Kind, change.Old = Added, Member{}
		if !slices.Contains(holders, change.New.Name) {
			c.changes = append(c.changes, change)
		}
	}
}

// renamedTo reports whether an added member is probably this one renamed: it has the
// same definition, and the same position or a similar name.
func (c Change) renamedTo(added Change) bool {
	a, b := c.Old, added.New
	facts := func(m Member) map[string]string {
		all := maps.Clone(m.Facts)
		maps.DeleteFunc(all, func(key, _ string) bool { return slices.Contains(docKeys, key) || key == "title" || key == "label" })
		return all
	}
	if a.Type != b.Type || !maps.Equal(facts(a), facts(b)) || !slices.Equal(a.fields(), b.fields()) {
		return false
	}
	x, y := strings.ToLower(a.Name), strings.ToLower(b.Name)
	const stem = 4
	return c.Place == added.Place || strings.Contains(x, y[:min(len(y), stem)]) || strings.Contains(y, x[:min(len(x), stem)])
}

// classifyMember classifies what changed in a member that both versions have.
func (c *classifier) classifyMember(change Change) {
	old, now := change.Old, change.New
	if old.Type != now.Type && old.Type != "" && now.Type != "" {
		change.Kind = Retyped
		c.changes = append(c.changes, change)
		return // its new default, if any, goes with its type
	}
	if old.definition.kind >= list && !old.definition.isDefinition() && !old.listed {
		c.walk(now.Name, old.definition, now.definition, [2]*value{})
		return
	}
	defer func(outer string) { c.record = outer }(c.record)
	c.nameRecord(now.Name, nil)
	done := []string{"required"}
	for _, key := range slices.Sorted(maps.Keys(old.Facts)) {
		if value, kept := now.Facts[key]; kept && value != old.Facts[key] && key != "enum" && key != "required" && !slices.Contains(docKeys, key) {
			change.Kind, change.Fact, done = Revalued, key, append(done, key)
			c.changes = append(c.changes, change)
		}
	}
	if old.Facts["required"] != now.Facts["required"] || old.Type != now.Type || old.definition.kind != now.definition.kind {
		c.addUnclassified(now.Name)
	} else {
		c.definition(now.Name, old.definition, now.definition, done)
	}
}
