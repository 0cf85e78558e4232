package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape/schema"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/clip"
)

// schemas compares the Prisma, GraphQL, protobuf and SQL.
func (c *comparison) schemas(before, after []*schema.Decl, path []string) {
	if len(path) > 0 {
		before, after = reachedFrom(before, path), reachedFrom(after, path)
	}
	c.Lines = append(c.Lines, c.members(nil, before, after)...)
}

// members compares what a declaration holds, and returns the lines of the diff. outer is it and those around it.
func (c *comparison) members(outer []*schema.Decl, before, after []*schema.Decl) (lines []string) {
	for _, m := range match(before, after) {
		old, now := m.before, m.after
		if old != nil && now != nil && old.Key() == now.Key() && old.SameHead(now) && sumOf(old.Members) == sumOf(now.Members) {
			continue
		}
		c.note(outer, m)
		switch {
		case old == nil:
			lines = append(lines, signed("+ ", now.Lines())...)
		case now == nil:
			lines = append(lines, signed("- ", old.Lines())...)
		case old.Brackets == "" || now.Brackets == "": // its text shows its members
			c.members(append(slices.Clip(outer), now), old.Members, now.Members)
			lines = slices.Concat(lines, signed("- ", old.Lines()), signed("+ ", now.Lines()))
		default:
			if old.Key() == now.Key() && old.SameHead(now) {
				lines = append(lines, "  "+now.Text)
			} else {
				lines = append(lines, "- "+old.Text, "+ "+now.Text)
			}
			for _, line := range c.members(append(slices.Clip(outer), now), old.Members, now.Members) {
				lines = append(lines, line[:2]+"  "+line[2:])
			}
		}
	}
	return lines
}

func signed(sign string, lines []string) []string {
	const longest = 1200
	for i, line := range lines {
		lines[i] = sign + clip.Words(line, longest)
	}
	return lines
}

// note records what happened to one declaration, apart from its members.
func (c *comparison) note(outer []*schema.Decl, m matched) {
	old, now, d := m.before, m.after, m.either()
	switch {
	case m.followsRename:
		return
	case old == nil:
		c.mark("+", now)
	case now == nil:
		c.mark("−", old)
	case old.Name != now.Name:
		c.mark("−", old)
		c.mark("+", now)
	case !old.SameHead(now) || old.Scope != now.Scope:
		c.mark("~", now)
	default:
		return
	}
	where, record := "", ""
	for _, holder := range outer {
		where, record = where+holder.Name+".", holder.Name
	}
	if d.Kind == schema.Statement {
		where = strings.TrimSpace(strings.TrimSuffix(where, ".") + " " + clip.Words(d.Text, 60))
	} else {
		where += cmp.Or(old, now).Name
	}
	verdict, why := gradeDecl(old, now)
	c.grade(verdict, where, why)
	if len(c.Changes) <= mostClassified && d.Kind != schema.Settings && !d.Harmless {
		c.classify(record, m)
	}
}

func (c *comparison) mark(sign string, d *schema.Decl) {
	name, terms := d.Name, []string{d.Name}
	if d.Kind == schema.Statement {
		words := strings.Fields(d.Text)
		name, terms = clip.Words(strings.Join(words[:min(len(words), 2)], " "), 24), nil
		c.near = append(c.near, prompt.Names(d.Text)...)
	}
	c.marks, c.Terms = append(c.marks, sign+name), append(c.Terms, terms...)
}

// classify adds the typed changes that rules work from.
func (c *comparison) classify(record string, m matched) {
	old, now, d := m.before, m.after, m.either()
	if d.Kind == schema.Statement {
		c.Changes = append(c.Changes, Change{Old: Member{Name: record}, New: Member{Name: record}})
		return
	}
	change := Change{Old: memberOf(old), New: memberOf(now), Record: record, Enum: d.Kind == schema.Value}
	change.Siblings, change.Place = m.siblings()
	for _, sibling := range change.Siblings[max(0, len(change.Siblings)-4):] {
		c.near = append(c.near, sibling.Name)
	}
	add := func(kind Kind, fact string) {
		change.Kind, change.Fact = kind, fact
		c.Changes = append(c.Changes, change)
	}
	switch {
	case old == nil:
		add(Added, "")
		return
	case now == nil:
		add(Removed, "")
		return
	case old.Name != now.Name:
		add(Renamed, "")
		change.Old.Name = now.Name // by which the code knows it from here on
	}
	if old.Type != now.Type && d.Kind == schema.Field {
		add(Retyped, "")
		return
	}
	for _, fact := range changedFacts(old, now) {
		switch {
		case fact == schema.Deprecated, fact == schema.Rest && old.Name != now.Name: // as when @map keeps the column's name
		case (fact == schema.Default || fact == schema.Size) && old.Facts[fact] != "" && now.Facts[fact] != "":
			add(Revalued, fact)
		default:
			add(Other, "")
			return
		}
	}
}

func memberOf(d *schema.Decl) Member {
	if d == nil {
		return Member{}
	}
	m := Member{Name: d.Name, Facts: map[string]string{}}
	if d.Kind == schema.Field {
		m.Type = d.Type
	}
	for _, fact := range []string{schema.Required, schema.Default, schema.Size} {
		if value, has := d.Facts[fact]; has {
			m.Facts[fact] = value
		}
	}
	return m
}

// sumOf is equal for declarations that mean the same, in any order.
func sumOf(decls []*schema.Decl) (sum uint64) {
	for _, d := range decls {
		sum += mix(scalar(text, fmt.Sprintf("%d %q %q %q", d.Kind, d.Key(), d.Type, d.Facts)).sum, sumOf(d.Members))
	}
	return sum
}
