package lang

import (
	"fmt"
	"testing"
)

func TestSurface(t *testing.T) {
	for _, c := range [][3]string{
		{"esm.ts", `import a, {b} from "a"; import "./b.css"; const c = await import('c'); // require("no")
export const d = f(1, x = 2), e = 2; export const {g, h: i} = j; export async function* k() {}
export { l, m as n, type O } from "p"; export * from "q"; export default class {}; export const enum R {}
const s = "export const no = 1", t = /import "no"/, u = Array.from("no");`,
			"{[* from q O R d default e g i k l n] [./b.css a c p q] 0}"},
		{"cjs.js", "const a = require('a');\nexports.b = 1; module.exports['c'] = 2; if (exports.no === 1) {}\nmodule.exports = { d, e: f(no, 1), async g() { no }, ...no };",
			"{[b c d default e g] [a] 0}"},
		{"broken.js", "const a = require('a';\nconst b = require('b);\nmodule.exports = {\n  c() {\n    f(no;\n  },\n  d: 1\n  e,\n};\nno(1, no);",
			"{[c d default e] [a b] 0}"},
		{"a.svelte", "<script module>export const a = 1</script><p>import 'no'</p><script>import 'b'; export let c</script>", "{[a c] [b] 0}"},
		{"run", "#!/usr/bin/env node\nrequire('a')", "{[] [a] 0}"},
		{"extra.js", "module.exports = {\n  c: f(1)),\n  d: 1,\n};", "{[c d default] [] 0}"},
		{"jsx.js", "export const A = () => <p>don't import 'no' {require('a')}</p>;\nexport function b( {}", "{[A b] [a] 0}"},
		{"catch.js", "try {} catch (e) {} try {} catch { /* fine */ } p.catch(() => {}); try {} catch ({a}) {} try {} catch (e) { f({}) } p.catch(f); if (a) {}", "{[] [] 4}"},
		{"a.go", "package a\nimport \"os\"\nimport (\n\tx \"a/b\"\n\t\"fmt\"\n)\nfunc F( {\nfunc g() { _ = \"no\" }\ntype T int", "{[F T] [a/b fmt os] 0}"},
		{"b.go", "package a\nconst (\n\tA = iota\n\tb\n\tC = f(\n\t\tNo)\n)\nfunc (t *T[K]) M() {\n\tNo()\n}", "{[A C M] [] 0}"},
		{"cr.js", "// a\rexport const b = 1\r", "{[b] [] 0}"},
		{"a.py", "import os.path, sys as s\nfrom .a import b\ndef f(:\n    try: a\n    except E:\n        pass\n", "{[f] [.a os.path sys] 1}"},
	} {
		if got := fmt.Sprint(Summarize(c[0], []byte(c[1]))); got != c[2] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[2])
		}
	}
}

func TestGeneratedFilesAreKnownByNameOrHeader(t *testing.T) {
	for name, header := range map[string]string{"a.ts": "// @generated", "b.ts": "// This file is auto-generated.", "routes.gen.ts": "", "src/__generated__/c.ts": ""} {
		if !IsGenerated(name, []byte(header+"\nexport const a = 1;\n")) {
			t.Errorf("%s is taken to be written by hand", name)
		}
	}
	if IsGenerated("generator.ts", []byte("export const a = 1;\n")) {
		t.Error("generator.ts is taken to be generated")
	}
}
