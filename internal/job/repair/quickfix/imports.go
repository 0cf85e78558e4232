package quickfix

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/diff"
)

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
	return !declared && !s.hasImport(name) && len(s.uses(name))+len(s.listedInAll(name)) > 0 && (s.variables(name) == 0 || s.lang == script)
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
				// Without Python's "annotations", a type is unknown above its declaration.
				allowsForward := st.module == "__future__" && slices.ContainsFunc(unknown, is.isTaken)
				if isUnknown(b) || allowsForward || is.isUnbound(b.local) && (len(unknown) == 0 || slices.ContainsFunc(st.bindings, isUnknown)) {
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
		silences := Silences([]diff.File{{Path: s.path, Before: s.Src, After: merged}}) != nil // by a comment on that line
		if back := parse(s.path, merged); !silences && back.hasImport(b.local) && len(back.imports) > len(s.imports) && (s.lang != golang || len(s.imports) > 0 || was.Around(st.first) < 0) {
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
