package schema

import (
	"errors"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
)

var prismaBlocks = map[string]Kind{"model": Record, "view": Record, "type": Record, "enum": Enum, "generator": Settings, "datasource": Settings}

// readPrisma needs no parser: a schema is blocks of lines, with the strings and comments of Go.
func readPrisma(_ string, src []byte) (*File, error) {
	p := scan(src, lex.Go)
	if err := p.unbalanced(src); err != nil {
		return nil, err
	}
	var f File
	for len(p) > 0 {
		head := p.until(func(rest phrase) bool { return rest.startsWith("{") })
		body, found := p.bracketed("{")
		kind, known := prismaBlocks[head[0].text]
		if !found || !known || len(head) != 2 {
			return nil, errors.New(parse.ProblemAt(src, head[0].Start, "expected a block, such as a model").String())
		}
		block := &Decl{Kind: kind, Name: head[1].text, ID: head[1].text, Type: head[0].text, Text: head.String(), Brackets: "{}"}
		if kind == Settings {
			block.Scope = block.Type
		}
		for _, line := range body.split(func(rest phrase) bool { return rest[0].First }) {
			if table, mapped := attributeOf(line, "@ @ map"); mapped {
				block.ID = strings.Trim(table.String(), `"`)
			}
			if kind == Settings || line[0].Kind != lex.Word {
				block.Members = append(block.Members, line.statement(line.startsWith("@ @ index")))
			} else {
				block.Members = append(block.Members, prismaMember(line, kind))
			}
		}
		f.decls = append(f.decls, block)
	}
	return &f, nil
}

func prismaMember(line phrase, in Kind) *Decl {
	d := &Decl{Kind: Value, Name: line[0].text, ID: line[0].text, Text: line.String(), Use: Read | Written}
	parts := line.split(func(rest phrase) bool { return rest.startsWith("@") })
	written := strings.ReplaceAll(parts[0][1:].meaning(), " ", "")
	d.Type = strings.TrimSuffix(written, "?")
	if in == Record {
		d.Kind = Field
		d.setIf(d.Type == written && !strings.HasSuffix(written, "[]"), Required)
	}
	var rest []string
	for _, attribute := range parts[1:] {
		if value, found := attributeOf(attribute, "@ default"); found {
			d.setDefault(value)
			continue
		}
		if column, found := attributeOf(attribute, "@ map"); found {
			d.ID = strings.Trim(column.String(), `"`)
		}
		if size, found := attributeOf(attribute, "@ db . VarChar"); found {
			d.set(Size, size.meaning())
			attribute = attribute[:len(attribute)-len(size)-len("()")]
		}
		d.setIf(attribute.startsWith("@ updatedAt"), Computed)
		rest = append(rest, attribute.meaning())
	}
	d.set(Rest, sorted(rest...))
	return d
}

// attributeOf returns an attribute's arguments, if it has that name.
func attributeOf(attribute phrase, name string) (arguments phrase, found bool) {
	if !attribute.take(name) {
		return nil, false
	}
	arguments, found = attribute.bracketed("(")
	return arguments, found && len(attribute) == 0
}
