package mend

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/syntax"
)

// versions reads a file in which «x» was lost and ‹x› was added.
func versions(marked string) (original, broken []byte) {
	lost, added := regexp.MustCompile(`(?s)«(.*?)»`), regexp.MustCompile(`(?s)‹(.*?)›`)
	return []byte(added.ReplaceAllString(lost.ReplaceAllString(marked, "$1"), "")),
		[]byte(lost.ReplaceAllString(added.ReplaceAllString(marked, "$1"), ""))
}

func TestEverydaySlipsAreSure(t *testing.T) {
	for _, c := range [][3]string{
		{"a.js", "function enrich(tool) {\n  return score(tool.name)‹)›;\n}\nmodule.exports = { enrich };\n", `extra ")" on line 2`},
		{"a.js", "export const n = 1;\nlet q = (n + 2«)»;\n", `missing ")" on line 2`},
		{"a.js", "function add(a, b) {\n  return a + b‹)›;\n}\n", `extra ")" on line 2`},
		{"a.js", "function sum(xs) {\n  return xs.reduce((a, b) => a + b, 0)‹)›;\n}\n", `extra ")" on line 2`},
		{"a.js", "const total = sum(1, 2«)»;\nconsole.log(total);\n", `missing ")" on line 1`},
		{"a.js", "function f(a, b) {\n  console.log(a, b«)»;\n  return a;\n}\n", `missing ")" on line 2`},
		{"a.js", "function f(items) {\n  return items.map((x) => x * 2«)»;\n}\n", `missing ")" on line 2`},
		{"a.js", "function f(a, b«)» {\n  return a + b;\n}\n", `missing ")" on line 1`},
		{"a.js", "function f(a) {\n  if (a > 1«)» {\n    return 1;\n  }\n  return 0;\n}\n", `missing ")" on line 2`},
		{"a.js", "function f(a) {\n  if (a) «{»\n    return 1;\n  }\n  return 0;\n}\n", `missing "{" on line 2`},
		{"a.js", "function f(a) {\n  if (a) {\n    g();\n  «}»\n  return 0;\n}\n", `missing "}" on line 4`},
		{"a.js", "function f() {\n  return 1;\n}\n‹}›\nmodule.exports = f;\n", `extra "}" on line 4`},
		{"a.js", "function f() {\n  return 1;\n}‹}›\n", `extra "}" on line 3`},
		{"a.js", "const o = {\n  a: 1«,»\n  b: 2,\n};\n", `missing "," on line 2`},
		{"a.js", "const o = {\n  a: 1‹;›«,»\n  b: 2,\n};\n", `";" for "," on line 2`},
		{"a.js", "const o = { a: 1,‹,› b: 2 };\n", `extra "," on line 1`},
		{"a.js", "const list = [1, 2, 3«]»;\nuse(list);\n", `missing "]" on line 1`},
		{"a.js", "const list = [1, 2, 3«]»‹)›;\nuse(list);\n", `")" for "]" on line 1`},
		{"a.js", "console.log('hello«'»);\nrun();\n", `missing "'" on line 1`},
		{"a.js", "const name = \"some name«\"»;\nuse(name);\n", `missing '"' on line 1`},
		{"a.js", "const url = 'https://example.com/a«'»;\nuse(url);\n", `missing "'" on line 1`},
		{"a.js", "const s = `hello ${name}«`»;\nuse(s);\n", "missing \"`\" on line 1"},
		{"a.js", "const key = make();\nconst value = load(key);\nconst other = load«(»key);\n", `missing "(" on line 3`},
		{"a.js", "app.get('/', (req, res) => {\n  res.send('ok');\n}«)»;\n\napp.listen(port);\n", `missing ")" on line 3`},
		{"a.js", "function f(a) {\n  const b = wrap(load(a)«)»\n  return b\n}\n", `missing ")" on line 2`},
		{"a.js", "\ufeff// gr\xfc\xdfe\r\nconst é = f('ü'«)»;\nuse(é);\r\nuse(é);", `missing ")" on line 2`},
		{"a.js", "var a = require('./a'«)»,\n    b = require('./b');\n\nuse(a, b);\n", `missing ")" on line 1`},
		{"a.js", "// why\rfunction f(a) {\r  g(a«)»;\r  return a;\r}\r", `missing ")" on line 3`},
		{"a.json", "{\r  \"a\": 1«,»\r  \"b\": 2\r}\r", `missing "," on line 2`},
		{"a.ts", "export function f(a: number«,» b: string): void {\n  use(a, b);\n}\n", `missing "," on line 1`},
		{"a.tsx", "export const A = ({ b }: P) => (\n  <p title={b«}»>it's {b}</p>\n);\n", `missing "}" on line 2`},
		{"package.json", "{\n  \"name\": \"a\"«,»\n  \"private\": true\n}\n", `missing "," on line 2`},
		{"a.json", "{\"a\": 1«,» \"b\": 2}", `missing "," on line 1`},
		{"a.json", "{\"a\": [1, 2‹,›]}\n", `extra "," on line 1`},
		{"tsconfig.json", "{\n  // why\n  \"a\": \"b«\"»,\n  \"c\": 1,\n}\n", `missing '"' on line 3`},
		{"a.go", "package a\n\nfunc f() {\n\tfmt.Println(\"a\"«)»\n}\n", `missing ")" on line 4`},
		{"a.go", "package a\n\nvar v = []int{\n\t1,\n\t2«,»\n}\n", `missing "," on line 5`},
	} {
		original, broken := versions(c[1])
		r := Repair(c[0], broken, nil)
		if !r.Sure || string(r.Options[0].Content) != string(original) || r.Options[0].Summary != c[2] {
			t.Errorf("%q: got %q, sure: %t", c[1], r.Options, r.Sure)
		}
	}
}

