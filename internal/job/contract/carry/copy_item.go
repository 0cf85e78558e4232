package carry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// copyItem rewrites a sibling's item for the new member, and says which part of it is a guess.
func (s *source) copyItem(e memberItem, round []memberItem, comment bool) (text, doubt string) {
	var swaps []replacement
	for _, m := range within(s.all, e.Start, e.End) {
		if m.name == e.name && s.isOwn(m, e) {
			swaps = append(swaps, replacement{m.start, m.end, s.respell(m, s.New.Name)})
			// Only Go's compiler would report a member that the import lacks.
			if m.role == property && s.isImported(m.receiver) && s.Dialect != lex.Go {
				doubt = fmt.Sprintf("%s.%s at %s may not exist", m.receiver, s.respell(m, s.New.Name), s.where(m.start))
			}
		}
	}
	model := s.members[e.name]
	types := s.typeSwaps(e.Node, model, round)
	if comment && e.Parent.Kind == loose.Statements { // the rest of the line describes the sibling
		end := swaps[0].end
		for end < e.End && strings.ContainsRune("]:", rune(s.Src[end])) {
			end++
		}
		return s.rewrite(e.Start, end, slices.DeleteFunc(append(types, swaps[0]), func(r replacement) bool { return r.end > end })), ""
	}
	values, guess := s.valueSwaps(e, round, slices.Concat(swaps, types))
	swaps = slices.Concat(values, swaps, types)
	if comment {
		return s.rewrite(e.Start, e.End, swaps), ""
	}
	swaps = append(swaps, s.dropComments(e.Start, e.End-1)...) // they describe the sibling
	return s.rewrite(e.Start, e.End, swaps), cmp.Or(doubt, guess, s.specificTo(e, round, len(types)+len(values) > 0))
}

// isOwn reports whether a mention must be renamed in a copy of its item: it refers to the member, or is part
// of a longer identifier that the item declares, such as setName in [name, setName].
func (s *source) isOwn(m mention, e memberItem) bool {
	if relevant := len(within(s.mentions, m.start, m.end)) > 0; relevant || m.whole() {
		return relevant
	}
	word := m.prefix + s.text(m) + m.suffix
	first := slices.IndexFunc(s.all, func(other mention) bool { return other.prefix+s.text(other)+other.suffix == word })
	return m.token != lex.Word || e.Holds(s.all[first].start) && m.role == variable && !s.isCalled(s.all[first])
}

// specificTo says why an item may suit only its own member, and so be wrong to copy; or returns "".
func (s *source) specificTo(e memberItem, round []memberItem, adapted bool) string {
	model, form := s.members[e.name], s.formOf(itemsFor(round, e.name)...)
	alike, unlike, alikeOfOtherType := 0, 0, false
	for _, name := range namesIn(round) {
		switch same, other := s.formOf(itemsFor(round, name)...) == form, s.members[name]; {
		case name == e.name:
		case same:
			alike, alikeOfOtherType = alike+1, alikeOfOtherType || other.Type != model.Type
		case other.Type == model.Type && s.isLikeNew(other):
			unlike++
		}
	}
	const short = 3 // lines
	switch {
	case !e.exclusive, unlike > alike && len(e.Leaves()) > 1, alike == 0 && (strings.Count(s.Text(e.Node), "\n") >= short):
		return fmt.Sprintf("what is done for %s at %s may be for it alone", e.name, s.where(e.Start))
	case model.Type != s.New.Type && !adapted && !alikeOfOtherType && len(e.Leaves()) > short:
		return fmt.Sprintf("%s has no other %s to go by", s.where(e.Start), s.New.Type)
	}
	return ""
}

const nameInForm = "\x00"

// formOf is the same for items that differ only in their member's name, its type, and literals.
func (s *source) formOf(items ...memberItem) (form string) {
	for _, e := range items {
		if s.forms[e] == "" {
			var words []string
			for _, leaf := range e.Leaves() {
				words = append(words, s.wordInForm(leaf, e))
			}
			s.forms[e] = strings.Join(words, " ") + " "
		}
		form += s.forms[e]
	}
	return form
}

func (s *source) wordInForm(leaf *loose.Node, e memberItem) string {
	switch text := s.Text(leaf); {
	case slices.ContainsFunc(within(s.all, leaf.Start, leaf.End), func(m mention) bool { return m.name == e.name && s.isOwn(m, e) }):
		return nameInForm
	case s.literal(leaf) != "" || placeholder().MatchString(text):
		return "literal"
	case shape.TypeOf(text) != "":
		return "type"
	default:
		return text
	}
}

