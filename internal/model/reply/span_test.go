package reply

import (
	"errors"
	"strings"
	"testing"

	"mechanic/internal/text/diff"
)

func spanTarget(path, content string, s Span) Target {
	s.Path = path
	lines := diff.Shown([]byte(content))
	if s.To == 0 {
		s.To = len(lines)
	}
	return Target{
		Editable: []string{path}, Span: &s, Shown: map[string][]string{path: {strings.Join(lines[s.From:s.To], "\n") + "\n"}},
		Open:   func(string) ([]byte, error) { return []byte(content), nil },
		Exists: func(string) bool { return false },
		Unmask: func(text, _ string) (string, error) { return text, nil },
	}
}

func TestSpanIsSplicedByTokensAndTheLayoutIsTheFiles(t *testing.T) {
	const fields = "function f() {\n\treturn {\n\t\tname: 'string', // shown\n\t\tmail: 'string',\n\t};\n}\n"
	inner := Span{From: 1, To: 5}
	for name, c := range map[string]struct {
		path, content string
		span          Span
		reply, want   string
	}{
		"respaced, requoted, and without the comment and the comma": {"a.js", fields, inner,
			"```js\nreturn  {\n   name : \"string\",\n   mail: \"string\",\n   age: \"number\"\n}\n```\nThat adds it.",
			strings.Replace(fields, "\t};", "\t\tage: 'number',\n\t};", 1)},
		"wrapped in brackets of its own": {"a.json", "[\n  { \"a\": \"x\", \"on\": true },\n  { \"a\": \"y\", \"on\": false },\n  { \"a\": \"z\", \"on\": true }\n]\n",
			Span{From: 1, To: 4, Wanted: func(_, added string) bool { return added == "" }},
			"[\n  { \"a\": \"x\" },\n  { \"a\": \"y\" },\n  { \"a\": \"z\" }\n]", "[\n  { \"a\": \"x\" },\n  { \"a\": \"y\" },\n  { \"a\": \"z\" }\n]\n"},
		"made to run":                  {"a.js", fields, Span{From: 3, To: 4}, "const user = {\n  mail: 'number',\n};", strings.Replace(fields, "mail: 'string'", "mail: 'number'", 1)},
		"a comma left in JSON":         {"a.json", "{ \"a\": 1, \"b\": 2 }\n", Span{}, "{ \"a\": 1, }", "{ \"a\": 1 }\n"},
		"no fence":                     {"a.js", fields, Span{From: 3, To: 4}, "contact: 'string'", strings.Replace(fields, "mail", "contact", 1)},
		"a line left out":              {"a.js", fields, inner, "return {\n  name: 'string'\n};", strings.Replace(fields, "\t\tmail: 'string',\n", "", 1)},
		"CRLF and a BOM":               {"a.js", "\uFEFFa(1);\r\nb(2);\r\n", Span{}, "a(1);\nc(3);\nb(2);", "\uFEFFa(1);\r\nc(3);\r\nb(2);\r\n"},
		"one line spread over several": {"a.json", "[\n  { \"a\": 1 }\n]\n", Span{}, "[\n  {\n    \"a\": 1,\n    \"b\": 2\n  }\n]", "[\n  { \"a\": 1, \"b\": 2 }\n]\n"},
		"an example after the code":    {"a.js", "const a = 1;\n", Span{}, "const a = 2; // fixed\n\nconsole.log(a);", "const a = 2;\n"},
		"a space in a string":          {"a.js", "join('a b');\n", Span{}, "join('a  b');", "join('a  b');\n"},
		"put inside a block":           {"a.js", "{\n  open();\n  send(a);\n}\n", Span{From: 1, To: 3}, "open();\nif (a) {\n  send(a);\n}", "{\n  open();\n  if (a) {\n    send(a);\n  }\n}\n"},
		"Python's indentation":         {"a.py", "def f(a):\n    if a:\n        g()\n        h()\n", Span{From: 1}, "if a:\n  g()\nh()", "def f(a):\n    if a:\n        g()\n    h()\n"},
		"a docstring that was not shown, and types left out": {"a.py", "def f(a: list) -> bool:\n    \"\"\"Says so.\"\"\"\n    if a:\n        return False\n    return True\n",
			Span{DocFrom: 1, DocTo: 2, Sampled: true}, "def f(a):\n    return bool(a)", "def f(a: list) -> bool:\n    \"\"\"Says so.\"\"\"\n    return bool(a)\n"},
		"a method made a function": {"a.js", "  async shut(a) {\n    a.end();\n  }\n", Span{}, "async function shut(a) {\n  a?.end();\n}", "  async shut(a) {\n    a?.end();\n  }\n"},
		"one line made into statements": {"a.js", "  go(e) {\n    e.stop();\n    e.up('li').has('on') ? this.shut() : this.show(e);\n  }\n", Span{},
			"go(e) {\n  e.stop();\n  if (!this.li.has('on')) {\n    this.show(e);\n  } else {\n    this.shut(e);\n  }\n}",
			"  go(e) {\n    e.stop();\n    if (!this.li.has('on')) {\n      this.show(e);\n    } else {\n      this.shut(e);\n    }\n  }\n"},
		"a call that becomes a guard": {"a.js", "go(e) {\n  const up = e.find('a').find('b');\n  use(up);\n}\n", Span{},
			"go(e) {\n  const up = e.find('a');\n  if (!up) return;\n  use(up);\n}", "go(e) {\n  const up = e.find('a');\n  if (!up) return;\n  use(up);\n}\n"},
		"a comment that was not shown": {"a.js", "// Says so.\nconst f = () => 1;\n", Span{DocTo: 1}, "const f = () => 2;", "// Says so.\nconst f = () => 2;\n"},
		"a lost closing line":          {"a.js", "  if (a) {\n    g();\n  h();\n", Span{From: 1, To: 2}, "g();\n}", "  if (a) {\n    g();\n  }\n  h();\n"},
		"only what was wanted":         {"a.js", "x = [...set(wordOf(p))].sort();\n", Span{Wanted: Swaps("wordOf", "wordsOf")}, "x = [...set(wordsOf(p)).sort()];", "x = [...set(wordsOf(p))].sort();\n"},
		"the least that solves it": {"a.js", "functon f(a) {\n  return a;\n}\n", Span{To: 1, Solved: func(content []byte) bool { return strings.HasPrefix(string(content), "function") }},
			"function f(a) {\n  return a * 1000;\n}", "function f(a) {\n  return a;\n}\n"},
		"blocks all the same": {"a.js", fields, inner, "<<<<<<< SEARCH\nfunction f() {\n=======\nfunction g() {\n>>>>>>> REPLACE\n", strings.Replace(fields, "f()", "g()", 1)},
		"a diff all the same": {"a.js", fields, inner, "```diff\n-mail: 'string',\n+contact: 'string',\n```", strings.Replace(fields, "mail", "contact", 1)},
	} {
		files, err := Apply(c.reply, spanTarget(c.path, c.content, c.span))
		if err != nil || len(files) != 1 || string(files[0].After) != c.want {
			t.Errorf("%s: got %q, %v\nwant %q", name, files, err, c.want)
		}
	}
}

