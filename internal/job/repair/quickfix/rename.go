package quickfix

import (
	"cmp"
	"fmt"
	"maps"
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

// followRenames carries the developer's rename of a declaration through to its users.
func (r *repair) followRenames() {
	for _, rn := range r.history.renames {
		if !mentions(r.lead, rn.from) && !mentions(r.lead, rn.name) {
			continue
		}
		if !rn.mayBeSlip() {
			if r.carry(rn, "") {
				return
			}
			continue
		}
		doubt := fmt.Sprintf("%s may be a new name for %s, or a typo", rn.name, rn.from)
		restore := r.renameDeclaration(rn.file, rn.at, rn.from)
		restore.doubt = doubt
		if !r.history.isDeliberate(rn) {
			r.offer(restore)
		}
		r.carry(rn, doubt)
		if len(r.passed) > 0 {
			r.passed[0].settled = true
			return
		}
	}
}

// isDeliberate reports whether a rename must not be undone.
func (h *history) isDeliberate(rn rename) bool {
	mixesCases := strings.Contains(strings.Trim(rn.name, "_"), "_") && !isUpper(rn.name) && rn.name != strings.ToLower(rn.name)
	meant := slices.Equal(parts(rn.from), parts(rn.name)) && !mixesCases || slices.Contains([]string{"s", "2", "_"}, strings.Replace(rn.name, rn.from, "", 1))
	return !rn.mayBeSlip() || meant || h.now.vocabulary().looksMistyped(rn.from, rn.name) && !h.now.vocabulary().looksMistyped(rn.name, rn.from)
}

func (r *repair) renameDeclaration(file string, at int, name string) candidate {
	s := r.now.source(file)
	return candidate{
		summary: fmt.Sprintf("Correct the declaration of %s to %s", s.Text(at), name),
		draft:   r.now.edited([]edit{s.replace(at, at, name)}),
	}
}

// carry offers the rest of a rename, and reports whether it passes.
func (r *repair) carry(rn rename, doubt string) bool {
	sub := substitution{from: rn.from, to: rn.name, renamed: true, watch: []string{rn.file}}
	if rn.top || rn.owner != "" {
		sub.watch = append(r.now.mentioning(rn.from), rn.file)
	}
	draft := r.now
	switch {
	case rn.top:
		draft = r.renameImporters(rn, sub)
	case rn.owner != "":
		draft = draft.edited(r.renameOverrides(rn, sub))
	}
	c := candidate{
		summary: fmt.Sprintf("Follow the rename of %s to %s", rn.from, rn.name),
		draft:   r.substitute(draft, sub), watch: sub.watch, settled: rn.certain && doubt == "", doubt: doubt,
	}
	if c.draft == nil {
		return false
	}
	if !rn.certain {
		c.doubt = cmp.Or(doubt, fmt.Sprintf("%s may not be %s under a new name", rn.name, rn.from))
	}
	if rn.owner != "" {
		return r.offerMemberRename(c, rn)
	}
	for file := range c.draft.unsaved {
		// The tool cannot tell if a use now means another variable of the new name.
		rival := func(d declaration) bool {
			return d.name == rn.name && d.owner == "" && !d.listed && (file != rn.file || d.at != rn.at && !d.top)
		}
		if s := c.draft.source(file); slices.ContainsFunc(s.declarations, rival) && len(s.uses(rn.name)) > len(r.now.source(file).uses(rn.name)) {
			c.doubt = cmp.Or(c.doubt, fmt.Sprintf("%s has another %s", file, rn.name))
		}
	}
	return r.offer(c)
}

// renameImporters follows a top-level name through imports. This reaches the files that the tool
// leaves out, and the uses that would otherwise fall to a global of the same name.
func (r *repair) renameImporters(rn rename, sub substitution) *tree {
	// As it would be with the old name back, so that each import can be traced.
	s := r.now.source(rn.file)
	was := r.now.edited([]edit{s.replace(rn.at, rn.at, rn.from)})
	if _, exported := was.source(rn.file).export(rn.from); !exported {
		was = r.history.earlier
	}
	provides := func(file, module string) bool { return was.provider(was.resolve(file, module), rn.from) == rn.file }
	var overloads, edits []edit
	for _, d := range s.declarations {
		if d.top && d.name == rn.from && s.Is(d.at-1, "function", "def") {
			overloads = append(overloads, s.replace(d.at, d.at, rn.name))
		}
	}
	draft := r.now.edited(overloads)
	for _, file := range sub.watch {
		s := draft.source(file)
		if s.lang.unit(file) == s.lang.unit(rn.file) && s.variables(rn.from) == 0 && !rn.listed {
			edits = append(edits, s.renameUses(rn.from, rn.name)...)
		}
		for _, st := range s.imports {
			for _, b := range st.bindings {
				if b.name == rn.from && provides(file, st.module) {
					edits = append(edits, s.rebind(st, b, sub)...)
				}
				isModule := b.name == wholeModule && provides(file, st.module) || s.lang == python && provides(file, submodule(st.module, b.name))
				for _, i := range s.selections(b.local) {
					if isModule && s.Is(i, rn.from) && s.variables(b.local) == 0 {
						edits = append(edits, s.replace(i, i, rn.name))
					}
				}
			}
		}
	}
	return draft.edited(edits)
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

// guessRename looks for the new name of a missing export or member, when there is no history to give it.
// A renamed declaration is one that other files do not use.
func (r *repair) guessRename() {
	names := byName(r.lead)
	if r.history.isKnown() || len(r.passed) > 0 || len(names) != 1 {
		return
	}
	c, homes := names[0], r.modulesAsked()
	users := map[string]map[string]bool{}
	for _, file := range r.now.files {
		for _, text := range r.now.source(file).texts() {
			if users[text] == nil {
				users[text] = map[string]bool{}
			}
			users[text][file] = true
		}
	}
	isLocal := !slices.ContainsFunc(r.lead, func(other complaint) bool { return other.File != c.File }) && r.now.lang != golang
	isCalled := r.isCalled(c.name)
	scores := map[*rename]float64{}
	for _, file := range r.now.files {
		s := r.now.source(file)
		atHome := homes[s.lang.unit(file)]
		for _, d := range s.declarations {
			if len(users[d.name]) > 1 || !d.top && d.owner == "" || d.name == c.name || !d.top && len(homes) > 0 {
				continue
			}
			named := mentions(r.lead, d.owner)
			alike, remembered := likeness(parts(c.name), parts(d.name)), indexWord(s.Src, c.name, 0) >= 0
			// What an import lost is unknown in one file, and is nothing like its declarations.
			if c.kind == unknownName && isLocal && alike == 0 && !s.commentAbove(d.at, c.name) {
				continue
			}
			if atHome && (d.exported || !d.listed && s.lang == golang) || named || alike >= 0.5 {
				sameCase := isUpper(c.name[:1]) == isUpper(d.name[:1]) && isUpper(c.name) == isUpper(d.name)
				unused := len(s.occurrences(d.name)) == 1
				scores[&rename{file: file, from: c.name, declaration: d}] = 3*alike + float64(score(atHome, named, sameCase, unused, s.isCallable(d) == isCalled)) + float64(score(remembered))/2 +
					2*float64(score(s.commentAbove(d.at, c.name)))
			}
		}
	}
	best := slices.SortedFunc(maps.Keys(scores), func(a, b *rename) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.file, b.file), a.at-b.at)
	})
	for _, rn := range best[:min(len(best), mostGuesses)] {
		if r.carry(*rn, "") {
			return
		}
	}
}

