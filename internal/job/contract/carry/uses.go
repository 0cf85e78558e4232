package carry

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// use is a group of mentions that either all refer to the changed member, or none does.
type use struct {
	grade    grade
	mentions []mention
	// parted means that a mention has been taken out as a namesake's, so a variable has to keep its name.
	parted bool
}

// uses grades how likely each mention of the old name is to refer to the changed member. The
// evidence is a sibling in the same list, or read from the same object.
func (s *source) uses() (all []use) {
	index := map[string]int{}
	mentions := s.of(s.Old.Name)
	othersNearSibling := slices.ContainsFunc(mentions, func(m mention) bool { return m.token != lex.Comment && s.nearSibling(m) })
	for _, m := range mentions {
		group, g := s.gradeMention(m, othersNearSibling)
		if _, known := index[group]; !known {
			index[group], all = len(all), append(all, use{})
		}
		u := &all[index[group]]
		u.grade, u.mentions = max(u.grade, g), append(u.mentions, m)
	}
	return s.weigh(all)
}

func (s *source) nearSibling(m mention) bool {
	_, in := s.itemOf(m)
	return in != nil || m.role == property && slices.ContainsFunc(s.mentions, func(other mention) bool {
		return other.name != m.name && other.role == property && other.receiver == m.receiver && !s.isCalled(other)
	})
}

func (s *source) isCalled(m mention) bool { return s.word(s.TokenAt(m.start)+1) == "(" }

// gradeMention grades a mention and names its group, whose mentions all get the group's best grade. othersNearSibling
// says that some mention in the file is near a sibling, which counts against those that are not.
func (s *source) gradeMention(m mention, othersNearSibling bool) (group string, g grade) {
	alone := fmt.Sprint(m.start)
	distinctive := len(wordsOf(m.name)) > 1
	nearSibling, exact := s.nearSibling(m), s.text(m) == m.name
	guess := likely
	if distinctive || nearSibling {
		guess = certain
	} else if othersNearSibling && !s.Enum {
		guess = unlikely
	}
	switch {
	case m.token == lex.Comment:
		return alone, certainIf(exact && (nearSibling || distinctive || m.start > 0 && bytes.ContainsAny(s.Src[m.start-1:m.start], ".`'\"")))
	case !m.whole():
		return m.prefix + s.text(m) + m.suffix, s.gradeCompound(m)
	case m.role == inText || m.role == quoted && !exact:
		return alone, s.gradeText(m)
	case m.role == variable:
		return fmt.Sprint(s.text(m), s.scope(m).Start), s.gradeVariable(m, nearSibling || distinctive)
	case !exact && s.Dialect != lex.Go && s.isMapped(m): // the code may keep a name of its own for the field
		return s.text(m), likely
	case m.role == property && s.isImported(m.receiver): // what another file has may not follow the contract
		return "." + m.receiver, min(likely, certainIf(nearSibling))
	case m.role == property && s.isCalled(m) && !nearSibling && !s.declares(s.text(m)):
		return alone, never
	case m.role == quoted && !s.Enum && oneOf(s.word(s.TokenAt(m.start)-1), "case == === != !=="): // the text may be a format's
		return "compared", min(likely, guess)
	case m.role == property && !distinctive && s.hasOwnShape(m):
		return "." + m.receiver, min(likely, guess)
	case m.role == property:
		return "." + m.receiver, guess
	}
	return alone, guess
}

// hasOwnShape reports whether a mention's object is filled from the record under other names, as by
// `profile.title = json.name`. Its fields need not follow the contract, even where the names match.
func (s *source) hasOwnShape(m mention) bool {
	return slices.ContainsFunc(s.mentions, func(read mention) bool {
		first := s.TokenAt(loose.LineStart(s.Src, read.start))
		return read.role == property && read.receiver != m.receiver && s.word(first) == m.receiver && s.word(first+3) == "=" &&
			!slices.Equal(wordsOf(s.word(first+2)), wordsOf(read.name))
	})
}

