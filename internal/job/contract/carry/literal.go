package carry

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/lazy"
)

// literal returns the type of the value that a token spells, or "".
func (s *source) literal(leaf *loose.Node) shape.Type {
	switch {
	case leaf.Token == lex.String:
		return shape.String
	case leaf.Token == lex.Number:
		return shape.Number
	case leaf.Token == lex.Word && oneOf(s.Text(leaf), "true false True False"):
		return shape.Boolean
	}
	return ""
}

// valueType is the type of a member's literals.
func valueType(m shape.Member) shape.Type {
	switch t := typeOf(m); t {
	case shape.Integer:
		return shape.Number
	case shape.Date:
		return shape.String
	default:
		return t
	}
}

func unquote(text string) string { return strings.Trim(text, "'\"`") }

func isZero(text string) bool { return unquote(text) == "" || oneOf(text, "0 0.0 false False") }

// isValueOf reports whether a literal is what an item sets its member to, as in `age: 41`.
func (s *source) isValueOf(leaf *loose.Node, e memberItem) bool {
	i := s.TokenAt(leaf.Start)
	last := leaf.End == e.End || leaf.End+1 == e.End && s.Src[leaf.End] == ';'
	return last && oneOf(s.word(i-1), ": = || ?? or") && s.literal(leaf) == valueType(s.members[e.name]) && shape.TypeOf(unquote(s.Text(leaf))) == ""
}

// literalLike spells a value of a type as the file would, in the place of a literal.
func (s *source) literalLike(leaf *loose.Node, value string, t shape.Type) string {
	switch {
	case t == shape.Boolean && s.Dialect == lex.Python && oneOf(value, "true false"):
		return capital.of(value)
	case t != shape.String && isBare(value):
		return value
	}
	quote := `"`
	if leaf.Token == lex.String {
		quote = s.Text(leaf)[:1]
	} else if s.Dialect != lex.JSON && s.Dialect != lex.Go && strings.Count(string(s.Src), "'") > strings.Count(string(s.Src), `"`) {
		quote = "'"
	}
	// The contract's text must stay text, whatever it holds.
	if escaped := strconv.Quote(value); strings.ContainsAny(escaped[1:len(escaped)-1], "\\'`$") {
		return escaped
	}
	return quote + value + quote
}

// isBare reports whether a value can stand in code with no quotes.
func isBare(value string) bool {
	_, err := strconv.ParseFloat(value, 64)
	return err == nil || oneOf(value, "true false null [] {}")
}

var zeros = map[shape.Type]string{shape.Number: "0", shape.Boolean: "false", shape.Array: "[]", shape.Object: "{}"}

// sample returns a value for the new member, to replace a sibling's. In JSON any value will do; in code it may be a guess.
func (s *source) sample(like *loose.Node) (text string, guessed bool) {
	t, facts := cmp.Or(valueType(s.New), shape.String), s.New.Facts
	value, given := facts["default"]
	if s.Dialect == lex.JSON && !given {
		value = cmp.Or(facts["example"], facts["enum"], facts["minimum"], zeros[t], label(s.New.Name))
	} else if !given {
		value, guessed = zeros[t], !isZero(s.Text(like))
	}
	if t != shape.String && !isBare(value) {
		value = zeros[t]
	}
	return s.literalLike(like, value, t), guessed
}

// convert rewrites a literal as the same value of the new type, or else returns a sample.
func (s *source) convert(leaf *loose.Node) (text string, guessed bool) {
	if _, given := s.New.Facts["default"]; given && s.Dialect != lex.JSON {
		return s.sample(leaf)
	}
	value, t := unquote(s.Text(leaf)), valueType(s.New)
	if typeOf(s.New) == shape.Integer && strings.Contains(value, ".") {
		whole, fraction, _ := strings.Cut(value, ".")
		return s.literalLike(leaf, whole, t), strings.Trim(fraction, "0") != ""
	}
	_, err := strconv.ParseFloat(value, 64)
	switch {
	case isZero(s.Text(leaf)) && s.Dialect != lex.JSON:
	case t == shape.String, t == shape.Number && err == nil, t == shape.Boolean && oneOf(value, "true false"):
		return s.literalLike(leaf, value, t), false
	case t == shape.Number && oneOf(value, "true True"):
		return "1", false
	case t == shape.Boolean && err == nil:
		return s.literalLike(leaf, strconv.FormatBool(!isZero(value)), t), false
	case t == shape.Array && s.Dialect != lex.Go:
		return "[" + s.Text(leaf) + "]", false
	}
	return s.sample(leaf)
}

