package carry

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/lazy"
)

// listing is a list in the code that has items for members of the contract.
type listing struct {
	*loose.Node
	items   []memberItem
	names   []string // that have an entry
	comment bool
}

// memberItem is an item of a list that is about one member.
type memberItem struct {
	*loose.Node
	name      string
	exclusive bool // it mentions no other member
}

func (s *source) listing(list *loose.Node) *listing {
	if l := s.listings[list]; l != nil {
		return l
	}
	l := &listing{Node: list, comment: s.inComment(list)}
	for _, item := range list.Children {
		if e, ok := s.asItem(item, l.comment); ok {
			l.items = append(l.items, e)
		}
	}
	l.names = namesIn(l.items)
	s.listings[list] = l
	return l
}

func (s *source) inComment(n *loose.Node) bool {
	i := s.TokenAt(n.Start)
	return s.Tokens[i].Kind == lex.Comment || s.isDocstring(i) && s.Tokens[i].Start < n.Start
}

// asItem finds the one member that an item is about. Only the first line of a statement counts, since its body may use any.
func (s *source) asItem(item *loose.Node, comment bool) (e memberItem, ok bool) {
	names := func(end int) (names []string) {
		var passing []string
		for _, m := range within(s.mentions, item.Start, end) {
			switch {
			case m.token == lex.Comment && !comment:
			case m.role == inText && s.Tokens[s.TokenAt(m.start)].Start >= item.Start && s.Dialect != lex.Plain:
				passing = append(passing, m.name)
			default:
				names = append(names, m.name)
			}
		}
		if names == nil { // a name inside a message counts only if the code names no member
			names = passing
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	all, head := names(item.End), names(min(item.End, loose.LineEnd(s.Src, item.Start)))
	if kind := item.Parent.Kind; len(head) == 0 && kind != loose.Statements && kind != loose.Branches {
		head = all
	}
	if comment && item.Parent.Kind == loose.Statements { // a line is about the name that follows its tag
		head = names(item.Start + len(tagged().Find(s.Src[item.Start:item.End])))
	}
	if len(head) != 1 {
		return e, false
	}
	return memberItem{item, head[0], len(all) == 1}, true
}

// itemOf returns the item around a mention, and its list. Of nested lists, it takes the one that names the most members.
func (s *source) itemOf(m mention) (best memberItem, in *listing) {
	for item := range s.At(m.start).Outward() {
		if item.Parent == nil || !item.Parent.IsList() {
			continue
		}
		l := s.listing(item.Parent)
		i := slices.IndexFunc(l.items, func(e memberItem) bool { return e.Node == item && e.name == m.name })
		if i >= 0 && len(l.names) > 1 && (in == nil || len(l.names) > len(in.names)) && l.comment == (m.token == lex.Comment) {
			best, in = l.items[i], l
		}
	}
	return best, in
}

// lists returns every listing in the file that has items for so many members, in order.
func (s *source) lists(least int) (found []*listing) {
	seen := map[*loose.Node]bool{}
	for _, m := range s.mentions {
		for n := range s.At(m.start).Outward() {
			if seen[n] {
				break
			}
			seen[n] = true
			if n.IsList() && len(s.listing(n).names) >= least {
				found = append(found, s.listing(n))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *listing) int { return a.Start - b.Start })
	return found
}

// tagged matches the start of a line of documentation, as far as the name in "@param {string} name" or ":param name:".
var tagged = lazy.Regexp(`^[*/ ]*[@:]\w+ +(\{.*?\} +)?\S+`)

// opening is the same for items that are alike as far as their member's name.
func (s *source) opening(e memberItem) string {
	before, _, _ := strings.Cut(s.formOf(e), nameInForm)
	return before
}

// parallel keeps only the statements that start like another member's, since unrelated statements also use members.
func (s *source) parallel(l *listing) []memberItem {
	if l.Kind != loose.Statements || len(s.members) < 3 {
		return l.items
	}
	names := map[string][]string{}
	for _, e := range l.items {
		names[s.opening(e)] = append(names[s.opening(e)], e.name)
	}
	return slices.DeleteFunc(slices.Clone(l.items), func(e memberItem) bool {
		return !slices.ContainsFunc(names[s.opening(e)], func(name string) bool { return name != e.name })
	})
}

// rounds splits a listing that goes through the members more than once, as in: declare each, then check each.
func rounds(items []memberItem) (rounds [][]memberItem) {
	var round []memberItem
	for _, e := range items {
		if n := len(round); n > 0 && round[n-1].name != e.name && slices.ContainsFunc(round, func(other memberItem) bool { return other.name == e.name }) {
			rounds, round = append(rounds, round), nil
		}
		round = append(round, e)
	}
	return append(rounds, round)
}

func namesIn(items []memberItem) (names []string) {
	for _, e := range items {
		if !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
	}
	return names
}

func itemsFor(items []memberItem, name string) []memberItem {
	return slices.DeleteFunc(slices.Clone(items), func(e memberItem) bool { return e.name != name })
}
