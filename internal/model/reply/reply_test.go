package reply

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"mechanic/internal/text/diff"

	"pgregory.net/rapid"
)

func targetOf(files map[string]string) Target {
	t := Target{
		Open: func(path string) ([]byte, error) {
			if content, ok := files[path]; ok {
				return []byte(content), nil
			}
			return nil, nil
		},
		Exists: func(path string) bool { _, ok := files[path]; return ok },
		Unmask: func(text, _ string) (string, error) { return text, nil },
	}
	for path := range files {
		t.Editable = append(t.Editable, path)
	}
	return t
}

func blockOf(search, replace string) string {
	return "<<<<<<< SEARCH\n" + search + "=======\n" + replace + ">>>>>>> REPLACE\n"
}

func TestApply(t *testing.T) {
	for name, c := range map[string]struct{ file, search, replace, want string }{
		"exact beats normalised": {"a\n  a\n", "  a\n", "  b\n", "a\n  b\n"},
		"tabs for spaces":        {"if x {\n\ta()\n}\n", "if x {\n    a()\n}\n", "if x {\n    a()\n    b()\n}\n", "if x {\n\ta()\n\tb()\n}\n"},
		"lost indentation":       {"    a\n    b\n", "a\nb\n", "a\nif c:\n  b\n", "    a\n    if c:\n      b\n"},
		"blank lines skipped":    {"a\n\nb\n", "\na\nb\n", "\na\nc\n", "a\nc\n"},
		"part of a line":         {"f(1 +* 2);\r\n", "1 +* 2\n", "1 + 2\n", "f(1 + 2);\r\n"},
		"deletion":               {"a\nb\nc\n", "b\n", "", "a\nc\n"},
		"mixed endings":          {"a\r\nb\nc\r\n", "a\nb\nc\n", "a\nB\nc\nd\n", "a\r\nB\nc\r\nd\r\n"},
		"no final newline":       {"a\r\nb", "b\n", "b\nc\n", "a\r\nb\r\nc"},
		"BOM":                    {bom + "a\n", "a\n", "z\na\n", bom + "z\na\n"},
		"a stray byte":           {"x = 1 // \xfc\n", "x = 1 // \uFFFD\n", "x = 2 // \uFFFD\n", "x = 2 // \xfc\n"},
		"a merge conflict":       {"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "b\n", "b\n"},
		"half a word":            {"discount = 10\n", "count = 1\n", "count = 2\n", "no match"},
		"half an accented word":  {"écart = 1\n", "cart = 1\n", "cart = 2\n", "no match"},
		"side by side":           {"a\na\na\n", "a\n", "b\n", "in 3 places"},
		"overlapping":            {"a\na\na\n", "a\na\n", "b\n", "ambiguous"},
		"twice in one line":      {"f(a, a)\n", "a\n", "b\n", "ambiguous"},
		"empty SEARCH":           {"a\n", "", "b\n", "SEARCH is empty"},
		"no change":              {"a\n", "a\n", "a\n", "same as SEARCH"},
	} {
		files, err := Apply(blockOf(c.search, c.replace), targetOf(map[string]string{"f": c.file}))
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && string(files[0].After) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, files, err, c.want)
		}
	}
}

func TestSeveralFilesMustBeNamed(t *testing.T) {
	target := targetOf(map[string]string{"a.js": "1\n2\n", "lib/a.js": "1\n"})
	if _, err := Apply(blockOf("1\n", "3\n"), target); err == nil {
		t.Error("an unnamed block was applied")
	}
	files, err := Apply("In lib/a.js:\n"+blockOf("1\n", "3\n")+"### a.js\n```js\n"+blockOf("1\n", "4\n")+blockOf("2\n", "5\n")+"```\nnew.js\n"+blockOf("", "6\n"), target)
	if got := fmt.Sprintf("%q", files); err != nil || got != `[{"lib/a.js" "1\n" "3\n"} {"a.js" "1\n2\n" "4\n5\n"} {"new.js" "" "6\n"}]` {
		t.Error(got, err)
	}
}

func TestPartOfAnotherNameNamesNoFile(t *testing.T) {
	target := targetOf(map[string]string{"test.js": "1\n", "b.js": "1\n"})
	for prose, named := range map[string]bool{"In test.js.": true, "In cart.test.js now": false, "In test.js.map now": false} {
		if _, err := Apply(prose+"\n"+blockOf("1\n", "2\n"), target); (err == nil) != named {
			t.Errorf("%q: %v", prose, err)
		}
	}
}

// Work that grew with the square of this input would not end within the suite's time.
func TestLongRepetitiveBlockIsMatched(t *testing.T) {
	const lines = 100_000
	target := targetOf(map[string]string{"f": strings.Repeat("\ta\n", 2*lines) + "\tb\n"})
	reply := blockOf(strings.Repeat("a\n", lines)+"b\n", strings.Repeat("c\n", lines))
	files, err := Apply(reply, target)
	if err = errors.Join(err, Watch(target)(reply)); err != nil || string(files[0].After) != strings.Repeat("\ta\n", lines)+strings.Repeat("\tc\n", lines) {
		t.Fatal("not applied:", err)
	}
}

