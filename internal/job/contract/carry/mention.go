package carry

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/diff"
)

// source is a file, parsed for one change.
type source struct {
	*loose.File
	shape.Change
	Evidence
	path string
	// original is the file as the evidence knows it.
	original []byte
	members  map[string]shape.Member
	// all is every place that spells a member's name, and mentions those that may mean the member. Both are in order.
	all, mentions []mention
	imports       map[string]bool
	forms         map[memberItem]string
	patterns      map[string]bool // whether each occurs
	listings      map[*loose.Node]*listing
}

// mention is a member's name in the source, in any case style.
type mention struct {
	name       string
	start, end int
	// prefix and suffix are the rest of the identifier, as in "setName".
	prefix, suffix string
	token          lex.Kind // Word, Comment, or String for any other text
	role           role
	receiver       string // what a property is read from
}

// role is what a mention does where it stands.
type role uint8

const (
	foreign  role = iota // it is a keyword, a module or the like
	variable             // name
	property             // x.name, x["name"]
	key                  // name: 1, name=1
	quoted               // "name"
	inText               // "… name …"
)

func (m mention) whole() bool { return m.prefix == "" && m.suffix == "" }

func (s *source) text(m mention) string { return string(s.Src[m.start:m.end]) }

func (s *source) where(at int) string {
	return fmt.Sprintf("%s:%d", s.path, loose.LineAt(s.Src, at))
}

