package llm

import (
	"slices"
	"strings"
	"testing"
)

func TestThoughtIsDroppedHoweverTheTextIsSplit(t *testing.T) {
	for text, want := range map[string]string{
		"<think>a</think>b":                  "b",
		" \n<think></think>\n\n  b":          "  b",
		"<think>a</think>b <think>c</think>": "b <think>c</think>",
		"<think>never closed":                "",
		"a <think>b</think>":                 "a <think>b</think>",
		"\n<<<<<<< SEARCH":                   "\n<<<<<<< SEARCH",
		"<thin":                              "<thin",
	} {
		for size := 1; size <= len(text); size++ {
			var filter thoughtFilter
			var got string
			for piece := range slices.Chunk([]byte(text), size) {
				got += filter.pass(string(piece))
			}
			if got += filter.rest(); got != want {
				t.Errorf("%q in pieces of %d: got %q", text, size, got)
			}
		}
	}
}

func TestThoughtWithNoOpeningTagIsDroppedAndWatchersStartAgain(t *testing.T) {
	const text = "Maybe this.\n</think>\n\nThe answer.\n</think>\n"
	for size := 1; size <= len(text); size++ {
		var seen string
		r := collector{mayRestart: true, onText: func(delta string) { seen += delta }, onRestart: func() { seen = "" }}
		for piece := range slices.Chunk([]byte(text), size) {
			r.show(string(piece))
		}
		if got := r.text.String(); strings.TrimSpace(got) != "The answer.\n</think>" || seen != got {
			t.Errorf("in pieces of %d: kept %q, and showed %q", size, got, seen)
		}
	}
}
