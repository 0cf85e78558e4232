// Package equiv runs the old and the new version of a function in Node on the same
// inputs, and says whether anything told them apart. Types, lint and tests pass many
// a change that moves a boundary or drops an await; only running both shows it.
//
// This half prepares the code. The search itself is the JavaScript in harness/.
package equiv

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

// Case is a change to one function.
type Case struct {
	// Root is the project. Imports are read from it, but the file itself never is.
	Root, Path    string
	Before, After []byte
	// Function is its name in the file's outline.
	Function string
	// Pass is what the change is for: "resilience", "efficiency" or "dry". It decides which differences are Intended.
	Pass string
	// Others are the other files that the same edit changes or creates, by path.
	Others map[string]File
	// Apart names functions of the file whose changes have a comparison of their own, and need not be reached in this one.
	Apart []string
	// Tests are the project's test files, by path. Their calls to the function are inputs too.
	Tests map[string][]byte
	Seed  int
	// Limit is the time for trying inputs. 0 is DefaultLimit.
	Limit time.Duration
	// needsPage is set once the file has turned out to need a browser.
	needsPage bool
}

// File is both versions of a file. Before is nil for one that the edit creates.
type File struct{ Before, After []byte }

// DefaultLimit is ample: most functions take a second or two.
const DefaultLimit = 20 * time.Second

// Endless is what Result.After says of new code that loops where the old did not.
const Endless = "it does not finish"

// Runner runs a command wherever a model's code may be run.
type Runner func(context.Context, shell.Command) (shell.Result, error)

// Verdict is what running both versions showed.
type Verdict string

const (
	Same      Verdict = "same"
	Intended  Verdict = "intended" // the same, but for differences of the kind that the pass is for, or on input that is at fault
	Forced    Verdict = "forced"   // the same, but some of the change ran only with a condition forced
	Different Verdict = "different"
	Unreached Verdict = "unreached" // nothing differed, but some of the change never ran
	CannotRun Verdict = "cannot run"
)

// Result is a verdict and its evidence.
type Result struct {
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	// Forced names the conditions without which some of the change did not run.
	Forced string `json:"forced"`
	// Input told the two apart: Before and After are the first thing that each did differently.
	// For an intended difference, they go on to the end of the call.
	Input  string `json:"input"`
	Before string `json:"before"`
	After  string `json:"after"`
	Inputs int    `json:"inputs"`
	// Handled counts the inputs on which the difference was an intended one.
	Handled int `json:"handled"`
}

// Compare runs both versions. Whatever goes wrong is a verdict, and never Same.
func Compare(ctx context.Context, c Case, run Runner) Result {
	c.Limit = cmp.Or(c.Limit, DefaultLimit)
	result, err := compare(ctx, c, run)
	if err != nil {
		return Result{Verdict: CannotRun, Reason: err.Error()}
	}
	return result
}

func compare(ctx context.Context, c Case, run Runner) (result Result, err error) {
	j, err := newJob(c)
	if err != nil {
		return result, err
	}
	const toLoadAndReport = 30 * time.Second
	var out bytes.Buffer
	ran, err := run(ctx, shell.Command{
		Args:    []string{"node", "--max-old-space-size=1024", "-"},
		Dir:     c.Root,
		Stdin:   strings.NewReader(harness() + "harness.main(JSON.parse(" + string(task.Encode(string(task.Encode(j)))) + "));"),
		Stdout:  &out,
		Timeout: c.Limit + toLoadAndReport,
	})
	switch {
	case errors.Is(err, shell.ErrTimeout), errors.Is(err, shell.ErrNotFound), ctx.Err() != nil:
		return result, fmt.Errorf("node: %w", cmp.Or(err, ctx.Err()))
	case err != nil:
		return result, fmt.Errorf("node stopped (%w): %s", err, diagnostic.Headline(ran.Output))
	case json.Unmarshal(out.Bytes(), &result) != nil:
		return Result{}, errors.New("node stopped without a verdict")
	case result.Verdict == CannotRun && j.lacks != nil:
		return Result{}, j.lacks
	case result.Verdict == CannotRun && !c.needsPage && missesBrowser(result.Reason):
		c.needsPage = true // One of its imports does, although the file itself gives no sign of it.
		return compare(ctx, c, run)
	}
	return result, nil
}

