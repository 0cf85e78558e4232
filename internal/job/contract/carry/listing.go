package carry

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// listing is a list in the code that has items for members of the contract.
type listing struct {
	*loose.Node
	entries []entry
	names   []string // that have an entry
	comment bool
}

// entry is an item that is about one member.
type entry struct {
	*loose.Node
	name string
	pure bool // it mentions no other member
}

func (s *source) listing(list *loose.Node) *listing {
	if l := s.listings[list]; l != nil {
		return l
	}
	l := &listing{Node: list, comment: s.inComment(list)}
	for _, item := range list.Children {
		if e, ok := s.entry(item, l.comment); ok {
			if l.entries = append(l.entries, e); !slices.Contains(l.names, e.name) {
				l.names = append(l.names, e.name)
			}
		}
	}
	s.listings[list] = l
	return l
}

func (s *source) inComment(n *loose.Node) bool {
	i := s.TokenAt(n.Start)
	return s.Tokens[i].Kind == lex.Comment || s.isDocstring(i) && s.Tokens[i].Start < n.Start
}

// entry says whom an item is about. A statement goes by its first line, since a body may use anything.
func (s *source) entry(item *loose.Node, comment bool) (e entry, ok bool) {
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
		if names == nil { // a word in a message decides only where nothing else does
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
	return entry{item, head[0], len(all) == 1}, true
}

// entryOf returns the item that a mention's member has beside its siblings', in the list that has most of them.
func (s *source) entryOf(m mention) (best entry, in *listing) {
	for item := range s.At(m.start).Outward() {
		if item.Parent == nil || !item.Parent.IsList() {
			continue
		}
		l := s.listing(item.Parent)
		i := slices.IndexFunc(l.entries, func(e entry) bool { return e.Node == item && e.name == m.name })
		if i >= 0 && len(l.names) > 1 && (in == nil || len(l.names) > len(in.names)) && l.comment == (m.token == lex.Comment) {
			best, in = l.entries[i], l
		}
	}
	return best, in
}

// lists returns every listing in the file that has entries for so many members, in order.
func (s *source) lists(least int) (found []*listing) {
	seen := map[*loose.Node]bool{}
	for _, m := range s.mentions {
		for n := range s.At(m.start).Outward() {
			if seen[n] {
				break
			}
			if seen[n] = true; n.IsList() && len(s.listing(n).names) >= least {
				found = append(found, s.listing(n))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *listing) int { return a.Start - b.Start })
	return found
}

// tagged matches the start of a line of documentation, as far as the name in "@param {string} name" or ":param name:".
var tagged = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[*/ ]*[@:]\w+ +(\{.*?\} +)?\S+`) })

// opening is the same for entries that are alike as far as their member's name.
func (s *source) opening(e entry) string {
	before, _, _ := strings.Cut(s.formOf(e), nameInForm)
	return before
}

// parallel keeps the statements that open as another member's does. Any two statements of a function may use two fields.
func (s *source) parallel(l *listing) []entry {
	if l.Kind != loose.Statements || len(s.members) < 3 {
		return l.entries
	}
	names := map[string][]string{}
	for _, e := range l.entries {
		names[s.opening(e)] = append(names[s.opening(e)], e.name)
	}
	return slices.DeleteFunc(slices.Clone(l.entries), func(e entry) bool {
		return !slices.ContainsFunc(names[s.opening(e)], func(name string) bool { return name != e.name })
	})
}

// rounds parts a listing that goes through the members more than once, as in: declare each, then check each.
func rounds(entries []entry) (rounds [][]entry) {
	var round []entry
	for _, e := range entries {
		if n := len(round); n > 0 && round[n-1].name != e.name && slices.ContainsFunc(round, func(other entry) bool { return other.name == e.name }) {
			rounds, round = append(rounds, round), nil
		}
		round = append(round, e)
	}
	return append(rounds, round)
}

func namesIn(entries []entry) (names []string) {
	for _, e := range entries {
		if !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
	}
	return names
}

func entriesOf(entries []entry, name string) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.name != name })
}
