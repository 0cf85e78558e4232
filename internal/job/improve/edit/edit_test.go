package edit

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"mechanic/internal/text/diff"
)

var choice = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

// edited reads "«before¦after»".
func edited(path, text string) diff.File {
	f := diff.File{Path: path, Before: []byte(choice.ReplaceAllString(text, "$1")), After: []byte(choice.ReplaceAllString(text, "$2"))}
	if len(f.Before) == 0 {
		f.Before = nil
	}
	return f
}

func TestReach(t *testing.T) {
	const (
		card  = "const Card = ({ n }) => <b>{n}</b>;\n"
		react = "«¦import { memo } from 'react';\n»"
		user  = "«¦import { h } from './b';\n»export const f = (n) => «n + 1¦h(n)»;\n"
	)
	for name, c := range map[string]struct{ main, other, want string }{
		"a hook joins the import":    {main: "import { «¦useMemo, »useState } from 'react';\nconst f = () => «1¦useMemo(() => 1)»;\nconst g = () => useState(2);", want: "f[]"},
		"a name joins a require":     {main: "const { a«¦, b» } = require('x');\nconst f = () => «a¦b»();", want: "f[]"},
		"a helper for two":           {main: "«¦const h = (n) => n;\nconst k = (n) => n;\n»const f = () => «1¦h(1)»;\nconst g = () => «2¦k(h(2))»;", want: "f[g k] g[f]"},
		"a helper as a method":       {main: "class A {\n«¦  h() { return 1 }\n»  f() { return «1¦this.h()» }\n}", want: "A.f[]"},
		"a method is overridden":     {main: "class A extends B {\n«¦  h() { return 1 }\n»  f() { return «1¦this.h()» }\n  g() { this.h() }\n}", want: "A.f[A.g] A.g[A.f]"},
		"an import from elsewhere":   {main: "import { a } from '«x¦y»';\nconst f = () => a();\nconst g = () => b.a;", want: "f[]"},
		"a global is shadowed":       {main: "«¦const fetch = () => 1;\n»const f = () => fetch();", want: "f[]"},
		"a change of form":           {main: "«const f = (n) => { return n * 1 };¦function f(n) { return n }»\n", want: "f[]"},
		"memo around the export":     {main: react + card + "export default «Card¦memo(Card)»;", want: "Card[] with memo"},
		"memo around the function":   {main: react + "export default «¦memo(»function Card() { return <b /> }«¦)»", want: "Card[] with memo"},
		"memo with a comparison":     {main: "import React from 'react';\nexport const Card = «¦React.memo(\n»() => <b />«¦,\n() => true)»;", want: "Card[] memo's own"},
		"memo takes the name":        {main: react + "«export const Card¦const Plain» = () => <b />\n«¦export const Card = memo(Plain)\n»", want: "Card[] with memo"},
		"memo takes two names":       {main: react + "«export function A¦function P»() { return <b /> }\nconst «B¦Q» = () => <i />;\n«¦export const A = memo(P, same);\nconst B = memo(Q);\n»", want: "A[B] memo's own comparison now decides when A renders, and that was not run B[A] with memo"},
		"memo had the name":          {main: "import { memo } from 'react';\nconst Plain = () => <«b¦i» />;\nexport const Card = memo(Plain);", want: "Plain[]"},
		"the new name is used again": {main: react + "«export const Card¦const Plain» = () => <b />\n«¦Plain.defaultProps = {}\nexport const Card = memo(Plain)\n»", want: "it removes or renames Card"},
		"a helper on several lines":  {main: user, other: "«¦export const h = (n) =>\n  n > 0 ?\n  add(n, 1) :\n  n\n»", want: "f[]"},
		"a statement after a helper": {main: user, other: "«¦export const h = (n) =>\n  add(n, 1)\nreport()\n»", want: "it adds a statement"},
		"a kept value is changed":    {main: "function F({ a }) { const s = «¦useMemo(() => »new Set(a)«¦, [a])»; return <b onClick={() => s.add(1)} /> }", want: "F[] F changes s in place"},
		"a kept value is only read":  {main: "function F({ a }) { const s = «¦useMemo(() => »new Set(a)«¦, [a])»; return <b onClick={() => s.has(1)} /> }", want: "F[]"},
		"a value was kept already":   {main: "function F() { const s = useMemo(() => [], []); s.push(«1 * 1¦1»); return <b /> }", want: "F[]"},
		"a memo that is not React's": {main: "import { memo } from './memo';\n" + card + "export default «Card¦memo(Card)»;", want: "it changes code outside"},
		"another wrapper":            {main: "export const f = «¦debounce(»() => «1¦2)»;", want: "it changes code outside"},
		"a constant":                 {main: "const f = () => «1¦2»;\nexport const limit = «5¦50»;", want: "it changes code outside"},
		"a style sheet is dropped":   {main: "«import './a.css';\n¦»const f = () => «1¦2»;", want: "it changes code outside"},
		"a name in top-level code":   {main: "import { a } from '«x¦y»';\na();\nconst f = () => «1¦2»;", want: "it changes what a name means"},
		"a private copy goes":        {main: "«const h = (n) => n;¦import { h } from './b';»\nexport const f = () => h(1);", other: "«¦export »const h = (n) => n;", want: "f[]"},
		"a script's function goes":   {main: "«function h(n) { return n }\n¦»function f() { return «h(1)¦1» }", want: "it removes or renames h"},
		"an export goes":             {main: "«export const h = (n) => n;¦export { h } from './b';»\nexport const f = () => «1¦2»;", want: "it removes or renames h"},
		"a helper in a new file":     {main: user, other: "«¦export function h(n) {\n  return n + 1;\n}\n»", want: "f[]"},
		"a helper in another script": {main: "function f(n) { return «n + 1¦h(n)» }", other: "«¦function h(n) { return n + 1 }\n»function k() {}", want: "f[] a.jsx now works only"},
		"a new file that acts":       {main: user, other: "«¦export const h = (n) => n + 1;\nreport();\n»", want: "it adds a statement"},
		"a new file that is unused":  {main: user, other: "«¦export const k = 1;\n»", want: "it adds nothing"},
	} {
		files := []diff.File{edited("a.jsx", c.main)}
		if c.other != "" {
			files = append(files, edited("b.js", c.other))
		}
		touched, err := Reach(files)
		var got []string
		for _, f := range touched {
			got = append(got, strings.TrimSpace(fmt.Sprint(f.Name, f.Apart, " ", f.Caution)))
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if got := strings.Join(got, " "); !strings.HasPrefix(got, c.want) || strings.HasSuffix(c.want, "]") && got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAHelperMayComeThroughAnIndexFile(t *testing.T) {
	touched, err := Reach([]diff.File{
		edited("a.js", "«¦import { h } from './lib';\n»export const f = (n) => «n + 1¦h(n)»;\n"),
		edited("lib/index.js", "«¦export * from './h';\n»export * from './k';\n"),
		edited("lib/h.js", "«¦export const h = (n) => n + 1;\n»"),
	})
	if err != nil || len(touched) != 1 {
		t.Errorf("got %v, %v; want only f", touched, err)
	}
}

func TestADependencyThatIsLeftOutNeedsAPerson(t *testing.T) {
	const head = "const unit = 2;\nfunction F({ item, n }: Props) { const [on, setOn] = useState(0); const box = React.useRef(); const twice = n * 2; return "
	for body, want := range map[string]string{
		"«¦useMemo(() => »item.name«¦, [item.id])»":                          "reads item.name",
		"«¦useCallback(»() => [on, twice]«¦, [on])»":                         "reads twice",
		"«¦useMemo(() => »item?.name.length * unit«¦, [item.name])»":         "",
		"«¦useCallback(»(n) => setOn(box.current + n)«¦, [])»":               "",
		"«¦useMemo(() => »item.all.map(({ on }) => ({ n: on }))«¦, [item])»": "",
		"useEffect(() => log(n, «1¦2»), [])":                                 "",
	} {
		touched, err := Reach([]diff.File{edited("a.tsx", head+body+" }")})
		if err != nil || len(touched) != 1 || !strings.Contains(touched[0].Caution, want) || want == "" && touched[0].Caution != "" {
			t.Errorf("%s: got %+v, %v; want %q", body, touched, err, want)
		}
	}
}

func TestAReadAtAnotherMomentNeedsAPerson(t *testing.T) {
	for code, want := range map[string]string{
		"function f() { «¦const a = document.activeElement; »setTimeout(() => use(«document.activeElement¦a»)) }":               ".activeElement",
		"function f(e) { «const t = e.currentTarget; ¦»setTimeout(() => use(«t¦e.currentTarget»)) }":                            ".currentTarget",
		"function f(el) { const top = el.offsetTop; use(top); const on = () => use(«el.offsetTop¦top»); listen('scroll', on) }": ".offsetTop",
		"function f(el) { listen('input', () => { «¦const v = el.value; »setTimeout(() => use(«el.value¦v»)) }) }":              ".value",
		"async function f(el) { «¦const v = el.value; »await save(); use(«el.value¦v») }":                                       ".value",
		"function F({ r }) { «¦const el = r.current; »return <b onClick={() => use(«r.current¦el»)} /> }":                       ".current",
		"function F({ p }) { «¦const n = p.price; »return <b onClick={() => use(«p.price¦n»)} /> }":                             "",
		"function f(all, o) { «¦const n = o.size; »all.forEach((a) => use(a, «o.size¦n»)) }":                                    "",
		"function f(el) { setTimeout(() => { «¦const v = el.value; »use(«el.value, el.value¦v, v») }); use(el.value) }":         "",
		"function f(el) { «¦const read = () => el.value; »use(«el.value¦read()»); setTimeout(() => use(«el.value¦read()»)) }":   "",
		"«¦const read = (el) => el.value;\n»function f(el) { use(el.value); setTimeout(() => use(«el.value¦read(el)»)) }":       "",
		"async function f(el) { «¦const v = el.value; »await save(«el.value, el.value¦v, v») }":                                 "",
	} {
		touched, err := Reach([]diff.File{edited("a.jsx", code)})
		if err != nil || len(touched) != 1 || !strings.Contains(touched[0].Caution, want) || want == "" && touched[0].Caution != "" {
			t.Errorf("%s: got %+v, %v", code, touched, err)
		}
	}
}

func TestKeepingAValueFromOutsideNeedsAPerson(t *testing.T) {
	for body, want := range map[string]string{
		"const «v¦[v]» = «load()¦useState(load)»":                        "load",
		"const v = «¦useMemo<T>(() => »store.get(KEY, true)«¦, [])»":     "store",
		"const v = «¦useRef(»window.innerWidth«¦).current»":              "window",
		"const v = «¦useMemo(() => »load(id)«¦, [id])»":                  "",
		"const v = «¦useMemo(() => »new Store()«¦, [])»":                 "",
		"const [v] = useState(«load()¦load»)":                            "",
		"const [v] = useState(«¦() => »localStorage.getItem('v') ?? id)": "",
	} {
		code := "import { KEY, Store, load, store } from './b';\nfunction F({ id }) { " + body + "; return <b>{v}</b> }"
		touched, err := Reach([]diff.File{edited("a.tsx", code)})
		if err != nil || len(touched) != 1 || !strings.Contains(touched[0].Caution, want) || want == "" && touched[0].Caution != "" {
			t.Errorf("%s: got %+v, %v", body, touched, err)
		}
	}
}

func TestAChangeToCodeThatReadsTheClockNeedsAPerson(t *testing.T) {
	for code, want := range map[string]bool{
		"function f(fn, ms) { let last = 0; return () => { const now = Date.now(), gap = now - last; «¦last = now; »if (gap < ms) return; «last = now; ¦»fn() } }": true,
		"function f() { return new Date().«getHours¦getUTCHours»() }":                                                                                              true,
		"function f(at) { return +new Date «- at > 9¦> at + 9» }":                                                                                                  true,
		"const time = () => performance.now();\nfunction f(at) { return time() - at > «5¦9» }":                                                                     true,
		"«¦const start = Date.now();\n»function f() { return «Date.now()¦start» }":                                                                                 true,
		"function f(text) { return «new Date(text).getTime()¦+new Date(text)» }":                                                                                   false,
		"const time = () => Date.now();\nfunction f(o) { return «o.now * 1¦+o.now» }":                                                                              false,
	} {
		touched, err := Reach([]diff.File{edited("a.js", code)})
		if err != nil || len(touched) != 1 || strings.Contains(touched[0].Caution, "reads the clock") != want {
			t.Errorf("%s: got %+v, %v", code, touched, err)
		}
	}
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ base, ours, theirs, want string }{
		"one line": {
			"import { useState } from 'react';\n\nf();\n\ng();\n", "import { useMemo, useState } from 'react';\n\nuseMemo(f);\n\ng();\n",
			"import { useCallback, useState } from 'react';\n\nf();\n\nuseCallback(g);\n", "import { useCallback, useMemo, useState } from 'react';\n\nuseMemo(f);\n\nuseCallback(g);\n",
		},
		"one name in two places": {
			"import a from 'a';\nimport b from 'b';\nf();\ng();\n", "import { memo } from 'react';\nimport a from 'a';\nimport b from 'b';\nmemo(f);\ng();\n",
			"import a from 'a';\nimport b from 'b';\nimport { memo } from 'react';\nf();\nmemo(g);\n", "import { memo } from 'react';\nimport a from 'a';\nimport b from 'b';\nmemo(f);\nmemo(g);\n",
		},
		"the first imports, under a directive": {
			"'use client';\nf();\ng();\n", "'use client';\nimport { a } from 'a';\na(f);\ng();\n",
			"'use client';\nimport b from 'b';\nimport 'c';\nf();\nb(g);\n", "'use client';\nimport { a } from 'a';\nimport b from 'b';\nimport 'c';\na(f);\nb(g);\n",
		},
		"a name is dropped that the other now uses": {
			"import { a, b } from 'x';\na(b);\ng();\n", "import { a } from 'x';\na();\ng();\n", "import { a, b } from 'x';\na(b);\ng(b);\n", "import { a, b } from 'x';\na();\ng(b);\n",
		},
		"a statement goes": {
			"import a from 'a';\nimport { b } from 'b';\nf(a);\ng(b);\n", "import a from 'a';\nimport { b, c } from 'b';\nf(a);\ng(b, c);\n",
			"import { b } from 'b';\nf();\ng(b);\n", "import { b, c } from 'b';\nf();\ng(b, c);\n",
		},
		"several lines, with a BOM and CRLF": {
			"\ufeffimport R, {\r\n  z,\r\n} from 'x';\r\nf(R, z);\r\ng();", "\ufeffimport R, {\r\n  z,\r\n  y,\r\n} from 'x';\r\nf(R, z, y);\r\ng();",
			"\ufeffimport R, {\r\n  z,\r\n  a as b,\r\n} from 'x';\r\nf(R, z);\r\ng(b);", "\ufeffimport R, {\r\n  z,\r\n  y,\r\n  a as b,\r\n} from 'x';\r\nf(R, z, y);\r\ng(b);",
		},
		"a helper goes that the other now uses": {
			"function h() {}\nf(h);\n\ng();\n", "f();\n\ng();\n", "function h() {}\nf(h);\n\ng(h);\n", "",
		},
		"a helper is used that the other has removed": {
			"function h() {}\nf(h);\n\ng();\n", "function h() {}\nf(h);\n\ng(h);\n", "f();\n\ng();\n", "",
		},
		"a helper goes whose name a parameter has": {
			"function h() {}\nf(h);\n\ng((h) => h);\n", "f();\n\ng((h) => h);\n", "function h() {}\nf(h);\n\ng((h) => +h);\n", "f();\n\ng((h) => +h);\n",
		},
		"one name from two modules": {"f();\n\ng();\n", "import { a } from 'x';\nf(a);\n\ng();\n", "import { a } from 'y';\nf();\n\ng(a);\n", ""},
		"two helpers of one name":   {"f();\n\ng();\n", "function h() {}\nf();\n\ng();\n", "f();\n\nfunction h(n) {}\ng();\n", ""},
	} {
		got, ok := Merge(diff.File{Path: "a.js", Before: []byte(c.base), After: []byte(c.theirs)}, []byte(c.ours))
		if string(got) != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %v\n%q, want\n%q", name, ok, got, c.want)
		}
	}
}

func TestARestylingIsToldFromAChange(t *testing.T) {
	const before = "function f(o) {\n  if (o.on) {\n    o.all().forEach(show);\n  }\n}\n"
	for after, want := range map[string]bool{
		"function f(o) {\n  if (o.on) o.all().forEach(show);\n}\n":             true,
		"function f(o) {\n  if (!o.on) return;\n  o.all().forEach(show);\n}\n": true,
		"function f(o) {\n  if (o?.on) o.all().forEach(show);\n}\n":            false,
		"function f(o) {\n": false,
	} {
		if got := OnlyRestyles([]diff.File{{Path: "a.js", Before: []byte(before), After: []byte(after)}}); got != want {
			t.Errorf("got %v for:\n%s", got, after)
		}
	}
}
