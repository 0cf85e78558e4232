package shape

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func parsed(t rapid.TB, name, content string) *Contract {
	t.Helper()
	contract, problem := Parse(name, []byte(content))
	if problem != nil {
		t.Fatalf("%s: %v", content, problem)
	}
	return contract
}

func TestCompare(t *testing.T) {
	const refs = `{"api": {"$ref": "#/defs/a~1b"}, "defs": {"a/b": {"next": {"$ref": "#/defs/c"}}, "c": {"self": {"$ref": "#/defs/c"}, "n": %d}, "far": %d}}`
	for _, c := range []struct{ file, before, after, path, want string }{
		{"a.json", `{"a": 1, "b": "é"}`, "\uFEFF{\"b\": \"\\u00e9\",\r\n\"a\": 1.0e0}", "", ""},
		{"a.json", `{"id": 9007199254740993}`, `{"id": 9007199254740992}`, "", "~id|- id  9007199254740993|+ id  9007199254740992"},
		{"a.json", `{"f": {"email": 1}}`, `{"f": {"mail": {"z": 1, "a": 2}}}`, "f", `−email +mail|- f.email  1|+ f.mail  {"z": 1, "a": 2}`},
		{"a.json", `{"age": {"type": "string"}}`, `{"age": {"type": "number"}}`, "", `~age|- age.type  "string"|+ age.type  "number"`},
		{"a.json", `{"enum": ["a", "b"]}`, `{"enum": ["a", "c"]}`, "", `−b +c|- enum  ["a", "b"]|+ enum  ["a", "c"]`},
		{"a.json", `[{"name": "a"}]`, `[{"name": "b"}, {"name": "a"}]`, "", `+b|+ b  {"name": "b"}`},
		{"a.json", fmt.Sprintf(refs, 1, 1), fmt.Sprintf(refs, 2, 2), "api", "~c|- defs.c.n  1|+ defs.c.n  2"},
		{"a.json", fmt.Sprintf(refs, 1, 1), fmt.Sprintf(refs, 1, 2), "api", "outside ~defs|- defs.far  1|+ defs.far  2"},
		{"a.yaml", "base: &b {x: 1}\nuse:\n  <<: *b\n  y: two\n", "# note\nuse: {y: 'two', x: 1}\nbase:\n  x: 0x1\n", "", ""},
		{"a.yaml", "n: 1\n", "n: '1'\n", "", `~n|- n  1|+ n  "1"`},
		{"a.yaml", "n: 123456789012345678901234567890\n", "n: 123456789012345678901234567891\n", "", "~n|- n  123456789012345678901234567890|+ n  123456789012345678901234567891"},
		{"a.json", `{"a": 1, "a": 2}`, `{"a": 2}`, "", ""},
		{"a.json", `{"a": 1, "a": 2}`, `{"a": 2, "a": 1}`, "", "~a|- a  2|+ a  1"},
		{"a.yaml", "a: 1\n", "---\na: 1\n---\n", "", ""},
		{"a.yaml", "[a]: 1\n[b]: 2\n", "[a]: 2\n[b]: 2\n", "", `~["a"]|- ["a"]  1|+ ["a"]  2`},
		{"a.sql", "a\nb\n", "a\rb\r", "", ""},
		{"a.prisma", "model A {\n}\n", "model A {\r\n}", "", ""},
		{"a.json", `{"required": ["a", "b"], "enum": [1, 2], "anyOf": [{"a": 1}, {"b": 1}]}`, `{"required": ["b", "a"], "enum": [2, 1], "anyOf": [{"b": 1}, {"a": 1}]}`, "", ""},
		{"a.json", `{"parameters": [{"name": "a", "in": "path"}, {"$ref": "#/b"}]}`, `{"parameters": [{"$ref": "#/b"}, {"name": "a", "in": "query"}]}`, "", `~a|- parameters.a.in  "path"|+ parameters.a.in  "query"`},
		{"a.json", `{"enum": [1, 2], "x-enum-varnames": ["A", "B"]}`, `{"enum": [2, 1], "x-enum-varnames": ["A", "B"]}`, "", "~enum|- enum  [1, 2]|+ enum  [2, 1]"},
		{"a.thrift", "a\n", "a\nb\n", "", "+1 −0 lines|@@ -1,1 +1,2 @@| a|+b"},
	} {
		before, after := parsed(t, c.file, c.before), parsed(t, c.file, c.after)
		d := Compare(before, after, strings.Fields(c.path))
		got := strings.Join(append([]string{d.Summary}, d.Lines...), "|")
		if d.Outside && got != "" {
			got = "outside " + got
		}
		if got != c.want || (before.Fingerprint() == after.Fingerprint()) != (c.want == "") {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.before, c.after, got, c.want)
		}
	}
}

func TestAliasesOfAliasesCostNoMoreThanTheirText(t *testing.T) {
	laughs := func(leaf string) string {
		text := "a0: &a0 [" + leaf + "]\n"
		for i := 1; i < 40; i++ {
			text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i, i-1)
		}
		return text
	}
	if d := Compare(parsed(t, "a.yaml", laughs("x")), parsed(t, "a.yaml", laughs("y")), []string{"a39"}); d.Summary != "−x +y" {
		t.Fatal(d.Summary)
	}
}

