package syntax

import (
	"strings"
	"testing"

	"mechanic/internal/lang/parse"
)

func TestValidCodeIsNoProblem(t *testing.T) {
	for _, c := range [][2]string{
		{"jsx.js", "const a = <p>it's {b}</p>;"},
		{"return.cjs", "#!/usr/bin/env node\nif (a) return;\nwith (b) { c = 010; }"},
		{"fibers.js", "var await = require('asyncawait/await');"},
		{"bom.js", "\ufeff#!/usr/bin/env node\r\nlet a;"},
		{"await.mjs", "import a from './a.json' with {type: 'json'};\nawait a; using b = c();"},
		{"cr.js", "// a\rlet b\rlet c\r"},
		{"cr/tsconfig.json", "{\r// a\r\"b\": 1\r}"},
		{"latin1.js", "// gr\xfc\xdfe\nlet a = '\xfc';"},
		{"flow.js", "// @flow\nfunction f(a: ?string): void {}"},
		{"flow-no-pragma.js", "import type {A} from 'a';\nconst b: A = 1;"},
		{"ejs.js", "const name = <%= name %>;"},
		{"handlebars.js", "const port = {{ port }};"},
		{"jinja.ts", "a();\n{% if b %}\nc();\n{% endif %}"},
		{"liquid.json", "{\"a\": {{ b | default: 1 }}}"},
		{"jinja.py", "{% if a %}\nb = 1\n{% endif %}\n"},
		{"jekyll.js", "---\n---\nlet a;"},
		{"nest.ts", "@Injectable() export class A { constructor(@Inject(B) private b: B) {} @C() abstract d: E }"},
		{"standard.ts", "const A = @a class { @b #c = 1; @d accessor e = 2 };"},
		{"babel.js", "class A { m(@B() b) {} }"},
		{"cast.ts", "const a = <T>b; const f = <T>(x: T) => x; enum E { A } export = a;"},
		{"generic.tsx", "const f = <T,>(x: T) => <List<T> of={x} />;"},
		{"types.d.ts", "import {A} from 'a';\nexport const n: number;\nexport default function f(): A;\nexport as namespace N;"},
		{"qt.ts", "<?xml version=\"1.0\"?>\n<TS></TS>"},
		{"video.ts", "G@\x00\x10\x00"},
		{"bom.json", "\ufeff{\"a\": 1}"},
		{"tsconfig.base.json", "{\n// why\n\"a\": [1,], /* b */\n} // end"},
		{"tsconfig.json", ""},
		{"locales/en.default.schema.json", "{\"a\": 1,}"},
		{".vscode/launch.json", "// a\n{}"},
		{"records.json", "{\"a\":1}\n{\"a\":2}\n"},
		{"helm.yaml", "metadata:\n  name: {{ include \"a\" . }}\n  {{- if .Values.b }}\n  b: 1\n  {{- end }}\n"},
		{"helm-quoted.yaml", "image: \"{{ .Image | default \"a\" }}\"\n"},
		{"maven.yml", "version: @project.version@\n"},
		{"sed.yaml", "ip: {PREFIX}.16\n"},
		{"envsubst.json", "{\"port\": ${PORT}}"},
		{"tags.yml", "a: !Ref b\n---\nc: &d [1]\ne: *d\nf: {<<: {g: 1}}\n"},
		{"empty.yml", ""},
		{"generic.go", "package a\n\nfunc F[T any](t T) {}\n"},
		{"template.go", "package {{ .Name }}\n"},
		{"bash.sh", "declare -A m=([a b]=1)\ncase $1 in @(a|b)) ;& esac\nx=$((echo a) | cat)\n"},
		{"zsh.sh", "#!/bin/zsh\nfor a (b c) print ${(U)a}\n"},
		{"a.py", "\ufeffasync def f():\r\n    return '\\d'"},
		{"latin1.py", "# coding: latin-1\na = '\xfc'\n"},
		{"alias.py", "type Pair[T] = tuple[T, T]\n"},
		{"fstring.py", "a = f\"{b[\"c\"]}\"\n"},
		{"except.py", "try:\n    a\nexcept A, B:\n    pass\n"},
		{"joined.py", "x = f\"a {\", \".join([\n  \"a\",\n  \"b\"])}\"\n"},
		{"notebook.py", "%matplotlib inline\n"},
		{"v12.yaml", "%YAML 1.2\n---\na: \"\\/\"\n"},
		{"config/production.json", "{\n  // why\n  \"a\": 1\n}"},
		{"lfs.json", "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 1\n"},
		{"babel.js", "export Button, { size } from './Button';"},
		{"seed.js", "use shop\ndb.users.drop()\n"},
		{"qml.js", ".pragma library\n"},
		{"tcl", "#!/bin/sh\n# \\\nexec tclsh \"$0\" \"$@\"\nproc f {} { puts (a) }\n"},
		{"notes.txt", "((("},
		{"long.js", strings.Repeat("if (a) b(); else ", 3000) + "c();\n" + strings.Repeat("a = b\n", 30000)},
		{"brackets-in-string.js", "a = '" + strings.Repeat("(", 5000) + "'"},
	} {
		if p := Parse(c[0], []byte(c[1])); p != nil {
			t.Errorf("%s: %v", c[0], p)
		}
	}
}

func TestProblemsHaveTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"esm.js", "export const n = 1;\nlet q = (2;", `2:11: Expected ")"`},
		{"accents.js", "\ufeffé = 'ü' );", "1:9: "},
		{"crlf.ts", "let a;\r\nlet b: = 1;\r\n", "2:8: "},
		{"cr.js", "// a\rlet b;\rf(1;\rg();\r", `3:4: Expected ")" but found ";" (the file's lines end in CR alone)`},
		{"cr.json", "{\r\"a\": 1\r\"b\": 2\r}", "3:1: "},
		{"cr.go", "package a\rvar b int\r", "1:11: expected ';', found 'var' (the file's lines end in CR alone)"},
		{"stray-cr.js", "a();\r\r\nf(1;\ng();\n", "2:4: "},
		{"separator.js", "a = '\u2028';\nf(1;\ng();\n", "2:4: "},
		{"twice.js", "let a;\nlet a;", "2:5: "},
		{"types.js", "function f(a: number) {}", "1:13: "},
		{"style.jsx", "a = <p style={{ b }} c={>x</p>;", "1:25: "},
		{"types.d.ts", "export const n: number;\nexport function f(: void;", "2:19: "},
		{"conflict.js", "a();\n<<<<<<< HEAD\nb();\n=======\nc();\n>>>>>>> other\n", "2:1: unresolved merge conflict"},
		{"has-template.js", "a = `\n{{#if b}}\n<% c %>\n`;\nd(;", "5:3: "},
		{"doubled.js", "a = {{ b: 1 }};", "1:6: "},
		{"doubled.json", `{{"a": 1}}`, "1:2: "},
		{"package.json", "{\n  // no\n}", "2:3: "},
		{"data.json", "[1,\n]", "2:1: "},
		{"empty.json", "", "1:1: unexpected end"},
		{"tsconfig.json", "{ /* é */ \"a\": 1 \"b\": 2 }", "1:18: "},
		{"ci.yml", "a: ${{ b }}\nc: [1, 2\nd: 3\n", "3:2: "},
		{"ansible.yml", "- a: \"{{ b }}\"\n  c: 'open\n  d: 1\n", "2:6: "},
		{"a.go", "package a\n\nfunc f() {\n\tg(1\n}\n", "4:5: "},
		{"a.sh", "echo a\nif b; then\n  c\n", "2:1: "},
		{"heredoc.sh", "cat <<EOF\na\n", "1:5: "},
		{"a.py", "a = 1\ndef f(:\n    pass\n", "2:7: "},
		{"fstring.py", "print(f\"{a}\"\n", "1:6: "},
		{"field.py", "print(f\"Hello {name)\n", "1:"},
		{"crlf.sh", "if a; then\r\n  b\r\nfi\r\n", "1:11: bash cannot read lines that end in CRLF"},
		{"helm.yaml", "a: {{ .Values.x }}\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", "2:1: unresolved merge conflict"},
		{"bin/job", "#!/usr/bin/env -S python3 -u\nf(\n", "2:2: "},
	} {
		if p := Parse(c[0], []byte(c[1])); p == nil || !strings.HasPrefix(p.String(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[0], p, c[2])
		}
	}
}

