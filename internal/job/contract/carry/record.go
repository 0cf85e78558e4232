package carry

import (
	"strings"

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

// otherTypes returns the classes and types that are for other records. They are known
// to be only if the file has one with the record's very name, and theirs lack that name.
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

// isAnothers reports whether a mention is another type's own field, or a parameter that sets it.
func (s *source) isAnothers(m mention, others map[*loose.Node]bool) bool {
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