// isMapped reports whether a line sets a mention from the contract's own spelling, as in `firstName: json.first_name`.
func (s *source) isMapped(m mention) bool {
	return slices.ContainsFunc(s.mentions, func(other mention) bool {
		line := within(s.mentions, loose.LineStart(s.Src, other.start), loose.LineEnd(s.Src, other.start))
		return s.text(other) == s.text(m) && other.role != variable && other.role != inText &&
			slices.ContainsFunc(line, func(exact mention) bool { return s.text(exact) == m.name && exact.whole() && exact.role != inText })
	})
}

// gradeCompound grades a name inside a longer identifier. Renaming one that other files may use is a guess.
func (s *source) gradeCompound(m mention) grade {
	local := m.role == variable && isLower((m.prefix + s.text(m))[0]) && !s.isExported(m.prefix+s.text(m)+m.suffix)
	if local || s.Enum || m.suffix == "" && oneOf(m.prefix, "_ __ $") {
		return certain
	}
	return likely
}

// gradeText grades a name in a message, a query or a label.
func (s *source) gradeText(m mention) grade {
	e, in := s.itemOf(m)
	t := s.Tokens[s.TokenAt(m.start)]
	exact := s.text(m) == m.name
	switch {
	case m.start > 0 && s.Src[m.start-1] == '-' && isLetter(s.Src[max(m.start-2, 0)]): // "Content-Type"
		return never
	case exact:
		return certainIf(in != nil && (e.Start > t.Start || s.Dialect == lex.Plain || s.hasSameForm(e, in)) || len(wordsOf(m.name)) > 1 || s.isColumnOrKey(m) || bytes.HasSuffix(s.Src[:m.start], []byte(".")) && s.Dialect == lex.Python)
	case in == nil:
		return never
	case e.Start > t.Start || s.Dialect == lex.Plain: // the list is in the text itself
		return certain
	case !bytes.EqualFold([]byte(s.text(m)), []byte(label(m.name))) || casingOf(s.text(m)) != capital:
		return min(likely, certainIf(m.role == quoted))
	}
	// A label starts its string. In "; Path=" the word belongs to a format, not to the contract.
	return certainIf(len(bytes.Trim(s.Src[t.Start:m.start], "'\"` ")) == 0 && !bytes.HasPrefix(s.Src[m.end:], []byte("=")))
}

// isColumnOrKey reports whether a word in a string is a query's column or a format's key, and not prose.
func (s *source) isColumnOrKey(m mention) bool {
	t := s.Tokens[s.TokenAt(m.start)]
	before, after := string(s.Src[t.Start:m.start]), string(s.Src[m.end:t.End])
	words := strings.FieldsFunc(before+" "+after, func(c rune) bool { return c > 0x7f || !isLetter(byte(c)) })
	clause := slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "SELECT FROM WHERE AND BY SET INTO TABLE") }) || strings.HasSuffix(before, " where ")
	return m.token == lex.String && m.role == inText && (clause || strings.HasSuffix(before, "%(") || strings.HasSuffix(before, "{") && strings.HasPrefix(after, "}") && s.Dialect == lex.Python)
}

// gradeVariable accepts a variable that is near a sibling or is set from the member, unless it is imported or holds the whole record.
func (s *source) gradeVariable(m mention, nearSibling bool) grade {
	isRecord := slices.ContainsFunc(s.mentions, func(other mention) bool {
		return other.role == property && other.receiver == s.text(m) && other.name != m.name
	})
	if isRecord || s.isImported(s.text(m)) && !nearSibling || s.isCalled(m) && !s.declares(s.text(m)) {
		return never
	}
	line := within(s.mentions, loose.LineStart(s.Src, m.start), loose.LineEnd(s.Src, m.start))
	return certainIf(nearSibling || slices.ContainsFunc(line, func(other mention) bool {
		return other.name == m.name && other.whole() && other.role != variable && other.role != inText && s.nearSibling(other)
	}))
}
