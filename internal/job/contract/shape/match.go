package shape

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/job/contract/shape/schema"
)

// matched is one declaration in two versions. Either may be nil.
type matched struct {
	before, after *schema.Decl
	// followsRename means that it differs only by naming a sibling that was renamed, as an index does.
	followsRename bool
	versions      *[2][]*schema.Decl // the two lists that it is from
}

func (m matched) either() *schema.Decl { return cmp.Or(m.after, m.before) }

// match pairs declarations by name, then by what a rename keeps, and then by likeness. Removals come first.
func match(before, after []*schema.Decl) (all []matched) {
	versions := &[2][]*schema.Decl{before, after}
	old, now := keyed(before), keyed(after)
	was := map[*schema.Decl]*schema.Decl{}
	removed := slices.DeleteFunc(slices.Clone(before), func(d *schema.Decl) bool { return now[d.Key()] != nil })
	for _, d := range after {
		was[d] = old[d.Key()]
	}
	sameID := func(a, b *schema.Decl) bool { return a.ID != "" && a.ID == b.ID }
	alike := func(a, b *schema.Decl) bool {
		if b.Certain || b.Kind <= schema.Settings || !a.SameHead(b) || sumOf(a.Members) != sumOf(b.Members) {
			return false
		}
		_, placeA := matched{before: a, versions: versions}.siblings()
		_, placeB := matched{after: b, versions: versions}.siblings()
		return Change{Old: memberOf(a), Place: placeA}.renamedTo(Change{New: memberOf(b), Place: placeB})
	}
	for pass, same := range []func(a, b *schema.Decl) bool{sameID, alike} {
		for _, d := range after {
			if was[d] != nil || pass > 0 && len(removed) > mostClassified {
				continue
			}
			if i := slices.IndexFunc(removed, func(gone *schema.Decl) bool { return gone.Kind == d.Kind && same(gone, d) }); i >= 0 {
				was[d] = removed[i]
				removed = slices.Delete(removed, i, i+1)
			}
		}
	}
	for _, d := range removed {
		all = append(all, matched{before: d, versions: versions})
	}
	for _, d := range after {
		all = append(all, matched{before: was[d], after: d, versions: versions})
	}
	markFollowers(all)
	return all
}

func keyed(decls []*schema.Decl) map[string]*schema.Decl {
	all := make(map[string]*schema.Decl, len(decls))
	for _, d := range decls {
		all[d.Key()] = d
	}
	return all
}

// markFollowers sets followsRename.
func markFollowers(all []matched) {
	renames := map[string]string{}
	for _, m := range all {
		if m.before != nil && m.after != nil && m.before.Name != m.after.Name {
			renames[m.before.Name] = m.after.Name
		}
	}
	if len(renames) == 0 {
		return
	}
	renamed := func(meaning string) string {
		words := strings.Split(meaning, " ")
		for i, word := range words {
			if now, is := renames[word]; is {
				words[i] = now
			}
		}
		return strings.Join(words, " ")
	}
	for i, m := range all {
		switch {
		case m.before == nil:
		case m.after != nil:
			facts := maps.Clone(m.before.Facts)
			if rest, has := facts[schema.Rest]; has {
				facts[schema.Rest] = renamed(rest)
			}
			all[i].followsRename = m.before.Name == m.after.Name && m.before.Type == m.after.Type && maps.Equal(facts, m.after.Facts)
		case m.before.Kind == schema.Statement:
			if j := slices.IndexFunc(all, func(o matched) bool { return o.before == nil && o.after.Name == renamed(m.before.Name) }); j >= 0 {
				all[i].followsRename, all[j].followsRename = true, true
			}
		}
	}
}

// siblings returns the declarations of its kind that both versions have, and how many of them are before it.
func (m matched) siblings() (siblings []Member, place int) {
	self, own, other := m.either(), m.versions[1], m.versions[0]
	if m.after == nil {
		own, other = other, own
	}
	kept := keyed(other)
	for _, d := range own {
		if d == self {
			place = len(siblings)
		} else if d.Kind == self.Kind && kept[d.Key()] != nil {
			siblings = append(siblings, memberOf(d))
		}
	}
	return siblings, place
}

// declaredAt returns the declarations that a path of names leads to, each inside those around it.
func declaredAt(decls []*schema.Decl, path []string) (found []*schema.Decl) {
	if len(path) == 0 {
		return decls
	}
	for _, d := range decls {
		if d.Name != path[0] {
			continue
		}
		part := *d
		if part.Members = declaredAt(d.Members, path[1:]); len(path) == 1 || part.Members != nil {
			found = append(found, &part)
		}
	}
	return found
}

// reachedFrom returns what is at a path, and every type that it uses.
func reachedFrom(decls []*schema.Decl, path []string) []*schema.Decl {
	reached, seen := declaredAt(decls, path), map[string]bool{path[0]: true}
	var visit func(d *schema.Decl)
	visit = func(d *schema.Decl) {
		for _, name := range strings.FieldsFunc(d.Type+" "+strings.Join(d.Uses, " "), func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
			if seen[name] {
				continue
			}
			seen[name] = true
			for _, used := range decls {
				if used.Name == name || used.ID == name {
					reached = append(reached, used)
				}
			}
		}
		for _, member := range d.Members {
			visit(member)
		}
	}
	for i := 0; i < len(reached); i++ {
		visit(reached[i])
	}
	return reached
}
