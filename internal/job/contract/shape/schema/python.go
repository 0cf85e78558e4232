package schema

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// readPython takes a class's annotated attributes for its fields, as Pydantic, SQLModel and dataclasses do.
func readPython(_ string, src []byte) (*File, error) {
	p := scan(src, lex.Python)
	p.markIndents(src)
	var f File
	for _, statement := range p.suites() {
		body := statement
		head := body.until(func(rest phrase) bool { return rest[0].First && !rest.startsWith("@", "class") })
		class := slices.IndexFunc(head, func(w word) bool { return w.First && w.text == "class" })
		if class < 0 || class+1 == len(head) || len(body) == 0 {
			f.decls = append(f.decls, statement.statement(false))
			continue
		}
		name := head[class+1].text
		record := &Decl{Kind: Record, Name: name, ID: name, Type: "class", Text: strings.TrimSuffix(head[class:].String(), ":"), Brackets: "{}"}
		record.set(Rest, head[:class].meaning()+head[class+2:].meaning())
		for _, member := range body.suites() {
			record.Members = append(record.Members, pythonMember(member))
		}
		f.decls = append(f.decls, record)
	}
	return &f, nil
}

// markIndents gives the first word of each statement a ">" for each block that it is in. How wide an indent is means nothing.
func (p phrase) markIndents(src []byte) {
	var open []int // the blocks' columns
	brackets := 0
	for i, w := range p {
		if w.First && brackets == 0 {
			column := w.Start - loose.LineStart(src, w.Start)
			outer, _ := slices.BinarySearch(open, column)
			open = append(open[:outer], column)
			p[i].plain = strings.Repeat(">", outer) + w.text
		}
		brackets += w.Nesting()
	}
}

// suites splits Python at each statement that is indented as the first is. A decorator stays with what follows it.
func (p phrase) suites() (all []phrase) {
	indent := func(w word) int { return len(w.plain) - len(w.text) }
	decorated := false
	for _, part := range p.split(func(rest phrase) bool { return rest[0].First && indent(rest[0]) == indent(p[0]) }) {
		if last := len(all) - 1; decorated {
			all[last] = append(all[last], part...)
		} else {
			all = append(all, part)
		}
		decorated = part.startsWith("@")
	}
	return all
}

func pythonMember(line phrase) *Decl {
	if len(line) < len("a:b") || line[1].text != ":" || line[2].First {
		return line.statement(line[0].Kind == lex.String) // a docstring
	}
	d := &Decl{Kind: Field, Name: line[0].text, ID: line[0].text, Text: line.String(), Use: Read | Written}
	value := line[2:]
	annotation := value.until(func(rest phrase) bool { return rest.startsWith("=") })
	written := strings.ReplaceAll(annotation.meaning(), " ", "")
	d.Type = strings.TrimSuffix(written, "|None")
	value.take("=")
	if d.setIf(d.Type == written && !strings.HasPrefix(written, "Optional["), Required); len(value) > 0 {
		d.setPythonValue(value)
	}
	return d
}

// setPythonValue records a field's default, or what a call such as Field(…) says of it.
func (d *Decl) setPythonValue(value phrase) {
	call := value[1:]
	arguments, isCall := call.bracketed("(")
	if !isCall || len(call) > 0 {
		d.setDefault(value)
		return
	}
	rest := []string{value[0].text}
	for _, argument := range arguments.items() {
		switch {
		case argument.take("default =") && len(argument) > 0:
			d.setDefault(argument)
		case argument.take("default_factory ="):
			d.set(Computed, argument.meaning())
		case argument.take("max_length ="):
			d.set(Size, argument.meaning())
		default:
			rest = append(rest, argument.meaning())
		}
	}
	d.set(Rest, sorted(rest...))
}
