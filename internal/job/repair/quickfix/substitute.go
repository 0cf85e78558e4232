package quickfix

import (
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// substitution puts one name in place of another, wherever the tool finds the old one unknown.
type substitution struct {
	from, to string
	// renamed means that the old name was once right, so "{ from }" must keep its key or its variable.
	renamed bool
	// watch lists the files in which errors may come to light.
	watch []string
}

// substitute edits wherever the tool finds the old name unknown, until it finds no more. Each round can
// bring others to light: the importers of a re-export, or the packages above one that did not compile.
// It returns nil if errors remain that it can do nothing about.
func (r *repair) substitute(draft *tree, sub substitution) *tree {
	const rounds = 10
	for range rounds {
		errors := r.problem.Lead
		if draft != r.now {
			errors = r.check(draft, sub.watch).faults
		}
		if sub.renamed { // Other problems may hold errors that this rename caused.
			errors = slices.Concat(errors, r.errors(draft, sub.watch))
		}
		edits := sub.editsFor(draft, errors)
		if len(edits) == 0 {
			return draft
		}
		draft = draft.edited(edits)
	}
	return nil
}

func (sub substitution) editsFor(t *tree, errors []diagnostic.Diagnostic) (edits []edit) {
	for _, c := range complaints(errors) {
		s := t.source(c.File)
		switch {
		case c.kind == unimplemented && c.name == sub.to && sub.renamed:
			edits = append(edits, renameMembers(t, sub, map[string]bool{c.owner: true})...)
		case c.kind == unimplemented && c.name == sub.from && sub.renamed:
			edits = append(edits, renameMembers(t, sub, map[string]bool{c.base: true})...)
		case c.isOfName() && c.name == sub.from && s.locate(c) >= 0:
			edits = append(edits, sub.editAt(s, s.locate(c), c.kind)...)
		}
	}
	return edits
}

func (sub substitution) editAt(s *source, at int, k kind) []edit {
	e := edit{s.path, at, at + len(sub.from), sub.to}
	i := s.Index(at)
	if s.At(i).Start != at {
		return []edit{e}
	}
	st, _ := s.importAt(i)
	for _, b := range st.bindings {
		if b.name == sub.from && b.first <= i && i <= b.last {
			return s.rebind(st, b, sub)
		}
	}
	if sub.renamed && s.isShorthand(i) {
		if e.text = sub.from + ": " + sub.to; k == unknownMember {
			e.text = sub.to + ": " + sub.from
		}
	}
	return []edit{e}
}

// rebind renames what an import asks for, and its uses. If the new name is taken, the old stays as a local alias.
func (s *source) rebind(st statement, b binding, sub substitution) []edit {
	name := b.first + score(s.Is(b.first, "type") && b.name != "type")
	switch {
	case b.local != b.name:
		return []edit{s.replace(name, name, sub.to)}
	case !st.passing && sub.renamed && s.isTaken(sub.to) && s.Is(st.first, "import", "from"):
		return []edit{s.replace(name, b.last, sub.to+" as "+sub.from)}
	}
	edits := []edit{s.replace(name, name, sub.to), s.replace(b.last, b.last, sub.to)}
	if !st.passing && s.variables(sub.from) == 0 {
		edits = append(edits, s.renameUses(sub.from, sub.to)...)
	}
	return edits
}

// isTaken reports whether a file already has a meaning for a name.
func (s *source) isTaken(name string) bool {
	_, _, imported := s.importOf(name)
	return imported || s.variables(name) > 0
}

// uses lists the tokens at which a name is surely a variable.
func (s *source) uses(name string) []int {
	return slices.DeleteFunc(s.occurrences(name), func(i int) bool {
		_, imported := s.importAt(i)
		d, declared := s.declarationAt(i)
		isAlias := s.Is(i-1, "as") && d.listed
		return imported || s.isMember(i) || s.lang.isKey(s, i) || isAlias || declared && !d.listed && !s.isShorthand(i)
	})
}

// renameUses renames a variable that nothing in the file shadows.
func (s *source) renameUses(from, to string) (edits []edit) {
	for _, i := range s.uses(from) {
		if s.isShorthand(i) {
			edits = append(edits, s.replace(i, i, from+": "+to))
		} else {
			edits = append(edits, s.replace(i, i, to))
		}
	}
	for _, i := range s.listedInAll(from) {
		edits = append(edits, s.replace(i, i, strings.Replace(s.Text(i), from, to, 1)))
	}
	return edits
}
