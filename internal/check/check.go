// Package check judges a tree of files with the project's own commands. It has the one
// runner, and the one comparison of a result with its baseline.
package check

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Check judges a tree with an edit in it.
type Check struct {
	Name    string
	Command string // to show before it runs
	// Skip says why it will not run, if that is known beforehand.
	Skip string
	// Produces marks a producer, which runs even for an edit that is kept unverified.
	Produces bool
	// Prepares marks a generator: a producer that runs before the other checks, wherever they run.
	Prepares bool
	// OnlyNew lets it pass with failures that were there before the edit, if OnlyOld can tell.
	OnlyNew bool
	// Rehearsal says whether it can judge an edit that is only in a copy of the working tree.
	Rehearsal Rehearsal
	// Run returns the Status, Summary and Output.
	Run func(context.Context, Target) task.Check
}

// Target is what a check judges: the checkout, or a copy.
type Target struct {
	Dir   tree.Dir
	Files []diff.File // the edit, which is in Dir already
	Live  io.Writer   // shows output as it arrives, and may be nil
	// Sandbox runs commands in Dir. It is set only in a rehearsal, when the checkout lacks the edit.
	Sandbox func(context.Context, shell.Command) (shell.Result, error)
}

// Command is a check that passes when a command exits with status 0. The command's Dir is relative to the target.
func Command(name string, cmd shell.Command) Check {
	return Check{Name: name, Command: cmd.String(), Rehearsal: IfAlike, Run: func(ctx context.Context, in Target) task.Check {
		runner := Runner{Exec: shell.Run, IfMissing: "correct the command in the config", TimeoutKey: "verifyTimeout"}
		if in.Sandbox != nil {
			runner.Exec = in.Sandbox
		}
		o := runner.Run(ctx, in, cmd)
		if !o.OK && o.Ended && len(o.Report.Failures) > 0 {
			o.Check.Failures = task.Encode(forComparison(o, toolchain.In(string(in.Dir)).Configured(cmd.Line), in.Files))
		}
		return o.Check
	}}
}

// Generator returns a check as one that prepares for the others. Its failure is never an old one, since they have not run.
func Generator(c Check) Check {
	run := c.Run
	c.Produces, c.Prepares, c.Rehearsal = true, true, Never
	c.Run = func(ctx context.Context, in Target) task.Check {
		result := run(ctx, in)
		result.Failures = nil
		return result
	}
	return c
}

// Skipped is a check that cannot be run, so that it shows as such and never as passed.
func Skipped(name, why string) Check {
	return Check{Name: name, Skip: why, Run: func(context.Context, Target) task.Check { return task.Check{Status: task.Skip, Summary: why} }}
}

// Runner runs commands and reads what they print.
type Runner struct {
	Exec func(context.Context, shell.Command) (shell.Result, error)
	// IfMissing is what to do about a missing program, other than install it.
	IfMissing string
	// TimeoutKey is the setting that gives a command more time.
	TimeoutKey string
}

// Outcome is how one command went. It is stored as a baseline.
type Outcome struct {
	OK bool `json:"ok"`
	// Ended means that it started, and stopped by itself.
	Ended   bool              `json:"ended"`
	Missing bool              `json:"missing"`
	Report  diagnostic.Report `json:"report"`
	// NoVerdict says why tests that exited 0 have not passed.
	NoVerdict string `json:"noVerdict,omitempty"`
	// Check is the result with no regard to any baseline.
	Check task.Check `json:"-"`

	lines []string // nil if there were too many to read
}

// Run runs a command in a tree.
func (r Runner) Run(ctx context.Context, in Target, cmd shell.Command) Outcome {
	dir, whole := cmd.Dir, &transcript{live: in.Live}
	cmd.Dir, cmd.Live = in.Dir.Abs(dir), whole
	result, err := r.Exec(ctx, cmd)
	o := Outcome{OK: err == nil, Missing: errors.Is(err, shell.ErrNotFound), Check: task.Check{Status: task.Fail, Output: result.Output, Took: result.Took}}
	o.Ended = result.Status >= 0 && !o.Missing && !errors.Is(err, shell.ErrTimeout)
	if !whole.cut {
		o.lines = diagnostic.Lines(strings.ReplaceAll(whole.text.String(), string(in.Dir)+"/", ""))
		o.Report = toolchain.Read(o.lines)
		hashSources(o.Report.Failures, in.Dir, dir)
	}
	switch {
	case o.OK:
		o.Check.Status = task.Pass
	case o.Missing:
		o.Check.Status, o.Check.Summary = task.Broken, err.Error()+"; install it, or "+r.IfMissing
	case errors.Is(err, shell.ErrTimeout):
		o.Check.Summary = err.Error() + "; if it needs longer, raise " + r.TimeoutKey
	default:
		o.Check.Summary = cmp.Or(diagnostic.Headline(result.Output), err.Error())
	}
	return o
}

// RunTool runs one of the project's tools for a kind of check. Tests pass only if some ran.
func (r Runner) RunTool(ctx context.Context, in Target, kind toolchain.Check, c toolchain.Command) Outcome {
	o := r.Run(ctx, in, shell.Command{Line: c.Line, Dir: c.Dir})
	switch {
	case !o.OK && o.Ended && len(o.Report.Failures) > 0:
		o.Check.Summary = diagnostic.Summary(o.Report.Failures)
		if c.Verbose { // the passes would crowd the failures out
			verdicts := slices.DeleteFunc(slices.Clone(o.lines), func(line string) bool { return !strings.HasPrefix(line, "FAIL") })
			o.Check.Output = diagnostic.Details(o.Report.Failures) + "\n" + strings.Join(verdicts, "\n")
		}
	case o.OK && kind == toolchain.Tests && o.lines == nil:
		o.NoVerdict = "it printed too much for its totals to be read"
	case o.OK && kind == toolchain.Tests:
		o.NoVerdict = c.NoVerdict(o.lines, o.Report)
	}
	if o.NoVerdict != "" {
		o.Check.Status, o.Check.Summary = task.Unclear, o.NoVerdict
	}
	return o
}

// hashSources notes which version of its file each failed test is in. A runner names it from its own folder, or in full.
func hashSources(failures []diagnostic.Diagnostic, root tree.Dir, dir string) {
	hashes := map[string]task.Hash{"": ""}
	for i, d := range failures {
		if d.At == "" {
			continue
		}
		if _, known := hashes[d.File]; !known {
			content, _ := root.Read(path.Join(dir, strings.TrimPrefix(d.File, dir+"/"))) // without it, the name is all there is to go by
			hashes[d.File] = task.HashOf(content)
		}
		failures[i].Source = hashes[d.File]
	}
}

// transcript keeps a command's whole output, since a new failure may be anywhere in it.
type transcript struct {
	live io.Writer
	text strings.Builder
	cut  bool
}

func (t *transcript) Write(p []byte) (int, error) {
	const limit = 32 << 20
	t.cut = t.cut || t.text.Len()+len(p) > limit
	if !t.cut {
		t.text.Write(p)
	}
	if t.live != nil {
		return t.live.Write(p)
	}
	return len(p), nil
}
