package quickfix

import (
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/pathname"
)

// pythonScope is a class or a function that a line is in.
type pythonScope struct {
	indent int
	class  string // "" for a function
}

func readPython(s *source) {
	var scopes []pythonScope
	for first := 0; first < s.Len(); {
		end := s.Next(first)
		for end < s.Len() && !s.Is(end-1, ";") && (!s.At(end).First || s.Is(end-1, `\`)) {
			end = s.Next(end)
		}
		indent := len(s.indent(first))
		scopes = slices.DeleteFunc(scopes, func(scope pythonScope) bool { return scope.indent >= indent })
		if s.Is(first, "import", "from") {
			s.pythonImport(first, end, len(scopes) == 0)
		} else {
			s.declarePython(first, end, scopes)
		}
		if s.Is(first, "class") {
			scopes = append(scopes, pythonScope{indent, s.Text(first + 1)})
		} else if s.Is(first+score(s.Is(first, "async")), "def") {
			scopes = append(scopes, pythonScope{indent: indent})
		}
		first = end
	}
}

// pythonImport reads "from a import b, c" as one statement, and "import a, b" as two.
func (s *source) pythonImport(first, end int, top bool) {
	dotted := func(i int) (st statement, next int) {
		for next = i; next < end && !s.Is(next, "import", "as", ",", ";"); {
			next++
		}
		span := outline.Span{Start: s.At(i).Start, End: max(s.At(i).Start, s.At(next-1).End)}
		return statement{module: span.In(s.Src), spec: span, first: first, last: end - 1, exported: top}, next
	}
	if s.Is(first, "import") {
		for i := first + 1; i < end; i += 2 {
			st, next := dotted(i)
			b := binding{local: s.Text(i), first: i, last: next - 1}
			if s.Is(next, "as") {
				b.local, b.last = s.Text(next+1), next+1
			}
			st.bindings, i = []binding{b}, max(i, b.last)
			s.imports = append(s.imports, st)
		}
		return
	}
	st, keyword := dotted(first + 1)
	for i := keyword + 1; i < end; i++ {
		if s.IsWord(i) || s.Is(i, "*") {
			last := i + 2*score(s.Is(i+1, "as"))
			st.bindings, i = append(st.bindings, binding{name: s.Text(i), local: s.Text(last), first: i, last: last}), last
		}
	}
	s.imports = append(s.imports, st)
}

// declarePython notes what one logical line binds.
func (s *source) declarePython(first, end int, scopes []pythonScope) {
	class, inner := "", pythonScope{}
	for _, inner = range scopes {
		if inner.class != "" {
			class = inner.class
		}
	}
	assigned := first // targets come before this token
	for i := first; i < end && !s.Is(i, "lambda"); i = s.Next(i) {
		if s.Is(i, "=") {
			assigned = i
		} else if s.Is(i, ":") && !s.Is(first, "else", "try", "finally", "except") {
			if i == first+1 || i == first+3 && s.Is(first+1, ".") {
				assigned = i
			}
			break
		}
	}
	binder := -1 // the latest "for" or "lambda" whose names are being read
	for i := first; i < end; i++ {
		if s.Is(i, "for", "lambda") {
			binder = i
		} else if s.Is(i, "in", ":") {
			binder = -1
		}
		d, open := declaration{name: s.Text(i), at: i}, s.Around(i)
		target := i < assigned && s.Is(i+1, "=", ",", ":", ")") && (open < 0 || open == first)
		switch {
		case !s.IsWord(i) || i == binder:
			continue
		case s.isMember(i):
			if d.owner = class; !target || class == "" || !s.Is(i-2, "self", "cls") {
				continue
			}
		case target || s.Is(i-1, "def", "class") || i == first+1 && s.Is(first, "type"):
			d.owner, d.top, d.exported = inner.class, len(scopes) == 0, len(scopes) == 0
			for j := i + 2; s.Is(i-1, "class") && j < s.Partner(i+1); j++ {
				d.bases = append(d.bases, s.Text(j))
			}
		case binder >= 0, s.Is(i-1, "as"), s.Is(i+1, ":="), s.Is(open-2, "def") && s.Is(i-1, "(", ",", "*", "**"):
		default:
			continue
		}
		s.declarations = append(s.declarations, d)
	}
}

func isPythonKey(s *source, i int) bool {
	isPrefix := s.At(i+1).Kind == lex.String && s.At(i).End == s.At(i+1).Start
	return isPrefix || s.Is(i+1, "=") && s.Is(i-1, "(", ",")
}

// pythonPath is a module's file without its extension, or a package's folder.
func pythonPath(file string) string {
	if file = strings.TrimSuffix(file, path.Ext(file)); path.Base(file) == "__init__" {
		return path.Dir(file)
	}
	return file
}

func pythonStem(file string) string { return path.Base(pythonPath(file)) }

func pythonLastPart(module string) string { return module[strings.LastIndex(module, ".")+1:] }

func submodule(module, name string) string {
	if strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}

// pythonRoots lists the folders that a file's absolute imports may start from, innermost first.
func pythonRoots(t *tree, file string) (roots []string) {
	for dir := range pathname.FoldersAbove(file) {
		if t.filesOf(path.Join(dir, "__init__.py")) != nil {
			roots = nil
		} else {
			roots = append(roots, path.Join(dir, "src"), dir)
		}
	}
	return roots
}

func resolvePython(t *tree, from, module string) string {
	rest := strings.TrimLeft(module, ".")
	roots := []string{path.Join(from, strings.Repeat("../", len(module)-len(rest)))}
	if rest == module {
		roots = pythonRoots(t, from)
	}
	for _, root := range roots {
		base := path.Join(root, strings.ReplaceAll(rest, ".", "/"))
		for _, file := range []string{path.Join(base, "__init__.py"), base + ".py", base + ".pyi"} {
			if t.filesOf(file) != nil {
				return file
			}
		}
		if i, _ := slices.BinarySearch(t.files, base+"/"); i < len(t.files) && pathname.IsUnder(t.files[i], base) {
			return path.Join(base, "__init__.py") // a package needs no such file
		}
	}
	return ""
}

func spellPython(t *tree, from, unit, like string) string {
	if like == "" {
		like = t.usualModule(from, unit)
	}
	target, root := pythonPath(unit), "."
	for _, dir := range slices.Backward(pythonRoots(t, from)) {
		if pathname.IsUnder(target, dir) {
			root = dir
		}
	}
	absolute := relative(root, target)
	if top, _, _ := strings.Cut(absolute, "/"); !isRelative(like) || !pathname.IsUnder(from, path.Join(root, top)) {
		return strings.ReplaceAll(absolute, "/", ".")
	}
	down := strings.TrimSuffix(strings.ReplaceAll(relative(path.Dir(from), target+"/"), "../", "."), "/")
	return "." + strings.ReplaceAll(down, "/", ".")
}

func addPythonImport(t *tree, s *source, module string, b binding) edit {
	line := "from " + module + " import " + b.aliased()
	if b.name == wholeModule {
		if line = "import " + module; !strings.HasPrefix(module+".", b.local+".") {
			line += " as " + b.local
		}
	}
	// Only the imports that open the file are sure to run before the name is used.
	next := score(s.At(0).Kind == lex.String)
	if s.At(1).Kind == lex.String && isPythonKey(s, 0) {
		next = 2
	}
	var opening []statement
	for _, st := range s.topImports() {
		if st.first > next && len(opening) > 0 || s.hasWordBefore(b.local, st.first) {
			break
		}
		opening, next = append(opening, st), st.last+1
		if st.module == module && b.name != wholeModule && s.Is(st.first, "from") && !s.Is(st.last, "*") && len(st.bindings) > 0 {
			return s.addToList(st.bindings, b.name, b.aliased())
		}
	}
	if len(opening) == 0 {
		return s.firstImport(next, line)
	}
	standard := t.lang.standard
	return s.insertImport(opening, module, line, func(module string) int {
		top, _, _ := strings.Cut(module, ".")
		own := t.resolve(s.path, module) != ""
		return score(module != "__future__", module != "__future__" && (own || !slices.Contains(strings.Fields(standard), top)), own, isRelative(module))
	})
}

func (s *source) hasWordBefore(word string, token int) bool {
	return slices.ContainsFunc(s.occurrences(word), func(i int) bool {
		_, imported := s.importAt(i)
		return i < token && !imported
	})
}

// retargetPython also follows a module that is imported as a name, and one that is used by its full path.
func retargetPython(t *tree, s *source, st statement, target func(string) string) []edit {
	edits, module := respell(t, s, st, target), st.module
	if len(edits) > 0 {
		module = edits[0].text
	}
	if s.Is(st.first, "import") {
		if b := st.bindings[0]; module != st.module && !s.Is(b.last-1, "as") {
			for _, i := range s.occurrences(b.local) {
				if _, imported := s.importAt(i); !imported && !s.isMember(i) && s.Between(i, i+b.last-b.first) == st.module {
					edits = append(edits, s.replace(i, i+b.last-b.first, module))
				}
			}
		}
		return edits
	}
	for _, b := range st.bindings {
		unit := target(submodule(st.module, b.name))
		if unit == "" {
			continue
		}
		moved := binding{name: pythonStem(unit), local: b.local}
		if b.first == b.last && moved.name != b.name && !s.isTaken(moved.name) && s.variables(b.local) == 0 {
			moved.local = moved.name
			edits = append(edits, s.renameUses(b.local, moved.name)...)
		}
		parent := strings.TrimSuffix(spellPython(t, s.path, unit, st.module), moved.name)
		if strings.Trim(parent, ".") != "" {
			parent = strings.TrimSuffix(parent, ".")
		}
		line := strings.TrimPrefix("from "+parent+" import "+moved.aliased(), "from  ")
		switch {
		case parent == module:
			edits = append(edits, s.replace(b.first, b.last, moved.aliased()))
		case len(st.bindings) == 1:
			edits = append(edits, s.replace(st.first, st.last, line))
		default:
			edits = append(edits, s.removeBinding(st, b), s.insertLine(loose.LineEnd(s.Src, s.At(st.last).End), s.indent(st.first)+line))
		}
	}
	return edits
}

// listedInAll returns the strings in "__all__" that give a name.
func (s *source) listedInAll(name string) (tokens []int) {
	for _, all := range s.occurrences("__all__") {
		for n, text := range s.body(all) {
			if text == `"`+name+`"` || text == "'"+name+"'" {
				tokens = append(tokens, all+1+n)
			}
		}
	}
	return tokens
}