// valueSwaps exchanges the literals in which an item differs from its peers, apart from those already dealt with.
func (s *source) valueSwaps(e memberItem, round []memberItem, done []replacement) (swaps []replacement, doubt string) {
	model := s.members[e.name]
	peers := slices.DeleteFunc(slices.Clone(round), func(other memberItem) bool { return s.formOf(other) != s.formOf(e) })
	for i, leaf := range e.Leaves() {
		if s.literal(leaf) == "" || slices.ContainsFunc(done, func(r replacement) bool { return leaf.Holds(r.start) }) {
			continue
		}
		var column []string
		for _, peer := range peers {
			column = append(column, s.Text(peer.Leaves()[i]))
		}
		varies := len(slices.Compact(slices.Clone(column))) > 1
		text, guessed := s.Text(leaf), false
		switch fact, stated := s.factFor(leaf, model, i, peers); {
		case stated:
			text = s.literalLike(leaf, s.New.Facts[fact], s.literal(leaf))
		case s.isValueOf(leaf, e) && (s.Dialect == lex.JSON || model.Type != s.New.Type || !isZero(text) && (varies || len(peers) == 1) || s.New.Facts["default"] != ""):
			text, guessed = s.sample(leaf)
		case !varies:
			guessed = len(peers) == 1 && leaf.Token == lex.Number && !isZero(text)
		case nextInSeries(column) != "":
			// Another item may have that number already, or the new one's place may call for renumbering.
			text = s.literalLike(leaf, nextInSeries(column), s.literal(leaf))
			guessed = next(peers[len(peers)-1].Node) != nil && e.Parent.Kind != loose.Statements || s.Place < len(s.Siblings)
		case s.literal(leaf) == shape.String && casingOf(unquote(text)) == capital:
			label, derived := s.labelLike(column, peers)
			text, guessed = s.literalLike(leaf, label, shape.String), !derived
		default:
			guessed = slices.ContainsFunc(peers, func(peer memberItem) bool {
				return s.members[peer.name].Type == s.New.Type && s.Text(peer.Leaves()[i]) != text
			}) || model.Type != s.New.Type
		}
		if text != s.Text(leaf) {
			swaps = append(swaps, replacement{leaf.Start, leaf.End, text})
		}
		if guessed {
			doubt = fmt.Sprintf("the value %s at %s is a guess", text, s.where(leaf.Start))
		}
	}
	return swaps, doubt
}

// labelLike makes a label for the new member. It reports whether every peer's label follows one rule: its
// name without the words that all the names start with, as "Read only" for ModeReadOnly.
func (s *source) labelLike(labels []string, peers []memberItem) (text string, derived bool) {
	words := wordsOf(s.New.Name)
	prefix := len(wordsOf(peers[0].name)) - len(wordsOf(labels[0]))
	if prefix < 0 || prefix >= len(words) {
		return label(s.New.Name), false
	}
	labelStyle := style{capital, lowercase, " "}
	for i, peer := range peers {
		own := wordsOf(labels[i])
		if !slices.Equal(slices.Concat(words[:prefix], own), wordsOf(peer.name)) {
			return label(s.New.Name), false
		} else if len(own) > 1 && isLetter(unquote(labels[i])[0]) {
			labelStyle = styleOf(unquote(labels[i]))
		}
	}
	return labelStyle.write(words[prefix:], lex.Plain), true
}

// factFor finds the fact of the contract that a literal states, in this item and in its peers.
func (s *source) factFor(leaf *loose.Node, model shape.Member, i int, peers []memberItem) (string, bool) {
	for _, fact := range slices.Sorted(maps.Keys(model.Facts)) {
		_, known := s.New.Facts[fact]
		if known && !slices.ContainsFunc(peers, func(peer memberItem) bool {
			value, has := s.members[peer.name].Facts[fact]
			return has && !strings.EqualFold(unquote(s.Text(peer.Leaves()[i])), value)
		}) && strings.EqualFold(unquote(s.Text(leaf)), model.Facts[fact]) {
			return fact, true
		}
	}
	return "", false
}

// nextInSeries continues 1, 2, 3, or returns "".
func nextInSeries(column []string) string {
	first, err := strconv.Atoi(unquote(column[0]))
	for i, text := range column {
		if err != nil || unquote(text) != strconv.Itoa(first+i) {
			return ""
		}
	}
	return strconv.Itoa(first + len(column))
}
