package quickfix

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/loose"
	"mechanic/internal/text/diff"
)

// origin is somewhere that a name can be imported from.
type origin struct {
	module string // as the file that lacks it would write it
	binding
	weight float64
}

// missing lists, for each of the Lead's files, the names that are unknown in it. The Lead's come first.
func (r *repair) missing() map[string][]string {
	names := map[string][]string{}
	for n, c := range slices.Concat(r.lead, r.all) {
		if c.kind == unknownName && (n < len(r.lead) || names[c.File] != nil) && !slices.Contains(names[c.File], c.name) {
			names[c.File] = append(names[c.File], c.name)
		}
	}
	return names
}

// restoreImports puts back the imports that the files had for their unknown names.
func (r *repair) restoreImports() {
	draft, c := r.now, candidate{settled: true}
	var restored []string
	for file, names := range r.missing() {
		was := r.history.before(file)
		for _, name := range names {
			st, b, had := was.importOf(name)
			if !had || draft.source(file).hasImport(name) {
				continue
			}
			if slices.ContainsFunc(r.history.swaps, func(s swap) bool { return s.file == file && b.first <= s.was && s.was <= b.last }) {
				c.settled, c.doubt = false, "you have put another import in place of "+name
			}
			draft, restored = draft.edited([]edit{restoreImport(draft, draft.source(file), was, st, b, names)}), append(restored, name)
		}
	}
	slices.Sort(restored)
	c.summary, c.draft = "Restore the import of "+strings.Join(slices.Compact(restored), ", "), draft
	if len(restored) > 0 {
		r.offer(c)
	}
}

func (s *source) hasImport(local string) bool {
	_, _, has := s.importOf(local)
	return has
}

// restoreImport puts a statement back as it was if all that it bound is still wanted, and otherwise adds the one name.
func restoreImport(t *tree, s, was *source, st statement, b binding, wanted []string) edit {
	text := was.Between(st.first, st.last)
	if s.path != was.path {
		return s.lang.addImport(t, s, st.module, b)
	}
	restores := func(kept []binding) bool {
		lost := slices.DeleteFunc(slices.Clone(st.bindings), func(b binding) bool { return slices.Contains(wanted, b.local) })
		return slices.EqualFunc(lost, kept, func(a, b binding) bool { return a.name == b.name && a.local == b.local && a.typeOnly == b.typeOnly })
	}
	for _, now := range s.imports {
		if now.module == st.module && !now.passing && len(now.bindings) > 0 && restores(now.bindings) {
			return s.replace(now.first, now.last, text)
		}
	}
	// Its line goes back if nothing else near it has changed.
	start, end := loose.LineStart(was.Src, was.At(st.first).Start), loose.LineEnd(was.Src, was.At(st.last).End)
	without := slices.Concat(was.Src[:start], was.Src[end:])
	if merged, clean := diff.Merge(without, s.Src, was.Src); clean && restores(nil) && len(merged) == len(s.Src)+end-start {
		if back := parse(s.path, merged); back.hasImport(b.local) && len(back.imports) > len(s.imports) && (s.lang != golang || len(s.imports) > 0 || was.Around(st.first) < 0) {
			return edit{s.path, 0, len(s.Src), string(merged)}
		}
	}
	return s.lang.addImport(t, s, st.module, b)
}

// addImport imports an unknown name from wherever it can be had.
func (r *repair) addImport() {
	c, missing := r.lead[0], r.missing()
	if r.now.lang.addImport == nil || slices.ContainsFunc(r.lead, func(c complaint) bool { return c.kind != unknownName }) {
		return
	}
	origins := r.origins(c)
	for _, o := range origins[:min(len(origins), mostGuesses)] {
		draft := r.now
		for _, file := range slices.Sorted(maps.Keys(missing)) {
			module := r.now.respellFor(file, c.File, o.module)
			for _, name := range missing[file] {
				b := o.binding
				if name != c.name {
					// A lost line takes all of its names with it.
					others := r.origins(complaint{Diagnostic: r.firstIn(file, name).Diagnostic, kind: unknownName, name: name})
					i := slices.IndexFunc(others, func(other origin) bool { return other.module == module })
					if i < 0 {
						continue
					}
					b = others[i].binding
				}
				draft = draft.edited([]edit{r.now.lang.addImport(draft, draft.source(file), module, b)})
			}
		}
		fix := candidate{summary: fmt.Sprintf("Import %s from %s", c.name, o.module), draft: draft}
		fix.settled, fix.doubt = r.judgeOrigin(c, o)
		if len(origins) > mostGuesses && !fix.settled {
			fix.doubt = "many modules have " + c.name
		}
		if r.offer(fix) && fix.settled {
			return
		}
	}
}

