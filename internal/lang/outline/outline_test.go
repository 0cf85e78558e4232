package outline

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/lang/syntax"
)

// Each case marks its functions «like this», and lists their names in order.
var outlines = []struct{ file, src, names string }{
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
	{"a.tsx", "const a = <B<C<D>> e={«() => 1»} />\n«function f() {}»", "e, f"},
	{"a.js", "const a = «() =>\n  b >\n  c»\n++d\nconst e = «() => f»\n!g\nclass H { i = «() => 1»\n «'j'() {}» }", "a, e, H.i, H.j"},
	{"a.js", "const a = «(x) => x<y», b = «() => y>z», c = d ? (e) : «f => f»", "a, b, anonymous"},
	{"a.ts", "const a = «() => b as C<D, E>»\n«function f<T>(): T extends 1 ? `g${T}` : import('h').I { return j }»", "a, f"},
	{"a.js", "// a\rconst b = «() => 1»\r«function c() {}»\r", "b, c"},
}

func TestOf(t *testing.T) {
	for _, c := range outlines {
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

// checkRanges fails unless the functions lie in the file, nest, have names of their own, and each parses alone.
func checkRanges(t *testing.T, file string, src []byte) {
	found, _ := Of(file, src)
	names, around := map[string]bool{}, []Span{{0, len(src)}}
	inside := func(a, b Span) bool { return b.Start <= a.Start && a.Start <= a.End && a.End <= b.End }
	for i, f := range found {
		around = around[:f.Depth+1]
		if !inside(f.Span, around[f.Depth]) || !inside(f.Parameters, f.Span) || f.Holder != (Span{}) && !inside(f.Span, f.Holder) ||
			names[f.Name] || i > 0 && f.Start <= found[i-1].Start || f.Line != 1+bytes.Count(src[:f.Start], []byte("\n")) {
			t.Fatalf("%+v within %v", f, around)
		}
		names[f.Name], around = true, append(around, f.Span)
		alone := "x = {" + f.In(src) + "}"
		if f.Form == Method {
			alone = "class X extends Y {" + f.In(src) + "}"
		}
		// What it takes from its surroundings, such as a private name, is no concern of its range.
		p := syntax.Strict(file, []byte("x = "+f.In(src)))
		if p != nil && f.Form != Expression && f.Form != Declaration {
			p = syntax.Strict(file, []byte(alone))
		}
		if p != nil && strings.Contains(p.Message, "xpected") && !regexp.MustCompile(`super|await|yield|new\.target`).MatchString(f.In(src)) {
			t.Fatalf("%s does not parse alone, %v:\n%s", f.Name, p, f.In(src))
		}
	}
}

func FuzzRanges(f *testing.F) {
	for _, c := range outlines {
		src, _ := unmark(c.src)
		f.Add(uint8(slices.Index(scripts, c.file)), src)
	}
	f.Fuzz(func(t *testing.T, kind uint8, src string) {
		checkRanges(t, scripts[int(kind)%len(scripts)], []byte(src))
	})
}

var scripts = []string{"a.js", "a.ts", "a.tsx"}

func TestNestingPastTheLimitIsRefusedByName(t *testing.T) {
	arrows := func(n int) []byte { return []byte(strings.Repeat("()=>", n) + "1") }
	if found, err := Of("a.js", arrows(1000)); len(found) != 1000 {
		t.Errorf("found %d at the limit: %v", len(found), err)
	}
	for _, src := range [][]byte{arrows(1001), bytes.Repeat([]byte("["), syntax.MaxSize)} {
		if _, err := Of("a.js", src); err == nil || !strings.Contains(err.Error(), "limit of 1,000") {
			t.Errorf("%.9s: got %v", src, err)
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
