package quickfix

import (
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// readScript finds the imports and declarations of JavaScript or TypeScript.
func readScript(s *source) {
	owners := map[int]string{} // by the brace that opens their members
	for i := 0; i < s.Len(); i++ {
		if !s.IsWord(i) {
			continue
		}
		if st, ok := s.scriptImport(i); ok {
			s.imports, i = append(s.imports, st), st.last
		} else if !s.Is(i-1, ".", "?.") {
			s.declareScript(i, owners)
		}
	}
}

// scriptImport reads the import that starts at a token.
func (s *source) scriptImport(i int) (st statement, ok bool) {
	spec := -1
	switch {
	case s.Is(i, "import", "require", "mock", "doMock", "unmock", "requireActual", "importActual", "URL") && s.Is(i+1, "("):
		if s.At(i+2).Kind == lex.String {
			return s.statementAt(i+2, i+2, i+2), true
		}
	case s.isMember(i):
	case s.Is(i, "module") && s.Is(i-1, "declare") && s.At(i+1).Kind == lex.String:
		return s.statementAt(i+1, i+1, i+1), true
	case s.Is(i, "const", "let", "var"):
		if j := s.Next(i + 1); s.Is(j, "=") && s.Is(j+1, "require") && s.Is(j+4, ")") && !s.Is(j+5, ".", "(", "[") {
			spec = j + 3
		}
	case s.Is(i, "import") && !s.Is(i+1, "."), s.Is(i, "export") && s.Is(i+1+score(s.Is(i+1, "type")), "{", "*"):
		spec = i + 1
		for s.IsWord(spec) && !s.Is(spec, "import", "export") || s.Is(spec, ",", "*", "{") {
			spec = s.Next(spec)
		}
		if spec > i+1 && !s.Is(spec-1, "from") {
			return st, false
		}
	}
	if s.At(spec).Kind != lex.String {
		return st, false
	}
	last := spec + score(s.Is(spec-1, "("))
	if s.Is(last+1, "with", "assert") && s.Is(last+2, "{") {
		last = s.Partner(last + 2)
	}
	st = s.statementAt(i, last+score(s.Is(last+1, ";") && !s.At(last+1).First), spec)
	st.exported = s.Is(i, "export")
	st.passing = st.exported
	st.bindings = s.scriptBindings(i, spec-1)
	return st, true
}

// statementAt is an import whose module is a string.
func (s *source) statementAt(first, last, spec int) statement {
	span := outline.Span{Start: s.At(spec).Start + 1, End: max(s.At(spec).Start+1, s.At(spec).End-1)}
	return statement{module: span.In(s.Src), spec: span, first: first, last: last}
}

// scriptBindings reads the names between an import's keyword and its "from" or "=".
func (s *source) scriptBindings(keyword, end int) (bindings []binding) {
	allTypes := s.Is(keyword+1, "type") && keyword+2 < end && !s.Is(keyword+2, ",")
	for i := keyword + 1 + score(allTypes); i < end && !s.Is(i, "="); i++ {
		if !s.IsWord(i) && !s.Is(i, "*") {
			continue
		}
		b := binding{first: i, typeOnly: allTypes}
		if s.Is(i, "type") && s.IsWord(i+1) && !s.Is(i+1, "as") && i+1 < end {
			i, b.typeOnly = i+1, true
		}
		b.name, b.local = s.Text(i), s.Text(i)
		switch braced := s.Around(i) > keyword; {
		case s.Is(i+1, "as", ":"):
			if i, b.local = i+2, s.Text(i+2); b.name == everything {
				b.name = wholeModule
			}
		case !braced && s.Is(keyword, "import"):
			b.name = "default"
		case !braced && b.name != everything:
			b.name = wholeModule
		}
		b.last = i
		bindings = append(bindings, b)
	}
	return bindings
}

var scriptModifiers = []string{
	"public", "private", "protected", "static", "readonly", "abstract", "override", "declare", "async", "get", "set", "accessor", "*", "#",
}

// declareScript notes the word at i if it is being declared.
func (s *source) declareScript(i int, owners map[int]string) {
	d := declaration{name: s.Text(i), at: i}
	around, keyword := s.Around(i), i-1-score(s.Is(i-1, "*"))
	switch {
	case s.Is(i, "default") && s.Is(i-1, "export"):
		d.top, d.exported = true, true
	case s.Is(i, "extends", "implements", "enum"):
		return
	case s.Is(keyword, "function", "class", "const", "let", "var", "enum") && !s.isMember(keyword) && !s.Is(keyword-1, "as"),
		s.Is(keyword, "interface", "namespace", "type") && !s.At(i).First && s.Is(i+1, "=", "<", "{", "extends"):
		d.top, d.exported = around < 0, s.isExported(keyword)
		if open := s.membersOf(i); open >= 0 {
			owners[open] = d.name
			for j := s.AfterAngles(i + 1); j < open; j++ {
				d.bases = append(d.bases, s.Text(j))
			}
		}
	case s.Is(around, "{") && s.Is(around-1-score(s.Is(around-1, "type")), "export"):
		if !s.Is(i+1, ",", "}") {
			return
		}
		d.top, d.exported, d.listed = true, true, true
	case owners[around] != "" && s.startsMember(i):
		d.owner = owners[around]
	case s.Is(around-1, "constructor") && s.Is(i-1, scriptModifiers...) && s.Is(i+1, ":", "?", "=", ",", ")"):
		s.declarations = append(s.declarations, declaration{name: d.name, at: i, owner: owners[s.Around(around)]})
	case s.Is(i+1, "=>") && !s.Is(i-1, ":"):
	default:
		pattern, ok := s.patternOf(i)
		if !ok {
			return
		}
		d.top = !s.Is(pattern, "(") && s.Around(pattern) < 0
		d.exported = d.top && s.isExported(pattern-1)
	}
	s.declarations = append(s.declarations, d)
}

func (s *source) isExported(keyword int) bool {
	top := s.Around(keyword) < 0
	for s.Is(keyword-1, "async", "abstract", "declare", "const") {
		keyword--
	}
	return top && s.Is(keyword-1, "export")
}

// membersOf returns the brace that opens the members of the type or object that is named at i, or -1.
func (s *source) membersOf(i int) int {
	j := s.AfterAngles(i + 1)
	switch {
	case s.Is(i-1, "class", "interface", "enum"):
		for j < s.Len() && !s.Is(j, "{", ";") {
			j = max(s.AfterAngles(j), s.Next(j))
		}
	case s.Is(j, "="):
		j++
	default:
		return -1
	}
	if !s.Is(j, "{") {
		return -1
	}
	return j
}

func (s *source) startsMember(i int) bool {
	starts := s.Is(i-1, "{", ";", ",", "}") || s.Is(i-1, scriptModifiers...) || s.At(i).First && (s.At(i-1).Kind != lex.Punct || s.Is(i-1, ">"))
	return starts && (s.Is(i+1, "(", "<", ":", "?", "=", ";", "!", ",", "}") || s.At(i+1).First)
}

// patternOf returns the bracket that opens the parameters or the destructuring in which a word is bound.
func (s *source) patternOf(i int) (open int, ok bool) {
	open = s.Around(i)
	inParameters := s.Is(open, "(")
	switch {
	case inParameters && s.Is(i-1, "(", ",", "...") && s.Is(i+1, ":", "?", "=", ",", ")"):
	case !inParameters && s.Is(i-1, "{", "[", ",", ":", "...") && s.Is(i+1, "=", ",", "}", "]"):
	default:
		return open, false
	}
	for s.Is(open, "{", "[") && !s.Is(open-1, "const", "let", "var") {
		if !s.Is(open-1, "(", "{", "[", ",") && (!s.Is(open-1, ":") || s.Is(s.Around(open), "(")) {
			return open, false
		}
		open = s.Around(open)
	}
	if !s.Is(open, "(") {
		return open, s.Is(open, "{", "[")
	}
	after := s.Next(open)
	typed := s.Is(after, ":") && s.At(after).Start == s.At(after-1).End
	return open, s.Is(after, "=>") || (typed || s.Is(after, "{")) && !s.Is(open-1, "if", "while", "for", "switch")
}

func isScriptKey(s *source, i int) bool {
	around := s.Around(i)
	if s.At(around).Kind == lex.Tag {
		return s.At(i-1).Kind != lex.Tag // an attribute
	}
	if !s.Is(i-1, "{", "[", "(", ",", ";", "}") && !s.Is(i-1, scriptModifiers...) && !s.At(i).First {
		return false
	}
	isMethod := s.Is(around, "{") && (s.Is(i+1, "<") || s.Is(i+1, "(") && s.Is(s.Next(i+1), "{", ":"))
	return isMethod || s.Is(i+1+score(s.Is(i+1, "?")), ":") || s.Is(i+1, "?") && s.Is(i+2, "(")
}

// isShorthand reports whether a word is both a key and a variable, as in "{ name }".
func (s *source) isShorthand(i int) bool {
	open := s.Around(i)
	if s.lang != script || !s.Is(open, "{") || !s.Is(i-1, "{", ",") || s.At(s.Around(open)).Kind == lex.Tag {
		return false
	}
	_, imported := s.importAt(i)
	_, bound := s.patternOf(i)
	return (s.Is(i+1, ",", "}") || bound) && !imported && !s.Is(open-1, "export", "type") && !s.Is(open-2, "enum")
}