func TestOnlyAnAnswerCountsAsNoChanges(t *testing.T) {
	for reply, want := range map[string]bool{
		"NO_CHANGES_NEEDED": true, "**NO_CHANGES_NEEDED**\n": true, "It has the field. NO_CHANGES_NEEDED": true, "NO_CHANGES_NEEDED\nIt has it": true,
		"```\nNO_CHANGES_NEEDED\n```": true, "NO_CHANGES_NEEDED if all is well": false, "Reply NO_CHANGES_NEEDED.": false, "": false,
	} {
		if _, err := Apply(reply, targetOf(nil)); (err == nil) != want {
			t.Errorf("%q: %v", reply, err)
		}
	}
}

func TestPreviewRemovesOnlyWhatTheReplyHasReached(t *testing.T) {
	files := Preview("<<<<<<< SEARCH\na\nb\nc\n=======\nA\n", targetOf(map[string]string{"f": "a\nb\nc\n"}))
	if len(files) != 1 || string(files[0].After) != "A\nb\nc\n" {
		t.Fatalf("%q", files)
	}
}

func TestAnEditTouchesNothingOutsideItsRangeAndCanBeTakenBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.Custom(func(t *rapid.T) string {
			return rapid.SampledFrom([]string{"", "  a", "\tb", "}", "caf\xe9", "é"}).Draw(t, "text") + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		})
		head := rapid.SampledFrom([]string{"", bom}).Draw(t, "bom") + strings.Join(rapid.SliceOf(line).Draw(t, "head"), "")
		tail := strings.Join(rapid.SliceOf(line).Draw(t, "tail"), "") + rapid.SampledFrom([]string{"z", "z\n"}).Draw(t, "last")
		replace := strings.Join(numbered(rapid.IntRange(0, 4).Draw(t, "lines"), "new %d\n"), "")
		before := head + "old\n" + tail

		files, err := Apply(blockOf("old\n", replace), targetOf(map[string]string{"f": before}))
		if err != nil || string(files[0].After) != head+replace+tail {
			t.Fatalf("%q, %v", files, err)
		}
		if back, ok := diff.Merge(files[0].After, files[0].After, files[0].Before); !ok || string(back) != before {
			t.Fatalf("took it back as %q", back)
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add("f\n"+blockOf("a\n", "b\n"), "a\r\n\xfc")
	f.Add("<<<<<<< SEARCH\n=======\n=======", "")
	f.Add("```\na {\n  c\n}\n```\n", bom+"a {\r\n\tb\r\n}")
	f.Fuzz(func(t *testing.T, reply, content string) {
		target := targetOf(map[string]string{"f": content})
		target.Shown = map[string][]string{"f": {strings.Join(diff.Shown([]byte(content)), "\n") + "\n"}}
		diff.Unified(Preview(reply, target))
		_ = Watch(target)(reply)
		files, err := Apply(reply, target)
		if err != nil && (files != nil || !errors.Is(err, ErrUnusable)) {
			t.Fatalf("%q, %v", files, err)
		}
		for _, file := range files {
			if !file.Changed() || file.Path == "f" && (string(file.Before) != content || strings.HasPrefix(content, bom) && !strings.HasPrefix(string(file.After), bom)) {
				t.Fatalf("%q", file)
			}
			if whole := diff.Without([]diff.File{file}, nil); len(file.After) > 0 && !diff.Same(whole[0].After, file.After) {
				t.Fatalf("the hunks of %q give %q", file, whole)
			}
		}
	})
}

func TestAFenceCreatesTheFileThatIsAskedFor(t *testing.T) {
	target := targetOf(nil)
	target.Editable = []string{"test/new.js"}
	if files, err := Apply("test/new.js\n```js\ncheck();\n```\n", target); err != nil || string(files[0].After) != "check();\n" {
		t.Fatalf("%q, %v", files, err)
	}
}

const bom = "\uFEFF"

func numbered(n int, format string) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}

func TestAHunksLineSettlesATieOnlyIfItIsExact(t *testing.T) {
	target := Target{
		Editable: []string{"a.js"},
		Open:     func(string) ([]byte, error) { return []byte("one();\nend();\ntwo();\nend();\n"), nil },
		Unmask:   func(text, _ string) (string, error) { return text, nil },
	}
	const first = "--- a/a.js\n+++ b/a.js\n@@ -1 +1,2 @@\n one();\n+more();\n"
	files, err := Apply(first+"@@ -4 +5 @@\n-end();\n+stop();\n", target)
	if err != nil || string(files[0].After) != "one();\nmore();\nend();\ntwo();\nstop();\n" {
		t.Errorf("got %q, %v", files, err)
	}
	if _, err := Apply(first+"@@ -3 +4 @@\n-end();\n+stop();\n", target); err == nil || !strings.Contains(err.Error(), "ambiguous") {
		t.Errorf("with the wrong line: %v", err)
	}
	target.Shown = map[string][]string{"a.js": {"one();\nend();\n"}}
	files, err = Apply("--- a/a.js\n+++ b/a.js\n@@ -4 +4 @@\n-end();\n+stop();\n", target)
	if err != nil || string(files[0].After) != "one();\nend();\ntwo();\nstop();\n" {
		t.Errorf("with only the other place shown: got %q, %v", files, err)
	}
}
