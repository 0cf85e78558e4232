package quickfix

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/module"
	"mechanic/internal/text/pathname"
)

var scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs"}

// compiledExtensions are what imports write for the files that TypeScript compiles.
var compiledExtensions = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}

func withoutExtension(file string) string {
	if ext := path.Ext(file); slices.Contains(scriptExtensions, ext) {
		return strings.TrimSuffix(strings.TrimSuffix(file, ext), ".d")
	}
	return file
}

func scriptStem(file string) string {
	return path.Base(strings.TrimSuffix(withoutExtension(file), "/index"))
}

func isRelative(module string) bool { return strings.HasPrefix(module, ".") }

// alias is a start of a module that stands for a folder.
type alias struct{ prefix, dir string }

// aliasesFor reads the paths and baseUrl of the nearest settings that have any.
func (t *tree) aliasesFor(file string) []alias {
	for dir := range pathname.FoldersAbove(file) {
		if _, ok := t.aliases[dir]; !ok {
			t.aliases[dir] = nil
			for _, options := range module.ReadCompilerOptions(dir, t.read) {
				t.aliases[dir] = append(t.aliases[dir], aliasesIn(dir, options)...)
			}
		}
		if len(t.aliases[dir]) > 0 {
			return t.aliases[dir]
		}
	}
	return nil
}

func aliasesIn(dir string, options module.CompilerOptions) (aliases []alias) {
	for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(options.Paths))) { // "@/ui/*" goes before "@/*"
		for _, target := range options.Paths[pattern] {
			if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
				aliases = append(aliases, alias{prefix, path.Join(dir, options.BaseURL, strings.TrimSuffix(target, "*"))})
			}
		}
	}
	if options.BaseURL != "" {
		aliases = append(aliases, alias{"", path.Join(dir, options.BaseURL)})
	}
	return aliases
}

func resolveScript(t *tree, from, module string) string {
	aliases := []alias{{"", path.Dir(from)}}
	if !isRelative(module) {
		aliases = t.aliasesFor(from)
	}
	for _, a := range aliases {
		rest, ok := strings.CutPrefix(module, a.prefix)
		if !ok {
			continue
		}
		file := path.Join(a.dir, rest)
		for _, base := range []string{withoutExtension(file), path.Join(file, "index")} {
			for _, ext := range slices.Concat(scriptExtensions, []string{".d.ts"}) {
				if t.filesOf(base+ext) != nil {
					return base + ext
				}
			}
		}
		if path.Ext(file) != "" && t.read(file) != nil { // a style sheet, say
			return file
		}
	}
	return ""
}

func spellScript(t *tree, from, unit, like string) string {
	like = cmp.Or(like, t.usualModule(from, unit))
	target := unit
	switch ext := path.Ext(like); {
	case languageOf(unit) != script || compiledExtensions[ext] != "":
	case slices.Contains(scriptExtensions, ext):
		target = withoutExtension(unit) + cmp.Or(compiledExtensions[path.Ext(unit)], path.Ext(unit))
	default:
		target = withoutExtension(unit)
	}
	module := relative(path.Dir(from), target)
	if !strings.HasPrefix(module, "../") {
		module = "./" + module
	}
	for _, a := range t.aliasesFor(from) {
		if like != "" && !isRelative(like) && strings.HasPrefix(like, a.prefix) && pathname.IsUnder(target, a.dir) {
			module = a.prefix + relative(a.dir, target)
			break
		}
	}
	if path.Base(like) == "index" {
		return module
	}
	return strings.TrimSuffix(module, "/index")
}

// neighbours lists a file and then the others, nearest first.
func (t *tree) neighbours(file string) []string {
	const enough = 30
	if t.near[file] == nil {
		away := func(other string) int { return steps(file, other) + score(other != file) }
		near := slices.SortedStableFunc(slices.Values(t.files), func(a, b string) int { return away(a) - away(b) })
		t.near[file] = near[:min(len(near), enough)]
	}
	return t.near[file]
}

// usualModule is how a file, or failing that a neighbour, imports the file that is nearest to a unit.
func (t *tree) usualModule(from, unit string) (module string) {
	for _, file := range t.neighbours(from) {
		nearest := 0
		for _, st := range t.source(file).imports {
			if found := t.resolve(file, st.module); languageOf(found) == t.lang && (module == "" || steps(unit, found) < nearest) {
				module, nearest = st.module, steps(unit, found)
			}
		}
		if module != "" {
			break
		}
	}
	return module
}

// topImports leaves out re-exports, and the modules that are only named in calls.
func (s *source) topImports() []statement {
	return slices.DeleteFunc(slices.Clone(s.imports), func(st statement) bool {
		return st.passing || !s.IsWord(st.first) || s.Around(st.first) >= 0 || s.indent(st.first) != ""
	})
}

func addScriptImport(t *tree, s *source, module string, b binding) edit {
	own := s.topImports()
	for _, st := range own {
		named := slices.DeleteFunc(slices.Clone(st.bindings), func(b binding) bool { return s.Around(b.first) < st.first })
		allTypes := s.Is(st.first+1, "type")
		if st.module != module || len(named) == 0 || b.name == wholeModule || b.name == "default" || allTypes && !b.typeOnly {
			continue
		}
		text := b.aliased()
		if b.typeOnly && !allTypes {
			text = "type " + text
		}
		return s.addToList(named, b.name, text)
	}
	line := scriptStyleOf(t, s).line(module, b)
	if len(own) > 0 {
		return s.insertImport(own, module, line, func(module string) int { return score(t.resolve(s.path, module) != "", isRelative(module)) })
	}
	first := 0
	for s.At(first).Kind == lex.String { // "use client" and its kind
		first += 1 + score(s.Is(first+1, ";"))
	}
	return s.firstImport(first, line)
}

// scriptStyle is how a project writes an import.
type scriptStyle struct {
	quote, end, padding string
	require             bool
}

func scriptStyleOf(t *tree, s *source) scriptStyle {
	for _, file := range t.neighbours(s.path) {
		model := t.source(file)
		if imports := model.topImports(); len(imports) > 0 {
			st := imports[0]
			style := scriptStyle{quote: string(model.Src[st.spec.Start-1]), padding: " ", require: !model.Is(st.first, "import")}
			if model.Is(st.last, ";") {
				style.end = ";"
			}
			for _, st := range imports {
				if n := len(st.bindings); n > 0 && model.Src[model.At(st.bindings[n-1].last).End] == '}' {
					style.padding = ""
				}
			}
			return style
		}
	}
	return scriptStyle{quote: `"`, end: ";", padding: " ", require: path.Ext(s.path) == ".cjs"}
}

func (style scriptStyle) line(module string, b binding) string {
	clause, module := "{"+style.padding+b.aliased()+style.padding+"}", style.quote+module+style.quote
	switch {
	case b.name == "default", b.name == wholeModule && style.require:
		clause = b.local
	case b.name == wholeModule:
		clause = "* as " + b.local
	}
	if style.require {
		return "const " + strings.Replace(clause, " as ", ": ", 1) + " = require(" + module + ")" + style.end
	}
	if b.typeOnly {
		clause = "type " + clause
	}
	return "import " + clause + " from " + module + style.end
}
