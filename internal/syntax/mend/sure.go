package mend

import (
	"bytes"
	"slices"
)

var (
	sureMargin  = 5.0 // over the next best program: about 150 times as likely
	sureOddness = 0.0 // the repair must leave the line more ordinary than it found it
	sureJolt    = 12.0
)

// isSure decides whether best may be applied with nobody looking. Parsing proves little:
// most truncated files, and many that lost a line, also parse after one edit.
func (s *search) isSure(best candidate, margin float64) bool {
	if best.restores {
		return margin >= sureMargin && !s.history.lostEnd()
	}
	return margin >= sureMargin && best.oddness <= sureOddness && best.jolt <= sureJolt && !s.mayBeTruncated(best) && !s.mayHaveLostLine(best)
}

func (s *search) mayHaveLostLine(best candidate) bool {
	return best.ownLine || s.history.lostLines(best.line) || s.history.lostLines(s.errorLine) || s.removesTidyBracket(best) || s.leavesFlaw(best)
}

// removesTidyBracket reports whether the edit removes a bracket that starts a line just
// where the end or start of a block belongs. Its partner has gone, then; it is no stray.
func (s *search) removesTidyBracket(best candidate) bool {
	text := s.text(best.line)
	if best.size == 0 || best.text != "" || len(bytes.Trim(text, " \t,;")) != 1 {
		return false
	}
	above := max(0, s.codeBefore(best.line))
	return max(indentOf(s.text(above)), s.nextIndent(best.line)) > indentOf(text)
}

// mayBeTruncated reports whether the missing part could simply be the rest of the file.
func (s *search) mayBeTruncated(best candidate) bool {
	last, lastLine := s.tokens[len(s.tokens)-1], s.codeBefore(len(s.lines))
	ends := last.Is(s.src, ";") || last.Is(s.src, "}") || last.Is(s.src, "]") || last.Is(s.src, ")")
	stopsMidLine := s.lines[lastLine].end == len(s.src) && !ends
	stopsIndented := indentOf(s.text(lastLine)) > indentOf(s.text(s.codeAfter(-1)))
	if stopsMidLine || stopsIndented && !last.Unclosed {
		return true
	}
	// The parser wanted more, and nothing after the edit shows that there was no more.
	return s.errorAt >= last.End && best.line >= lastLine
}

// leavesFlaw reports whether the layout is still wrong around the edit, as it is when
// the bracket went together with the rest of its line.
func (s *search) leavesFlaw(best candidate) bool {
	from, to := max(0, s.codeBefore(best.line)), max(best.line, s.codeAfter(best.line))
	from = min(from, s.lineAbove(best.line))
	if s.errorAt < len(s.src) {
		from, to = min(from, s.errorLine), max(to, s.errorLine)
	}
	near := func(at int) bool { return s.lines[from].start <= at && at <= s.lines[to].end+1 }
	return slices.ContainsFunc(best.flaws, func(f flaw) bool { return near(f.at) || near(f.opener) })
}
