package edit

import (
	"slices"
	"strings"

	"mechanic/internal/lang/outline"
)

// line is a line of the code that lies outside a file's functions.
type line struct {
	text  string
	names []string
	// acts means that it starts a top-level statement which is no declaration.
	acts bool
}

var declarations = []string{"export", "exports", "module", "const", "let", "var", "function", "async", "class", "type", "interface"}

// outside lists the lines that are left when each function stands for itself by name, and the removed ones,
// the imports that bind a name and the semicolons are left out. A function may thus change its form.
func (s *source) outside(functions, removed []outline.Function) (lines []line) {
	type piece struct {
		end  int
		text string
	}
	pieces := map[int]piece{}
	for _, f := range functions {
		pieces[s.declarationOf(f)] = piece{s.Index(f.End), f.Name + "()"}
	}
	for _, f := range removed {
		pieces[s.declarationOf(f)] = piece{end: s.Index(f.End)}
	}
	for _, imported := range s.imports {
		if len(imported.bindings) > 0 {
			pieces[s.Index(imported.Start)] = piece{end: s.Index(imported.End)}
		}
	}
	var current line
	valueEnd := -1 // A declaration's value may run over several lines, none of which is a statement.
	for i := 0; i < s.Len(); {
		if s.At(i).First {
			current.acts = i > valueEnd && s.Around(i) < 0 && s.IsWord(i) && !s.Is(i, declarations...)
		}
		if s.Is(i, "=") && s.Around(i) < 0 {
			valueEnd = s.ExpressionEnd(i + 1)
		}
		p, whole := pieces[i]
		if !whole {
			p = piece{i + 1, strings.TrimSuffix(s.Text(i), ";")}
		}
		if !whole && isVariable(s.Tokens, i) {
			current.names = append(current.names, p.text)
		}
		current.text = strings.TrimSpace(current.text + " " + p.text)
		if i = max(p.end, i+1); i == s.Len() || s.At(i).First {
			lines, current = append(lines, current), line{}
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool { return l.text == "" })
}

// declarationOf returns the first token of "const f = () => …" or of "function f…", or of the "export" before those.
func (s *source) declarationOf(f outline.Function) int {
	first := s.Index(f.Start)
	if s.Is(first-3, "const", "let", "var") && s.Are(first-2, f.Key, "=") {
		first -= 3
	}
	if s.Is(first-1, "export") { // The guard sees to it that none is lost.
		first--
	}
	return first
}
