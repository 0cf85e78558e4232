package carry

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// typeName returns the name of the class or type that an outermost statement declares, or "".
func (s *source) typeName(statement *loose.Node) string {
	i := s.TokenAt(statement.Start)
	for s.word(i) == "@" { // a decorator takes its line
		i = s.TokenAt(loose.LineEnd(s.Src, s.Tokens[i].Start))
	}
	for oneOf(s.word(i), "export default declare abstract") {
		i++
	}
	if !oneOf(s.word(i), "class interface type") {
		return ""
	}
	return s.word(i + 1)
}

// otherTypes returns the classes and types whose names lack the record's. It returns nil unless the file also
// has one named exactly for the record, which shows that the others are for other records.
func (s *source) otherTypes() map[*loose.Node]bool {
	others, found := map[*loose.Node]bool{}, false
	record := strings.Join(wordsOf(s.Record), "")
	for _, list := range s.Root.Children {
		for _, statement := range list.Children {
			name := s.typeName(statement)
			found = found || name != "" && strings.Join(wordsOf(name), "") == record
			others[statement] = name != "" && !Mentions(name, s.Record)
		}
	}
	if !found || s.Enum {
		return nil
	}
	return others
}

// inOtherType reports whether a mention is another type's own field, or a parameter that sets it.
func (s *source) inOtherType(m mention, others map[*loose.Node]bool) bool {
	if others == nil || !others[s.outermost(m)] {
		return false
	}
	method := s.method(m)
	if method == nil || m.role == property {
		return method == nil || oneOf(m.receiver, "self this")
	}
	first := s.TokenAt(method.Start)
	return m.role == variable && (s.word(first) == "constructor" || s.word(first+1) == "__init__")
}

// method returns the function of a class that a mention is in, or nil.
func (s *source) method(m mention) (found *loose.Node) {
	class := s.outermost(m)
	if s.typeName(class) == "" {
		return nil
	}
	for n := range s.At(m.start).Outward() {
		if n == class {
			break
		} else if n.Parent != nil && n.Parent.Kind == loose.Statements {
			found = n
		}
	}
	if found == nil {
		return nil
	}
	if head, _, called := strings.Cut(s.Text(found), "("); !called || strings.Contains(head, "=") {
		return nil
	}
	return found
}

func (s *source) outermost(m mention) *loose.Node {
	for n := range s.At(m.start).Outward() {
		if n.Parent != nil && n.Parent.Parent == s.Root {
			return n
		}
	}
	return s.Root
}

// scope is the method or outermost statement that a variable is in, or the file if one by its name is declared there.
func (s *source) scope(m mention) *loose.Node {
	if slices.ContainsFunc(s.mentions, func(other mention) bool {
		return other.role == variable && s.text(other) == s.text(m) && other.whole() && s.isGlobal(other)
	}) {
		return s.Root
	}
	return cmp.Or(s.method(m), s.outermost(m))
}

// isGlobal reports whether a mention is among the names that an outermost statement declares.
func (s *source) isGlobal(m mention) bool {
	statement := s.outermost(m)
	lead := s.Src[statement.Start:m.start]
	if s.Dialect == lex.Go && (bytes.HasPrefix(lead, []byte("const (")) || bytes.HasPrefix(lead, []byte("var ("))) {
		return true
	}
	return !bytes.ContainsAny(lead, "=(") && !oneOf(s.word(s.TokenAt(statement.Start)), "class type interface")
}

func (s *source) matches(pattern, name string) bool {
	pattern = fmt.Sprintf(pattern, regexp.QuoteMeta(name))
	if _, known := s.patterns[pattern]; !known {
		// A regular expression is slow on a whole file, so it is shown only the lines that have the name.
		var lines []byte
		for line := range bytes.Lines(s.Src) {
			if bytes.Contains(line, []byte(name)) {
				lines = append(append(lines, bytes.TrimRight(line, "\r\n")...), '\n')
			}
		}
		s.patterns[pattern] = utf8.ValidString(name) && regexp.MustCompile(pattern).Match(lines)
	}
	return s.patterns[pattern]
}

// builtins are objects that the language provides.
const builtins = "Math JSON Object Array Number String Date Symbol Promise console process window document"

func (s *source) isImported(name string) bool { return oneOf(name, builtins) || s.imports[name] }

// findImports returns the names that the file takes from elsewhere.
func (s *source) findImports() map[string]bool {
	names := map[string]bool{}
	for _, list := range s.Root.Children {
		for _, statement := range list.Children {
			first, end := s.TokenAt(statement.Start), s.TokenAt(statement.End)
			if equals := bytes.Index(s.Src[statement.Start:statement.End], []byte("= require(")); equals >= 0 && oneOf(s.word(first), "const let var") {
				end = s.TokenAt(statement.Start + equals)
			} else if !oneOf(s.word(first), "import from") {
				continue
			}
			for i := first + 1; i < end; i++ {
				if s.Tokens[i].Kind == lex.Word || s.Dialect == lex.Go {
					names[path.Base(unquote(s.word(i)))] = true
				}
			}
		}
	}
	return names
}

// declares reports whether the file has a function or method of a name.
func (s *source) declares(name string) bool {
	return s.matches(`(?m)\b(function|def|func|func \([^)]*\)) %[1]s\b|^\s*(get |set |async )?%[1]s ?\([^\n]*\{$|\b%[1]s ?[=:] ?(async )?(function|\()`, name)
}

func (s *source) isExported(name string) bool {
	return s.matches(`(?m)\bexports?\b[^\n]*\b%[1]s\b|\.%[1]s\b|^\s*def %[1]s\b`, name)
}