func TestAMistypedQuoteIsNotKeptInTheValue(t *testing.T) {
	for _, c := range [][2]string{
		{"a.json", "{\n  \"name\": \"shop‹”›«\"»,\n  \"port\": 80\n}\n"},
		{"a.json", "{\n  ‹“›«\"»name\": \"shop\", \"port\": 80\n}\n"},
		{"a.json", "{\n  \"name\": \"shop‹'›«\"»,\n  \"port\": 80\n}\n"},
		{"a.js", "const name = 'it’s a shop‹’›«'»;\nuse(name, 'a');\n"},
		{"a.js", "const n = 1;\nconst s = `start ${n}‹'›«`»;\nconsole.log(s);\nconsole.log(`done`);\n"},
		{"a.js", "const n = 1;\nconst s = ‹\"›«`»start ${n}`;\nconsole.log(s);\n"},
		{"a.go", "package a\n\nfunc f() {\n\tg(\"shop‹”›«\"»)\n}\n"},
		{"a.js", "const said = \"say “hi”«\"»;\nuse(said, \"a\");\n"},
	} {
		original, broken := versions(c[1])
		if r := Repair(c[0], broken, nil); len(r.Options) == 0 || string(r.Options[0].Content) != string(original) {
			t.Errorf("%q: got %q", c[1], r.Options)
		}
		if r := Repair(c[0], broken, original); !r.Sure || string(r.Options[0].Content) != string(original) {
			t.Errorf("%q, with its last good version: got %q, sure: %t", c[1], r.Options, r.Sure)
		}
	}
}

func TestALoneQuoteCharacterStaysInItsString(t *testing.T) {
	if r := Repair("a.js", []byte("use(a, '\");\n"), nil); r.Sure || !strings.HasPrefix(r.Options[0].Summary, "missing") {
		t.Errorf("got %q, sure: %t", r.Options, r.Sure)
	}
}

func TestACommaOperatorIsNeverSure(t *testing.T) {
	for _, src := range []string{"cosnt a = 1;\nuse(a);\n", "function f(a) {\n  retrun a;\n}\n", "if (a b) {\n  use(a, b);\n}\n", "use(all[a b], a, b);\n"} {
		if r := Repair("a.js", []byte(src), nil); r.Sure {
			t.Errorf("%q: sure of %q", src, r.Options[0])
		}
	}
}

