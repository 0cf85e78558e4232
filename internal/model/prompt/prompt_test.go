package prompt

import (
	"fmt"
	"strings"
	"testing"
)

func TestRoomGrowsOnlyForNeededLinesAndForARetry(t *testing.T) {
	var long strings.Builder
	for i := 1; i <= 2000; i++ {
		fmt.Fprintf(&long, "const filler%d = %s;\n", i, map[bool]string{true: "email", false: "0"}[i%100 == 0])
	}
	build := func(f File, feedback Feedback) Prompt {
		p, err := Build(Brief{Task: "Do it.", Files: []File{f}, Room: 2000}, map[string][]byte{"a.js": []byte(long.String())}, feedback, 32768)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	if p := build(File{Path: "a.js", Terms: []string{"filler7 ", "email"}, Needs: []string{"email"}}, Feedback{}); strings.Count(p.Text, "email") != 20 || len(p.Text) > 8000 {
		t.Errorf("not every use is in, or too much else:\n%s", p.Text)
	}
	around := File{Path: "a.js", Lines: []int{1000}}
	first, retry := build(around, Feedback{}), build(around, Feedback{Wider: true})
	if first.Hides("a.js", 1000) || !first.Hides("a.js", 900) || retry.Hides("a.js", 900) {
		t.Errorf("at first:\n%s\nthen:\n%s", first.Text, retry.Text)
	}
	if pieces := first.Shown()["a.js"]; len(pieces) != 1 || !strings.Contains(first.Text, "```js\n"+pieces[0]+"```") {
		t.Errorf("it claims to have shown %q", pieces)
	}
}

func TestNarrowing(t *testing.T) {
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "const filler%d = 0;\n", i)
	}
	contents := map[string][]byte{
		"long.js":   []byte(long.String() + "const needle = 1;\n" + long.String()),
		"small.md":  []byte("```js\ncode\n```\n"),
		"line.json": []byte(strings.Repeat(`"a",`, 50000) + `"slip" "b"` + strings.Repeat(`,"c"`, 50000)),
	}
	brief := Brief{Task: "Do it.", Files: []File{
		{Path: "long.js", Terms: []string{"filler", "Needle"}}, {Path: "small.md", Lines: []int{1}}, {Path: "line.json", Lines: []int{1}, Column: 200004},
	}}
	const context = 4096
	first, err := Build(brief, contents, Feedback{}, context)
	if err != nil || !first.Narrowed {
		t.Fatal(err)
	}
	for _, want := range []string{"const needle", "````md\n```js", `"slip" "b"`} {
		if !strings.Contains(first.Text, want) {
			t.Errorf("%q is not in\n%s", want, first.Text)
		}
	}

	retry, _ := Build(brief, contents, Feedback{Reason: "it failed", Output: "Error: why\n" + long.String()}, context)
	if !strings.HasPrefix(retry.Text, first.Text) || !strings.Contains(retry.Text, "Error: why") {
		t.Errorf("a retry does not extend the first prompt:\n%s", retry.Text)
	}
	if used := len(System+retry.Text)/BytesPerToken + retry.MaxTokens; used > context || retry.MaxTokens < context/5 {
		t.Errorf("it takes %d tokens, %d of them for the reply", used, retry.MaxTokens)
	}
	if _, err := Build(Brief{Task: long.String()}, nil, Feedback{}, context); err == nil {
		t.Error("a task too long for the context was cut")
	}
}
