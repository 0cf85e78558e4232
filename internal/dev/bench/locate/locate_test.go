package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

func TestOnlyTheFaultsOwnLinesCountAsShown(t *testing.T) {
	const one, two = "function one() {\n  return 0;\n}", "function two() {\n  return 0;\n}"
	before, after := one+"\n\n"+two+"\n", "// Numbers.\n"+one+"\n\nfunction two() {\n  return 2;\n}\n"
	dir, patch := t.TempDir(), filepath.Join(t.TempDir(), "fix.patch")
	for name, content := range map[string]string{
		filepath.Join(dir, "a.js"): before,
		patch:                      diff.Unified([]diff.File{{Path: "a.js", Before: []byte(before), After: []byte(after)}}),
	} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	faults, err := faultsOf(t.Context(), dir, patch)
	if err != nil {
		t.Fatal(err)
	}
	both := fence.Code("js", one) + fence.Code("js", two)
	for _, c := range []struct {
		prompt, edits string
		missing       []string
	}{
		{both, "blocks", nil},
		{both, "span", []string{"a.js:1"}},
		{fence.Code("js", one), "blocks", []string{"a.js:6"}},
		{fence.Code("js", "function one() {\n  return MASKED_1;\n}"), "blocks", []string{"a.js:6"}},
		{"", "span", []string{"a.js:1", "a.js:6"}},
	} {
		if got := missingFrom(codeIn(c.prompt, c.edits), faults); !slices.Equal(got, c.missing) {
			t.Errorf("%s of %q: missing %v, want %v", c.edits, c.prompt, got, c.missing)
		}
	}
}
