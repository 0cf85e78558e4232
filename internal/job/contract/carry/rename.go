package carry

import (
	"fmt"
	"slices"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

func (s *source) rename() (sites []site) {
	uses := s.uses()
	for _, u := range uses {
		site := site{grade: u.grade}
		clash := s.clashes(u)
		for _, m := range u.mentions {
			name := s.respell(m, s.New.Name)
			switch {
			case clash && s.isShorthand(m): // the variable keeps its name, and the key gets the new one
				name += ": " + s.text(m)
			case clash && s.Dialect == lex.Python && s.bracket(s.At(m.start)) == '(':
				site.doubt = fmt.Sprintf("%s is a name already, at %s", name, s.where(m.start))
				continue
			case clash:
				continue
			case !isIdentifier(name) && m.token == lex.Word:
				site.doubt = fmt.Sprintf("%s is no identifier, at %s", name, s.where(m.start))
			}
			site.replacements = append(site.replacements, replacement{m.start, m.end, name})
		}
		sites = append(sites, site)
	}
	return slices.Concat(sites, s.strayShorthands(uses), []site{{grade: certain, doubt: s.dynamicAccess()}})
}

// dynamicAccess says where the record's fields are accessed by a computed name, which a rename cannot follow; or returns "".
func (s *source) dynamicAccess() string {
	records := map[string]bool{}
	for _, m := range s.of(s.Old.Name) {
		records[m.receiver] = m.role == property
	}
	for i, t := range s.Tokens {
		key := ""
		switch {
		case !records[s.word(i)] || t.Kind != lex.Word:
		case s.word(i+1) == "[" && s.word(i+3) == "]":
			key = s.word(i + 2)
		case s.word(i+2) == "__dict__" && s.word(i+3) == "[":
			key = s.word(i + 4)
		case oneOf(s.word(i-2), "getattr setattr hasattr") && s.word(i+1) == ",":
			key = s.word(i + 2)
		}
		// A loop's variable goes over the record's own keys, or over a list that is renamed too.
		if key != "" && isIdentifier(key) && !isDigit(key[0]) && !s.matches(`\bfor\b[^\n]*\b%[1]s\b[^\n]*\b(in|of)\b|\.(forEach|map)\((function ?)?\(?\[?%[1]s\b`, key) {
			return "fields are also reached by name at " + s.where(t.Start)
		}
	}
	return ""
}

// clashes reports whether a variable has to keep its name, as when the new one is a keyword or another variable's in its scope.
func (s *source) clashes(u use) bool {
	m := u.mentions[0]
	if m.role != variable {
		return false
	}
	if u.parted {
		return true
	}
	name, scope := m.prefix+s.respell(m, s.New.Name)+m.suffix, s.scope(m)
	for i := s.TokenAt(scope.Start); i < len(s.Tokens) && s.Tokens[i].Start < scope.End; i++ {
		if s.word(i) == name && !oneOf(s.word(i-1), ". ?.") && !s.isKey(i) {
			return true
		}
	}
	return oneOf(name, keywords[s.Dialect])
}

// isShorthand reports whether a variable is also a key, as in {name}.
func (s *source) isShorthand(m mention) bool {
	i := s.TokenAt(m.start)
	return (s.Dialect == lex.JSX || s.Dialect == lex.TS) && m.role == variable && s.bracket(s.At(m.start)) == '{' &&
		oneOf(s.word(i-1), "{ ,") && oneOf(s.word(i+1), "} , =") && !oneOf(s.word(i-2), "= >")
}

// strayShorthands guesses at a {name} that has no sibling beside it.
func (s *source) strayShorthands(uses []use) (sites []site) {
	for _, m := range s.of(s.Old.Name) {
		graded := slices.ContainsFunc(uses, func(u use) bool { return slices.Contains(u.mentions, m) })
		if !graded && (!s.Typed || s.Names(s.path)) && s.referent(m) != Namesake && m.whole() && s.isShorthand(m) && !s.isImported(s.text(m)) && s.enclosing(s.At(m.start)).Parent.Kind != loose.Markup {
			sites = append(sites, site{grade: likely, replacements: []replacement{{m.start, m.start, s.respell(m, s.New.Name) + ": "}}})
		}
	}
	return sites
}

// nest turns x.member into x.parent.member. Code that builds the record is only flagged.
func (s *source) nest() (sites []site) {
	for _, u := range s.uses() {
		site := site{grade: u.grade}
		for _, m := range u.mentions {
			switch {
			case m.role == inText:
			case m.role == property && m.token == lex.Word && m.whole() && s.word(s.TokenAt(m.start)+1) != "=" && isIdentifier(s.New.Name):
				site.replacements = append(site.replacements, replacement{m.start, m.start, s.respell(m, s.New.Name) + "."})
			case m.role != variable || s.isShorthand(m):
				site.doubt = m.name + " is still outside " + s.New.Name + " at " + s.where(m.start)
			}
		}
		sites = append(sites, site)
	}
	return sites
}
