package equiv

import (
	"bytes"
	"maps"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/syntax"
)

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
		code := api.Transform(string(tests[path]), api.TransformOptions{Loader: syntax.Loader(path), JSX: api.JSXAutomatic, TsconfigRaw: syntax.TSConfig}).Code
		j.readTest(outline.Split(code, lex.TS), f.Key)
	}
}

func (j *job) readTest(t *outline.Tokens, name string) {
	for i := range t.Len() {
		switch {
		case isLiteral(t, i):
			j.Far.add(t.Text(i))
		case t.Is(i-1, "const", "let", "var") && t.IsWord(i) && t.Is(i+1, "="):
			j.Fixtures[t.Text(i)] = t.Between(i+2, t.ExpressionEnd(i+2))
		case t.Is(i, name) && t.Is(i+1, "("):
			j.Seen.add("[" + t.Between(i+2, t.Partner(i+1)-1) + "]")
		case t.Is(i, name) && t.Is(i-2, "jsx", "jsxs"):
			j.Seen.add("[" + t.Between(i+2, t.Partner(i+2)) + "]")
		}
	}
}
