// Package module reads what a file exports and imports, and whether an import needs anything
// installed. It reads tokens and not a tree, so the file need not parse.
package module

import (
	"go/token"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
	"mechanic/internal/text/lazy"
)

// Summary is what a repair must not change unnoticed.
type Summary struct {
	// Exports holds names; "default" for a default export or any assignment to
	// module.exports; and "* from m" for a re-export of all of m.
	Exports []string
	// Imports holds specifiers as written: "./a.js", "node:fs", "net/http", "os.path".
	Imports []string
	// EmptyCatches counts handlers with no code in them. A comment is not code.
	EmptyCatches int
}

type reader struct{ *lex.Tokens }

// name is a word, or a string without its quotes.
func (r reader) name(i int) string { return strings.Trim(r.Text(i), "\"'`") }

func (r reader) isName(i int) bool { return r.IsWord(i) || r.At(i).Kind == lex.String }

// Go summarizes a Go file.
func Go(f parse.File) (s Summary) {
	r := reader{lex.Split(f.Src, f.Dialect)}
	inGroup := false // of constants, variables or types
	for i, t := range r.List {
		atMargin := t.First && r.indent(i) == 0
		if atMargin {
			inGroup = r.Is(i, "type", "var", "const") && r.Is(i+1, "(")
		}
		declared := ""
		switch {
		case r.Is(i, "import"):
			grouped := r.Is(i+1, "(")
			for j := i + 1; j < r.Len() && !r.Is(j, ")", "import", "func", "type", "var", "const") && (grouped || !r.At(j).First); j++ {
				if r.At(j).Kind == lex.String {
					s.Imports = append(s.Imports, r.name(j))
				}
			}
		case atMargin && r.Are(i, "func", "("):
			declared = r.methodName(i + 2)
		case atMargin && r.Is(i, "func", "type", "var", "const"):
			declared = r.Text(i + 1)
		case inGroup && r.indent(i) == 1:
			declared = r.Text(i)
		}
		if token.IsExported(declared) {
			s.Exports = append(s.Exports, declared)
		}
	}
	return s
}

// methodName returns what follows the Go receiver that starts at i.
func (r reader) methodName(i int) string {
	for i < r.Len() && !r.At(i).First && !r.Is(i, ")") {
		i++
	}
	if r.At(i).First || !r.Is(i+2, "(") {
		return ""
	}
	return r.Text(i + 1)
}

var pythonStatement = lazy.Regexp(`(?m)^[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+)|(except\b.*:(?:\s|#.*)*(?:pass|\.\.\.)[ \t\r]*(?:#.*)?$))` +
	`|^(?:async +)?(?:def|class) +([A-Za-z]\w*)`)

// Python summarizes a Python file.
func Python(f parse.File) (s Summary) {
	for _, m := range pythonStatement().FindAllStringSubmatch(string(f.Src), -1) {
		from, imported, emptyHandler, defined := m[1], m[2], m[3], m[4]
		for clause := range strings.SplitSeq(from+imported, ",") {
			if words := strings.Fields(clause); len(words) > 0 {
				s.Imports = append(s.Imports, words[0])
			}
		}
		if emptyHandler != "" {
			s.EmptyCatches++
		}
		if defined != "" {
			s.Exports = append(s.Exports, defined)
		}
	}
	return s
}

// indent counts the blanks before a token that is first on its line.
func (r reader) indent(i int) (n int) {
	for t := r.At(i); t.First && t.Start-n > 0 && (r.Src[t.Start-n-1] == ' ' || r.Src[t.Start-n-1] == '\t'); {
		n++
	}
	return n
}
