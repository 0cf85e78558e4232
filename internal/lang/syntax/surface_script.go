package syntax

import (
	"strings"

	"mechanic/internal/lang/lex"
)

func scriptSurface(r reader) (s Surface) {
	for i, t := range r.tokens {
		if t.Kind != lex.Word {
			continue
		}
		if r.are(i, "catch") && r.isEmptyHandler(i+1) {
			s.EmptyCatches++
		}
		if r.isAny(i-1, ".", "?.") && !r.are(i-2, "module", ".") {
			continue
		}
		switch r.text(i) {
		case "export":
			s.Exports = append(s.Exports, r.moduleExports(i+1)...)
		case "exports":
			s.Exports = append(s.Exports, r.commonExports(i+1)...)
		case "import", "from", "require":
			s.Imports = append(s.Imports, r.specifier(i+1)...)
		}
	}
	return s
}

// specifier allows for a slip on either side of it: a lost bracket, a lost quote.
func (r reader) specifier(i int) []string {
	if r.are(i, "(") && !r.are(i-1, "from") {
		i++
	}
	switch t := r.at(i); {
	case t.Kind == lex.String && t.Unclosed:
		text := r.name(i)
		return []string{text[:strings.IndexAny(text+";", "; )")]}
	case t.Kind == lex.String, t.Kind == lex.Text && r.are(i+1, ")"):
		return []string{r.name(i)}
	}
	return nil
}

// isEmptyHandler matches what follows "catch": "(e) {}", "{}" and a promise's "(() => {})".
func (r reader) isEmptyHandler(i int) bool {
	const longestHead = 16
	ofPromise := r.are(i-2, ".")
	for depth, end := 0, i+longestHead; i < end; i++ {
		if r.are(i, "{") && r.isAny(i-1, "catch", ")", "=>") {
			return r.are(i+1, "}") || r.are(i+1, ";", "}")
		}
		if depth += nesting(r.at(i)); depth <= 0 && (ofPromise || !r.are(i+1, "{")) {
			break
		}
	}
	return false
}

// moduleExports reads what follows "export".
func (r reader) moduleExports(i int) []string {
	for r.isAny(i, "declare", "abstract", "async") || r.are(i, "const", "enum") || r.are(i, "type", "{") || r.are(i, "type", "*") {
		i++
	}
	switch r.text(i) {
	case "default", "=":
		return []string{"default"}
	case "*":
		if r.are(i+1, "as") {
			return []string{r.name(i + 2)}
		}
		return []string{"* from " + r.name(i+2)}
	case "{":
		return r.listedNames(i + 1)
	case "const", "let", "var":
		return r.declaredNames(i + 1)
	case "function", "class", "interface", "type", "enum", "namespace", "import":
		if r.are(i+1, "*") {
			i++
		}
		return []string{r.name(i + 1)}
	}
	return nil
}

// listedNames reads "a, b as c, type D }".
func (r reader) listedNames(i int) (names []string) {
	for ; (r.isName(i) || r.are(i, ",")) && !r.isAny(i, "export", "import", "from"); i++ {
		if r.isName(i) && !r.isAny(i, "as", "type") && !r.are(i+1, "as") {
			names = append(names, r.name(i))
		}
	}
	return names
}

// declaredNames reads "a = 1, b = 2" and "{a, b: c} = d".
func (r reader) declaredNames(i int) (names []string) {
	if r.at(i).Kind == lex.Open {
		for ; i < len(r.tokens) && !r.isAny(i, ";", "export") && (r.at(i-1).Kind != lex.Close || !r.are(i, "=")); i++ {
			if r.at(i).Kind == lex.Word && !r.are(i+1, ":") && r.isAny(i-1, "{", "[", ",", ":", "...") {
				names = append(names, r.text(i))
			}
		}
		return names
	}
	names = []string{r.text(i)}
	for depth := 0; i < len(r.tokens) && depth >= 0 && !r.are(i, "export"); i++ {
		if depth == 0 && r.isAny(i, ";", "const", "let", "var") {
			break
		}
		if depth += nesting(r.at(i)); depth == 0 && r.are(i, ",") && r.at(i+1).Kind == lex.Word && r.are(i+2, "=") {
			names = append(names, r.text(i+1))
		}
	}
	return names
}

// nesting is how t changes the depth of brackets.
func nesting(t lex.Token) int {
	switch t.Kind {
	case lex.Open:
		return 1
	case lex.Close:
		return -1
	}
	return 0
}

// commonExports reads what follows "exports".
func (r reader) commonExports(i int) []string {
	switch {
	case r.are(i, ".") && r.are(i+2, "="), r.are(i, "[") && r.at(i+1).Kind == lex.String && r.are(i+2, "]", "="):
		return []string{r.name(i + 1)}
	case r.are(i, "=", "{"):
		return append(r.objectKeys(i+2), "default")
	case r.are(i, "=") && r.are(i-2, "."):
		return []string{"default"}
	}
	return nil
}

// objectKeys reads the keys of an object literal. With a bracket lost or gained the
// depth misleads, so where the keys have lines of their own it goes by indentation.
func (r reader) objectKeys(first int) (keys []string) {
	depth := 0
	for i := first; i < len(r.tokens) && depth >= 0 && !r.are(i, "exports", "="); i++ {
		if indent := r.indent(first); indent > 0 && r.at(i).First {
			if depth = r.indent(i) - indent; depth < 0 {
				break
			}
			if r.at(i).Kind == lex.Close {
				depth++
			}
		}
		if depth == 0 && (r.isAny(i-1, "{", ",") || r.at(i).First && r.at(i-1).Kind != lex.Punct) {
			key := i
			for r.are(key, "*") || r.isAny(key, "async", "get", "set") && (r.isName(key+1) || r.are(key+1, "*")) {
				key++
			}
			if r.isName(key) {
				keys = append(keys, r.name(key))
			}
		}
		if depth += nesting(r.at(i)); r.indent(first) > 0 {
			depth = max(depth, 0)
		}
	}
	return keys
}

// indent counts the blanks before a token that is first on its line.
func (r reader) indent(i int) (n int) {
	for t := r.at(i); t.First && t.Start-n > 0 && (r.src[t.Start-n-1] == ' ' || r.src[t.Start-n-1] == '\t'); {
		n++
	}
	return n
}