func TestAmbiguousSlipOffersEachProgramOnce(t *testing.T) {
	r := Repair("a.js", []byte("const v = first(a + second(b) * c;\nuse(v);\n"), nil)
	programs := map[string]bool{}
	for _, option := range r.Options {
		programs[lang.JavaScript.Normalize(lang.JavaScript.File("a.js", option.Content))] = true
	}
	if r.Sure || len(r.Options) < 2 || len(r.Options) > maxOptions || len(programs) != len(r.Options) {
		t.Errorf("got %q, sure: %t", r.Options, r.Sure)
	}
}

func TestMethodIsNotLeftUncalled(t *testing.T) {
	for _, marked := range []string{"for (const a of all.values«(»)) {\n  use(a);\n}\n", "const b = a.trim(«)».toLowerCase();\n"} {
		original, broken := versions(marked)
		if r := Repair("a.js", broken, nil); string(r.Options[0].Content) != string(original) {
			t.Errorf("%q: got %q", marked, r.Options)
		}
	}
}

func TestLastGoodVersionSettlesItAndOtherEditsStay(t *testing.T) {
	for _, marked := range []string{
		"const v = first(a«)» + second(b) * c;\r\nuse(v, NEW);\r\n",
		"const v = first(a + second(b)«)» * c;\r\nuse(v, NEW);\r\n",
		"function f() {\r\n  if (NEW) {\r\n    g();\r\n«  }»\r\n  h();\r\n}\r\n",
		"function f() {\r\n  g(NEW);\r\n«}»\r\n\r\nf();\r\n",
	} {
		original, broken := versions(marked)
		lastGood := strings.NewReplacer("NEW", "old", "\r", "").Replace(string(original))
		if r := Repair("a.js", broken, []byte(lastGood)); !r.Sure || string(r.Options[0].Content) != string(original) {
			t.Errorf("%q: got %q, sure: %t", marked, r.Options, r.Sure)
		}
	}
}

const whole = `import { load } from './store.js';

function first(list) {
  for (const item of list) {
    if (item.ready) {
      return load(
        item.id,
        'fast'
      );
    }
  }
  return null;
}

// The second.
function second(name) {
  const options = {
    name,
    tags: ['a', 'b'],
  };
  try {
    save(options);
  } catch (error) {
    report(error);
  }
}

run(first, second);
`

func TestTruncatedFileIsNeverSure(t *testing.T) {
	t.Parallel()
	for _, token := range lex.Code([]byte(whole[:len(whole)-2]), lex.JSX) {
		cut := whole[:token.End]
		if whole[token.End] == '\n' {
			cut += "\n"
		}
		if token.Kind == lex.String {
			cut = cut[:token.End-1]
		}
		for _, lastGood := range []string{"", whole} {
			if r := Repair("a.js", []byte(cut), []byte(lastGood)); r.Sure {
				t.Errorf("closed up …%q with %s", cut[max(0, len(cut)-30):], r.Options[0].Summary)
			}
		}
	}
}

func TestLostLineIsNeverSure(t *testing.T) {
	at := 0
	for line := range strings.Lines(whole) {
		for _, lastGood := range []string{"", whole} {
			if r := Repair("a.js", []byte(whole[:at]+whole[at+len(line):]), []byte(lastGood)); r.Sure {
				t.Errorf("closed up the loss of %q with %s", line, r.Options[0].Summary)
			}
		}
		at += len(line)
	}
}

func TestLookAlikesOfASlipAreNotSure(t *testing.T) {
	for _, c := range [][2]string{
		{"function f() {\n  a();\n  b();\n", "function f() {\n  old();\n}\n"},
		{"function f() {\n  a();\n", "function f() {\n  a();\n}"},
		{"const a = [\n  {\n    b: 1,\n  },\n    b: 2,\n  },\n];\n"},
		{"function f() {\n  if (a) {\n    return 1;\n  throw new Error('b');\n}\n"},
		{"function f() {\n  return 1;\n}\n\n  return 2;\n}\n"},
		{"const f = ({\n  a,\n  b,\n  c: D;\n}) => a;\n"},
		{"export const a = `\nb\n`;\n\nexport const c = `\nd\n"},
	} {
		if r := Repair("a.js", []byte(c[0]), []byte(c[1])); r.Sure {
			t.Errorf("closed up %q with %s", c[0], r.Options[0].Summary)
		}
	}
}

