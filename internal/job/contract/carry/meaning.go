package carry

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// use is mentions that mean the changed member together, or not at all.
type use struct {
	grade    grade
	mentions []mention
}

// uses judges whether each mention of the changed member's old name means that member.
// The evidence is its company: a sibling in the same list, or read from the same object.
func (s *source) uses() (all []use) {
	index := map[string]int{}
	mentions := s.of(s.Old.Name)
	attested := slices.ContainsFunc(mentions, func(m mention) bool { return m.token != lex.Comment && s.inCompany(m) })
	for _, m := range mentions {
		group, g := s.judge(m, attested)
		if _, known := index[group]; !known {
			index[group], all = len(all), append(all, use{})
		}
		u := &all[index[group]]
		u.grade, u.mentions = max(u.grade, g), append(u.mentions, m)
	}
	return slices.DeleteFunc(all, func(u use) bool { return u.grade == never })
}

func (s *source) inCompany(m mention) bool {
	_, in := s.entryOf(m)
	return in != nil || m.role == property && slices.ContainsFunc(s.mentions, func(other mention) bool {
		return other.name != m.name && other.role == property && other.receiver == m.receiver && !s.isCalled(other)
	})
}

func (s *source) isCalled(m mention) bool { return s.word(s.TokenAt(m.start)+1) == "(" }

// judge grades a mention, and names the group that it shares its best grade with.
// attested says that some mention in the file has company, which counts against those that have none.
func (s *source) judge(m mention, attested bool) (group string, g grade) {
	alone := fmt.Sprint(m.start)
	distinctive := len(wordsOf(m.name)) > 1
	guess := likely
	if distinctive {
		guess = certain
	} else if attested && !s.Enum {
		guess = unlikely
	}
	company, exact := s.inCompany(m), s.text(m) == m.name
	switch {
	case m.token == lex.Comment:
		return alone, when(exact && (company || distinctive || m.start > 0 && bytes.ContainsAny(s.Src[m.start-1:m.start], ".`'\"")))
	case !m.whole():
		return m.prefix + s.text(m) + m.suffix, s.judgeCompound(m)
	case m.role == inText || m.role == quoted && !exact:
		return alone, s.judgeText(m)
	case m.role == variable:
		return fmt.Sprint(s.text(m), s.scope(m).Start), s.judgeVariable(m, company || distinctive)
	case !exact && s.Dialect != lex.Go && s.isMapped(m): // the code may keep a name of its own for the field
		return s.text(m), likely
	case m.role == property && s.isImported(m.receiver): // what another file has may not follow the contract
		return "." + m.receiver, min(likely, when(company))
	case m.role == property && s.isCalled(m) && !company && !s.declares(s.text(m)):
		return alone, never
	case m.role == quoted && !s.Enum && oneOf(s.word(s.TokenAt(m.start)-1), "case == === != !=="): // the text may be a format's
		return "compared", min(likely, max(guess, when(company)))
	case m.role == property && !distinctive && s.hasOwnShape(m):
		return "." + m.receiver, min(likely, max(guess, when(company)))
	case m.role == property:
		return "." + m.receiver, max(guess, when(company))
	}
	return alone, max(guess, when(company))
}

// hasOwnShape reports whether a mention is a field of an object that is filled from the record under other
// names too, as by `profile.title = json.name`. Such an object has a shape of its own, which may share some names.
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

func when(sure bool) grade {
	if sure {
		return certain
	}
	return never
}

// judgeCompound is for a longer identifier. One that other files may use is a guess.
func (s *source) judgeCompound(m mention) grade {
	local := m.role == variable && isLower((m.prefix + s.text(m))[0]) && !s.isExported(m.prefix+s.text(m)+m.suffix)
	if local || s.Enum || m.suffix == "" && oneOf(m.prefix, "_ __ $") {
		return certain
	}
	return likely
}

// judgeText is for a name in a message, a query or a label.
func (s *source) judgeText(m mention) grade {
	e, in := s.entryOf(m)
	t := s.Tokens[s.TokenAt(m.start)]
	exact := s.text(m) == m.name
	switch {
	case m.start > 0 && s.Src[m.start-1] == '-' && isLetter(s.Src[max(m.start-2, 0)]): // "Content-Type"
		return never
	case exact:
		return when(in != nil && (e.Start > t.Start || s.Dialect == lex.Plain || s.hasTwin(e, in)) || len(wordsOf(m.name)) > 1 || s.isOperative(m) || bytes.HasSuffix(s.Src[:m.start], []byte(".")) && s.Dialect == lex.Python)
	case in == nil:
		return never
	case e.Start > t.Start || s.Dialect == lex.Plain: // the list is in the text itself
		return certain
	case !bytes.EqualFold([]byte(s.text(m)), []byte(label(m.name))) || casingOf(s.text(m)) != capital:
		return max(never, min(likely, when(m.role == quoted)))
	}
	// A label starts its text. "; Path=" is part of a format, which the contract's names do not rule.
	return when(len(bytes.Trim(s.Src[t.Start:m.start], "'\"` ")) == 0 && !bytes.HasPrefix(s.Src[m.end:], []byte("=")))
}