func TestSpanReplyThatCannotBeTrustedIsRefused(t *testing.T) {
	const rows = "row('mail', 'text');\nrow('active', 'flag');\n"
	for reply, why := range map[string]string{
		"I am sorry, but there is nothing that I can do with this.":         "not the code",
		"row( \"mail\", 'text' )\nrow('active', 'flag')":                    "as it was",
		"row('contact', 'word');\nrow('active', 'flag');":                   "also changes",
		`{"name": "write_file", "arguments": {"path": "a.js", "text": ""}}`: "calls a tool",
	} {
		if _, err := Apply(reply, spanTarget("a.js", rows, Span{Wanted: Swaps("mail", "contact")})); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q: got %v, want %q", reply, err, why)
		}
	}
}

func TestSpanStreamsAsADiffAndStopsAtItsFence(t *testing.T) {
	target := spanTarget("a.js", "a(1);\nb(2);\nc(3);\n", Span{})
	if files := Preview("```js\na(9);\nb(", target); len(files) != 1 || string(files[0].After) != "a(9);\nb(2);\nc(3);\n" {
		t.Errorf("the preview is %q", files)
	}
	judge := Watch(target)
	if err := judge("```js\na(9);\nb(2);\nc(3);\n"); err != nil {
		t.Fatal(err)
	}
	if err := judge("```\n"); !errors.Is(err, ErrEnough) {
		t.Errorf("after the fence: %v", err)
	}
	if err := Watch(target)("Let me think.\nThe code is:\n```js\na(1);\n```\n"); err != nil {
		t.Errorf("after a quotation: %v", err)
	}
}