func TestDeepNestingIsRefusedByName(t *testing.T) {
	for _, c := range [][2]string{
		{"a.js", "["}, {"a.js", `[")",`}, {"a.js", "`${"}, {"a.jsx", "<a>"}, {"a.ts", "!"}, {"a.js", "a=>"},
		{"a.js", "if(a);else "}, {"a.json", `{"a":`}, {"a.go", "("}, {"a.yaml", "["}, {"a.yaml", "- "}, {"a.sh", "$("}, {"a.sh", "if a; then "},
	} {
		if p := Parse(c[0], []byte(strings.Repeat(c[1], 100_000))); p == nil || !strings.Contains(p.Message, "limit of 1,000") {
			t.Errorf("%s of %q: got %v", c[0], c[1], p)
		}
	}
	nested := func(n int) []byte { return []byte(strings.Repeat("[", n) + strings.Repeat("]", n)) }
	for _, name := range []string{"a.js", "a.json", "a.yaml"} {
		if at, past := Parse(name, nested(1000)), Parse(name, nested(1001)); at != nil || past == nil {
			t.Errorf("%s: %v at the limit, %v past it", name, at, past)
		}
	}
}

// Go cannot recover from a stack overflow, so one such file would end the console.
func TestChainsThatWouldOverflowTheStackAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"a.js", "", "if(a)\n"}, {"a.js", "", "do\n"}, {"a.js", "x=", "new\n"}, {"a.js", "x=", "class A\nextends\n"},
		{"a.js", "", "if(a){}else\n"}, {"a.js", "", "if(a)try{}catch{}else "}, {"a.js", "f", "()"}, {"a.js", "f", "``"},
		{"a.js", "// a\r", "["}, {"a.js", "\n// a\r", "["}, {"a.ts", "let a: ", "A<B,"}, {"a.ts", "x=", "a?b:void\n"},
		{"a.sh", "", "if "}, {"a.sh", "echo $((", "!"}, {"a.sh", "[[ ", "a && "}, {"a.sh", "", "f() "}, {"a.sh", "", `( : ")"; `},
	} {
		if p := Parse(c[0], []byte(c[1]+strings.Repeat(c[2], 50_000))); p == nil || !strings.Contains(p.Message, "limit of 1,000") {
			t.Errorf("%s of %q: got %v", c[0], c[2], p)
		}
	}
}

func TestLongFlatFilesAreNoChains(t *testing.T) {
	for _, c := range [][2]string{
		{"a.js", "if (a) b(); else c();"}, {"a.js", "if (a)\n b()\nelse\n c()\n"}, {"a.js", "a = b < c\n"}, {"a.js", ";[a] = f(`b`)\n"},
		{"a.ts", "export declare function f(a): void\n"}, {"a.js", "'a'[b]\n"}, {"a.ts", "f(<A<B, C>>d)\n"}, {"a.sh", "if a; then echo $((b)); fi\n"},
	} {
		if p := Parse(c[0], []byte(strings.Repeat(c[1], 10*parse.MaxNesting+1))); p != nil {
			t.Errorf("%s of %q: got %v", c[0], c[1], p)
		}
	}
}

func TestACauseThatCannotBeSeenIsNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", "[1,\n]", "trailing comma"}, {"a.json", "[1 // one\n]", "no comments"},
		{"a.json", "[1,\u00a02]", "no-break space"}, {"a.yaml", "a:\n\tb: 1\n", "tab"},
	} {
		if p := Parse(c[0], []byte(c[1])); p == nil || !strings.Contains(p.Message, c[2]) {
			t.Errorf("%q: %v", c[1], p)
		}
	}
}
