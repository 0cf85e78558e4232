package carry

import (
	"bytes"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// neighbour returns the item so many places on from one, or nil.
func neighbour(item *loose.Node, by int) *loose.Node {
	all := item.Parent.Children
	if i := indexOf(item) + by; i != by-1 && i >= 0 && i < len(all) {
		return all[i]
	}
	return nil
}

func indexOf(item *loose.Node) int          { return slices.Index(item.Parent.Children, item) }
func next(item *loose.Node) *loose.Node     { return neighbour(item, 1) }
func previous(item *loose.Node) *loose.Node { return neighbour(item, -1) }

func (s *source) line(at int) []byte {
	return bytes.TrimSpace(s.Src[loose.LineStart(s.Src, at):loose.LineEnd(s.Src, at)])
}

func (s *source) newline(at int) string {
	if bytes.HasSuffix(s.Src[:loose.LineEnd(s.Src, at)], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// hasComma reports whether a comma directly follows an item.
func (s *source) hasComma(item *loose.Node) bool {
	return bytes.HasPrefix(s.Src[item.End:], []byte(","))
}

// ownsLines reports whether nothing but a comma and a comment shares the lines from one item to another.
func (s *source) ownsLines(first, last *loose.Node) bool {
	end := loose.LineEnd(s.Src, last.End)
	rest := bytes.TrimSpace(bytes.TrimPrefix(s.Src[last.End:end], []byte(",")))
	if kind := first.Parent.Kind; kind == loose.Branches || kind == loose.Operands || s.Src[end-1] != '\n' {
		return false
	}
	if len(rest) > 0 {
		if t := s.Tokens[s.TokenAt(last.End+bytes.Index(s.Src[last.End:], rest))]; t.Kind != lex.Comment || t.Start < last.End {
			return false
		}
	}
	return loose.StartsLine(s.Src, first.Start)
}

// top returns where an item's lines start, with the comment right above them.
func (s *source) top(item *loose.Node) int {
	top := loose.LineStart(s.Src, item.Start)
	for i := s.TokenAt(item.Start) - 1; i >= 0 && s.Tokens[i].Kind == lex.Comment && !s.inComment(item); i-- {
		t := s.Tokens[i]
		if loose.LineEnd(s.Src, t.End) != top || !bytes.HasPrefix(s.line(t.Start), s.Src[t.Start:t.Start+1]) {
			break
		}
		top = loose.LineStart(s.Src, t.Start)
	}
	return top
}

// cut takes out some items that follow each other, with their separators.
func (s *source) cut(run []*loose.Node) []replacement {
	first, last := run[0], run[len(run)-1]
	before, after := previous(first), next(last)
	if before != nil && s.fallsThrough(before) && !s.fallsThrough(last) { // the body is the earlier label's too
		return []replacement{{before.End, last.Children[1].End, ""}}
	}
	// In Python, (a) is no tuple.
	tuple := s.Dialect == lex.Python && first.Parent.Kind == loose.Commas && len(first.Parent.Children) == len(run)+1 &&
		s.bracket(first) == '(' && !lex.IsWordByte(s.Src[max(s.enclosing(first).Start-1, 0)])
	switch {
	case s.ownsLines(first, last):
		return s.cutLines(first, last)
	case before != nil && tuple && !s.hasComma(last):
		return []replacement{{before.End, last.End, ","}}
	case before != nil:
		return []replacement{{before.End, last.End, ""}}
	case after != nil && tuple && !s.hasComma(after):
		return []replacement{{first.Start, after.Start, ""}, {after.End, after.End, ","}}
	case after != nil:
		return []replacement{{first.Start, after.Start, ""}}
	}
	return []replacement{{first.Start, last.End, ""}}
}

func (s *source) cutLines(first, last *loose.Node) []replacement {
	from, to := s.top(first), loose.LineEnd(s.Src, last.End)
	// The blank lines on one side go too, so that the gap stays as wide as it was.
	if next(last) != nil && (previous(first) == nil || from > 0 && len(s.line(from-1)) == 0) {
		for to < len(s.Src) && len(s.line(to)) == 0 {
			to = loose.LineEnd(s.Src, to)
		}
	} else if next(last) == nil && previous(first) != nil {
		for from > 0 && len(s.line(from-1)) == 0 {
			from = loose.LineStart(s.Src, from-1)
		}
	}
	cuts := []replacement{{from, to, ""}}
	if before := previous(first); before != nil && first.Parent.Kind == loose.Commas && !s.hasComma(last) && s.hasComma(before) {
		cuts = append(cuts, replacement{before.End, before.End + 1, ""})
	}
	return cuts
}

// fallsThrough reports whether an item is a case with no body of its own.
func (s *source) fallsThrough(item *loose.Node) bool {
	return s.Dialect != lex.Go && s.word(s.TokenAt(item.Start)) == "case" && len(item.Children) == 2 && s.Src[item.End-1] == ':'
}

// insert puts new items after an anchor, or before it, laid out as their list is.
func (s *source) insert(anchor *loose.Node, before bool, texts []string) []replacement {
	list, nl := anchor.Parent, s.newline(anchor.End)
	left, right := previous(anchor), anchor
	if left == nil || list.Kind == loose.Commas && !s.ownsLines(anchor, anchor) { // the first gap is least likely to be a wrap
		left, right = list.Children[0], next(list.Children[0])
	}
	if !s.ownsLines(anchor, anchor) || before {
		gap := s.gap(list, left, right)
		if before {
			return []replacement{{anchor.Start, anchor.Start, strings.Join(texts, gap) + gap}}
		}
		return []replacement{{anchor.End, anchor.End, gap + strings.Join(texts, gap)}}
	}
	lead := loose.Indent(s.Src, anchor.Start)
	if right != nil {
		for at := s.top(right); at > left.End && len(s.line(at-1)) == 0; at = loose.LineStart(s.Src, at-1) {
			lead = nl + lead
		}
	}
	var added []replacement
	comma, last := "", ""
	if list.Kind == loose.Commas && s.hasComma(anchor) {
		comma, last = ",", ","
	} else if list.Kind == loose.Commas {
		comma, added = ",", []replacement{{anchor.End, anchor.End, ","}}
	}
	at := loose.LineEnd(s.Src, anchor.End)
	return append(added, replacement{at, at, lead + strings.Join(texts, comma+nl+lead) + last + nl})
}

// gap returns what stands between two items of a list, less any comment.
func (s *source) gap(list, left, right *loose.Node) string {
	if right == nil {
		return map[loose.Kind]string{loose.Commas: ", ", loose.Statements: "\n" + loose.Indent(s.Src, left.Start), loose.Markup: " "}[list.Kind]
	}
	if s.inComment(list) {
		return string(s.Src[left.End:right.Start])
	}
	return s.rewrite(left.End, right.Start, s.dropComments(left.End, right.Start))
}

// dropComments returns the replacements that remove the comments in a range, with the space before each.
func (s *source) dropComments(start, end int) (cuts []replacement) {
	for _, t := range s.Tokens[s.TokenAt(start):s.TokenAt(end)] {
		if t.Kind == lex.Comment {
			cuts = append(cuts, replacement{len(bytes.TrimRight(s.Src[:t.Start], " \t\r\n")), t.End, ""})
		}
	}
	return cuts
}
