package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/app"
	"mechanic/internal/config"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/tui/plain"
)

type findingJSON struct {
	Kind    task.Kind `json:"kind"`
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Column  int       `json:"column"`
	Node    string    `json:"node"`
	Message string    `json:"message"`
	Code    string    `json:"code,omitempty"`
	Old     bool      `json:"old,omitempty"`

	Breaking *bool `json:"breaking,omitempty"`
}

type skippedJSON struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type checkJSON struct {
	Findings []findingJSON `json:"findings"`
	Skipped  []skippedJSON `json:"skipped"`
}

func (e *env) checkCommand() *cobra.Command {
	var options app.CheckOptions
	var kinds []string
	cmd := e.jsonCommand("check [PATH…]", "List what has drifted or broken; changes no file and calls no model", nil,
		e.withConfig(func(ctx context.Context, cfg *config.Config, args []string) (err error) {
			if options.Paths, err = e.paths(cfg.Root, args); err != nil {
				return err
			}
			if options.Kinds, err = parseKinds(kinds); err != nil {
				return err
			}
			if slices.ContainsFunc(options.Kinds, func(k task.Kind) bool { return k.Traits().Slow }) {
				if cfg, err = e.configAfterAsking(ctx); err != nil {
					return err
				}
			}
			report, err := app.Check(ctx, cfg, options)
			if err != nil {
				return err
			}
			return failIf(len(report.Findings)+len(report.NoVerdict) > 0, e.printReport(report, options.Kinds))
		}))
	cmd.Flags().StringSliceVar(&kinds, "kind", []string{"syntax", "contract", "log"}, kindsHelp)
	cmd.Flags().BoolVar(&options.OnlyNew, "new", false, "leave out old type errors, lint errors and failing tests")
	cmd.Flags().BoolVar(&options.InCheckout, "in-checkout", false, inCheckoutHelp)
	cmd.Flags().StringVar(&options.Since, "since", "", "compare contracts with this git `ref`")
	return cmd
}

func (e *env) printReport(report app.Report, kinds []task.Kind) error {
	e.warn(slices.Concat(report.Notices, report.NoVerdict))
	rows := []findingJSON{}
	for _, f := range report.Findings {
		rows = append(rows, rowOf(f))
	}
	if e.json {
		result := checkJSON{rows, []skippedJSON{}}
		for _, s := range report.Skipped {
			result.Skipped = append(result.Skipped, skippedJSON{s.Path, s.Reason})
		}
		for _, why := range report.NoVerdict {
			result.Skipped = append(result.Skipped, skippedJSON{".", why})
		}
		return e.encode(result)
	}
	e.warn(syntax.Summarize(slices.DeleteFunc(report.Skipped, func(s syntax.Skipped) bool { return !s.Expected })))
	for _, f := range report.Findings {
		e.print("%s", findingLine(f))
	}
	if line := lastLine(report, kinds); line != "" {
		e.say("%s", line)
	}
	return nil
}

func rowOf(f task.Finding) findingJSON {
	row := findingJSON{f.Kind, f.File, f.Line, f.Column, f.Node, f.Message, f.Code, f.Old, f.Breaking}
	if f.Blocked != "" && !strings.HasPrefix(f.Blocked, f.Message) {
		row.Message += " (" + f.Blocked + ")"
	}
	return row
}

// findingLine is a finding as a compiler would print it.
func findingLine(f task.Finding) string {
	row := rowOf(f)
	if grade := f.Grade(); grade != "" {
		row.Message += " [" + grade + "]"
	}
	return plain.Line(fmt.Sprintf("%s: %s: %s", config.Place{Source: f.File, Line: f.Line, Column: f.Column}, row.label(), row.Message))
}

// paths makes arguments relative to the project. As in git, they start from -C, or else the current folder.
func (e *env) paths(root string, args []string) (paths []string, err error) {
	for _, arg := range args {
		path, err := filepath.Abs(pathname.Abs(e.dir, arg))
		if _, statErr := os.Stat(path); err != nil || statErr != nil {
			return nil, usage("%s: no such file or folder", arg)
		}
		path = pathname.Spelling(filepath.Join(pathname.Real(filepath.Dir(path)), filepath.Base(path)))
		if pathname.Real(path) == root {
			path = root
		}
		rel, err := filepath.Rel(root, path)
		if err != nil || !filepath.IsLocal(rel) {
			return nil, usage("%s is outside the project, %s; name another with -C", arg, root)
		}
		paths = append(paths, rel)
	}
	return paths, nil
}

type probeJSON struct {
	Name      string      `json:"name"`
	Kind      string      `json:"kind"`
	State     task.Health `json:"state"`
	Detail    string      `json:"detail"`
	LatencyMS int64       `json:"latencyMs"`
}

func (e *env) probesCommand() *cobra.Command {
	return e.jsonCommand("probes", "Run every health probe once", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		cfg, err := e.configAfterAsking(ctx)
		if err != nil {
			return err
		}
		probes, err := app.RunProbes(ctx, cfg)
		if err != nil {
			return err
		}
		var rows []probeJSON
		for _, p := range probes {
			rows = append(rows, probeJSON{p.Name, p.Kind, p.State, p.Detail, p.Latency.Milliseconds()})
		}
		err = printRows(e, "probes", rows, func(p probeJSON) []string { return []string{string(p.State), p.Name, p.Detail} })
		return failIf(slices.ContainsFunc(rows, func(p probeJSON) bool { return p.State.Bad() }), err)
	})
}

// label is "contract api", or "old type TS2304".
func (f findingJSON) label() string {
	label := strings.TrimSpace(string(f.Kind) + " " + f.Node + f.Code)
	if f.Old {
		return "old " + label
	}
	return label
}

// lastLine says that there are no findings, and which kinds were left out.
func lastLine(report app.Report, kinds []task.Kind) string {
	var parts, leftOut []string
	if len(report.Findings)+len(report.NoVerdict) == 0 {
		parts = append(parts, "no findings")
	}
	for _, kind := range task.InCheckout {
		if !slices.Contains(kinds, kind) {
			leftOut = append(leftOut, string(kind))
		}
	}
	if leftOut != nil {
		parts = append(parts, "not checked: "+strings.Join(leftOut, ", ")+" (see --kind)")
	}
	return strings.Join(parts, "; ")
}

const (
	kindNames      = "syntax, contract, log, type, lint, test"
	kindsHelp      = "a comma list of `kinds`: " + kindNames + ", or all"
	inCheckoutHelp = "run the tests in the checkout, not in a sandboxed copy"
)

func parseKinds(names []string) (kinds []task.Kind, err error) {
	if slices.Contains(names, "all") {
		return task.InCheckout, nil
	}
	for _, name := range names {
		kind := task.Kind(strings.TrimSpace(name))
		if !slices.Contains(task.InCheckout, kind) {
			return nil, usage("--kind: %q is not one of %s, all", name, kindNames)
		}
		kinds = append(kinds, kind)
	}
	if kinds == nil {
		return nil, usage("--kind needs at least one kind")
	}
	return kinds, nil
}
