package quickfix

import (
	"bytes"
	"slices"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/lang/outline"
)

// source is a file's tokens, with its imports and declarations.
type source struct {
	*outline.Tokens
	path         string
	lang         *language
	imports      []statement
	declarations []declaration
}

// statement is one import, or another mention of a module.
type statement struct {
	module string
	// spec is where the module is written, less any quotes.
	spec        outline.Span
	first, last int // tokens
	bindings    []binding
	// exported means that other modules can import its bindings from this one, and
	// passing that they are not in scope here.
	exported, passing bool
}

// binding is a name that an import brings into scope.
type binding struct {
	// name is the module's own name for it: wholeModule, everything, "default" or an export's.
	name, local string
	typeOnly    bool
	first, last int // tokens
}

const (
	wholeModule = ""
	everything  = "*"
)

// declaration is a name where it is introduced. One that is neither top nor has an owner is local.
type declaration struct {
	name string
	at   int // token
	// owner is the type that it is a member of.
	owner         string
	top, exported bool
	// listed means that this only exports it, as in "export { name }".
	listed bool
	// bases are the types that a type extends or implements.
	bases []string
}

func parse(path string, content []byte) *source {
	s := &source{Tokens: outline.Split(content, lang.Of(path).Dialect), path: path, lang: languageOf(path)}
	s.lang.read(s)
	return s
}

func (s *source) export(name string) (declaration, bool) {
	return s.declaration(func(d declaration) bool { return d.exported && d.name == name })
}

func (s *source) declarationAt(i int) (declaration, bool) {
	return s.declaration(func(d declaration) bool { return d.at == i })
}

func (s *source) declaration(matches func(declaration) bool) (declaration, bool) {
	if i := slices.IndexFunc(s.declarations, matches); i >= 0 {
		return s.declarations[i], true
	}
	return declaration{}, false
}

// variables counts the declarations that a bare name could stand for.
func (s *source) variables(name string) (n int) {
	for _, d := range s.declarations {
		// The members of a Python class are bare names in its body.
		n += score(d.name == name && !d.listed && (d.owner == "" || s.lang == python && !s.isMember(d.at)))
	}
	return n
}

// importAt returns the statement that a token is in.
func (s *source) importAt(i int) (statement, bool) {
	for _, st := range s.imports {
		if st.first <= i && i <= st.last {
			return st, true
		}
	}
	return statement{}, false
}

// importOf returns the import that brings a name into scope.
func (s *source) importOf(local string) (statement, binding, bool) {
	for _, st := range s.imports {
		for _, b := range st.bindings {
			if b.local == local && !st.passing {
				return st, b, true
			}
		}
	}
	return statement{}, binding{}, false
}

// occurrences lists the tokens that are a word.
func (s *source) occurrences(word string) (tokens []int) {
	for at := indexWord(s.Src, word, 0); at >= 0; at = indexWord(s.Src, word, at+1) {
		if i := s.Index(at); s.At(i).Start == at && s.IsWord(i) {
			tokens = append(tokens, i)
		}
	}
	return tokens
}

// selections lists the tokens that follow a name and a dot.
func (s *source) selections(local string) (tokens []int) {
	for _, i := range s.occurrences(local) {
		if _, imported := s.importAt(i); !imported && !s.isMember(i) && s.Is(i+1, ".") && s.IsWord(i+2) {
			tokens = append(tokens, i+2)
		}
	}
	return tokens
}

// isMember reports whether a word follows a dot.
func (s *source) isMember(i int) bool { return s.Is(i-1, ".", "?.", "#") }

func (s *source) indent(i int) string { return loose.Indent(s.Src, s.At(i).Start) }

// line counts from 1.
func (s *source) line(i int) int { return loose.LineAt(s.Src, s.At(i).Start) }

// offset is the byte at a line and column, which count from 1.
func (s *source) offset(line, column int) int {
	return min(loose.StartOfLine(s.Src, line)+max(column-1, 0), len(s.Src))
}

// body returns the tokens after one, up to the next line that is indented no deeper than its own.
func (s *source) body(i int) (tokens []string) {
	end, depth := i+1, len(s.indent(i))
	for end < s.Len() && s.At(end).Kind != lex.Close && (!s.At(end).First || len(s.indent(end)) > depth) {
		end = s.Next(end)
	}
	for j := i + 1; j < end; j++ {
		tokens = append(tokens, s.Text(j))
	}
	return tokens
}

// locate returns the byte at which a complaint's name is, or -1. Some tools point at all of
// "a.name", or at its line. The name may be inside a string, as in a Python f-string.
func (s *source) locate(c complaint) int {
	start := s.offset(c.Line, c.Column)
	if last := s.offset(c.EndLine, c.EndColumn) - len(c.name); last >= start && indexWord(s.Src, c.name, last) == last {
		return last
	}
	const lines = 40 // of an import or a call
	at := indexWord(s.Src, c.name, start)
	if at > s.offset(max(c.EndLine, c.Line+lines)+1, 1) {
		return -1
	}
	return at
}

// indexWord returns where a whole word next is, or -1.
func indexWord(src []byte, word string, from int) int {
	for word != "" && from < len(src) {
		i := bytes.Index(src[from:], []byte(word))
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || !lex.IsWordByte(src[start-1])) && (end == len(src) || !lex.IsWordByte(src[end])) {
			return start
		}
		from = start + 1
	}
	return -1
}

// importNamed returns the import that asks a module for a name.
func (s *source) importNamed(name string) (statement, binding, bool) {
	for _, st := range s.imports {
		if i := slices.IndexFunc(st.bindings, func(b binding) bool { return b.name == name }); i >= 0 {
			return st, st.bindings[i], true
		}
	}
	return statement{}, binding{}, false
}

func (s *source) hasImport(local string) bool {
	_, _, has := s.importOf(local)
	return has
}
