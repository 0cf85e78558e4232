package module

import (
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
)

// Script summarizes JavaScript or TypeScript.
func Script(f parse.File) (s Summary) {
	r := reader{lex.Split(f.Src, f.Dialect)}
	for i, t := range r.List {
		if t.Kind != lex.Word {
			continue
		}
		if r.Is(i, "catch") && r.isEmptyHandler(i+1) {
			s.EmptyCatches++
		}
		if r.Is(i-1, ".", "?.") && !r.Are(i-2, "module", ".") {
			continue
		}
		switch r.Text(i) {
		case "export":
			s.Exports = append(s.Exports, r.esExports(i+1)...)
		case "exports":
			s.Exports = append(s.Exports, r.commonJSExports(i+1)...)
		case "import", "from", "require":
			s.Imports = append(s.Imports, r.specifier(i+1)...)
		}
	}
	return s
}

// specifier reads the name of an imported module, even if a bracket or a quote beside it is missing.
func (r reader) specifier(i int) []string {
	if r.Is(i, "(") && !r.Is(i-1, "from") {
		i++
	}
	switch t := r.At(i); {
	case t.Kind == lex.String && t.Unclosed:
		text := r.name(i)
		return []string{text[:strings.IndexAny(text+";", "; )")]}
	case t.Kind == lex.String, t.Kind == lex.Text && r.Is(i+1, ")"):
		return []string{r.name(i)}
	}
	return nil
}

// isEmptyHandler matches what follows "catch": "(e) {}", "{}" and a promise's "(() => {})".
func (r reader) isEmptyHandler(i int) bool {
	const longestHead = 16
	ofPromise := r.Is(i-2, ".")
	for depth, end := 0, i+longestHead; i < end; i++ {
		if r.Is(i, "{") && r.Is(i-1, "catch", ")", "=>") {
			return r.Is(i+1, "}") || r.Are(i+1, ";", "}")
		}
		depth += r.At(i).Nesting()
		if depth <= 0 && (ofPromise || !r.Is(i+1, "{")) {
			break
		}
	}
	return false
}

// esExports reads what follows "export".
func (r reader) esExports(i int) []string {
	for r.Is(i, "declare", "abstract", "async") || r.Are(i, "const", "enum") || r.Are(i, "type", "{") || r.Are(i, "type", "*") {
		i++
	}
	switch r.Text(i) {
	case "default", "=":
		return []string{"default"}
	case "*":
		if r.Is(i+1, "as") {
			return []string{r.name(i + 2)}
		}
		return []string{"* from " + r.name(i+2)}
	case "{":
		return r.listedNames(i + 1)
	case "const", "let", "var":
		return r.declaredNames(i + 1)
	case "function", "class", "interface", "type", "enum", "namespace", "import":
		if r.Is(i+1, "*") {
			i++
		}
		return []string{r.name(i + 1)}
	}
	return nil
}

// listedNames reads "a, b as c, type D }".
func (r reader) listedNames(i int) (names []string) {
	for ; (r.isName(i) || r.Is(i, ",")) && !r.Is(i, "export", "import", "from"); i++ {
		if r.isName(i) && !r.Is(i, "as", "type") && !r.Is(i+1, "as") {
			names = append(names, r.name(i))
		}
	}
	return names
}

// declaredNames reads "a = 1, b = 2" and "{a, b: c} = d".
func (r reader) declaredNames(i int) (names []string) {
	if r.At(i).Kind == lex.Open {
		for ; i < r.Len() && !r.Is(i, ";", "export") && (r.At(i-1).Kind != lex.Close || !r.Is(i, "=")); i++ {
			if r.IsWord(i) && !r.Is(i+1, ":") && r.Is(i-1, "{", "[", ",", ":", "...") {
				names = append(names, r.Text(i))
			}
		}
		return names
	}
	names = []string{r.Text(i)}
	for depth := 0; i < r.Len() && depth >= 0 && !r.Is(i, "export"); i++ {
		if depth == 0 && r.Is(i, ";", "const", "let", "var") {
			break
		}
		depth += r.At(i).Nesting()
		if depth == 0 && r.Is(i, ",") && r.IsWord(i+1) && r.Is(i+2, "=") {
			names = append(names, r.Text(i+1))
		}
	}
	return names
}

// commonJSExports reads what follows "exports".
func (r reader) commonJSExports(i int) []string {
	switch {
	case r.Is(i, ".") && r.Is(i+2, "="), r.Is(i, "[") && r.At(i+1).Kind == lex.String && r.Are(i+2, "]", "="):
		return []string{r.name(i + 1)}
	case r.Are(i, "=", "{"):
		return append(r.objectKeys(i+2), "default")
	case r.Is(i, "=") && r.Is(i-2, "."):
		return []string{"default"}
	}
	return nil
}

// objectKeys reads the keys of an object literal. With a bracket lost or gained the
// depth misleads, so where the keys have lines of their own it goes by indentation.
func (r reader) objectKeys(first int) (keys []string) {
	depth := 0
	for i := first; i < r.Len() && depth >= 0 && !r.Are(i, "exports", "="); i++ {
		if indent := r.indent(first); indent > 0 && r.At(i).First {
			depth = r.indent(i) - indent
			if depth < 0 {
				break
			}
			if r.At(i).Kind == lex.Close {
				depth++
			}
		}
		if depth == 0 && (r.Is(i-1, "{", ",") || r.At(i).First && r.At(i-1).Kind != lex.Punct) {
			key := i
			for r.Is(key, "*") || r.Is(key, "async", "get", "set") && (r.isName(key+1) || r.Is(key+1, "*")) {
				key++
			}
			if r.isName(key) {
				keys = append(keys, r.name(key))
			}
		}
		depth += r.At(i).Nesting()
		if r.indent(first) > 0 {
			depth = max(depth, 0)
		}
	}
	return keys
}
