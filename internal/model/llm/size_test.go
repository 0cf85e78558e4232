package llm

import (
	"testing"

	"mechanic/internal/config"
)

func TestOnlyAModelKnownToBeSmallIsAskedForSpans(t *testing.T) {
	for _, c := range []struct {
		edits string
		info  Info
		want  bool
	}{
		{"auto", Info{Name: "qwen2.5-coder:7b"}, true},
		{"auto", Info{Name: "HuggingFaceTB/SmolLM2-135M-Instruct"}, true},
		{"auto", Info{Name: "mlx-community/Qwen3.5-9B-4bit"}, true},
		{"auto", Info{Name: "Qwen3.6-35B-A3B"}, false},
		{"auto", Info{Name: "mixtral:8x7b"}, false},
		{"auto", Info{Name: "claude-opus-5-5-1m"}, false},
		{"auto", Info{Name: "default_model"}, false},
		{"auto", Info{Name: "mine", Parameters: 1.7e9}, true},
		{"auto", Info{Name: "draft-7b", Parameters: 32e9}, false},
		{"span", Info{Name: "qwen3:32b"}, true},
		{"blocks", Info{Name: "qwen3:4b"}, false},
	} {
		if got := New(config.Model{Edits: c.edits}).WantsSpans(c.info, 0); got != c.want {
			t.Errorf("%s with %+v: got %v", c.edits, c.info, got)
		}
	}
}
