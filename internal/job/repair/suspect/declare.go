package suspect

import (
	"mechanic/internal/lang/lex"
)

// declaration is what the first line of a block gives a name to.
type declaration struct {
	// names has several for "res.set = res.header = function header(".
	names []string
	// owner is the class, type or object that it is a member of.
	owner      string
	isFunction bool
	isType     bool
	// isDefault means that it is what importing its file gives.
	isDefault bool
}

var (
	modifiers = []string{"export", "default", "declare", "abstract", "async", "static", "public", "private", "protected", "readonly", "override", "get", "set", "const", "let", "var", "*", "#"}
	controls  = []string{"if", "elif", "else", "for", "while", "switch", "select", "case", "catch", "try", "except", "finally", "with", "return", "do", "go", "defer", "import", "from", "package", "throw", "raise", "assert", "await", "yield"}
)

func (f *file) declares(b *block) (d declaration) {
	i := b.head
	for ; f.Is(i, modifiers...) && !f.Is(i+1, "(", "=", ":", ".", "<"); i++ {
		d.isDefault = d.isDefault || f.Is(i, "default")
	}
	isMethod := f.dialect != lex.Go && f.dialect != lex.Python && f.IsWord(i) && f.hasBody(f.AfterAngles(i+1), b.last)
	switch {
	case f.Is(i, controls...) && !f.Is(i+1, ":", "="), f.Is(i, "default"):
	case f.Is(i, "function", "func", "def"):
		d.isFunction = true
		if f.Is(i+1, "(") && f.dialect == lex.Go {
			i = f.Partner(i + 1)
			d.owner = f.Text(f.beforeTypeArguments(i - 1))
		} else if f.Is(i+1, "*") {
			i++
		}
		if f.IsWord(i + 1) {
			d.names = []string{f.Text(i + 1)}
		}
	case f.Is(i, "class", "interface", "type", "enum", "namespace") && f.IsWord(i+1):
		d.names, d.isType = []string{f.Text(i + 1)}, true
	case isMethod:
		d.names, d.isFunction = []string{f.Text(i)}, true
	default:
		f.readAssignment(&d, i, b.last)
	}
	return d
}

func (f *file) beforeTypeArguments(i int) int {
	if f.Is(i, "]") {
		return f.Previous(i)
	}
	return i
}

// hasBody reports whether token i opens parameters that a body follows, on the line that closes them.
func (f *file) hasBody(i, last int) bool {
	after := f.Next(i)
	return f.Is(i, "(") && (f.Is(after, "{") || f.Is(after, ":") && f.Is(last, "}", ",") && after < last && (f.Is(last, "}") || f.Is(last-1, "}")))
}

// readAssignment reads "a.b = c = value", "key: value", and a call that registers a function by name, such as "define(a, 'b', function".
func (f *file) readAssignment(d *declaration, i, last int) {
	for {
		name := i
		for f.Is(name+1, ".") {
			name += 2
		}
		key, quoted := f.literal(name)
		if !f.IsWord(name) && !quoted || !f.Is(name+1, "=", ":") || name >= last || len(d.names) > 0 && !f.Is(name+1, "=") {
			break
		}
		if key == "exports" {
			d.isDefault = true
		} else {
			d.names = append(d.names, key)
		}
		if name > i && !f.Is(i, "module", "exports") {
			d.owner = f.Text(i)
		}
		i = name + 2
	}
	// The value is a function, or a call that is handed one.
	for end := f.line(i); i <= last && (f.line(i) == end || f.Is(i-1, "(", ",", "=") && len(d.names) > 0 && !f.Is(i-2, "]", "}") && f.Is(f.Around(i), "(")); i++ {
		if text, ok := f.literal(i); ok && len(d.names) == 0 && f.Is(i+1, ",") && f.Is(f.Around(i), "(") {
			d.names = []string{text}
			if f.Is(i-1, ",") {
				d.owner = f.Text(f.Around(i) + 1)
			}
		}
		switch {
		case f.Is(i-1, "."): // a member may be named as a keyword is
		case f.Is(i, "class"):
			d.isType = true
			return
		case f.Is(i, "function", "func", "lambda", "=>"), f.Is(i, "(") && f.Is(f.Next(i), "=>", ":") && f.dialect != lex.Python:
			d.isFunction = true
			if f.Is(i, "function") && f.IsWord(i+1) {
				d.names = append(d.names, f.Text(i+1))
			}
			return
		}
	}
}
