package repair

import (
	"testing"

	"mechanic/internal/logs"
	"mechanic/internal/task"
)

func TestFixInOneCallerIsNotDisprovedByAnother(t *testing.T) {
	through := func(function string, line int) logs.Failure {
		return logs.Failure{File: "count.js", Frames: []logs.Frame{{File: "count.js", Function: "count", Line: 2}, {File: "job.js", Function: function, Line: line}}}
	}
	for _, c := range []struct {
		edited       string
		fixed, again logs.Failure
		want         bool
	}{
		{"job.js", through("run", 2), through("run", 3), true},
		{"job.js", through("run", 2), through("other", 3), false},
		{"job.js", through("", 2), through("", 9), false},
		{"count.js", through("run", 2), through("other", 3), true},
	} {
		fix := task.Task{Steps: []task.Step{{Kept: []task.Change{{Path: c.edited}}}}}
		if fix.Data = task.Encode(remedy{Failure: c.fixed}); disproves(c.again, fix) != c.want {
			t.Errorf("a fix in %s for %v, then %v: want %t", c.edited, c.fixed.Frames, c.again.Frames, c.want)
		}
	}
}