// read takes a file with the edits so far. It returns nil for one that has nothing to do with the change.
func read(f diff.File, c shape.Change, e Evidence) *source {
	path, src := f.Path, f.After
	if c.Kind == shape.Added && e.Typed && !e.Everywhere && !e.Names(path) {
		return nil
	}
	s := &source{Change: c, Evidence: e, path: path, original: f.Before, members: map[string]shape.Member{}, patterns: map[string]bool{}, forms: map[memberItem]string{}, listings: map[*loose.Node]*listing{}}
	text := lower(string(src))
	about := c.Old
	if c.Kind == shape.Added {
		about = c.New
	} else if len(find(src, text, c.Old.Name)) == 0 && c.Kind != shape.Revalued {
		return nil
	}
	for _, m := range append(slices.Clone(c.Siblings), about) {
		s.members[m.Name], s.all = m, append(s.all, find(src, text, m.Name)...)
	}
	if len(s.all) == 0 && c.Kind != shape.Revalued || src == nil {
		return nil
	}
	// "name" is not mentioned by a sibling's "first_name".
	slices.SortFunc(s.all, func(a, b mention) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	reach := 0
	s.all = slices.DeleteFunc(s.all, func(m mention) bool {
		inside := m.end <= reach
		reach = max(reach, m.end)
		return inside
	})
	s.File = loose.Parse(path, src)
	s.imports = s.findImports()
	for i := range s.all {
		s.classify(&s.all[i])
	}
	s.mentions = s.relevant()
	return s
}

// find returns each place that spells a name. text is src in lower case.
func find(src []byte, text, name string) (found []mention) {
	words := wordsOf(name)
	spellings := []string{lower(name)}
	for _, separator := range []string{"", "_", "-", " "} {
		if spelling := strings.Join(words, separator); len(words) > 1 && !slices.Contains(spellings, spelling) {
			spellings = append(spellings, spelling)
		}
	}
	for _, spelling := range spellings {
		for at := 0; spelling != ""; at++ {
			i := strings.Index(text[at:], spelling)
			at += i
			if i < 0 {
				break
			}
			if end := at + len(spelling); isBoundary(src, at) && isBoundary(src, end) {
				from, to := identifier(src, at, end)
				found = append(found, mention{name: name, start: at, end: end, prefix: string(src[from:at]), suffix: string(src[end:to])})
			}
		}
	}
	return found
}

// identifier widens a range to the word that it is part of.
func identifier(src []byte, from, to int) (int, int) {
	for from > 0 && lex.IsWordByte(src[from-1]) {
		from--
	}
	for to < len(src) && lex.IsWordByte(src[to]) {
		to++
	}
	return from, to
}

// word returns the text of a token, or "" if there is no such token.
func (s *source) word(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[i].In(s.Src)
}

func oneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// keywords may also be members' names, but never refer to a member as a bare word.
var keywords = map[lex.Dialect]string{
	lex.JSX:    scriptKeywords,
	lex.TS:     scriptKeywords,
	lex.Go:     "type default range func map package import interface select string error new len nil true false if for case",
	lex.Python: "class from import in is not and or as global with pass None True False if else for",
}

const scriptKeywords = "default class function import export from delete new in of null undefined true false if else for case static async string number boolean"

func (s *source) classify(m *mention) {
	i := s.TokenAt(m.start)
	t, before, after := s.Tokens[i], s.word(i-1), s.word(i+1)
	from, to := m.start-len(m.prefix), m.end+len(m.suffix)
	m.token = t.Kind
	switch {
	case t.Kind == lex.Comment || t.Kind == lex.String && s.isDocstring(i):
		m.token, m.role = lex.Comment, inText
	case t.Kind != lex.Word && t.Kind != lex.Number:
		m.token, m.role = lex.String, inText
		if inner := unquote(t.In(s.Src)); len(inner) == to-from {
			m.role = quoted
		}
		switch {
		case oneOf(before, "from import") || before == "(" && oneOf(s.word(i-2), "require import"):
			m.role = foreign
		case m.role == quoted && before == "[" && after == "]" && s.Tokens[i-1].Start > 0 && !bytes.ContainsAny(s.Src[s.Tokens[i-1].Start-1:][:1], " \t\n=(,:["):
			m.role, m.receiver = property, s.word(i-2)
		case m.role == quoted && after == ":" && oneOf(before, "{ ,"):
			m.role = key
		}
	case to > t.End && s.Dialect != lex.Plain: // "first - name"
		m.role = foreign
	case oneOf(before, ". ?."):
		m.role, m.receiver = property, s.word(i-2)
	case s.Dialect == lex.Plain:
		m.token, m.role = lex.String, inText
	case after == "=" && s.isAttribute(t) || oneOf(before, "< </") && s.Tokens[i-1].Kind == lex.Tag && casingOf(t.In(s.Src)) == lowercase:
		m.role = foreign
	case s.isKey(i):
		m.role = key
	case s.isImported(t.In(s.Src)) && (after == "." || !s.Enum && s.imports[t.In(s.Src)]):
		m.role = foreign
	case oneOf(t.In(s.Src), keywords[s.Dialect]) || t.Is(s.Src, "type") && t.First && i+1 < len(s.Tokens) && s.Tokens[i+1].Kind == lex.Word:
		m.role = foreign
	default:
		m.role = variable
	}
}

func (s *source) isDocstring(i int) bool {
	return s.Dialect == lex.Python && s.Tokens[i].First && (i == 0 || s.word(i-1) == ":") && strings.HasPrefix(s.word(i), `"""`)
}

// isAttribute reports whether a word names an attribute of one of HTML's own elements.
func (s *source) isAttribute(t lex.Token) bool {
	item := s.At(t.Start).Item(loose.Markup)
	return item != nil && item.Start == t.Start && isLower(s.Src[item.Parent.Parent.Start+1])
}

func (s *source) isKey(i int) bool {
	n := s.At(s.Tokens[i].Start)
	after := s.word(i + 1)
	if after == "?" {
		after = s.word(i + 2)
	}
	switch open := s.bracket(n); {
	case s.Dialect == lex.Python:
		return after == "=" && open == '(' && s.word(s.TokenAt(s.enclosing(n).Start)-2) != "def"
	case after == "=":
		return open == '<'
	default:
		return after == ":" && open == '{' && (oneOf(s.word(i-1), "{ , ; readonly") || s.Tokens[i].First)
	}
}

// enclosing returns the innermost brackets around a node, or the root.
func (s *source) enclosing(n *loose.Node) *loose.Node {
	for at := range n.Outward() {
		if at != n && at.Kind == loose.Brackets {
			return at
		}
	}
	return s.Root
}

// bracket returns the opening bracket that a node is directly in, or 0.
func (s *source) bracket(n *loose.Node) byte {
	if around := s.enclosing(n); around != s.Root {
		return s.Src[around.Start]
	}
	return 0
}

// relevant leaves out the mentions that cannot refer to their member.
func (s *source) relevant() []mention {
	// A longer identifier counts if a sibling has one like it, as "setName" has "setEmail".
	families := map[[2]string]string{}
	const shared = "\x00"
	descriptors := map[*loose.Node]bool{}
	for _, m := range s.all {
		if family := [2]string{m.prefix, m.suffix}; families[family] == "" {
			families[family] = m.name
		} else if families[family] != m.name {
			families[family] = shared
		}
		// In {name: "email", type: "string"} the keys describe a member, and are not members themselves.
		if i := s.TokenAt(m.start); !s.Enum && m.role == quoted && s.text(m) == m.name && oneOf(s.word(i-1), ": =") && !strings.Contains(lower(s.word(i-2)), lower(m.name)) && shape.TypeOf(m.name) == "" {
			descriptors[s.table(m)] = true
		}
	}
	delete(descriptors, s.Root)
	others := s.otherTypes()
	return slices.DeleteFunc(slices.Clone(s.all), func(m mention) bool {
		lone := !m.whole() && families[[2]string{m.prefix, m.suffix}] != shared && strings.Trim(m.prefix+m.suffix, "_$") != ""
		return (m.role == foreign || lone || s.inOtherType(m, others) || m.role == key && descriptors[s.table(m)]) && !s.isConfirmed(m)
	})
}

// table returns the object that a mention is in or, if that is one of several in an array, their list.
func (s *source) table(m mention) *loose.Node {
	object := s.enclosing(s.At(m.start))
	if object.Parent != nil && object.Parent.Kind == loose.Commas && s.bracket(object) == '[' {
		return object.Parent
	}
	return object
}

// within returns those of some mentions that are in a range.
func within(mentions []mention, start, end int) []mention {
	from := sort.Search(len(mentions), func(i int) bool { return mentions[i].start >= start })
	to := sort.Search(len(mentions), func(i int) bool { return mentions[i].start >= end })
	return mentions[from:to]
}

// of returns the mentions of one member.
func (s *source) of(name string) []mention {
	return slices.DeleteFunc(slices.Clone(s.mentions), func(m mention) bool { return m.name != name })
}
