package edit

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// statement is an import, or a declaration that only requires a module.
type statement struct {
	outline.Span
	module string
	// prefix and suffix are the text around its bindings: `import type ` and ` from "./a";`.
	prefix, suffix string
	bindings       []binding
	// padding is the space after its "{".
	padding string
}

// binding is one name that a statement brings in.
type binding struct {
	text            string // as written: "a as b"
	local, imported string
	braced          bool
}

func (s statement) origin(b binding) string { return s.module + " " + b.imported }

// Imports returns where a script's imports are.
func Imports(path string, src []byte) (spans []outline.Span) {
	for _, s := range importsIn(split(path, src)) {
		spans = append(spans, s.Span)
	}
	return spans
}

func importsIn(t *outline.Tokens) (all []statement) {
	for i := 0; i < t.Len(); i = t.Next(i) {
		if s, ok := statementAt(t, i); ok {
			all = append(all, s)
		}
	}
	return all
}

func statementAt(t *outline.Tokens, i int) (s statement, ok bool) {
	// Its bindings run from first up to end, and last is its last token.
	first, end := i+1, t.Next(i+1)
	var module, last int
	switch {
	case t.Is(i, "const", "let", "var") && !t.Is(i-1, "export") && t.Are(end, "=", "require", "(") && t.Is(end+4, ")"):
		module, last = end+3, end+4
	case t.Is(i, "import") && !t.Is(i-1, ".") && !t.Is(i+1, "(", "."):
		if t.Is(first, "type") && !t.Is(first+1, "from", ",") {
			first++
		}
		for module = first; module < t.Len() && t.At(module).Kind != lex.String && !t.Is(module, "=", ";"); {
			module = t.Next(module)
		}
		end, last = max(first, module-1), module
		if t.Is(last+1, "with", "assert") && t.Is(last+2, "{") {
			last = t.Partner(last + 2)
		}
	default:
		return s, false
	}
	if t.Is(last+1, ";") {
		last++
	} else if last+1 < t.Len() && (!t.At(last+1).First || t.Is(last+1, ".")) {
		return s, false
	}
	if t.At(module).Kind != lex.String {
		return s, false
	}
	s = statement{Span: outline.Span{Start: t.At(i).Start, End: t.At(last).End}, module: strings.Trim(t.Text(module), `"'`), padding: " "}
	if first < end {
		s.prefix, s.suffix = string(t.Src[s.Start:t.At(first).Start]), string(t.Src[t.At(end-1).End:s.End])
		s.readBindings(t, first, end, false)
	}
	return s, true
}

func (s *statement) readBindings(t *outline.Tokens, first, end int, braced bool) {
	for first < end {
		comma := first
		for comma < end && !t.Is(comma, ",") {
			comma = t.Next(comma)
		}
		b := binding{text: t.Between(first, comma-1), local: t.Text(comma - 1), imported: t.Text(first), braced: braced}
		switch {
		case t.Is(first, "{"):
			s.padding = string(t.Src[t.At(first).End:t.At(first+1).Start])
			s.readBindings(t, first+1, comma-1, true)
			first = comma + 1
			continue
		case !braced && b.imported != "*":
			b.imported = "default"
		case b.imported == "type" && first+1 < comma:
			b.imported = t.Text(first + 1)
		}
		s.bindings, first = append(s.bindings, b), comma+1
	}
}

// takes reports whether a binding of another statement can be written in this one.
func (s statement) takes(b binding, from statement) bool {
	clashes := func(own binding) bool { return own.imported == "*" || b.imported == "*" || !own.braced && !b.braced }
	return s.module == from.module && s.prefix == from.prefix && len(s.bindings) > 0 &&
		!slices.ContainsFunc(s.bindings, clashes) && (strings.HasPrefix(s.prefix, "import") || s.bindings[0].braced == b.braced)
}

// add keeps the names in order, if they are.
func (s *statement) add(b binding) {
	byName := func(a, b binding) int {
		return strings.Compare(strings.ToLower(a.imported), strings.ToLower(b.imported))
	}
	at := len(s.bindings)
	if slices.IsSortedFunc(s.bindings, byName) {
		at, _ = slices.BinarySearchFunc(s.bindings, b, byName)
	}
	s.bindings = slices.Insert(slices.Clone(s.bindings), at, b)
}

// String writes the statement out, in the layout that it had. It is empty if no binding is left.
func (s statement) String() string {
	var parts, braced []string
	for _, b := range s.bindings {
		if b.braced {
			braced = append(braced, b.text)
		} else {
			parts = append(parts, b.text)
		}
	}
	switch newline := strings.TrimRight(s.padding, " \t"); {
	case len(s.bindings) == 0:
		return ""
	case braced == nil:
	case newline != "":
		parts = append(parts, "{"+s.padding+strings.Join(braced, ","+s.padding)+","+newline+"}")
	default:
		parts = append(parts, "{"+s.padding+strings.Join(braced, ", ")+s.padding+"}")
	}
	return s.prefix + strings.Join(parts, ", ") + s.suffix
}