func TestNestingPastTheLimitIsRefusedByName(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	parsed(t, "a.json", string(nested(1000)))
	for _, name := range []string{"a.json", "a.yaml"} {
		if _, problem := Parse(name, nested(1001)); problem == nil || !strings.Contains(problem.Message, "1,000") {
			t.Errorf("%s: %v", name, problem)
		}
	}
}

func TestWhatCannotBeComparedSaysWhy(t *testing.T) {
	chain := func(format string) string {
		var text strings.Builder
		for i := range 2000 {
			fmt.Fprintf(&text, "a%d: &a%[1]d "+format+"\n", i+1, i)
		}
		return "a0: &a0 {}\n" + text.String()
	}
	for _, c := range [][3]string{
		{"a.yaml", chain("[*a%d]"), "limit of 1,000"}, {"a.yaml", chain("{<<: *a%d, k%[2]d: 1}"), "merges"},
		{"a.yaml", "---\n", "no document"}, {"a.json", "\xff\xfe{\x00}\x00", "UTF-16"},
	} {
		if _, problem := Parse(c[0], []byte(c[1])); problem == nil || !strings.Contains(problem.Message, c[2]) {
			t.Errorf("%.40q: got %v, want %q", c[1], problem, c[2])
		}
	}
}

// In any format there is something to show just when the fingerprint has changed,
// and JSON that has been laid out afresh, with its keys sorted, has not.
func FuzzCompare(f *testing.F) {
	f.Add(`{"a": {"$ref": "#/b/0"}, "b": [{"name": "c"}, {"name": "\u00e9"}]}`, `{"b": [{"name": "é"}, {"name": "c"}], "a": 1.50e1}`)
	f.Add("a: &a {b: [1, 0x2]}\nc:\n  <<: [*a]\n  ? [d]\n  : !e f\n", "a: {b: ~}\n---\n- .inf\n")
	f.Add("CREATE TABLE a (b int NOT NULL DEFAULT 1, KEY k (b)); CREATE TYPE c AS ENUM ('d');", "CREATE TABLE a (b varchar(3)[]); ALTER TABLE a RENAME b TO c, ALTER c TYPE text, ADD d int; $x$;$x$")
	f.Add("model a {\n b Int? @default(1) @map(\"c\")\n @@index([b])\n}", "enum a {\n b\n}")
	f.Add("type a implements b { c(d: [Int!] = [1]): e! @f(g: 1) }", "enum a { b } union c = d | e directive @f on FIELD schema { query: a }")
	f.Add(`syntax = "proto3"; message a { oneof b { c d = 1 [(e) = {f: [1]}]; } map<g, h> i = 2; reserved 3 to 4; }`, "service a { rpc b(c) returns (stream d) { option e = 'f'; } } enum g { h = 0; }")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, name := range []string{"a.json", "a.yaml", "a.sql", "a.prisma", "a.graphql", "a.proto", "a.txt"} {
			before, _ := Parse(name, []byte(a))
			after, _ := Parse(name, []byte(b))
			for _, path := range [][]string{nil, {"a"}} {
				if before != nil && after != nil && (len(Compare(before, after, path).Lines) == 0) != (before.Fingerprint() == after.Fingerprint()) {
					t.Fatalf("%s at %q: %q", name, path, Compare(before, after, path).Lines)
				}
			}
		}
		if before, _ := Parse("a.json", []byte(a)); before != nil && json.Valid([]byte(a)) && utf8.ValidString(a) {
			if after := parsed(t, "a.json", tidy(a)); before.Fingerprint() != after.Fingerprint() {
				t.Fatalf("reformatting gave %q", Compare(before, after, nil).Lines)
			}
		}
	})
}

// tidy lays JSON out afresh, with its keys sorted.
func tidy(text string) string {
	var decoded any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&decoded)
	out, _ := json.MarshalIndent(decoded, "", "\t")
	return string(out)
}

// document draws JSON text, with its keys in the order drawn.
func document(t *rapid.T, depth int) string {
	var parts []string
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return rapid.SampledFrom([]string{"1", "-2.50", "true", "null", `"a"`, `"<\u00e9>"`}).Draw(t, "scalar")
	case kind == 1:
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			parts = append(parts, document(t, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, key := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-e]`), 0, 4, rapid.ID).Draw(t, "keys") {
		parts = append(parts, fmt.Sprintf("%q:%s", key, document(t, depth-1)))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func TestOnlyAChangeOfMeaningIsAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := document(t, 3), document(t, 3)
		if d := Compare(parsed(t, "a.json", a), parsed(t, "a.json", tidy(a)), nil); len(d.Lines) > 0 {
			t.Fatalf("reformatting gave %q", d.Lines)
		}
		if d := Compare(parsed(t, "a.json", a), parsed(t, "a.json", b), nil); (len(d.Lines) == 0) != (tidy(a) == tidy(b)) {
			t.Fatalf("gave %q", d.Lines)
		}
	})
}
