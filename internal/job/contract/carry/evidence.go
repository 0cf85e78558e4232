package carry

import (
	"bytes"
	"path"
	"slices"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// Evidence is what the project's own tools have shown. It outweighs the rules' guesses. The zero value shows nothing.
type Evidence struct {
	Errors []task.Located
	// Typed means that code is generated from the contract, so that a compiler objects to most uses of a member that has gone.
	Typed bool
	// Everywhere has a new member added wherever its siblings are listed, even if it is Typed and nothing objects.
	Everywhere bool
	// Resolve says what the name at a place refers to, and may be nil.
	Resolve func(path string, line, column int) Referent
}

// Referent is what a name refers to.
type Referent uint8

const (
	Unknown Referent = iota
	Member           // the one that has changed
	Namesake
)

// Names reports whether some error is in a file.
func (e Evidence) Names(path string) bool {
	return slices.ContainsFunc(e.Errors, func(at task.Located) bool { return at.File == path })
}

// position returns where a mention was before any rule edited its file. The column is 0 if its line has been edited.
func (s *source) position(m mention) (line, column int) {
	line, column = loose.LineAt(s.Src, m.start), m.start-loose.LineStart(s.Src, m.start)+1
	if f := (diff.File{Before: s.original, After: s.Src}); f.Changed() {
		return f.Origin(line, column)
	}
	return line, column
}

// referent asks the language server, and then the compiler.
func (s *source) referent(m mention) Referent {
	if m.token == lex.Comment || s.Errors == nil && s.Resolve == nil {
		return Unknown
	}
	line, column := s.position(m)
	if s.Resolve != nil && column > 0 && m.token == lex.Word {
		if r := s.Resolve(s.path, line, column); r != Unknown {
			return r
		}
	}
	from, to := s.extent(m)
	objects := func(at task.Located) bool {
		if at.File != s.path || at.Line < from || at.Line > to || !Mentions(at.Message, m.name) {
			return false
		}
		// An error that points at one mention says nothing of another on its line.
		return from < to || column == 0 || !slices.ContainsFunc(s.of(m.name), func(other mention) bool {
			otherLine, otherColumn := s.position(other)
			return other != m && otherLine == line && otherColumn-len(other.prefix) == at.Column
		})
	}
	if slices.ContainsFunc(s.Errors, objects) && (m.whole() || m.role == property) && (m.role != inText || s.isSQLFile()) {
		return Member
	}
	return Unknown
}

func (s *source) isSQLFile() bool { return path.Ext(s.path) == ".sql" }

// extent returns the lines in which an error is about a mention: its own or, since a query gets one error, its query's.
func (s *source) extent(m mention) (from, to int) {
	first, last := m, m
	if query := s.sqlStatement(m.start); query.End > 0 {
		first.start, last.start = query.End-len(bytes.TrimSpace(s.Src[query.Start:query.End])), query.End-1
	}
	from, _ = s.position(first)
	to, _ = s.position(last)
	return from, to
}

// weigh regrades the uses by the evidence.
func (s *source) weigh(uses []use) (weighed []use) {
	referents, concerned := map[mention]Referent{}, s.Names(s.path)
	for _, m := range s.of(s.Old.Name) {
		referents[m] = s.referent(m)
		concerned = concerned || referents[m] == Member
	}
	// Nothing slips past the compilers of these, so whatever they do not object to is right as it is.
	strict := s.Typed && (s.Dialect == lex.Go || s.isSQLFile())
	for _, u := range uses {
		isNamesake := func(m mention) bool { return referents[m] == Namesake }
		u.parted = slices.ContainsFunc(u.mentions, isNamesake)
		u.mentions = slices.DeleteFunc(u.mentions, isNamesake)
		isMember := func(m mention) bool { return referents[m] == Member }
		switch {
		case slices.ContainsFunc(u.mentions, isMember):
			u.grade = certain
		case strict, s.Typed && !concerned && u.grade < certain:
			continue
		}
		if u.grade > never && len(u.mentions) > 0 {
			weighed = append(weighed, u)
		}
	}
	return weighed
}

// isConfirmed reports whether the evidence has the last word on a mention that the rules would pass over.
func (s *source) isConfirmed(m mention) bool {
	return m.name == s.Old.Name && s.Kind != shape.Added && s.Typed && s.referent(m) == Member
}

// IsField reports whether the name at a place is declared as a member of a named type.
func IsField(path string, src []byte, line, column int) bool {
	s := &source{File: loose.Parse(path, src), path: path}
	m := mention{start: s.offsetOf(line, column)}
	return s.Dialect == lex.Go || len(src) > 0 && s.typeName(s.outermost(m)) != "" && s.method(m) == nil
}
