package mend

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/syntax"
)

// regrouped finds another program, however unlike the file's style, in which the slip is half of
// a pair of parentheses around an expression. Style cannot tell "(a + b) * c" from "a + b * c":
// only meaning can, so a repair that has such a rival is a guess.
func (s *search) regrouped(best program, candidates []candidate) (program, bool) {
	if best.restores || !strings.ContainsAny(best.text+string(s.src[best.at:best.at+best.size]), "()") {
		return program{}, false
	}
	for _, c := range candidates {
		if c.line != best.line || c.size > 0 || c.edit == best.edit || s.budget < 0 || !s.groups(c) || s.unusualCost(c) > 0 {
			continue
		}
		s.budget -= parseWork * len(s.src)
		rival := program{candidate: c, content: c.apply(s.src)}
		if syntax.Strict(s.path, rival.content) == nil && rival.printed(s.path) != best.printed(s.path) {
			return rival, true
		}
	}
	return program{}, false
}

// groups reports whether c adds a parenthesis whose pair, on that line, is no call's or statement's.
func (s *search) groups(c candidate) bool {
	if c.text != "(" && c.text != ")" || len(s.text(c.line)) > maxLine {
		return false
	}
	text, added := s.edited(c), c.at-s.lines[c.line].start
	tokens := lex.Code(text, lex.TS)
	var open []int
	for i, t := range tokens {
		if t.Kind == lex.Open {
			open = append(open, i)
		} else if t.Kind == lex.Close && len(open) > 0 {
			opener := open[len(open)-1]
			if open = open[:len(open)-1]; slices.Contains([]int{tokens[opener].Start, t.Start}, added) {
				return opener == 0 || !takesArguments(text, tokens[opener-1])
			}
		}
	}
	return false
}
