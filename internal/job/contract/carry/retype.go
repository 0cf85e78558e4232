package carry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// eachItem calls visit once for each item that is about the changed member, with its siblings' in the same list.
func (s *source) eachItem(visit func(e memberItem, peers []memberItem, g grade, comment bool)) {
	seen := map[*loose.Node]bool{}
	for _, u := range s.uses() {
		for _, m := range u.mentions {
			e, in := s.itemOf(m)
			var peers []memberItem
			if in != nil {
				peers = in.items
			} else if m.role != inText {
				e = memberItem{s.At(m.start).Item(loose.Commas, loose.Statements, loose.Branches), m.name, true}
			}
			if e.Node != nil && !slices.ContainsFunc(slices.Collect(e.Outward()), func(n *loose.Node) bool { return seen[n] }) {
				seen[e.Node] = true
				visit(e, peers, u.grade, m.token == lex.Comment)
			}
		}
	}
}

func (s *source) retype() (sites []site) {
	s.eachItem(func(e memberItem, peers []memberItem, g grade, comment bool) {
		site := site{grade: g, replacements: s.typeSwaps(e.Node, s.Old, peers)}
		leaves := e.Leaves()
		for _, leaf := range leaves {
			if s.isValueOf(leaf, e) {
				text, guessed := s.convert(leaf)
				site.replacements = append(site.replacements, replacement{leaf.Start, leaf.End, text})
				if guessed {
					site.doubt = fmt.Sprintf("the value %s at %s is a guess", text, s.where(leaf.Start))
				}
			}
		}
		// If a sibling of another type has the same code, that code does not depend on the type.
		general := slices.ContainsFunc(peers, func(peer memberItem) bool {
			return s.members[peer.name].Type != s.Old.Type && s.formOf(peer) == s.formOf(e)
		})
		if !comment && !general && (len(site.replacements) == 0 || s.computesWith(e, site.replacements)) {
			site.doubt = cmp.Or(site.doubt, fmt.Sprintf("%s may still use %s as a %s", s.where(e.Start), e.name, s.Old.Type))
		}
		sites = append(sites, site)
	})
	return sites
}

// computesWith reports whether an item does more with its member than declare it or test its type.
func (s *source) computesWith(e memberItem, done []replacement) bool {
	for i := s.TokenAt(e.Start); i < len(s.Tokens) && s.Tokens[i].Start < e.End; i++ {
		t := s.Tokens[i]
		if slices.ContainsFunc(done, func(r replacement) bool { return t.Start <= r.start && r.start < t.End }) {
			continue
		}
		named := len(within(s.mentions, t.Start, t.End)) > 0
		if t.Kind == lex.Number || oneOf(s.word(i), "+ - * / % += ++ new") || named && oneOf(s.word(i+1), ". ?. [") {
			return true
		}
	}
	return false
}

// revalue swaps a value that the contract states. It is sought beside its member's name and, if it is a string, anywhere.
func (s *source) revalue() (sites []site) {
	old, now := s.Old.Facts[s.Fact], s.New.Facts[s.Fact]
	var beside []*loose.Node
	s.eachItem(func(e memberItem, _ []memberItem, _ grade, _ bool) { beside = append(beside, e.Node) })
	for _, leaf := range s.Root.Leaves() {
		t := s.literal(leaf)
		if t == "" || unquote(s.Text(leaf)) != old && (t != shape.Boolean || !strings.EqualFold(s.Text(leaf), old)) {
			continue
		}
		g := certainIf(slices.ContainsFunc(beside, func(item *loose.Node) bool { return item.Holds(leaf.Start) }) || len(wordsOf(old)) > 1 && t == shape.String)
		if t == shape.String {
			g = max(g, likely)
		}
		sites = append(sites, site{grade: g, replacements: []replacement{{leaf.Start, leaf.End, s.literalLike(leaf, now, t)}}})
	}
	return sites
}
