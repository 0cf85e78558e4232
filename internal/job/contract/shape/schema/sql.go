package schema

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
)

// database is what some statements leave behind.
type database struct {
	relations []*relation
	others    []*Decl // the statements that were not understood
}

// relation is a table, or an enum, whose values are held as columns with no type.
type relation struct {
	kind     Kind
	name, id string
	columns  []*column
	others   []*Decl // constraints, options, and changes that were not understood
}

// harmlessSQL opens the statements that change nothing for code that reads and writes rows.
var harmlessSQL = []string{"create index", "drop index", "alter index", "comment on", "create extension", "begin", "commit", "start transaction", "pragma", "set", "analyze"}

func (db *database) apply(statement phrase) {
	p, understood := statement, false
	switch {
	case p.take("create table", "create unlogged table"):
		understood = db.createTable(p)
	case p.take("create type"):
		understood = db.createEnum(p)
	case p.take("alter table", "alter type"):
		understood = db.alter(p, statement.startsWith("alter table"))
	case p.take("drop table", "drop type"):
		understood = db.drop(p)
	case p.take("rename table"):
		r := db.find(p.takeName())
		understood = r != nil && len(p.items()) == 1 && p.take("to") && r.renameTo(p)
	}
	if !understood {
		db.others = append(db.others, statement.statement(statement.startsWith(harmlessSQL...)))
	}
}

func (db *database) find(name string) *relation {
	if i := slices.IndexFunc(db.relations, func(r *relation) bool { return strings.EqualFold(r.name, name) }); i >= 0 {
		return db.relations[i]
	}
	return nil
}

func (db *database) create(kind Kind, name string) *relation {
	r := &relation{kind: kind, name: name, id: strings.ToLower(name)}
	db.relations = append(db.relations, r)
	return r
}

func (db *database) createTable(p phrase) bool {
	p.take("if not exists")
	name := p.takeName()
	body, found := p.bracketed("(")
	if !found || name == "" || db.find(name) != nil {
		return false
	}
	table := db.create(Record, name)
	for _, item := range body.items() {
		if isConstraint(item) {
			table.keep(item)
		} else {
			table.columns = append(table.columns, readColumn(item))
		}
	}
	if len(p) > 0 {
		table.keep(p)
	}
	return true
}

func (db *database) createEnum(p phrase) bool {
	name := p.takeName()
	if !p.take("as enum") || db.find(name) != nil {
		return false
	}
	values, _ := p.bracketed("(")
	enum := db.create(Enum, name)
	for _, value := range values.items() {
		enum.columns = append(enum.columns, &column{name: value[0].name(), id: value[0].name()})
	}
	return true
}

func (db *database) drop(p phrase) bool {
	p.take("if exists")
	understood := len(p) > 0
	for _, item := range p.items() {
		dropped := db.find(item.takeName())
		db.relations = slices.DeleteFunc(db.relations, func(r *relation) bool { return r == dropped })
		understood = understood && dropped != nil && item.isEnd()
	}
	return understood
}

func (db *database) alter(p phrase, isTable bool) bool {
	p.take("if exists")
	p.take("only")
	name := p.takeName()
	r := db.find(name)
	if name == "" || len(p) == 0 || r == nil && !isTable {
		return false
	} else if r == nil { // it was made elsewhere
		r = db.create(Record, name)
	}
	for _, action := range p.items() {
		if !r.alter(action) {
			r.keep(action)
		}
	}
	return true
}

// isEnd reports whether nothing that matters is left of a statement.
func (p phrase) isEnd() bool {
	p.take("cascade", "restrict")
	return len(p) == 0
}

// isConstraint tells a table's constraint from a column, which may be called key or index.
func isConstraint(p phrase) bool {
	if p[0].Kind != lex.Word || p.startsWith("constraint", "primary key", "foreign key", "unique", "check", "like", "exclude using", "exclude (", "fulltext", "spatial") {
		return true
	}
	if !p.take("key", "index") {
		return false
	}
	p.takeName()
	columns, _ := p.bracketed("(")
	return len(columns) > 0 && !isNumber(columns[0].text) && columns[0].Kind == lex.Word
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// keep holds a part of a statement as it is written.
func (r *relation) keep(p phrase) {
	r.others = append(r.others, p.statement(p.startsWith("key", "index", "add key", "add index", "drop index", "owner to")))
}

func (db *database) decls() (decls []*Decl) {
	for _, r := range db.relations {
		d := &Decl{Kind: r.kind, Scope: "sql", Name: r.name, ID: r.id, Type: "table", Text: "TABLE " + r.name, Brackets: "()"}
		if r.kind == Enum {
			d.Type, d.Text = "enum", "TYPE "+r.name+" AS ENUM"
		}
		for _, c := range r.columns {
			d.Members = append(d.Members, c.decl(r.kind))
		}
		d.Members, decls = append(d.Members, r.others...), append(decls, d)
	}
	return append(decls, db.others...)
}
