package mend

import (
	"bytes"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
)

const (
	sureMargin  = 7.0  // over the next best program: about a thousand times as likely
	sureOddness = 5.0  // the repair may not leave its line much odder than it found it
	edgeOddness = -6.0 // and at the edge of a line, must leave it more ordinary
)

// isSure decides whether best may be applied with nobody looking. Parsing proves little:
// many a truncated file, and many that lost a line, also parse after one edit.
func (s *search) isSure(best candidate, margin float64) bool {
	switch {
	// The style model is overconfident in a longer file, so that needs a wider margin.
	case margin < sureMargin+min(3, float64(len(s.tokens)/100)):
		return false
	case best.restores:
		return best.at < len(s.src) && !s.history.lostEnd()
	}
	return len(s.text(best.line)) <= maxLine && best.oddness <= sureOddness && !s.mayBeTruncated(best) && !s.mayHaveLostLine(best) &&
		!s.keepsOddQuote(best) && !s.tradesQuotes(best) && !s.makesSequence(best)
}

// makesSequence reports whether the edit adds a comma that is an operator. That joins any two
// words, so it hides a misspelt keyword or a lost operator: "retrun, x", "if (a, b)".
func (s *search) makesSequence(best candidate) bool {
	if best.text != "," || best.size > 0 || s.dialect == lex.JSON || s.dialect == lex.Go {
		return false
	}
	// Arguments and arrays take one more expression too, but they also take a spread.
	parsesWith := func(text string) bool { return s.parses(edit{best.at, 0, text}.apply(s.src)) }
	return parsesWith(", 0 + 0,") && !parsesWith(", ...[],")
}

// mayBeTruncated reports whether what is missing could simply be the rest of the file.
func (s *search) mayBeTruncated(best candidate) bool {
	last, lastLine := s.tokens[len(s.tokens)-1], s.codeBefore(len(s.lines))
	stopsMidLine := s.lines[lastLine].end == len(s.src) && (last.Unclosed || !isOneOf(";)]}", s.src[last.End-1]))
	stopsIndented := indentOf(s.text(lastLine)) > indentOf(s.text(s.codeAfter(-1)))
	// The parser wanted more, and no code after the edit shows that there was no more.
	stopsShort := s.errorAt >= last.End && best.line >= lastLine
	return stopsMidLine || stopsIndented || stopsShort
}

func (s *search) mayHaveLostLine(best candidate) bool {
	// Blanks left on a line show that its bracket went alone. An empty line shows nothing.
	return best.ownLine || len(s.text(best.line)) == 0 ||
		s.history.lostLines(best.line, best.line) || s.history.lostLines(s.errorLine, best.line) ||
		s.removesExpectedMark(best) || s.endsAnotherKindOfList(best) || s.looksMisplaced(best) || s.movesTemplateText(best) || s.leavesFlaw(best)
}

// movesTemplateText reports whether the edit changes which lines are a template's text. Any
// text parses, so that would hide whatever has been lost.
func (s *search) movesTemplateText(best candidate) bool {
	if best.size == 0 {
		return best.text == "`" && bytes.Count(s.edited(best), []byte("`"))%2 == 1
	}
	return s.src[best.at] == '`' || bytes.HasSuffix(s.src[:best.at+1], []byte("${"))
}

// removesExpectedMark reports whether the edit removes a mark from the edge of a line, just
// where the layout calls for one. Its partner has gone, then; it is no stray.
func (s *search) removesExpectedMark(best candidate) bool {
	if best.size == 0 || best.text != "" {
		return false
	}
	text := s.text(best.line)
	indent, next := indentOf(text), s.nextIndent(best.line)
	before, after := s.around(best)
	switch mark := s.src[best.at]; {
	case len(bytes.Trim(text, " \t,;")) == 1:
		above := best.line - 1 // A comment counts: it may be all that the block held.
		for above > 0 && isBlank(s.text(above)) {
			above--
		}
		previous := bytes.TrimSpace(s.text(max(above, 0)))
		return max(indentOf(s.text(max(above, 0))), next) > indent || !bytes.ContainsAny(lastByte(previous), closers+";,")
	case len(after) == 0 && mark == '}' && bytes.HasSuffix(before, []byte("{")), len(before) == 0 && mark == '{' && bytes.HasPrefix(after, []byte("}")):
		return true // half of an empty block
	case len(after) > 0 || len(before) == 0 || isOneOf(",;([{", before[len(before)-1]):
		return false
	case mark == ',':
		// In JSON it is a common slip, but only history can tell it from a lost last item.
		return s.dialect != lex.JSON || !s.history.known()
	default:
		return isOneOf(openers, mark) && (next > indent || s.src[best.at-1] == ' ')
	}
}

// endsAnotherKindOfList reports whether the edit replaces a ";" that a closer follows. No
// next item calls for a comma there, and the line that began a block or a type may have gone.
func (s *search) endsAnotherKindOfList(best candidate) bool {
	next := bytes.TrimSpace(s.src[best.at+best.size:])
	return best.size > 0 && s.src[best.at] == ';' && len(next) > 0 && isOneOf(closers, next[0])
}

func lastByte(text []byte) []byte { return text[max(0, len(text)-1):] }

// around returns the rest of the line on each side of the edit, trimmed.
func (s *search) around(c candidate) (before, after []byte) {
	l := s.lines[c.line]
	return bytes.TrimSpace(s.src[l.start:c.at]), bytes.TrimSpace(s.src[c.at+c.size : l.end])
}

// looksMisplaced reports whether a bracket put at the edge of a line is unusual
// there. It could as well have had a line of its own, now lost.
func (s *search) looksMisplaced(best candidate) bool {
	before, after := s.around(best)
	atEdge := (len(before) == 0) != (len(after) == 0)
	// A closer that balances its own line belongs on that line.
	finishes := len(after) == 0 && strings.ContainsAny(best.text, closers) &&
		isBalanced(string(s.edited(best))) && !bytes.ContainsAny(lastByte(before), ",;([{")
	switch {
	case !atEdge || finishes || !strings.ContainsAny(best.text, brackets):
		return false
	case len(before) == 0 && strings.ContainsAny(best.text, closers) && !isOneOf(closers+" ,;.", s.src[best.at+best.size]):
		return true // }throw
	case len(after) == 0 && strings.ContainsAny(best.text, openers) && isOneOf("},;", s.src[best.at-1]):
		return true // },{
	}
	return best.oddness > edgeOddness
}

// leavesFlaw reports whether the layout is still wrong around the edit, as it is when
// the bracket went together with the rest of its line.
func (s *search) leavesFlaw(best candidate) bool {
	from := min(max(0, s.codeBefore(best.line)), s.lineAbove(best.line))
	to := max(best.line, s.codeAfter(best.line))
	if s.errorAt < len(s.src) {
		from, to = min(from, s.errorLine), max(to, s.errorLine)
	}
	near := func(at int) bool { return s.lines[from].start <= at && at <= s.lines[to].end+1 }
	return slices.ContainsFunc(best.flaws, func(f flaw) bool { return near(f.at) || near(f.opener) })
}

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
		if s.parses(rival.content) && rival.printed(s) != best.printed(s) {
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