func (r *repair) firstIn(file, name string) complaint {
	return r.all[slices.IndexFunc(r.all, func(c complaint) bool { return c.File == file && c.name == name })]
}

// judgeOrigin looks for what the tool cannot see to be wrong with an import.
func (r *repair) judgeOrigin(c complaint, o origin) (settled bool, doubt string) {
	s, unit := r.now.source(c.File), r.now.resolve(c.File, o.module)
	switch {
	case s.lang == python && r.now.loads(unit, c.File, map[string]bool{}):
		return false, fmt.Sprintf("%s imports this file, so importing it here may fail when it runs", unit)
	case r.history.relocated(c.name, r.now.provider(unit, c.name)):
		return true, ""
	case r.history.removed(c.name):
		return false, c.name + " was declared until your change"
	case c.kind == unknownName && s.variables(c.name) > 0:
		return false, c.name + " is also a variable in this file"
	}
	return false, ""
}

// loads reports whether importing one file runs an import of another.
func (t *tree) loads(from, file string, seen map[string]bool) bool {
	if from == "" || seen[from] {
		return false
	}
	seen[from] = true
	return from == file || slices.ContainsFunc(t.source(from).topImports(), func(st statement) bool {
		return t.loads(t.resolve(from, st.module), file, seen)
	})
}

// respellFor writes one file's module as another would.
func (t *tree) respellFor(file, from, module string) string {
	if unit := t.resolve(from, module); unit != "" && isRelative(module) && file != from {
		return t.lang.spell(t, file, unit, module)
	}
	return module
}

// origins lists where a name may come from, likeliest first. Of the routes to one declaration it keeps the usual one.
func (r *repair) origins(c complaint) (all []origin) {
	t, s := r.now, r.now.source(c.File)
	qualifies := len(s.selections(c.name)) > 0
	add := func(module string, b binding, weight float64) {
		unit := t.resolve(c.File, module)
		if unit == s.lang.unit(c.File) || b.name == wholeModule && !qualifies && s.lang != script {
			return
		}
		for _, st := range s.imports {
			if unit != "" && s.lang == script && t.resolve(c.File, st.module) == unit {
				module = st.module
			}
		}
		b = binding{name: b.name, local: c.name, typeOnly: b.typeOnly}
		if i := slices.IndexFunc(all, func(o origin) bool { return t.isSameModule(c.File, o.module, module) && o.name == b.name }); i >= 0 {
			all[i].weight += weight
			all[i].typeOnly = all[i].typeOnly && (b.typeOnly || weight < 1)
		} else {
			all = append(all, origin{module, b, weight})
		}
	}
	files := t.mentioning(c.name)
	slices.SortStableFunc(files, func(a, b string) int { return steps(c.File, a) - steps(c.File, b) })
	for _, file := range files {
		other := t.source(file)
		if st, b, ok := other.importOf(c.name); ok && file != c.File {
			b.typeOnly = b.typeOnly && !s.isValue(c.name)
			add(t.respellFor(c.File, file, st.module), b, 1+4/float64(1+steps(c.File, file)))
		}
	}
	for _, file := range files {
		other, unit := t.source(file), s.lang.unit(file)
		if s.lang == golang {
			if other.Is(1, c.name) {
				add(s.lang.spell(t, c.File, unit, ""), binding{}, 0.01)
			}
		} else if d, ok := other.export(c.name); ok {
			isType := other.Is(d.at-1, "interface", "type") && s.lang == script
			add(s.lang.spell(t, c.File, unit, ""), binding{name: c.name, typeOnly: isType && t.marksTypes(c.File)}, 0.6)
		} else if d, ok := other.export("default"); ok && slices.Contains(other.body(d.at)[:min(3, len(other.body(d.at)))], c.name) {
			add(s.lang.spell(t, c.File, unit, ""), binding{name: "default"}, 0.6)
		}
	}
	for line := range strings.Lines(s.lang.standard) {
		for n, word := range strings.Fields(line) {
			switch module := strings.Fields(line)[0]; {
			case n == 0 && goLocal(strings.TrimPrefix(word, "node:")) == c.name && qualifies:
				add(module, binding{}, 0.5)
			case n > 0 && word == c.name:
				add(module, binding{name: word}, 0.5)
			}
		}
	}
	for n, fix := range r.toolFixes(c.Diagnostic) {
		for _, f := range fix.Files {
			if st, b, ok := parse(f.Path, f.After).importOf(c.name); ok && f.Path == c.File && c.kind == unknownName {
				add(st.module, b, 0.4/float64(n+1))
			}
		}
	}
	for i, o := range all {
		all[i].weight *= float64(1 + score(slices.ContainsFunc(s.imports, func(st statement) bool { return st.module == o.module })))
	}
	slices.SortStableFunc(all, func(a, b origin) int { return cmp.Compare(b.weight, a.weight) })
	seen := map[string]bool{"": false}
	return slices.DeleteFunc(all, func(o origin) bool {
		provider := t.provider(t.resolve(c.File, o.module), o.name)
		again := seen[provider]
		seen[provider] = provider != ""
		return again
	})
}

