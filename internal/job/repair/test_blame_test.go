package repair

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/job/repair/suspect"
	"mechanic/internal/text/diff"
)

// withHunks returns a change with a hunk at every tenth line, from line 1.
func withHunks(path string, n int) diff.File {
	var before strings.Builder
	for i := range n * 10 {
		if i%10 == 0 {
			before.WriteString("var ")
		}
		fmt.Fprintf(&before, "a%d = 0;\n", i)
	}
	return diff.File{Path: path, Before: []byte(before.String()), After: []byte(strings.ReplaceAll(before.String(), "var ", "let "))}
}

func TestHunksAreTakenBackLikeliestFirstAndThenTogether(t *testing.T) {
	changes := []diff.File{withHunks("a.test.js", 1), withHunks("a.js", 2), {Path: "new.js", After: []byte("1\n")}}
	var got []string
	for f := range hunksOf(changes, []suspect.Place{{Path: "a.js", From: 10, To: 12}}) {
		got = append(got, fmt.Sprintf("%s:%d ×%d", f.Path, f.Hunks()[0].Line(), len(f.Hunks())))
	}
	if want := []string{"a.js:11 ×1", "a.js:1 ×1", "a.test.js:1 ×1", "a.js:1 ×2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFirstHunkOfAReformattedFileCostsOnlyItself(t *testing.T) {
	changes := []diff.File{withHunks("a.js", 300)}
	oneDiff := testing.AllocsPerRun(1, func() { changes[0].Hunks() })
	first := testing.AllocsPerRun(1, func() {
		for range hunksOf(changes, nil) {
			break
		}
	})
	if first > 10*oneDiff {
		t.Errorf("it took %v allocations, and one diff takes %v", first, oneDiff)
	}
}
