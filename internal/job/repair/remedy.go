package repair

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/engine"
	"mechanic/internal/job/repair/logs"
	"mechanic/internal/lang/npm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
	"mechanic/internal/tree"
)

func (j *Logs) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	r, err := task.Decode[remedy](t.Data)
	switch {
	case err != nil:
		return nil, err
	case r.Restart != "":
		return j.restartStep(t, r.Restart), nil
	case r.Undo != 0:
		return undoStep(t, r.Undo), nil
	}
	if string(task.HashOf(j.read(t.File))) != t.Fingerprint {
		return engine.End{State: task.Stale, Reason: (&tree.StaleError{Path: t.File}).Error()}, nil
	}
	limits, err := j.limits(t)
	if later := limits.later(t); later != nil || err != nil {
		return later, err
	}
	// The app's secrets may be in its source or its tests' output, and no search may have run.
	_, _ = j.PM2.List(ctx, j.Masker.LearnVariable)

	step := j.edit(t)
	step.Rules.Editable = slices.DeleteFunc(suspects(r.Failure), func(path string) bool {
		return path != t.File && (limits.rests(path) || j.Guard.Forbids(path, nil) != nil)
	})
	step.Brief = j.brief(r.Failure, step.Rules.Editable)
	line := cmp.Or(j.Config.Repair.Verify, j.testCommand())
	if line == "" {
		step.Approval, step.Labels = engine.Person, []string{task.Unverified}
		step.Checks = []engine.Check{engine.Skipped("verify", "there is no repair.verify and no test command, so a person must approve")}
		return step, nil
	}
	step.Checks, step.Baseline = []engine.Check{j.verify(line)}, true
	return step, nil
}

func (j *Logs) testCommand() string {
	project := npm.In(j.Config.Root)
	line := project.Command(npm.Test, ".")
	if line == "" && project.Has("go.mod") {
		return "go test ./..."
	}
	return line
}

func (j *Logs) brief(f logs.Failure, editable []string) prompt.Brief {
	const traceRoom, codeRoom = 1500, 4000
	brief := prompt.Brief{Room: codeRoom, Places: failurePlaces(f, editable)}
	trace := strings.ReplaceAll(nodeInternals().ReplaceAllString(f.Trace, ""), j.Config.Root+"/", "")
	brief.Task = fmt.Sprintf("%s fails at line %d when it runs:\n%s", f.File, f.Line, fence.Code("", fmt.Sprintf("%.*s", traceRoom, trace)))
	brief.Task += strings.TrimSpace(f.Hint + " Fix the cause with the smallest change. Do not hide the error, and do not add a dependency.")
	for depth, frame := range f.Frames {
		i := slices.IndexFunc(brief.Files, func(shown prompt.File) bool { return shown.Path == frame.File })
		switch {
		case i >= 0 && depth == 1: // callers further out would take the room of the cause
			brief.Files[i].Lines = append(brief.Files[i].Lines, frame.Line)
		case i < 0 && slices.Contains(suspects(f), frame.File) && j.Guard.Forbids(frame.File, []string{frame.File}) == nil:
			shown := prompt.File{Path: frame.File, Lines: []int{frame.Line}, Column: frame.Column, ReadOnly: !slices.Contains(editable, frame.File)}
			if depth == 0 {
				shown.Terms = j.names(f)
			}
			if depth == 0 && strings.Contains(f.Message, "is not defined") {
				shown.Lines = append(shown.Lines, 1) // the imports
			}
			brief.Files = append(brief.Files, shown)
		}
	}
	return brief
}

var nodeInternals = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n\s+at .*\bnode:internal/.*`) })

// names are those on the line that failed, those in the message first. The
// cause is often where one of them is declared or set, which may be far away.
func (j *Logs) names(f logs.Failure) []string {
	lines := diff.Shown(j.read(f.File))
	if f.Line < 1 || f.Line > len(lines) {
		return nil
	}
	var named, others []string
	for _, name := range prompt.Names(fmt.Sprintf("%.200s", lines[f.Line-1])) {
		if strings.Contains(f.Message, name) {
			named = append(named, name)
		} else {
			others = append(others, name)
		}
	}
	return append(named, others...)
}

func (j *Logs) restartStep(t task.Task, app string) engine.Step {
	if t.Done("restart") {
		return engine.End{State: task.Applied, Reason: "restarted " + app}
	}
	action := engine.Action{Name: "restart", Note: "restart " + app + " with pm2", Approval: engine.Person}
	if t.Start == task.Unattended {
		action.Approval = engine.Nobody
	}
	action.Run = func(ctx context.Context, _ *engine.Run) (engine.Result, error) {
		defer j.PM2.Forget()
		return engine.Result{}, pm2.Restart(ctx, app)
	}
	return action
}

func undoStep(t task.Task, fix int64) engine.Step {
	if t.Done("undo") {
		return engine.End{State: task.Reverted, Reason: fmt.Sprintf("the same failure returned after the restart, so the fix (task %d) was undone", fix)}
	}
	return engine.Action{
		Name: "undo", Note: fmt.Sprintf("undo task %d", fix), Approval: engine.Nobody,
		Run: func(ctx context.Context, r *engine.Run) (engine.Result, error) {
			return engine.Result{}, r.Undo(ctx, fix)
		},
	}
}
