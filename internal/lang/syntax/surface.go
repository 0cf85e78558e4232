package syntax

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/lang/lex"
)

// Surface is what a repair must not change unnoticed. The lists are sorted.
type Surface struct {
	// Exports holds names; "default" for a default export or any assignment to
	// module.exports; and "* from m" for a re-export of all of m.
	Exports []string
	// Imports holds specifiers as written: "./a.js", "node:fs", "net/http", "os.path".
	Imports []string
	// EmptyCatches counts handlers with no code in them. A comment is not code.
	EmptyCatches int
}

// SurfaceOf reads tokens and not a tree, so src need not parse.
func SurfaceOf(path string, src []byte) Surface {
	var s Surface
	dialect, _ := Dialect(path)
	switch lang := languageOf(path); {
	case lang.isScript():
		s = scriptSurface(reader{src, lex.Code(src, dialect)})
	case lang == golang:
		s = goSurface(reader{src, lex.Code(src, dialect)})
	case lang == python:
		s = pythonSurface(src)
	}
	s.Exports = slices.Compact(slices.Sorted(slices.Values(s.Exports)))
	s.Imports = slices.Compact(slices.Sorted(slices.Values(s.Imports)))
	return s
}

// A reader looks at tokens by index. Past either end it finds empty ones.
type reader struct {
	src    []byte
	tokens []lex.Token
}

func (r reader) at(i int) lex.Token {
	if i < 0 || i >= len(r.tokens) {
		return lex.Token{}
	}
	return r.tokens[i]
}

func (r reader) text(i int) string { return r.at(i).In(r.src) }

// name is a word, or a string without its quotes.
func (r reader) name(i int) string { return strings.Trim(r.text(i), "\"'`") }

func (r reader) isName(i int) bool { return r.at(i).Kind == lex.Word || r.at(i).Kind == lex.String }

// are reports whether the tokens from i on are texts.
func (r reader) are(i int, texts ...string) bool {
	for n, text := range texts {
		if !r.at(i+n).Is(r.src, text) {
			return false
		}
	}
	return true
}

func (r reader) isAny(i int, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return r.are(i, text) })
}

func goSurface(r reader) (s Surface) {
	inGroup := false // of constants, variables or types
	for i, t := range r.tokens {
		atMargin := t.First && r.indent(i) == 0
		if atMargin {
			inGroup = r.isAny(i, "type", "var", "const") && r.are(i+1, "(")
		}
		declared := ""
		switch {
		case r.are(i, "import"):
			grouped := r.are(i+1, "(")
			for j := i + 1; j < len(r.tokens) && !r.isAny(j, ")", "import", "func", "type", "var", "const") && (grouped || !r.at(j).First); j++ {
				if r.at(j).Kind == lex.String {
					s.Imports = append(s.Imports, r.name(j))
				}
			}
		case atMargin && r.are(i, "func", "("):
			declared = r.methodName(i + 2)
		case atMargin && r.isAny(i, "func", "type", "var", "const"):
			declared = r.text(i + 1)
		case inGroup && r.indent(i) == 1:
			declared = r.text(i)
		}
		if token.IsExported(declared) {
			s.Exports = append(s.Exports, declared)
		}
	}
	return s
}

// methodName returns what follows the Go receiver that starts at i.
func (r reader) methodName(i int) string {
	for ; i < len(r.tokens) && !r.at(i).First; i++ {
		if r.are(i, ")") {
			if r.are(i+2, "(") {
				return r.text(i + 1)
			}
			break
		}
	}
	return ""
}

var pythonStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+)|(except\b.*:(?:\s|#.*)*(?:pass|\.\.\.)[ \t\r]*(?:#.*)?$))` +
		`|^(?:async +)?(?:def|class) +([A-Za-z]\w*)`)
})

func pythonSurface(src []byte) (s Surface) {
	for _, m := range pythonStatement().FindAllStringSubmatch(string(src), -1) {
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
