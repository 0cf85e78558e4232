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
	var since string
	cmd := e.reporting("check [PATH…]", "List what has drifted or broken; changes no file and calls no model", nil,
		func(ctx context.Context, args []string) error { return e.check(ctx, args, since) })
	cmd.Flags().StringVar(&since, "since", "", "compare contracts with this git `ref`")
	return cmd
}

func (e *env) check(ctx context.Context, args []string, since string) error {
	cfg, err := e.config()
	if err != nil {
		return err
	}
	only, err := e.paths(cfg.Root, args)
	if err != nil {
		return err
	}
	project, err := app.Load(cfg, only)
	if err != nil {
		return err
	}
	defer project.Close()
	findings, err := project.Check(ctx, since)
	if err != nil {
		return err
	}
	e.warn(project.Gaps())
	if err := project.Interrupted(); err != nil {
		e.warn([]string{err.Error()})
	}

	rows := []findingJSON{}
	for _, f := range slices.DeleteFunc(findings, func(f task.Finding) bool { return !only.cover(f) }) {
		row := findingJSON{f.Kind, f.File, f.Line, f.Column, f.Node, f.Message}
		if f.Blocked != "" && !strings.HasPrefix(f.Blocked, f.Message) {
			row.Message += " (" + f.Blocked + ")"
		}
		rows = append(rows, row)
	}
	skipped := project.Skipped()
	if e.json {
		report := checkJSON{rows, []skippedJSON{}}
		for _, s := range skipped {
			report.Skipped = append(report.Skipped, skippedJSON{s.Path, s.Reason})
		}
		return unwellIf(len(rows) > 0, e.encode(report))
	}
	e.warn(syntax.Summarize(slices.DeleteFunc(skipped, func(s syntax.Skipped) bool { return !s.Expected })))
	for _, row := range rows {
		place := config.Place{Source: row.File, Line: row.Line, Column: row.Column}
		e.print("%s", plain.Line(fmt.Sprintf("%s: %s: %s", place, strings.TrimSpace(string(row.Kind)+" "+row.Node), row.Message)))
	}
	if len(rows) == 0 {
		e.say("no findings")
	}
	return unwellIf(len(rows) > 0, nil)
}

// selection is the files and folders named on the command line, relative to the project. None is everything.
type selection []string

// paths reads arguments as relative to -C, as git does, and otherwise to the current folder.
func (e *env) paths(root string, args []string) (selection, error) {
	var paths selection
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

func (s selection) cover(f task.Finding) bool {
	return len(s) == 0 || slices.ContainsFunc(append([]string{f.File, f.Log}, f.Files...), func(file string) bool {
		return slices.ContainsFunc(s, func(path string) bool { return path == "." || strings.HasPrefix(file+"/", path+"/") })
	})
}