// isOperative reports whether a word in a string is a query's column or a format's key, and not prose.
func (s *source) isOperative(m mention) bool {
	t := s.Tokens[s.TokenAt(m.start)]
	before, after := string(s.Src[t.Start:m.start]), string(s.Src[m.end:t.End])
	words := strings.FieldsFunc(before+" "+after, func(c rune) bool { return c > 0x7f || !isLetter(byte(c)) })
	clause := slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "SELECT FROM WHERE AND BY SET INTO TABLE") }) || strings.HasSuffix(before, " where ")
	return m.token == lex.String && m.role == inText && (clause || strings.HasSuffix(before, "%(") || strings.HasSuffix(before, "{") && strings.HasPrefix(after, "}") && s.Dialect == lex.Python)
}

// judgeVariable follows a variable that has company or holds the member, unless it is from elsewhere or is the record itself.
func (s *source) judgeVariable(m mention, company bool) grade {
	isRecord := slices.ContainsFunc(s.mentions, func(other mention) bool {
		return other.role == property && other.receiver == s.text(m) && other.name != m.name
	})
	if isRecord || s.isImported(s.text(m)) && !company || s.isCalled(m) && !s.declares(s.text(m)) {
		return never
	}
	line := within(s.mentions, loose.LineStart(s.Src, m.start), loose.LineEnd(s.Src, m.start))
	return when(company || slices.ContainsFunc(line, func(other mention) bool {
		return other.name == m.name && other.whole() && other.role != variable && other.role != inText && s.inCompany(other)
	}))
}

// scope is the method or outermost statement that a variable is in, or the file if one by its name is declared there.
func (s *source) scope(m mention) *loose.Node {
	if slices.ContainsFunc(s.mentions, func(other mention) bool {
		return other.role == variable && s.text(other) == s.text(m) && other.whole() && s.isGlobal(other)
	}) {
		return s.Root
	}
	return cmp.Or(s.method(m), s.outermost(m))
}

func (s *source) outermost(m mention) *loose.Node {
	for n := range s.At(m.start).Outward() {
		if n.Parent != nil && n.Parent.Parent == s.Root {
			return n
		}
	}
	return s.Root
}

// isGlobal reports whether a mention is among the names that an outermost statement declares.
func (s *source) isGlobal(m mention) bool {
	statement := s.outermost(m)
	lead := s.Src[statement.Start:m.start]
	if s.Dialect == lex.Go && (bytes.HasPrefix(lead, []byte("const (")) || bytes.HasPrefix(lead, []byte("var ("))) {
		return true
	}
	return !bytes.ContainsAny(lead, "=(") && !oneOf(s.word(s.TokenAt(statement.Start)), "class type interface")
}

func (s *source) matches(pattern, name string) bool {
	pattern = fmt.Sprintf(pattern, regexp.QuoteMeta(name))
	if _, known := s.patterns[pattern]; !known {
		// A regular expression is slow on a whole file, so it is shown only the lines that have the name.
		var lines []byte
		for line := range bytes.Lines(s.Src) {
			if bytes.Contains(line, []byte(name)) {
				lines = append(append(lines, bytes.TrimRight(line, "\r\n")...), '\n')
			}
		}
		s.patterns[pattern] = utf8.ValidString(name) && regexp.MustCompile(pattern).Match(lines)
	}
	return s.patterns[pattern]
}

// builtins are objects that the language provides.
const builtins = "Math JSON Object Array Number String Date Symbol Promise console process window document"

func (s *source) isImported(name string) bool { return oneOf(name, builtins) || s.imports[name] }

// findImports returns the names that the file takes from elsewhere.
func (s *source) findImports() map[string]bool {
	names := map[string]bool{}
	for _, list := range s.Root.Children {
		for _, statement := range list.Children {
			first, end := s.TokenAt(statement.Start), s.TokenAt(statement.End)
			if equals := bytes.Index(s.Src[statement.Start:statement.End], []byte("= require(")); equals >= 0 && oneOf(s.word(first), "const let var") {
				end = s.TokenAt(statement.Start + equals)
			} else if !oneOf(s.word(first), "import from") {
				continue
			}
			for i := first + 1; i < end; i++ {
				if s.Tokens[i].Kind == lex.Word || s.Dialect == lex.Go {
					names[path.Base(unquote(s.word(i)))] = true
				}
			}
		}
	}
	return names
}

// declares reports whether the file has a function or method of a name.
func (s *source) declares(name string) bool {
	return s.matches(`(?m)\b(function|def|func|func \([^)]*\)) %[1]s\b|^\s*(get |set |async )?%[1]s ?\([^\n]*\{$|\b%[1]s ?[=:] ?(async )?(function|\()`, name)
}

func (s *source) isExported(name string) bool {
	return s.matches(`(?m)\bexports?\b[^\n]*\b%[1]s\b|\.%[1]s\b|^\s*def %[1]s\b`, name)
}