// Losing the last item leaves the very bytes that the slip does.
func TestTrailingCommaInJSONIsSureOnlyIfHistoryShowsNoLostLine(t *testing.T) {
	original, broken := versions("{\n  \"name\": \"a\",\n  \"size\": 2‹,›\n}\n")
	for lastGood, sure := range map[string]bool{
		"":                          false,
		string(original):            true,
		"{\n  \"name\": \"a\"\n}\n": true,
		"{\n  \"name\": \"a\",\n  \"lost\": 3\n}\n":                 false,
		"{\n  \"name\": \"z\",\n  \"size\": 2\n}\n":                 true,
		"{\n  \"name\": \"a\",\n  \"size\": 2,\n  \"lost\": 3\n}\n": false,
	} {
		if r := Repair("package.json", broken, []byte(lastGood)); r.Sure != sure || string(r.Options[0].Content) != string(original) {
			t.Errorf("after %q: got %q, sure: %t", lastGood, r.Options, r.Sure)
		}
	}
}

func TestHalfOfAGroupingIsNeverSureWithoutHistory(t *testing.T) {
	for _, line := range []string{"(a + b«)» * c", "«(»a + b) * c", "(a || []«)».length", "a + «(»b ? '_' : '') + c.trim()"} {
		original, broken := versions("function f(a, b, c) {\n  return " + line + ";\n}\n")
		r := Repair("a.js", broken, nil)
		if r.Sure || !slices.ContainsFunc(r.Options, func(o Option) bool { return string(o.Content) == string(original) }) {
			t.Errorf("%s: got %q, sure: %t", line, r.Options, r.Sure)
		}
		if r := Repair("a.js", broken, original); !r.Sure || string(r.Options[0].Content) != string(original) {
			t.Errorf("%s, with its last good version: got %q, sure: %t", line, r.Options, r.Sure)
		}
	}
}

func TestLostClosingLineIsOfferedInTheFilesStyle(t *testing.T) {
	original, broken := versions("function f(a) {\r\n\tif (a) {\r\n\t\tg();\r\n«\t}\r\n»\treturn 0;\r\n}\r\n")
	if r := Repair("a.js", broken, nil); r.Sure || len(r.Options) == 0 || string(r.Options[0].Content) != string(original) {
		t.Errorf("got %q, sure: %t", r.Options, r.Sure)
	}
}

func TestSlipInOneVeryLongLineIsOfferedButNotSure(t *testing.T) {
	items := strings.Repeat(`{"a":[1,"b"]},`, 2000)
	original, broken := versions("[" + items + `{"a":1«,»"b":2},` + items + "0]")
	if r := Repair("a.json", broken, nil); r.Sure || len(r.Options) == 0 || string(r.Options[0].Content) != string(original) {
		t.Errorf("got %d options, sure: %t", len(r.Options), r.Sure)
	}
}

func TestNoOptions(t *testing.T) {
	for _, c := range [][2]string{
		{"a.js", "f();\n"},
		{"a.js", "const s = `a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> theirs\n;\n"},
		{"a.js", "f(1;\ng(2;\n"},
		{"a.js", "const total = 1 +* 2;\n"},
		{"a.js", "// @flow\nfunction f(a: string) {}\n"},
		{"a.js", strings.Repeat("(", 1_000_000)},
		{"a.json", ""},
		{"a.go", "package a\rvar b = f(1\r"},
		{"a.py", "f(1\n"},
	} {
		if r := Repair(c[0], []byte(c[1]), nil); r.Sure || len(r.Options) > 0 {
			t.Errorf("%.40q: got %q", c[1], r.Options)
		}
	}
}

