package carry

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// resolveTest simplifies a condition on a removed member: it evaluates it as if the member were absent, and removes
// the code that can then never run. It reports false if the mention is in no such condition.
func (s *source) resolveTest(m mention) (r removal, tested bool) {
	if m.role == inText || m.role == key {
		return r, false
	}
	for n := range s.At(m.start).Outward() {
		if tested || n.Parent == nil || n.Kind == loose.Statements || n.Kind == loose.Commas {
			break
		}
		if holds, known := s.truth(n, m); known {
			r, tested = s.fold(n, holds)
		}
	}
	if r.Node != nil && !isZero(s.Old.Facts["default"]) && s.Old.Facts["default"] != "null" {
		r.doubt = m.name + " had a default, which the code at " + s.where(m.start) + " went by"
	}
	return r, tested
}

// truth evaluates a plain test of a mention, such as `!x.name`, `name is not None` or `kind == "name"`.
func (s *source) truth(test *loose.Node, m mention) (holds, known bool) {
	compared, absent := false, false
	for i := s.TokenAt(test.Start); i < len(s.Tokens) && s.Tokens[i].Start < test.End; i++ {
		switch word, t := s.word(i), s.Tokens[i]; {
		case t.Start <= m.start && m.start < t.End:
			if oneOf(s.word(i+1), ". ?. ( [") {
				return false, false
			}
		case oneOf(word, "! not"):
			holds = !holds
		case oneOf(word, "== === is"):
			compared = true
		case oneOf(word, "!= !=="):
			compared, holds = true, !holds
		case oneOf(word, "null undefined None nil typeof") || isZero(word) || unquote(word) == "undefined":
			absent = true
		case oneOf(word, "if else in and or"), t.Kind != lex.Word && t.Kind != lex.String && !oneOf(word, ". ?. ( ) [ ]"):
			return false, false
		}
	}
	// A removed enum value equals nothing, and a removed field equals only null, undefined or a zero value.
	return holds != (compared && absent && !s.Enum), compared || !s.Enum
}

// fold returns the code to remove, given that a part of a condition is now always true or always false.
func (s *source) fold(test *loose.Node, holds bool) (removal, bool) {
	parent := test.Parent
	switch parts := parent.Children; {
	case parent.Kind == loose.Brackets && s.Src[parent.Start] == '(' && !s.isCall(parent):
		return s.fold(parent, holds)
	case parent.Kind == loose.Operands:
		operator := s.operator(parent)
		if either := oneOf(operator, "|| or"); either != holds && (either || oneOf(operator, "&& and")) {
			return removal{Node: test, grade: certain}, true
		} else if !either && !holds && oneOf(operator, "&& and") {
			r, _ := s.fold(parent, false)
			return r, true
		}
	case parent.Kind != loose.Sequence:
	case len(parts) >= 5 && s.isChoice(parts[len(parts)-5:], test):
		choice := parts[len(parts)-5:]
		taken := choice[4]
		if holds {
			taken = choice[2-slices.Index(choice, test)]
		}
		return removal{Node: &loose.Node{Start: choice[0].Start, End: parent.End, Parent: parent}, grade: certain, rest: taken}, true
	case parts[0] == test && (test.Kind == loose.Brackets || s.word(s.TokenAt(test.End)) == ":"): // it is the whole condition
		return s.foldBranch(parent, holds)
	}
	return removal{}, false
}

func (s *source) operator(operands *loose.Node) string {
	return strings.TrimSpace(s.gap(operands, operands.Children[0], next(operands.Children[0])))
}

func (s *source) isCall(brackets *loose.Node) bool {
	i := s.TokenAt(brackets.Start) - 1
	return i >= 0 && s.Tokens[i].Kind == lex.Word && !oneOf(s.word(i), "if elif and or not return")
}

// isChoice reports whether five parts are `test ? a : b`, or `a if test else b`.
func (s *source) isChoice(parts []*loose.Node, test *loose.Node) bool {
	marks := s.Text(parts[1]) + s.Text(parts[3])
	return marks == "?:" && parts[0] == test || marks == "ifelse" && parts[2] == test
}

// foldBranch removes a branch that is never taken. heading is the part of it that starts with the condition.
func (s *source) foldBranch(heading *loose.Node, holds bool) (removal, bool) {
	branch := heading
	for branch.Parent != nil && branch.Parent.Kind == loose.Sequence && branch.Parent.Start == branch.Start {
		branch = branch.Parent
	}
	if branch.Parent == nil || branch.Parent.Kind != loose.Branches {
		return removal{}, false
	}
	r := removal{Node: s.wholeIf(branch), grade: certain}
	if e, ok := s.asItem(branch, false); holds && ok && e.exclusive && s.elseOf(r.Node) == nil && len(within(s.of(e.name), branch.Start, branch.End)) > 1 {
		return r, true // it only complains that the member is missing, or fills it in
	} else if holds {
		return removal{}, true
	}
	r.rest = s.elseOf(r.Node)
	return r, true
}

// elseOf returns the statements of an if's else, or nil.
func (s *source) elseOf(statement *loose.Node) *loose.Node {
	parts := statement.Children
	if len(parts) < 3 || parts[1].Kind != loose.Branches {
		return nil
	}
	tail := parts[2].Children
	if len(tail) == 0 {
		return parts[2]
	}
	body := tail[len(tail)-1]
	if body.Kind == loose.Brackets && s.Src[body.Start] == '{' && len(body.Children) > 0 {
		return body.Children[0]
	} else if body.Kind == loose.Statements {
		return body
	}
	start := s.Tokens[s.TokenAt(parts[2].Start)+1].Start
	return &loose.Node{Start: start, End: parts[2].End}
}

// unwrap puts a part in the place of the whole, at the whole's indentation.
func (s *source) unwrap(whole, part *loose.Node) replacement {
	text := strings.ReplaceAll(s.Text(part), "\n"+loose.Indent(s.Src, part.Start), "\n"+loose.Indent(s.Src, whole.Start))
	return replacement{whole.Start, whole.End, text}
}
