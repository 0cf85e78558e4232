package quickfix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/loose"
	"mechanic/internal/text/words"
)

// retargeted returns the tree with every import pointed at the unit that target gives for it, if it gives one.
func (t *tree) retargeted(target func(s *source, st statement, module string) string) *tree {
	var edits []edit
	for _, file := range t.files {
		s := t.source(file)
		for _, st := range s.imports {
			edits = append(edits, t.lang.retarget(t, s, st, func(module string) string { return target(s, st, module) })...)
		}
	}
	return t.edited(edits)
}

// followMoves points every import at where the developer has put the file that it meant.
// It reads all files, since the tool may leave out tests, and never sees a mocked module's path.
func (r *repair) followMoves() {
	h := r.history
	units := map[string]string{}
	for from, to := range h.moved {
		// A Go package has moved only if all of it has.
		if from, to = r.now.lang.unit(from), r.now.lang.unit(to); r.now.filesOf(from) == nil {
			units[from] = max(units[from], to)
		}
	}
	if len(units) == 0 || !slices.ContainsFunc(r.lead, func(c complaint) bool { return c.kind <= unknownMember }) {
		return
	}
	draft := r.now.retargeted(func(s *source, st statement, module string) string {
		was, now := h.before(s.path), r.now.resolve(s.path, module)
		isNew := !slices.ContainsFunc(was.imports, func(old statement) bool { return old.module == st.module })
		meant, parent := h.earlier.resolve(was.path, module), h.earlier.resolve(was.path, st.module)
		// A Python package may pass on a function under the name of the module that has it.
		if module != st.module && !slices.Contains([]string{"", parent}, h.earlier.provider(parent, pythonLastPart(module))) {
			return ""
		}
		if meant = cmp.Or(units[meant], meant); meant == now || isNew && now != "" || slices.Contains(h.deleted(), meant) {
			return ""
		}
		return meant
	})
	first := slices.Min(slices.Collect(maps.Keys(units)))
	summary := fmt.Sprintf("Follow the move of %s to %s", first, units[first])
	if len(units) > 1 {
		summary += fmt.Sprintf(", and %d more", len(units)-1)
	}
	r.offer(r.withOtherRenames(candidate{summary: summary, draft: draft, settled: true}))
}

// guessMoves points each broken import at the likeliest file that has what it asks for.
func (r *repair) guessMoves() {
	t, broken, named := r.now, map[string]bool{}, map[string]bool{}
	for _, c := range r.all {
		broken[c.name] = broken[c.name] || c.kind == unknownModule || c.kind == unknownMember && t.lang == python
		named[c.module] = true
	}
	if len(r.passed) > 0 || !broken[r.lead[0].name] {
		return
	}
	imported := map[string]bool{}
	for _, file := range t.files {
		for _, st := range t.source(file).imports {
			imported[t.resolve(file, st.module)] = true
			for _, b := range st.bindings {
				if t.lang == python {
					imported[t.resolve(file, submodule(st.module, b.name))] = true
				}
			}
		}
	}
	var c candidate
	c.draft = t.retargeted(func(s *source, st statement, module string) string {
		stem := t.lang.lastPart(module)
		// An installed module may end as a broken one does.
		isOwn := isRelative(module) || named[module] || module != st.module && t.resolve(s.path, st.module) != ""
		if !isOwn || !broken[stem] || t.resolve(s.path, module) != "" || module != st.module && t.provider(t.resolve(s.path, st.module), stem) != "" {
			return ""
		}
		unit := t.likeliestUnit(s, module, s.namesAsked(st, module), imported)
		if unit != "" && c.summary == "" {
			c.summary, c.doubt = fmt.Sprintf("Import %s in place of %s", unit, module), fmt.Sprintf("nothing shows that %s means %s", module, unit)
		}
		return unit
	})
	r.offer(c)
}

