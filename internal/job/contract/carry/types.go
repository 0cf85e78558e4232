package carry

import (
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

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
	return word.token != lex.Word && casingOf(s.text(word)) == allCaps || strings.HasSuffix(s.path, ".sql")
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