// Check turns the result into a gate's. An inconclusive run is left to a person. So is an intended difference,
// since no run can tell a good default from a hidden failure, and a forced run, in which values need not agree with the path taken.
func (r Result) Check() task.Check {
	switch r.Verdict {
	case Same:
		return task.Check{Status: task.Pass, Summary: fmt.Sprintf("the same on %d inputs", r.Inputs)}
	case Intended:
		summary := fmt.Sprintf("%s on %d inputs, and is the same on %d", r.Reason, r.Handled, r.Inputs-r.Handled)
		if !strings.HasPrefix(summary, onOddInput) {
			summary = intended + summary
		}
		if r.Forced != "" {
			summary += ", some " + forced + clip.Chars(r.Forced, 160)
		}
		return task.Check{Status: task.Unclear, Summary: summary, Output: r.evidence()}
	case Forced:
		return task.Check{Status: task.Unclear, Summary: fmt.Sprintf("%s%s, it is the same on %d inputs", forced, clip.Chars(r.Forced, 160), r.Inputs)}
	case Different:
		return task.Check{Status: task.Fail, Summary: fmt.Sprintf("%s on %s", cmp.Or(r.Reason, "it differs"), clip.Chars(r.Input, 120)), Output: r.evidence()}
	case Unreached:
		return task.Check{Status: task.Unclear, Summary: clip.Chars(r.Reason, 200), Output: r.evidence()}
	}
	return task.Check{Status: task.Unclear, Summary: "cannot run: " + clip.Chars(r.Reason, 200)}
}

// These begin the summaries of the Intended and Forced verdicts.
const intended, onOddInput, forced = "as intended, ", "it differs only where ", "forced to run with "

// IsQualified reports whether a check ran all of a change and found nothing amiss, with a reservation that a person must see.
func IsQualified(c task.Check) bool {
	return c.Status == task.Unclear && slices.ContainsFunc([]string{intended, onOddInput, forced}, func(start string) bool { return strings.HasPrefix(c.Summary, start) })
}

func (r Result) evidence() string {
	if r.Input == "" {
		return ""
	}
	before, after := fromDifference(r.Before, r.After)
	return fmt.Sprintf("input   %s\nbefore  %s\nafter   %s\n", clip.Chars(r.Input, 1000), clip.Chars(before, 500), clip.Chars(after, 500))
}

// fromDifference drops most of a long start that two texts share.
func fromDifference(a, b string) (string, string) {
	const context = 200
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < 2*context {
		return a, b
	}
	return "…" + strings.ToValidUTF8(a[same-context:], ""), "…" + strings.ToValidUTF8(b[same-context:], "")
}

//go:embed harness/*.mjs
var sources embed.FS

// harness is the search as one script. It goes to Node's standard input, so that
// nothing has to be written where the sandbox can read it.
var harness = sync.OnceValue(func() string {
	embedded := api.Plugin{Name: "embedded", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if strings.HasPrefix(args.Path, "node:") {
				return api.OnResolveResult{Path: args.Path, External: true}, nil
			}
			return api.OnResolveResult{Path: path.Join("harness", args.Path), Namespace: "embedded"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, err := sources.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(source))}, err
		})
	}}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"main.mjs"}, Bundle: true, Plugins: []api.Plugin{embedded},
		Platform: api.PlatformNode, Format: api.FormatIIFE, GlobalName: "harness",
	})
	if len(result.Errors) > 0 {
		panic("equiv: the harness does not compile: " + result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents)
})
