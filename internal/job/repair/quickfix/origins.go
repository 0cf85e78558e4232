package quickfix

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/words"
)

// origin is somewhere that a name can be imported from.
type origin struct {
	module string // as the file that lacks it would write it
	binding
	// weight is 1 or more for each file that imports it so, and less for other evidence.
	weight float64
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
		for _, st := range s.topImports() {
			if unit != "" && t.resolve(c.File, st.module) == unit {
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
	// The tool may search every installed package, which is slow, and no match for the project's own habit.
	if c.kind == unknownName && !slices.ContainsFunc(all, func(o origin) bool { return o.weight >= 1 }) {
		fixes = r.toolFixes(c.Diagnostic)
	}
	for n, fix := range fixes {
		for _, f := range fix.Files {
			if st, b, ok := parse(f.Path, f.After).importOf(c.name); ok && f.Path == c.File {
				add(st.module, b, 0.4/float64(n+1))
			}
		}
	}
	rank := func(o origin) float64 {
		return o.weight * float64(1+score(slices.ContainsFunc(s.imports, func(st statement) bool { return st.module == o.module })))
	}
	slices.SortStableFunc(all, func(a, b origin) int { return cmp.Compare(rank(b), rank(a)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(o origin) bool {
		provider := t.provider(t.resolve(c.File, o.module), o.name)
		again := seen[provider]
		seen[provider] = provider != ""
		return again
	})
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
	case unit == "" && o.weight < 1 && o.name != wholeModule && slices.Equal(words.Split(c.name), []string{c.name}):
		return false, c.name + " may be a variable that is not yet declared"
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
