package quickfix

import (
	"cmp"
	"maps"
	"slices"

	"mechanic/internal/text/words"
)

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
			alike, remembered := likeness(words.Split(c.name), words.Split(d.name)), indexWord(s.Src, c.name, 0) >= 0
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
