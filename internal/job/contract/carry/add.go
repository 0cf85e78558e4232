package carry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

func (s *source) add() (sites []site) {
	if len(s.Siblings) < 2 { // one sibling cannot show which code is common to all
		return nil
	}
	listed := s.eachListing(func(l *listing, round []memberItem, g grade) { sites = append(sites, s.addTo(l, round, g)) })
	doubt := s.unlisted(listed)
	if value := s.New.Facts[""]; value != "" && len(sites) > 0 && !slices.ContainsFunc(sites, func(site site) bool { return site.writes(value) }) {
		doubt = cmp.Or(doubt, "its value, "+value+", is not written in "+s.path)
	}
	return append(sites, site{grade: certain, doubt: doubt})
}

func (s site) writes(text string) bool {
	return slices.ContainsFunc(s.replacements, func(r replacement) bool { return Mentions(r.text, text) })
}

// eachListing visits each run of items that may need an item for the new member. It returns the items that need no further doubt.
func (s *source) eachListing(visit func(l *listing, round []memberItem, g grade)) (listed []memberItem) {
	for _, l := range s.lists(max(min(2, len(s.Siblings)), 1)) {
		if slices.ContainsFunc(listed, func(e memberItem) bool { return e.Holds(l.Start) && e.exclusive }) {
			continue
		}
		for _, round := range rounds(s.parallel(l)) {
			g := s.gradeListing(l, namesIn(round))
			_, explained := s.sharedTrait(namesIn(round))
			if g >= likely || explained || slices.Contains(l.names, s.New.Name) {
				listed = append(listed, round...)
			}
			if g != never {
				visit(l, round, g)
			}
		}
	}
	return listed
}

// gradeListing grades whether a list that has items for some siblings needs one for the new member.
func (s *source) gradeListing(l *listing, names []string) grade {
	have, all := len(names), len(s.Siblings)
	if slices.Contains(l.names, s.New.Name) || have < max(min(2, all), 1) {
		return never
	}
	g := never
	switch trait, explained := s.sharedTrait(names); {
	case explained && have == 2: // two may share it by chance
		g = min(certainIf(trait), likely)
	case explained:
		g = certainIf(trait)
	case have == all && all > 1, 4*have >= 3*all && have > 2 && !s.Enum:
		g = certain
	case 2*have > all && !s.Enum, 4*have >= 3*all:
		g = likely
	case 2*have >= all:
		g = unlikely
	}
	if l.comment {
		return certainIf(g >= likely)
	}
	if l.Kind == loose.Operands && !s.Enum && s.operator(l.Node) != "|" { // a condition or a sum may need just these
		return min(g, likely)
	}
	return g
}

// sharedTrait looks for a type or a fact that only the named siblings have, which would explain why just they
// are listed. It reports whether it found one, and whether the new member has it too.
func (s *source) sharedTrait(names []string) (has, found bool) {
	if len(names) < 2 {
		return false, false
	}
	first := s.members[names[0]]
	traits := []func(shape.Member) string{func(m shape.Member) string { return m.Type }}
	for _, fact := range slices.Sorted(maps.Keys(first.Facts)) {
		traits = append(traits, func(m shape.Member) string { return m.Facts[fact] })
	}
	for _, trait := range traits {
		if len(names) < len(s.Siblings) && !slices.ContainsFunc(s.Siblings, func(m shape.Member) bool { return (trait(m) == trait(first)) != slices.Contains(names, m.Name) }) {
			has, found = has || trait(s.New) == trait(first), true
		}
	}
	return has, found
}

func (s *source) addTo(l *listing, round []memberItem, g grade) site {
	model := s.mostSimilar(round)
	added := site{grade: g}
	var texts []string
	for _, e := range itemsFor(round, model) {
		text, doubt := s.copyItem(e, round, l.comment)
		texts, added.doubt = append(texts, text), cmp.Or(added.doubt, doubt)
	}
	anchor, before := s.anchor(round)
	if copied := itemsFor(round, model)[0].Node; s.fallsThrough(copied) { // the new case shares the body that follows
		anchor, before = copied, false
	} else {
		for !before && s.fallsThrough(anchor) && next(anchor) != nil {
			anchor = next(anchor)
		}
	}
	added.replacements = slices.Concat(s.insert(anchor, before, texts), s.placeholders(anchor, len(texts)))
	return added
}

