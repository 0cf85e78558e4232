package schema

import (
	"slices"
	"strings"
)

// alter makes one change to a table or an enum, and reports whether it was understood.
func (r *relation) alter(p phrase) bool {
	switch {
	case p.take("rename to", "rename as"):
		return r.renameTo(p)
	case p.take("rename column", "rename value", "rename"):
		c := r.find(p.takeName())
		if c == nil || !p.take("to") || len(p) != 1 {
			return false
		}
		c.name = p.takeName()
		return true
	case r.kind == Enum:
		return p.take("add value") && r.addValue(p)
	case p.take("add column", "add"):
		return r.add(p)
	case p.take("drop column", "drop"):
		p.take("if exists")
		dropped := r.find(p.takeName())
		if dropped == nil || !p.isEnd() {
			return false
		}
		r.columns = slices.DeleteFunc(r.columns, func(c *column) bool { return c == dropped })
		return true
	case p.take("alter column", "alter"):
		c := r.find(p.takeName())
		return c != nil && c.alter(p)
	case p.take("modify column", "modify"):
		return len(p) > 0 && r.find(p[0].name()).redefine(p)
	case p.take("change column", "change"):
		return len(p) > 1 && r.find(p[0].name()).redefine(p[1:])
	}
	return false
}

func (r *relation) find(name string) *column {
	same := func(c *column) bool { return c.name == name || r.kind == Record && strings.EqualFold(c.name, name) }
	if i := slices.IndexFunc(r.columns, same); i >= 0 {
		return r.columns[i]
	}
	return nil
}

func (r *relation) renameTo(p phrase) bool {
	name := p.takeName()
	if name == "" || len(p) > 0 {
		return false
	}
	if schema, _, found := strings.Cut(r.name, "."); found && !strings.Contains(name, ".") {
		name = schema + "." + name
	}
	r.name = name
	return true
}

func (r *relation) add(p phrase) bool {
	p.take("if not exists")
	if len(p) == 0 || isConstraint(p) || r.find(p[0].name()) != nil {
		return false
	}
	c := readColumn(p)
	c.added, r.columns = true, append(r.columns, c)
	return true
}

func (r *relation) addValue(p phrase) bool {
	p.take("if not exists")
	name := p.takeName()
	if name == "" || r.find(name) != nil {
		return false
	}
	r.columns = append(r.columns, &column{name: name, id: name, added: true})
	return true
}

// redefine replaces a column, which may be nil, as MySQL's MODIFY and CHANGE do.
func (c *column) redefine(definition phrase) bool {
	if c == nil {
		return false
	}
	now := readColumn(definition)
	now.id, now.added = c.id, c.added
	*c = *now
	return true
}

func (c *column) alter(p phrase) bool {
	switch {
	case p.take("set not null"):
		c.notNull = true
	case p.take("drop not null"):
		c.notNull = false
	case p.take("drop default"):
		c.initial = nil
	case p.take("set default"):
		c.initial, p = p, nil
	case p.take("type", "set data type"):
		c.sqlType = p.until(func(rest phrase) bool { return rest.startsWith("using") })
		return len(p) == 0 || p.startsWith("using")
	default:
		return false
	}
	return len(p) == 0
}
