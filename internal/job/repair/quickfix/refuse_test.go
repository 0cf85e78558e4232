package quickfix

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/text/diff"
)

func TestSilences(t *testing.T) {
	const script, golang, python = "use(countr)\n", "package a\n\nfunc f(x int) {\n\tuse(countr)\n}\n", "use(countr)\n"
	inGo := func(line string) string { return strings.Replace(golang, "\tuse", "\t"+line+"\n\tuse", 1) }
	for _, c := range []struct {
		path, before      string
		refused, accepted []string
	}{
		{"a.ts", script, []string{
			"// @ts-ignore\n" + script, "// @ts-nocheck\n" + script, "/* @ts-expect-error */" + script, "// eslint-disable-next-line\n" + script,
			"/* global countr */\n" + script, "// biome-ignore lint: no\n" + script, "use(x as any)\n", "use(<any>x)\n", "let x: any[] = f()\n",
			"use(x as unknown as T)\n", "declare const countr: number\n" + script, "let countr\n" + script, "const countr = undefined;\n" + script,
			"const countr = 0\n" + script, "function countr() {}\n" + script, "const countr = () => {}\n" + script,
			"function countr() {\n  throw new Error('Function not implemented.')\n}\n" + script,
		}, []string{
			"use(counter)\n", "import { countr } from './b'\n" + script, "const countr = items.length\n" + script, "let countr = 0\ncountr += 1\n" + script,
			"use(Promise.any(x), 'as any')\n", "for (const countr of all) " + script, "const f = (countr: number) => " + script,
			"function countr(a: number) {\n  return a + 1\n}\n" + script, "const countr = (a: number) => ({ a })\n" + script,
		}},
		{"a.ts", "let a: any = f()\n// @ts-ignore\nb()\n", nil, []string{"// @ts-ignore\nb()\nlet c: any = f()\n"}},
		{"a.go", golang, []string{
			inGo("_ = x"), inGo("var countr int"), inGo("countr := 0"), inGo("//nolint:errcheck"), inGo("var y any = x"),
			"//go:build ignore\n\n" + golang, strings.Replace(golang, "func", "import _ \"os\"\n\nfunc", 1),
		}, []string{inGo("countr := x + 1"), inGo("_ = os.Remove(x)"), inGo("var countr int\n\tscan(&countr)")}},
		{"a.py", python, []string{
			"use(countr)  # type: ignore\n", "use(countr)  # noqa: F821\n", "use(countr)  # pyright: ignore\n", "use(countr)  # ty: ignore[x]\n",
			"x: Any = f()\n", "use(cast(typing.Any, x))\n", "countr = None\n" + python, "def countr():\n    pass\n" + python, "class countr: ...\n" + python,
		}, []string{"countr = len(items)\n" + python, "from typing import Any\n", "for countr in items:\n    " + python, "use(any(x))\n"}},
	} {
		for n, after := range slices.Concat(c.refused, c.accepted) {
			if err := Silences([]diff.File{{Path: c.path, Before: []byte(c.before), After: []byte(after)}}); err != nil != (n < len(c.refused)) {
				t.Errorf("%s: got %v for:\n%s", c.path, err, after)
			}
		}
	}
}

func TestTakesBack(t *testing.T) {
	earlier := map[string]string{
		"a.ts": "export function total(n: number) { return n }\n", "old.ts": "export const moved = 1\n", "use.ts": "import { total } from './a'\n",
		"p/m.py": "class A:\n    def ring(self):\n        return 1\n", "lib/lib.go": "package lib\n\nconst A = 1\n",
	}
	now := map[string]string{
		"a.ts": "export function sum(n: number) { return n }\n", "new.ts": earlier["old.ts"], "use.ts": earlier["use.ts"],
		"p/m.py": "class A:\n    def charge(self):\n        return 1\n", "pkg/lib.go": earlier["lib/lib.go"],
	}
	reader := func(files map[string]string) func(string) []byte {
		return func(name string) []byte {
			if files[name] == "" {
				return nil
			}
			return []byte(files[name])
		}
	}
	p := Project{
		Files: slices.Collect(maps.Keys(now)), Read: reader(now), Earlier: reader(earlier),
		Changed: []string{"a.ts", "old.ts", "new.ts", "p/m.py", "lib/lib.go", "pkg/lib.go"},
	}
	for _, c := range []struct {
		path, after string
		refused     bool
	}{
		{"a.ts", earlier["a.ts"], true},
		{"a.ts", now["a.ts"] + "export const total = sum\n", true},
		{"a.ts", now["a.ts"] + "export { sum as total }\n", true},
		{"index.ts", "export { sum as total } from './a'\n", true},
		{"old.ts", "export * from './new'\n", true},
		{"old/index.ts", "export * from '../new'\n", true},
		{"new.ts", "", true},
		{"p/m.py", now["p/m.py"] + "    ring = charge\n", true},
		{"lib/shim.go", "package lib\n", true},
		{"use.ts", "import { sum } from './a'\n", false},
		{"use.ts", "import { sum as total } from './a'\n", false},
		{"a.ts", "export function sum(n: number) { return n + 1 }\n", false},
		{"other.ts", "export const more = 1\n", false},
	} {
		f := diff.File{Path: c.path, Before: p.Read(c.path), After: reader(map[string]string{c.path: c.after})(c.path)}
		if err := TakesBack(p, []diff.File{f}); err != nil != c.refused {
			t.Errorf("%s: got %v for:\n%s", c.path, err, c.after)
		}
	}
}

// A model's reply may be cut off anywhere, or be in the wrong language.
func TestReadsAnyText(t *testing.T) {
	const text = "package a\nimport x, { type B as c } from './d'\nfrom .e import (f, g as h)\nimport i.j as k\nimport (\n\tl \"m\"\n)\n" +
		"func (r *T[X]) N(p int) { q := 1 }\nexport class C<T> extends D { constructor(private e) {} }\nconst { a: [b] } = require('s')\n" +
		"class P(Q):\n    def f(self, *a): self.x, y = lambda z: z\n"
	for _, name := range []string{"a.tsx", "a.go", "a.py", "a.txt"} {
		for end := range len(text) {
			for _, part := range []string{text[:end], text[end:]} {
				if err := Silences([]diff.File{{Path: name, After: []byte(part)}}); err != nil {
					t.Errorf("%s: %v in %q", name, err, part)
				}
			}
		}
	}
}
