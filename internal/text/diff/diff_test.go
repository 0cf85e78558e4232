package diff

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mechanic/internal/dev/testenv"
)

func numbered(n int, format string) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}

func TestMerge(t *testing.T) {
	for _, c := range []struct{ base, ours, theirs, want string }{
		{"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		{"a\nb\nc\n", "A\nb\nC\n", "A\nb\nc\n", "A\nb\nC\n"},
		{"a\n", "A\n", "Z\n", ""},
		{"a\n", "a\nx\n", "a\ny\n", ""},
		{"a\n", "a", "a\ny\n", ""},
	} {
		if got, _ := Merge([]byte(c.base), []byte(c.ours), []byte(c.theirs)); string(got) != c.want {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestMergeSurvivesAFormatterThatTouchesHundredsOfLines(t *testing.T) {
	base := strings.Join(numbered(600, "keep %d\nsay(\"x\")\n"), "")
	format := func(text string) []byte { return []byte(strings.ReplaceAll(text, `"`, "'")) }
	edited := strings.Replace(base, "keep 300\n", "kept\n", 1)
	if got, ok := Merge([]byte(edited), format(edited), []byte(base)); !ok || !Same(got, format(base)) {
		t.Fatal("the edit was not taken back")
	}
}

func TestInPlace(t *testing.T) {
	f := File{Before: []byte("a\nb\nc\nd\ne\n"), After: []byte("a\nB = 1\nc\nD\ne\n")}
	for now, want := range map[string]bool{
		"A\nB = 1\nc\nD\ne\n": true, "a\n  B=1\nc\nD\ne\n": true, "a\nB = 1\nc\nd\ne\n": false, "a\nb\nc\nd\ne\nf\n": false, "": false,
	} {
		if f.InPlace([]byte(now)) != want {
			t.Errorf("%q: want %v", now, want)
		}
	}
}

func TestGitAppliesTheDiffAndDroppedHunksStayOut(t *testing.T) {
	before := strings.Join(numbered(30, "%d\n"), "") + "end"
	after := "top\n" + strings.Replace(before, "15\n", "", 1) + "\n"
	files := []File{{"f", []byte(before), []byte(after)}, {"new", nil, []byte("x\n")}}
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"f": before})
	apply := exec.Command("git", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(Unified(files))
	if out, err := apply.CombinedOutput(); err != nil || testenv.Read(t, dir, "f") != after || testenv.Read(t, dir, "new") != "x\n" {
		t.Fatalf("%v %s\n%s", err, out, Unified(files))
	}
	if kept := Without(files, []int{1, 3}); len(kept) != 1 || string(kept[0].After) != "top\n"+before+"\n" {
		t.Fatalf("%q", kept)
	}
}

func TestSpansRebuildTheOtherSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.SampledFrom(numbered(12, "%d\n")))
		a, b := lines.Draw(t, "a"), lines.Draw(t, "b")
		if got := splitLines(string(patch(a, changesOf(Lines(a, b), b)))); !slices.Equal(got, b) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAFormatterNeitherHidesAnEditNorPassesForOne(t *testing.T) {
	f := File{Before: []byte("a(\"x\")\nb(\"y\")\n"), After: []byte("a(\"x\")\nb(\"z\")\n")}
	formatted := []byte("a('x');\nb('z');\n")
	if back, ok := Merge(f.After, formatted, f.Before); !f.InPlace(formatted) || !ok || string(back) != "a('x');\nb(\"y\")\n" {
		t.Errorf("taken back as %q", back)
	}
	indent := File{Before: []byte("if a:\nb()\n"), After: []byte("if a:\n  b()\n")}
	if indent.InPlace([]byte("if a:\nb()\n\n")) {
		t.Error("a fix of whitespace that was overwritten counts as in place")
	}
}

func TestAnEditOfSpacesThatMatterIsNotTakenForFormatting(t *testing.T) {
	f := File{Before: []byte("old()\n"), After: []byte("join(', ', `a b`, ';') // in to\n")}
	for _, swap := range [][2]string{{"', '", "','"}, {"a b", "ab"}, {"';'", "''"}, {"in to", "into"}} {
		saved := []byte(strings.Replace(string(f.After), swap[0], swap[1], 1))
		if back, ok := Merge(f.After, saved, f.Before); ok || f.InPlace(saved) {
			t.Errorf("%q was taken back to %q", saved, back)
		}
	}
}

func TestApplyMakesEditsAndReportsThoseThatDoNotFit(t *testing.T) {
	for _, c := range []struct {
		edits []Edit
		want  string
		clean bool
	}{
		{[]Edit{{4, 6, "X"}, {1, 1, "1"}, {1, 1, "2"}}, "a12bcdX", true},
		{[]Edit{{0, 6, ""}}, "", true},
		{[]Edit{{0, 3, "X"}, {2, 4, "Y"}}, "Xdef", false},
		{[]Edit{{0, 3, ""}, {2, 4, ""}}, "ef", false},
		{[]Edit{{5, 7, "X"}, {3, 2, "Y"}, {-1, 1, ""}}, "abcdef", false},
	} {
		if got, clean := Apply([]byte("abcdef"), c.edits); got == nil || string(got) != c.want || clean != c.clean {
			t.Errorf("%v: got %#v, clean: %t", c.edits, got, clean)
		}
	}
}