// checkOptions fails unless each option parses, and is src but for one mark and the blanks around it.
func checkOptions(t rapid.TB, path string, src, lastGood []byte) {
	r := Repair(path, src, lastGood)
	if r.Sure && len(r.Options) == 0 || len(r.Options) > maxOptions {
		t.Fatalf("got %q, sure: %t", r.Options, r.Sure)
	}
	for _, option := range r.Options {
		if problem := syntax.Parse(path, option.Content); problem != nil {
			t.Fatalf("%q: %v", option.Content, problem)
		}
		gone, come := src, option.Content
		for len(gone) > 0 && len(come) > 0 && gone[0] == come[0] {
			gone, come = gone[1:], come[1:]
		}
		for len(gone) > 0 && len(come) > 0 && gone[len(gone)-1] == come[len(come)-1] {
			gone, come = gone[:len(gone)-1], come[:len(come)-1]
		}
		come = bytes.TrimSpace(come)
		if len(gone) > 1 || len(come) > 1 || len(gone)+len(come) == 0 || len(bytes.Trim(gone, marks+";"))+len(bytes.Trim(come, marks)) > 0 {
			t.Fatalf("%s: %q became %q", option.Summary, gone, come)
		}
	}
}

var repairable = []string{"a.js", "a.ts", "a.json", "tsconfig.json", "a.go"}

func TestEveryOptionUndoesOneSlipWhateverTheInput(t *testing.T) {
	pieces := rapid.SampledFrom(append(strings.Split(marks+"a1;:<>/\\ \t\n\r", ""), "${", "//", "/*", "*/", "é", "\xff", "\ufeff", "\r\n", "f(a)", "{\n  b\n}\n"))
	rapid.Check(t, func(t *rapid.T) {
		text := func(name string) []byte { return []byte(strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, name), "")) }
		checkOptions(t, rapid.SampledFrom(repairable).Draw(t, "path"), text("src"), text("lastGood"))
	})
}

// The file is tried as it is, and with a byte lost, as an edit of itself.
func FuzzRepair(f *testing.F) {
	f.Add(uint8(0), "function f(a) {\r\n  g(`${a}`, <b c={1} />);\r\n\r\n}\r\n", uint8(20))
	f.Add(uint8(1), "\ufeffexport const a: B<C> = { d: ['e'] } // f\n", uint8(37))
	f.Add(uint8(2), "{\n  \"a\": [\n    1\n  ],\n  \"b\": 2\n}", uint8(19))
	f.Add(uint8(3), "{\r// a\r\"b\": 1,\r}\r", uint8(7))
	f.Add(uint8(4), "package a\n\nfunc F() {\n\tg(1)\n}\n", uint8(28))
	f.Fuzz(func(t *testing.T, kind uint8, text string, lost uint8) {
		path, src := repairable[int(kind)%len(repairable)], []byte(text)
		lang.Summarize(path, src)
		checkOptions(t, path, src, nil)
		if at := int(lost); at < len(src) {
			checkOptions(t, path, edit{at, 1, ""}.apply(src), src)
		}
	})
}

func TestAScriptIsRepairedInsideItsFile(t *testing.T) {
	const code = "const sizes = [\n  'small',\n  'large',\n];\n"
	for _, c := range [][3]string{
		{"a.vue", "\ufeff<template>(</template>\r\n<script>\r\n</script>\r\n<script setup>\r\n" + strings.ReplaceAll(code, "\n", "\r\n") + "</script>\r\n", "6"},
		{"a.svelte", "<script module>\nexport { row };\n" + code + "</script>\n<p>it's</p>\n", "4"},
		{"a.astro", "---\n" + code + "export const a = 1;\nreturn a;\n---\n<p>[</p>\n", "3"},
		{"run", "#!/usr/bin/env bun\n" + code, "3"},
	} {
		r := Repair(c[0], []byte(strings.Replace(c[1], "'small',", "'small'", 1)), []byte(c[1]))
		if !r.Sure || string(r.Options[0].Content) != c[1] || r.Options[0].Summary != `missing "," on line `+c[2] {
			t.Errorf("%s: got %+v", c[0], r)
		}
	}
	if r := Repair("a.svelte", []byte("<script>\n\tlet total = sum(prices;\n\tlet count = 0;\n</script>\n"), nil); !r.Sure {
		t.Errorf("an indented script with no last good version: got %+v", r)
	}
	for _, src := range []string{"<script>f(1;</script><script setup>g(1;</script>", "<script>f(1;\n", "<script lang=coffee>f(1</script>"} {
		if r := Repair("a.vue", []byte(src), nil); len(r.Options) > 0 {
			t.Errorf("%q: got %+v, though one edit cannot repair it", src, r)
		}
	}
}
