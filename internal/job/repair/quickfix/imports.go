package quickfix

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/diff"
)

// origin is somewhere that a name can be imported from.
type origin struct {
	module string // as the file that lacks it would write it
	binding
	weight float64
}

// missing lists, for each of the Lead's files, the names that are unknown in it.
func (r *repair) missing() map[string][]string {
	names := map[string][]string{}
	for _, c := range r.lead {
		names[c.File] = nil
	}
	for _, c := range r.all {
		if known, inLead := names[c.File]; inLead && c.kind == unknownName && !slices.Contains(known, c.name) {
			names[c.File] = append(known, c.name)
		}
	}
	return names
}

// isUnbound reports whether a file uses a name that it neither imports nor declares. If the tool
// does not complain, the name has fallen to a global, as a lost "Node" or "Request" does.
func (s *source) isUnbound(name string) bool {
	_, declared := s.declaration(func(d declaration) bool { return d.name == name && d.top && !d.listed })
	return !declared && !s.hasImport(name) && len(s.uses(name)) > 0 && (s.variables(name) == 0 || s.lang == script)
}

// restoreImports puts back the imports that the files had for the names that they still use.
func (r *repair) restoreImports() {
	c := candidate{draft: r.now, settled: true}
	var restored []string
	for file, unknown := range r.missing() {
		was, is := r.history.before(file), r.now.source(file)
		isUnknown := func(b binding) bool { return slices.Contains(unknown, b.local) }
		for _, st := range was.imports {
			var wanted []string
			for _, b := range st.bindings {
				if isUnknown(b) || is.isUnbound(b.local) && (len(unknown) == 0 || slices.ContainsFunc(st.bindings, isUnknown)) {
					wanted = append(wanted, b.local)
				}
			}
			for _, b := range st.bindings {
				s := c.draft.source(file)
				if st.passing || !slices.Contains(wanted, b.local) || s.hasImport(b.local) && (was.indent(st.first) == "" || len(s.imports) >= len(was.imports)) {
					continue
				}
				if len(unknown) == 0 {
					c.doubt = "you may mean the global " + b.local
				}
				if slices.ContainsFunc(r.history.swaps, func(s swap) bool { return s.file == file && b.first <= s.was && s.was <= b.last }) {
					c.settled, c.doubt = false, "you have put another import in place of "+b.local
				}
				c.draft, restored = c.draft.edited([]edit{restoreImport(c.draft, s, was, st, b, wanted)}), append(restored, b.local)
			}
		}
		if c.draft != r.now && slices.EqualFunc(bytes.Fields(c.draft.read(file)), bytes.Fields(was.Src), bytes.Equal) {
			c.draft = c.draft.with(analysis.Buffers{file: was.Src}) // with the blank lines that went too
		}
	}
	if len(restored) > 0 {
		c.summary = "Restore the import of " + slices.Min(restored)
		if others := len(slices.Compact(slices.Sorted(slices.Values(restored)))) - 1; others > 0 {
			c.summary += fmt.Sprintf(", and %d more", others)
		}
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
	if r.now.lang.addImport == nil {
		return
	}
	c, missing := r.lead[0], r.missing()
	for file := range missing {
		missing[file] = append(missing[file], r.shadowedByGlobals(file)...)
	}
	if i := slices.IndexFunc(r.all, func(other complaint) bool { return other.File == c.File && other.kind == unknownName }); c.kind != unknownName && i >= 0 {
		c = r.all[i]
	} else if c.kind != unknownName {
		if len(missing[c.File]) == 0 {
			return
		}
		c.name = missing[c.File][0]
	}
	origins := r.origins(c)
	for _, o := range origins[:min(len(origins), mostGuesses)] {
		fix := candidate{summary: fmt.Sprintf("Import %s from %s", c.name, o.module), draft: r.now}
		for _, file := range slices.Sorted(maps.Keys(missing)) {
			module := r.now.respellFor(file, c.File, o.module)
			for _, name := range missing[file] {
				b, supplied := o.binding, true
				if name != c.name { // A lost line takes all of its names with it.
					b, supplied = r.bindingFrom(file, module, name)
				}
				if supplied {
					fix.draft = fix.draft.edited([]edit{r.now.lang.addImport(fix.draft, fix.draft.source(file), module, b)})
				}
			}
		}
		fix.settled, fix.doubt = r.judgeOrigin(c, o)
		if len(origins) > mostGuesses && !fix.settled {
			fix.doubt = "many modules have " + c.name
		}
		if r.offer(fix) && fix.settled {
			return
		}
	}
}

// shadowedByGlobals lists the project's own names that a file's errors speak of, and that it has not imported.
func (r *repair) shadowedByGlobals(file string) (names []string) {
	s, seen := r.now.source(file), map[string]bool{}
	for _, c := range r.all {
		seen[c.name] = seen[c.name] || c.kind == unknownName
	}
	for _, c := range r.all {
		for word := range wordsIn([]byte(c.Message)) {
			exports := func(file string) bool {
				_, ok := r.now.source(file).export(word)
				return ok
			}
			if c.File == file && !seen[word] && s.lang == script && isUpper(word[:1]) && s.isUnbound(word) && slices.ContainsFunc(r.now.mentioning(word), exports) {
				names = append(names, word)
			}
			seen[word] = seen[word] || c.File == file
		}
	}
	return names
}

// bindingFrom returns how a file would import a name from a module, if the module has it.
func (r *repair) bindingFrom(file, module, name string) (binding, bool) {
	t := r.now
	provider := t.provider(t.resolve(file, module), name)
	for _, o := range r.origins(complaint{Diagnostic: diagnostic.Diagnostic{File: file}, kind: other, name: name}) {
		if t.isSameModule(file, o.module, module) || provider != "" && provider == t.provider(t.resolve(file, o.module), o.name) {
			return o.binding, true
		}
	}
	return binding{}, false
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
	case c.kind != unknownName && !s.hasImport(c.name):
		return false, "you may mean the global " + c.name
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
		if unit != "" && languageOf(unit) == s.lang && slices.ContainsFunc(s.imports, func(st statement) bool { return t.resolve(c.File, st.module) != "" }) {
			module = s.lang.spell(t, c.File, unit, "")
		}
		for _, st := range s.imports {
			if unit != "" && !st.passing && t.resolve(c.File, st.module) == unit {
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
			case n == 0 && goLocal(strings.TrimPrefix(word, "node:")) == c.name && qualifies && (s.lang != python || word == c.name):
				add(module, binding{}, 0.5)
			case n > 0 && word == c.name:
				add(module, binding{name: word}, 0.5)
			}
		}
	}
	var fixes []analysis.Fix
	if c.kind == unknownName {
		fixes = r.toolFixes(c.Diagnostic)
	}
	for n, fix := range fixes {
		for _, f := range fix.Files {
			if st, b, ok := parse(f.Path, f.After).importOf(c.name); ok && f.Path == c.File {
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
			_, doubt := r.judgeOrigin(c, origin{module: module})
			fix.doubt = cmp.Or(fix.doubt, doubt)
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