// namesAsked lists what a file takes from a module: an import's own, or in Python one of its names.
func (s *source) namesAsked(st statement, module string) (names []string) {
	for _, b := range st.bindings {
		switch own := module == st.module; {
		case own && b.name == wholeModule && (s.lang != python || b.first == b.last || s.Is(b.last-1, "as")), !own && module == submodule(st.module, b.name):
			for _, i := range s.selections(b.local) {
				names = append(names, s.Text(i))
			}
		case own && b.name != everything && b.name != wholeModule:
			names = append(names, b.name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// likeliestUnit prefers the same name, then a unit that declares the names itself, and one that nothing imports.
func (t *tree) likeliestUnit(s *source, module string, names []string, imported map[string]bool) (best string) {
	stem, tail, most := t.lang.lastPart(module), strings.TrimLeft(withoutExtension(module), "./"), 0.0
	for _, file := range t.files {
		unit := t.lang.unit(file)
		if unit == t.lang.unit(s.path) && t.lang != golang || file != t.filesOf(unit)[0] {
			continue
		}
		provided, declared := 0, 0
		for _, name := range names {
			provider := t.provider(unit, name)
			if provider == "" && t.lang == python && pythonPath(unit)+".py" != unit && t.resolve(unit, "."+name) != "" {
				provider = unit
			}
			provided, declared = provided+score(provider != ""), declared+score(provider != "" && t.lang.unit(provider) == unit)
		}
		same, near := t.lang.stem(unit) == stem, isNear(t.lang.stem(unit), stem)
		alike := likeness(words.Split(stem), words.Split(t.lang.stem(unit)))
		if !same && !near && (provided == 0 || imported[unit]) && (len(names) > 0 || alike < 0.5 || imported[unit]) {
			continue
		}
		points := 2*alike + float64(score(same, near, !imported[unit])+3*score(same && !imported[unit])) + float64(4*provided+declared)/float64(max(1, len(names))) + 1/float64(2+steps(s.path, file))
		if strings.Contains(tail, "/") && strings.HasSuffix("/"+modulePath(file), "/"+tail) {
			points += 5 // It is the importer that has moved.
		}
		if points > most {
			best, most = unit, points
		}
	}
	return best
}

// repointImport follows a declaration that the developer has moved to another file.
func (r *repair) repointImport() {
	name := r.lead[0].name
	if r.now.lang == golang || !r.lead[0].isOfName() {
		return
	}
	for _, home := range slices.Sorted(maps.Keys(r.history.earlier.unsaved)) {
		if !r.history.relocated(name, home) {
			continue
		}
		fix := candidate{summary: fmt.Sprintf("Import %s from %s, where it now is", name, home), draft: r.now, settled: true}
		for _, c := range r.lead {
			s := fix.draft.source(c.File)
			st, b, imported := s.importNamed(name)
			module := s.lang.spell(r.now, c.File, home, st.module)
			switch {
			case c.name != name || imported && r.now.resolve(c.File, st.module) == home:
				continue
			case !imported:
				b = binding{name: name, local: name}
			case len(st.bindings) == 1:
				fix.draft = fix.draft.edited([]edit{{c.File, st.spec.Start, st.spec.End, module}})
			case st.passing:
				line := strings.Replace(scriptStyleOf(r.now, s).line(module, b), "import", "export", 1)
				fix.draft = fix.draft.edited([]edit{s.removeBinding(st, b), s.insertLine(loose.LineEnd(s.Src, s.At(st.last).End), line)})
			default:
				fix.draft = fix.draft.edited([]edit{s.removeBinding(st, b)})
			}
			if _, _, has := fix.draft.source(c.File).importNamed(name); !has {
				fix.draft = fix.draft.edited([]edit{s.lang.addImport(fix.draft, fix.draft.source(c.File), module, b)})
			}
			_, doubt := r.judgeOrigin(c, origin{module: module})
			fix.doubt = cmp.Or(fix.doubt, doubt)
		}
		r.offer(fix)
	}
}