// isCalled reports whether the Lead's files call a name.
func (r *repair) isCalled(name string) bool {
	return slices.ContainsFunc(r.lead, func(c complaint) bool {
		s := r.now.source(c.File)
		return slices.ContainsFunc(s.occurrences(name), func(i int) bool { return s.Is(s.AfterAngles(i+1), "(") })
	})
}

func (s *source) isCallable(d declaration) bool {
	return s.Is(d.at-1, "class", "function") || s.Is(d.at+1, "(") || s.Is(d.at-1, "const") && slices.Contains(s.body(d.at), "=>")
}

func isUpper(text string) bool { return text == strings.ToUpper(text) }

// commentAbove reports whether the comment before a token's line has a word.
func (s *source) commentAbove(i int, word string) bool {
	for i > 0 && !s.At(i).First {
		i--
	}
	return indexWord(s.Src[s.At(i-1).End:s.At(i).Start], word, 0) >= 0
}

// modulesAsked returns the units in which the Lead's missing names were looked for.
func (r *repair) modulesAsked() map[string]bool {
	units := map[string]bool{}
	for _, c := range r.lead {
		s := r.now.source(c.File)
		i := s.Index(s.locate(c))
		st, imported := s.importAt(i)
		var b binding
		if !imported && s.isMember(i) {
			st, b, imported = s.importOf(s.Text(i - 2))
		}
		switch {
		case imported && b.name != wholeModule && s.lang == python:
			units[r.now.resolve(c.File, submodule(st.module, b.name))] = true
		case imported && b.name == wholeModule:
			unit := r.now.resolve(c.File, st.module)
			units[unit] = true
			for _, st := range r.now.source(unit).imports {
				if len(st.bindings) == 1 && st.bindings[0].name == everything {
					units[r.now.resolve(unit, st.module)] = true
				}
			}
		case c.kind == unknownName:
			units[s.lang.unit(c.File)] = true
		}
	}
	delete(units, "")
	return units
}
