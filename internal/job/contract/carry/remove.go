package carry

import (
	"cmp"
	"slices"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// removal is code that is deleted along with a member.
type removal struct {
	*loose.Node
	grade grade
	// rest, if set, is the part of it that stays: what ran when the member was not given.
	rest  *loose.Node
	doubt string
}

func (r removal) takes(at int) bool { return r.Holds(at) && (r.rest == nil || !r.rest.Holds(at)) }

func (s *source) remove() (sites []site) {
	var all []removal
	var left []mention
	for _, u := range s.uses() {
		for _, m := range u.mentions {
			r := s.removalFor(m)
			r.grade = min(r.grade, u.grade)
			if r.Node != nil {
				all = append(all, r)
			} else if (m.role != inText || s.isColumnOrKey(m)) && u.grade >= likely {
				left = append(left, m)
			}
		}
	}
	all = outermost(all)
	goes := func(at int) bool {
		return slices.ContainsFunc(all, func(r removal) bool { return r.grade >= likely && r.takes(at) })
	}
	for rest := all; len(rest) > 0; {
		r, run := rest[0], []*loose.Node{rest[0].Node}
		for rest = rest[1:]; r.rest == nil && len(rest) > 0 && rest[0].rest == nil && rest[0].Node == next(run[len(run)-1]) && rest[0].grade == r.grade; rest = rest[1:] {
			run, r.doubt = append(run, rest[0].Node), cmp.Or(r.doubt, rest[0].doubt)
		}
		if r.rest != nil {
			sites = append(sites, site{r.grade, []replacement{s.unwrap(r.Node, r.rest)}, r.doubt})
		} else {
			sites = append(sites, site{r.grade, slices.Concat(s.cut(run), s.placeholders(r.Node, -len(run))), cmp.Or(r.doubt, s.dangling(run, goes))})
		}
	}
	for _, m := range left {
		if !goes(m.start) {
			sites = append(sites, site{grade: certain, doubt: m.name + " is still used at " + s.where(m.start)})
		}
	}
	return sites
}

// outermost sorts removals, and leaves out those that another takes with it.
func outermost(all []removal) (kept []removal) {
	slices.SortStableFunc(all, func(a, b removal) int { return cmp.Or(a.Start-b.Start, b.End-a.End, int(b.grade)-int(a.grade)) })
	for _, r := range all {
		if !slices.ContainsFunc(kept, func(outer removal) bool {
			return outer.takes(r.Start) && (outer.grade >= likely || outer.Node == r.Node)
		}) {
			kept = append(kept, r)
		}
	}
	return kept
}

// removalFor returns the code to delete with a mention. Its Node is nil if there is none.
func (s *source) removalFor(m mention) removal {
	e, in := s.itemOf(m)
	if in != nil && s.hasSameForm(e, in) {
		return s.removalOf(e)
	}
	if r, tested := s.resolveTest(m); tested {
		return r
	}
	switch {
	case in != nil && (in.Kind != loose.Statements && in.Kind != loose.Operands || in.comment || s.isAbout(e.Node, m)):
		return s.removalOf(e)
	case m.role == inText:
		return removal{}
	}
	// With no sibling beside it, an item is deleted only if it declares, sets or merely passes on the member.
	item := s.At(m.start).Item(loose.Statements, loose.Commas, loose.Markup)
	if item == nil || !s.isAbout(item, m) {
		return removal{}
	}
	e, ok := s.asItem(item, false)
	if !ok || e.name != m.name {
		return removal{}
	}
	r := s.removalOf(e)
	r.grade = min(r.grade, max(likely, certainIf(m.role != quoted && (len(wordsOf(m.name)) > 1 || s.nearSibling(m)))))
	return r
}

// hasSameForm reports whether a sibling's item is written as this one is.
func (s *source) hasSameForm(e memberItem, in *listing) bool {
	return slices.ContainsFunc(in.items, func(other memberItem) bool {
		return other.name != e.name && s.formOf(other) == s.formOf(e)
	})
}

// isAbout reports whether an item declares or sets a mention, is a case for it, or is a copy of it alone.
func (s *source) isAbout(item *loose.Node, m mention) bool {
	first, i := s.TokenAt(item.Start), s.TokenAt(m.start)
	if oneOf(s.word(first), "return throw raise function def func class export") || item.Parent.Kind == loose.Commas && s.bracket(item) == '(' && m.role != key && s.word(i+1) != "=" {
		return false
	}
	after := s.word(i + 1)
	if m.role == property && m.token == lex.String {
		after = s.word(i + 2)
	}
	copied := s.Tokens[i].End+1 >= item.End && !slices.ContainsFunc(s.Tokens[first:i], func(t lex.Token) bool { return oneOf(t.In(s.Src), "( + - * / ? || &&") })
	return first == i && s.Dialect == lex.Go && after != "." || oneOf(after, "= : := += ?") && s.enclosing(s.At(m.start)) == s.enclosing(item) || m.token == lex.String && after == "=" || copied
}

func (s *source) removalOf(e memberItem) removal {
	r := removal{Node: s.wholeIf(e.Node), grade: certain}
	switch {
	case !e.exclusive:
		r.doubt = "what it removes at " + s.where(e.Start) + " uses other fields too"
	case s.elseOf(r.Node) != nil:
		r.doubt = "what it removes at " + s.where(e.Start) + " has an else"
	case next(e.Node) != nil && (s.isNumbered(e.Node, next(e.Node)) || nextInSeries([]string{s.Old.Facts[""]}) != "" && len(e.Leaves()) == 1):
		r.doubt = "the items after " + s.where(e.Start) + " may need other numbers"
	}
	return r
}

// isNumbered reports whether two items end in numbers that follow each other.
func (s *source) isNumbered(item, after *loose.Node) bool {
	last := func(n *loose.Node) string {
		numbers := slices.DeleteFunc(n.Leaves(), func(leaf *loose.Node) bool {
			return leaf.Token != lex.Number || len(within(s.mentions, leaf.Start, leaf.End)) > 0
		})
		if len(numbers) == 0 {
			return ""
		}
		return s.Text(numbers[len(numbers)-1])
	}
	return s.Dialect != lex.JSON && nextInSeries([]string{last(item), last(after)}) != ""
}

// wholeIf widens an if's only branch to the statement.
func (s *source) wholeIf(item *loose.Node) *loose.Node {
	if list := item.Parent; list.Kind == loose.Branches && len(list.Children) == 1 {
		return list.Parent
	}
	return item
}

// dangling names a variable that some items declare and that is still used without them, or returns "".
func (s *source) dangling(run []*loose.Node, goes func(int) bool) string {
	for _, item := range run {
		i := s.TokenAt(item.Start)
		if oneOf(s.word(i), "var let const") {
			i++
		}
		statement := item.Item(loose.Statements)
		if statement == nil || !oneOf(s.word(i+1), "= :=") || s.Tokens[i].Kind != lex.Word || s.isKey(i) {
			continue
		}
		for j := s.TokenAt(item.End); j < len(s.Tokens) && s.Tokens[j].Start < statement.Parent.End; j++ {
			if s.word(j) == s.word(i) && s.word(j-1) != "." && !goes(s.Tokens[j].Start) {
				return s.word(i) + " is still used at " + s.where(s.Tokens[j].Start)
			}
		}
	}
	return ""
}
