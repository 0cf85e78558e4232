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

func typeOf(m shape.Member) shape.Type {
	if strings.HasSuffix(m.Type, "[]") {
		return shape.Array
	}
	return shape.TypeOf(strings.TrimRight(m.Type, "?!"))
}

// typeWords returns where a range names a member's type, as a word or part of one.
func (s *source) typeWords(start, end int, m shape.Member) (found []mention) {
	for at, from := start+1, start; at <= end; at++ {
		if !isBoundary(s.Src, at) {
			continue
		}
		word := string(s.Src[from:at])
		t, want := shape.TypeOf(word), typeOf(m)
		numeric := valueType(m) == shape.Number && (t == shape.Number || t == shape.Integer)
		if (t != "" && t == want || numeric || word == m.Type) && len(within(s.mentions, from, at)) == 0 {
			a, b := identifier(s.Src, from, at)
			found = append(found, mention{start: from, end: at, prefix: string(s.Src[a:from]), suffix: string(s.Src[at:b]), token: s.Tokens[s.TokenAt(from)].Kind})
		}
		from = at
	}
	return found
}

// typeSwaps spells the new member's type wherever an item names another's.
func (s *source) typeSwaps(item *loose.Node, from shape.Member, peers []memberItem) (swaps []replacement) {
	if from.Type == s.New.Type || s.New.Type == "" || from.Type == "" {
		return nil
	}
	for _, word := range s.typeWords(item.Start, item.End, from) {
		end, name := word.end, s.spellType(word, from, peers)
		if rest := s.Src[end:item.End]; s.isSQL(word) && len(rest) > 0 && rest[0] == '(' { // a length is the old type's
			end += slices.Index(rest, ')') + 1
		}
		swaps = append(swaps, replacement{word.start, end, name})
	}
	return swaps
}

func (s *source) isSQL(word mention) bool {
	return word.token != lex.Word && casingOf(s.text(word)) == allCaps || s.isSQLFile()
}

// usual is how each language writes the types, for a file that shows no example.
var usual = map[lex.Dialect]map[shape.Type]string{
	lex.JSX:    {shape.Integer: "number", shape.Date: "Date"},
	lex.TS:     {shape.Integer: "number", shape.Date: "Date"},
	lex.Python: {shape.String: "str", shape.Integer: "int", shape.Number: "float", shape.Boolean: "bool", shape.Array: "list", shape.Object: "dict"},
	lex.Go:     {shape.Integer: "int", shape.Number: "float64", shape.Boolean: "bool", shape.Date: "time.Time"},
}

var native = map[lex.Dialect]string{
	lex.Python: "str int float bool list dict bytes",
	lex.Go:     "bool int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 byte rune",
}

var usualInSQL = map[shape.Type]string{shape.String: "text", shape.Number: "real", shape.Date: "timestamp"}

// spellType writes the new member's type in the place of a word for another's: as a sibling of
// that type has it, or as the file has it in a place like this one, or as the language does.
func (s *source) spellType(word mention, from shape.Member, peers []memberItem) string {
	text, want := s.text(word), typeOf(s.New)
	like := func(other mention) bool {
		return other.prefix == word.prefix && other.suffix == word.suffix && other.token == word.token && casingOf(s.text(other)) == casingOf(text)
	}
	if text == from.Type && word.token == lex.Word && oneOf(s.New.Type, native[s.Dialect]) && s.New.Type != string(want) {
		return s.New.Type // the contract uses this language's type names
	}
	for _, peer := range peers {
		if m := s.members[peer.name]; typeOf(m) == want && peer.name != from.Name {
			found := s.typeWords(peer.Start, peer.End, m)
			if i := slices.IndexFunc(found, like); i >= 0 {
				return s.text(found[i])
			}
		}
	}
	for _, other := range s.typeWords(0, len(s.Src), s.New) {
		if like(other) && shape.TypeOf(s.text(other)) == want && other.token != lex.Comment && s.before(other) == s.before(word) {
			return s.text(other)
		}
	}
	name := cmp.Or(string(want), "string")
	switch {
	case s.isSQL(word):
		name = cmp.Or(usualInSQL[want], name)
	case text == from.Type && word.token != lex.Word && word.whole() && isIdentifier(s.New.Type) && (want != shape.Integer || !strings.Contains(string(s.Src), "typeof")):
		return s.New.Type
	case s.Dialect == lex.Python && casingOf(text) == capital && want == shape.Number:
		name = "float"
	case s.Dialect != lex.Python || casingOf(text) == lowercase:
		name = cmp.Or(usual[s.Dialect][want], name)
	}
	return casingOf(text).of(name)
}

// before returns the punctuation that precedes a word on its line, or "".
func (s *source) before(word mention) string {
	lead := strings.TrimRight(string(s.Src[loose.LineStart(s.Src, word.start):word.start-len(word.prefix)]), " \t")
	if lead == "" || lex.IsWordByte(lead[len(lead)-1]) {
		return ""
	}
	return lead[len(lead)-1:]
}
