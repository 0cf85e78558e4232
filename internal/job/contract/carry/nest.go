package carry

import "mechanic/internal/lang/lex"

// nest reads a member through the one that it has moved into. Code that builds the record needs more than that.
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