// mostSimilar chooses the sibling to copy: of the same type and facts, written in the commonest way, and near.
func (s *source) mostSimilar(round []memberItem) string {
	forms := map[string]int{}
	for _, name := range namesIn(round) {
		forms[s.formOf(itemsFor(round, name)...)]++
	}
	score := func(name string) []int {
		own, m := itemsFor(round, name), s.members[name]
		distance := slices.IndexFunc(s.Siblings, func(m shape.Member) bool { return m.Name == name }) - s.Place
		return []int{
			count(!slices.ContainsFunc(own, func(e memberItem) bool { return !e.exclusive })), count(m.Type == s.New.Type),
			count(s.isLikeNew(m)), forms[s.formOf(own...)], len(within(s.mentions, own[0].Start, own[0].End)),
			count(len(wordsOf(name)) > 1 == (len(wordsOf(s.New.Name)) > 1)), -max(2*distance+2, -2*distance-1),
		}
	}
	return slices.MaxFunc(namesIn(round), func(a, b string) int { return slices.Compare(score(a), score(b)) })
}

// isLikeNew reports whether a sibling is required, nullable and so on just when the new member is.
func (s *source) isLikeNew(m shape.Member) bool {
	flags := func(m shape.Member) map[string]string {
		set := maps.Clone(m.Facts)
		maps.DeleteFunc(set, func(fact, value string) bool {
			return value != "true" && fact != "format" || fact == "default" || fact == ""
		})
		return set
	}
	return maps.Equal(flags(m), flags(s.New))
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// anchor returns the item to insert at: by the contract's order if the list keeps to it, either way round, and else last.
func (s *source) anchor(round []memberItem) (item *loose.Node, before bool) {
	var places []int
	for _, e := range round {
		places = append(places, slices.IndexFunc(s.Siblings, func(m shape.Member) bool { return m.Name == e.name }))
	}
	// Arguments, and a query's columns and values, go by their place, so a new one goes last.
	first := round[0].Node
	positional := first.Parent.Kind == loose.Commas && !s.Enum && !s.inComment(first) &&
		(quotedAround(first) != nil || s.bracket(first) == '(' || s.bracket(first) == '[' && s.bracket(s.enclosing(first)) == '(')
	after := len(round)
	switch {
	case positional:
	case slices.IsSorted(places):
		after, _ = slices.BinarySearch(places, s.Place)
	case len(namesIn(round)) > 2 && slices.IsSortedFunc(places, func(a, b int) int { return b - a }):
		after = len(slices.DeleteFunc(places, func(place int) bool { return place < s.Place }))
	}
	if after == 0 {
		return round[0].Node, true
	}
	return round[after-1].Node, false
}

const comparisons = "== === != !== is not"

// unlisted describes where most siblings are used outside any list, so that the new member may be needed there too; or returns "".
func (s *source) unlisted(listed []memberItem) string {
	used, alone := map[*loose.Node][]string{}, map[string]bool{}
	for _, m := range s.mentions {
		statement := s.statementOf(m)
		if statement == nil || m.token == lex.Comment || slices.ContainsFunc(listed, func(e memberItem) bool { return e.Holds(m.start) }) || slices.Contains(used[statement], m.name) {
			continue
		}
		if i := s.TokenAt(m.start); s.Enum && m.role != inText && (oneOf(s.word(i-1), comparisons) || oneOf(s.word(i+1), comparisons) || m.role == property && oneOf(s.word(i-3), comparisons)) {
			return fmt.Sprintf("the test of %s at %s may need %s too", m.name, s.where(m.start), s.New.Name)
		}
		alone[m.name] = alone[m.name] || m.role != inText
		used[statement] = append(used[statement], m.name)
		if len(used[statement]) >= max(2, (3*len(s.Siblings)+3)/4) {
			return "the others are also used together at " + s.where(m.start)
		}
	}
	most := func(among []shape.Member) bool {
		return len(among) > 1 && 3*len(slices.DeleteFunc(slices.Clone(among), func(m shape.Member) bool { return !alone[m.Name] })) >= 2*len(among)
	}
	ofItsType := slices.DeleteFunc(slices.Clone(s.Siblings), func(m shape.Member) bool { return m.Type != s.New.Type })
	if len(listed) > 0 && (most(s.Siblings) || most(ofItsType)) {
		return "most of the others also have code of their own in " + s.path
	}
	return ""
}

// statementOf returns the statement of the code, not of a string in it, that a mention is in.
func (s *source) statementOf(m mention) *loose.Node {
	n := s.At(m.start)
	return cmp.Or(quotedAround(n), n).Item(loose.Statements)
}