var placeholder = lazy.Regexp(`^(\?|%s|\$\d+)$`)

// placeholders keeps "(a, b) VALUES (?, ?)" in step, when the list that an item is in grows or shrinks by some items.
func (s *source) placeholders(item *loose.Node, by int) []replacement {
	list := item.Parent
	around, end := s.Root, s.sqlStatement(list.Start).End
	if text := quotedAround(list); text != nil && !s.isSQLFile() {
		around = cmp.Or(text.Item(loose.Commas, loose.Statements), text)
		end = around.End
	}
	if end == 0 || list.Kind != loose.Commas {
		return nil
	}
	marks := findList(around, func(other *loose.Node) bool {
		if other.Start < list.End || other.Start > end || len(other.Children) != len(list.Children) || other.Parent.Kind != loose.Brackets {
			return false
		}
		lead := strings.TrimRight(lower(string(s.Src[list.End:other.Parent.Start])), " \t\r\n")
		return strings.HasSuffix(lead, "values") && 2*len(s.listing(other).names) <= len(other.Children) // a list that names the members is edited as a listing
	})
	if marks == nil {
		return nil
	}
	mark := marks.Children[indexOf(item)]
	if named := len(within(s.mentions, mark.Start, mark.End)) > 0; named {
		return nil
	} else if by > 0 {
		return s.insert(mark, false, []string{s.Text(mark)})
	}
	return s.cut(marks.Children[indexOf(item):][:-by])
}

func quotedAround(n *loose.Node) *loose.Node {
	for at := range n.Outward() {
		if at.Kind == loose.Quoted {
			return at
		}
	}
	return nil
}

func findList(n *loose.Node, fits func(*loose.Node) bool) *loose.Node {
	if n.Kind == loose.Commas && fits(n) {
		return n
	}
	for _, child := range n.Children {
		if found := findList(child, fits); found != nil {
			return found
		}
	}
	return nil
}

var numbered = lazy.Regexp(`\$\d+`)

func renumber(text string) string {
	n := 0
	return numbered().ReplaceAllStringFunc(text, func(string) string {
		n++
		return fmt.Sprint("$", n)
	})
}

// sqlStatement returns the statement that an offset is in, or nothing if the file is not SQL.
func (s *source) sqlStatement(at int) Range {
	if !s.isSQLFile() {
		return Range{}
	}
	rest, _, _ := bytes.Cut(s.Src[at:], []byte(";"))
	return Range{bytes.LastIndexByte(s.Src[:at], ';') + 1, at + len(rest)}
}

// renumbered joins the replacements inside each query that counts $1, $2, $3, so that it still does.
func (s *source) renumbered(all []replacement) (result []replacement) {
	inside := map[Range][]replacement{}
	for _, r := range all {
		query := s.sqlStatement(r.start)
		if text := quotedAround(s.At(r.start)); text != nil && !s.isSQLFile() {
			query = Range{text.Start, text.End}
		}
		if text := string(s.Src[query.Start:query.End]); r.start == query.Start || r.end > query.End || !strings.Contains(text, "$1") || renumber(text) != text {
			result = append(result, r)
		} else {
			inside[query] = append(inside[query], r)
		}
	}
	for query, some := range inside {
		result = append(result, replacement{query.Start, query.End, renumber(s.rewrite(query.Start, query.End, some))})
	}
	return result
}