func (t *tree) isSameModule(from, a, b string) bool {
	return cmp.Or(t.resolve(from, a), strings.TrimPrefix(a, "node:")) == cmp.Or(t.resolve(from, b), strings.TrimPrefix(b, "node:"))
}

// isValue reports whether a script plainly uses a name as more than a type.
func (s *source) isValue(name string) bool {
	return slices.ContainsFunc(s.uses(name), func(i int) bool {
		return s.Is(s.AfterAngles(i+1), "(") || s.Is(i+1, ".") && !isUpper(s.Text(i + 2)[:min(1, len(s.Text(i+2)))]) ||
			s.Is(i-1, "new", "instanceof") || s.Is(i-1, "extends") && s.Is(i-3, "class")
	})
}

// marksTypes reports whether a file or its neighbours write "import type".
func (t *tree) marksTypes(file string) bool {
	return strings.Contains(path.Ext(file), "ts") && slices.ContainsFunc(t.neighbours(file), func(file string) bool {
		return slices.ContainsFunc(t.source(file).topImports(), func(st statement) bool {
			return slices.ContainsFunc(st.bindings, func(b binding) bool { return b.typeOnly })
		})
	})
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
			if _, doubt := r.judgeOrigin(c, origin{module: module}); doubt != "" {
				fix.doubt = doubt
			}
		}
		r.offer(fix)
	}
}

// importNamed returns the import that asks a module for a name.
func (s *source) importNamed(name string) (statement, binding, bool) {
	for _, st := range s.imports {
		if i := slices.IndexFunc(st.bindings, func(b binding) bool { return b.name == name }); i >= 0 {
			return st, st.bindings[i], true
		}
	}
	return statement{}, binding{}, false
}

// dropImports removes the imports that Go will not compile without a use for.
func (r *repair) dropImports() {
	var edits []edit
	for _, c := range r.lead {
		s := r.now.source(c.File)
		for _, st := range s.imports {
			if c.kind == unusedImport && st.module == c.module && s.line(st.last) == c.Line {
				if open := s.Around(st.first); open == st.first-1 && s.Partner(open) == st.last+1 {
					st.first, st.last = open-1, st.last+1
				}
				edits = append(edits, s.remove(st.first, st.last))
			}
		}
	}
	if len(edits) > 0 {
		draft := r.now.edited(edits)
		r.offer(candidate{summary: "Remove the unused import of " + r.lead[0].module, draft: draft, doubt: r.dropsNewCode(draft)})
	}
}
