package suite

import (
	"testing"

	"mechanic/internal/lang/toolchain"
	"mechanic/internal/tree"
)

func TestAFailureSaysOnlyWhatIsKnown(t *testing.T) {
	for _, c := range []struct {
		event
		file, title string
	}{
		{event{Test: "t", Message: "no"}, "", "t: no"},
		{event{File: "a.js", Test: "t", Message: "expected 'a' response body, got 'b'", Expected: "'a'", Got: "{}"}, "a.js", "t: expected 'a' response body, got 'b'"},
		{event{File: "a.js", Test: "t", Message: "expected {} to equal 'a'", Expected: "'a'", Got: "{}"}, "a.js", "t: expected 'a', got {}"},
	} {
		x := newRun(toolchain.Suite{Dir: "."}, Request{Dir: tree.Dir(t.TempDir())})
		c.Kind = "fail"
		x.record(c.event)
		if d := x.failures[0]; d.File != c.file || d.Title != c.title {
			t.Errorf("got %q in %q, want %q in %q", d.Title, d.File, c.title, c.file)
		}
	}
}
