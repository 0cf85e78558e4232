package equiv

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/parse"
)

// readFunction notes what the function mentions, and the literals around it.
func (j *job) readFunction(s *subject, old bool) {
	t := s.source
	j.readAround(t, s.Span)
	for i := range t.Len() {
		if t.Is(i, "this") && t.Is(i+1, ".", "?.") && s.sharesThis(t.At(i).Start) {
			j.readField(s, i+2)
		}
		if old && s.Start <= t.At(i).Start && t.At(i).Start < s.End {
			j.Polymorphic = j.Polymorphic || t.Is(i, "typeof", "instanceof") || isTypeTest(t, i)
		}
	}
}

// readAround notes a file's awaited calls, and its literals within a function and outside it.
func (j *job) readAround(t *outline.Tokens, function outline.Span) {
	for i := range t.Len() {
		if t.IsWord(i) && t.Is(i+1, "(") && isAwaited(t, i) {
			j.Awaited[t.Text(i)] = true
		}
		switch at := t.At(i).Start; {
		case !isLiteral(t, i) || t.Is(i-1, "from", "import") || isRequire(t, i):
		case function.Start <= at && at < function.End:
			j.OwnLiterals.add(t.Text(i))
		default:
			j.OtherLiterals.add(t.Text(i))
		}
	}
}

// readNewMembers keeps inputs from filling in a method, getter or field that the change adds.
// A new field is left out of what is compared, so only a person can say that it stays true.
func (j *job) readNewMembers(before, after *subject) {
	had := before.words()
	for _, f := range after.all {
		if _, was := j.Methods[f.Key]; f.Form == outline.Method && f.Holder == after.Holder && !was && before.count(f.Key) == 0 {
			delete(j.Fields, f.Key)
		}
	}
	j.NewFields = set{}
	for i, t := 0, after.source; i < t.Len(); i++ {
		if name := t.Text(i); t.Are(i-2, "this", ".") && t.Is(i+1, "=", "??=", "||=") && !had[name] {
			delete(j.Fields, name)
			j.NewFields[name], j.Doubt = true, cmp.Or(j.Doubt, "it keeps a value in this."+name+", and what that came from may change")
		}
	}
}

func (j *job) readField(s *subject, i int) {
	prefix := ""
	if s.source.Is(i, "#") {
		prefix, i = "#", i+1
	}
	if _, known := j.Fields[prefix+s.source.Text(i)]; !known && s.source.IsWord(i) {
		j.Fields[prefix+s.source.Text(i)] = s.fieldType(s.source.Text(i), j.Methods["constructor"])
	}
}

// isAwaited reports whether the call of the name at i gives a promise, to judge by what is done with it.
func isAwaited(t *outline.Tokens, i int) bool {
	first, after := t.ChainStart(i), t.Next(i+1)
	return t.Is(first-1, "await") && !t.Is(after, ".") || t.Is(after, ".") && t.Is(after+1, "then", "catch", "finally")
}

// readFile notes what the compiled file mentions, in which every import is a require.
func (j *job) readFile(t *outline.Tokens, imports set) {
	for _, name := range requiredBy(t) {
		imports[name] = true
	}
	for i := range t.Len() {
		if hasWordPrefix(t.Text(i), "use") && t.Are(i+1, ")", "(", "(") && t.Are(i+5, ")", "=>", t.Text(i+4), ".") {
			j.Stores[t.Text(i)] = true // (0, store.useCart)((state) => state.items)
		}
		if isChoice(t, i) {
			j.Choices[t.Text(i)] = true
		}
		if object := t.Around(i); t.Is(i, "...") && t.Is(object, "{") {
			for k := object + 1; k < t.Partner(object); k = t.Next(k) {
				if t.IsWord(k) && t.Is(k-1, "{", ",") && !t.Is(k, "children", "key") {
					j.SpreadKeys.add(t.Text(k))
				}
			}
		}
		switch text := t.Text(i); {
		case t.At(i).Kind == lex.String && t.Is(i-1, "["), strings.HasPrefix(text, "__") && t.Is(i-1, ".", "?."):
			j.Called["."+strings.Trim(text, `"'`)] = true
		case !t.IsWord(i) || strings.HasPrefix(text, "__") || strings.HasPrefix(text, "import_"):
		case t.Is(i+1, "(") || t.Is(i+1, "?.") && t.Is(i+2, "("):
			// That console has an error method says nothing of a response's error field.
			if root := t.Text(t.ChainStart(i)); root != "console" && !strings.HasPrefix(root, "import_") {
				j.Called[text] = true
			}
		case t.Is(i-1, ".", "?."), t.Is(i-1, "{", ",") && t.Is(i+1, ",", "}", ":", "=") && t.Is(t.Around(i), "{"):
			j.Called["."+text] = true
		case t.Is(i-1, "instanceof") && !t.Is(i+1, "."):
			j.Classes.add(text)
		case t.Is(i-1, "let", "const", "var") && !strings.HasSuffix(text, "_exports"):
			j.Variables[text] = true
		}
	}
	for i := range t.Len() {
		if t.IsWord(i) && t.Is(i+1, ":") && j.Called[t.Text(i+2)] && t.Is(i+3, ",", "}", "=") {
			j.Called[t.Text(i)] = true // { save: save2 }, as esbuild renames a prop that hides an import
		}
	}
}