func TestOtherToolsFormsAreReadAndTheirMarkupIsNeverWritten(t *testing.T) {
	const file, fixed = "a:\n  b: [1\n  c: 2\n", "a:\n  b: [1]\n  c: 2\n"
	block := func(search, replace string) string {
		return "<<<<<<< SEARCH\n" + search + "\n=======\n" + replace + "\n>>>>>>> REPLACE\n"
	}
	for reply, want := range map[string]string{
		block(":start_line:2\n-------\n  b: [1", "  b: [1]"):                          fixed,
		block("2 |   b: [1", "2 |   b: [1]"):                                          fixed,
		block("  b: [1", "b: [1]"):                                                    fixed,
		"path/to/a.yaml\n" + block("  b: [1", "  b: [1]"):                             fixed,
		"------- SEARCH\n  b: [1\n=======\n  b: [1]\n+++++++ REPLACE\n":               fixed,
		"--- a/lib/a.yaml\n+++ b/lib/a.yaml\n@@ -9 +9 @@\n a:\n-  b: [1\n+  b: [1]\n": fixed,
		`{"name": "edit", "arguments": {"old_str": "[1", "new_str": "[1]"}}`:          fixed,
		block("  b: [1", "  b: [1]\n*** End Patch"):                                   "",
		block("  b: [1", "<<<<<<< HEAD\n  b: [1]"):                                    "",
	} {
		target := spanTarget("lib/a.yaml", file, Span{})
		target.Span = nil
		files, err := Apply(reply, target)
		if want == "" && err == nil || want != "" && (err != nil || string(files[0].After) != want) {
			t.Errorf("%q: got %q, %v", reply, files, err)
		}
		if err := Watch(target)(reply); want != "" && err != nil {
			t.Errorf("%q was stopped: %v", reply, err)
		}
	}
}

// FuzzSpan holds a reply to changing nothing outside its span.
func FuzzSpan(f *testing.F) {
	f.Add("a(1, 'x');\n  b: [2,\n]", "a(2);\n```")
	f.Add("a = 1;\n// note", "b")
	f.Add("f(a); // one\n// two\ng();", "f(b, 2)\n\nh(); // three")
	f.Add("if a:\n  b\n", "```py\nif a:\n    c\n```")
	f.Fuzz(func(t *testing.T, code, reply string) {
		if blocks, _ := replacementsIn(reply); blocks != nil {
			return
		}
		for _, path := range []string{"a.jsx", "a.py", "a.json", "a.txt"} {
			content := "top\n" + code + "\nbottom\n"
			target := spanTarget(path, content, Span{From: 1, To: len(diff.Shown([]byte(content))) - 1})
			Preview(reply, target)
			_ = Watch(target)(reply)
			if files, _ := Apply(reply, target); files != nil && (!strings.HasPrefix(string(files[0].After), "top\n") || !strings.HasSuffix(string(files[0].After), "\nbottom\n")) {
				t.Fatalf("%s became %q", path, files[0].After)
			}
		}
	})
}
