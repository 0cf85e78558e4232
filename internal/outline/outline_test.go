package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Each case marks its functions «like this», and lists their names in order.
func TestOf(t *testing.T) {
	for _, c := range []struct{ file, src, names string }{
		{"a.js", "\ufeffexport «async function load(a = {}) { if (a) { return /}/.test(`}${a}`) } }»\r\n«function* ids() {}»", "load, ids"},
		{"a.js", "const a = «x => x + 1», b = «async (y) => { await y }»\nconst c = «() =>\n  a\n    ? b\n    : 2»\nfoo()", "a, b, c"},
		{"a.js", "exports.a = «function () {}»; module.exports = «function named() {}»; T.prototype.m = «function () {}»", "a, named, T.prototype.m"},
		{"a.js", "const api = { «get(id) { while (id) {} }», put: «() => 1», «async *[Symbol.asyncIterator]() {}» }", "api.get, api.put, api.[Symbol.asyncIterator]"},
		{"a.js", "class A extends mix(B) { «constructor() { super() }»\n «static async of() {}»\n «get n() { return 1 }»\n «set n(v) {}»\n «#p() {}»\n f = «() => 1»\n static { if (A) {} } }",
			"A.constructor, A.of, A.n, A.n #2, A.#p, A.f"},
		{"a.js", "app.get('/items', «(req, res) => res.json(all.map(«i => i.id»))»);", "app.get(/items), app.get(/items).all.map()"},
		{"a.js", "switch (a) { case 1: { if (b) {} } default: { while (c) {} } }\nconst f = a ? «() => 1» : «b => 2»;", "anonymous, anonymous #2"},
		{"a.ts", "type F = (a: number) => void;\ninterface I { m(a: string): { b: 1 }; f: () => void }\nfunction o(a: 1): void;\n" +
			"«function o<T extends { a: 1 }>(a: T, cb?: (e: Error) => void): { b: T } | null { return null }»", "o"},
		{"a.ts", "export const m: Make<A, B> = «<T>(a: T): Map<string, T> => new Map<string, T>()», n = «(a: unknown): a is string => !a»;", "m, n"},
		{"a.ts", "abstract class S<T> extends R<{ a: 1 }> implements I, J { abstract a(): void\n @log() «private async b(): Promise<void> {}»\n" +
			" «c(): (a: 1) => void { return «() => {}» }» }", "S.b, S.c, S.c.anonymous"},
		{"a.tsx", "export const Row = memo(«({ a }: P) => <li\n  key={a}\n  onClick={«() => go(a)»}>a, b; c</li>»)\nexport default «function () { return <></> }»",
			"Row (component), Row.onClick, default (component)"},
	} {
		src, spans := unmark(c.src)
		found, err := Of(c.file, []byte(src))
		if err != nil {
			t.Errorf("%s: %v", src, err)
		}
		var names []string
		var got []Span
		for _, f := range found {
			if f.Component {
				f.Name += " (component)"
			}
			names, got = append(names, f.Name), append(got, f.Span)
		}
		if strings.Join(names, ", ") != c.names || !slices.Equal(got, spans) {
			t.Errorf("%s\nfound %q at %v\n want %s at %v", src, names, got, c.names, spans)
		}
	}
}

func unmark(marked string) (src string, spans []Span) {
	var open []int
	for _, r := range marked {
		switch r {
		case '«':
			open, spans = append(open, len(spans)), append(spans, Span{Start: len(src)})
		case '»':
			spans[open[len(open)-1]].End, open = len(src), open[:len(open)-1]
		default:
			src += string(r)
		}
	}
	return src, spans
}

func TestPlaces(t *testing.T) {
	src := []byte("// é\nclass A {\n  static m(a, b) {\n    return () => a\n  }\n}\n")
	found, _ := Of("a.js", src)
	m, inner := found[0], found[1]
	got := fmt.Sprintln(m.Form, m.Static, m.Line, m.LastLine, m.Parameters.In(src), m.Holder.In(src)[:1], inner.Depth, inner.Line)
	if want := "method true 3 5 a, b { 1 4\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestRefusesWhatItCannotRead(t *testing.T) {
	for file, want := range map[string]string{"a.js": "a.js:1:", "a.py": "not JavaScript"} {
		if _, err := Of(file, []byte("function f( {")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}