// isTypeTest reports whether a token is called as isString or Array.isArray is, and not as date.isAfter.
func isTypeTest(t *outline.Tokens, i int) bool {
	free := !t.Is(i-1, ".", "?.") || hasWordPrefix(t.Text(i-2), "") || t.Is(i-2, "_", "util", "utils", "types")
	return free && t.Is(i+1, "(") && hasWordPrefix(strings.TrimPrefix(t.Text(i), "_"), "is")
}

// isChoice reports whether a token ends a name such as Role.ADMIN that is compared with something.
func isChoice(t *outline.Tokens, i int) bool {
	if !t.IsWord(i) || !t.Is(i-1, ".") || !hasWordPrefix(t.Text(i), "") || t.Is(i+1, ".", "?.", "(", "[") {
		return false
	}
	return t.Is(t.ChainStart(i)-1, "===", "!==", "==", "!=", "case") || t.Is(i+1, "===", "!==", "==", "!=")
}

func isLiteral(t *outline.Tokens, i int) bool {
	kind := t.At(i).Kind
	return kind == lex.Number || kind == lex.String || kind == lex.Regexp
}

// hasWordPrefix reports whether a camel-case name starts with a word, as "isArray" does with "is".
func hasWordPrefix(name, word string) bool {
	rest, ok := strings.CutPrefix(name, word)
	return ok && rest != "" && 'A' <= rest[0] && rest[0] <= 'Z'
}

// readTests collects the arguments that tests pass to the function, the constants
// that those name, and the literals around them, which include the rows of a table of cases.
func (j *job) readTests(tests map[string][]byte, f outline.Function) {
	const mostFiles = 20
	read := 0
	for _, path := range slices.Sorted(maps.Keys(tests)) {
		if f.Key == "" || read == mostFiles || !bytes.Contains(tests[path], []byte(f.Key)) {
			continue
		}
		read++
		// An element becomes a call whose second argument is its props.
		code := api.Transform(string(tests[path]), api.TransformOptions{Loader: lang.Of(path).Loader, JSX: api.JSXAutomatic, TsconfigRaw: parse.TSConfig}).Code
		j.readTest(outline.Split(code, lex.TS), f.Key)
	}
}

func (j *job) readTest(t *outline.Tokens, name string) {
	for i := range t.Len() {
		switch {
		case isLiteral(t, i):
			j.OtherLiterals.add(t.Text(i))
		case t.Is(i-1, "const", "let", "var") && t.IsWord(i) && t.Is(i+1, "="):
			j.Fixtures[t.Text(i)] = t.Between(i+2, t.ExpressionEnd(i+2))
		case t.Is(i, name) && t.Is(i+1, "("):
			j.TestArguments.add("[" + t.Between(i+2, t.Partner(i+1)-1) + "]")
		case t.Is(i, name) && t.Is(i-2, "jsx", "jsxs"):
			j.TestArguments.add("[" + t.Between(i+2, t.Partner(i+2)) + "]")
		}
	}
}
