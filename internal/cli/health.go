package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"mechanic/internal/app"
	"mechanic/internal/app/setup"
	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/tui/plain"
)

type probeJSON struct {
	Name      string      `json:"name"`
	Kind      string      `json:"kind"`
	State     task.Health `json:"state"`
	Detail    string      `json:"detail"`
	LatencyMS int64       `json:"latencyMs"`
}

func (e *env) probesCommand() *cobra.Command {
	return e.reporting("probes", "Run every health probe once", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		cfg, err := e.trusted(ctx)
		if err != nil {
			return err
		}
		project, err := app.Load(cfg, nil)
		if err != nil {
			return err
		}
		defer project.Close()
		var rows []probeJSON
		for _, p := range project.Probes().RunAll(ctx) {
			rows = append(rows, probeJSON{p.Name, p.Kind, p.State, p.Detail, p.Latency.Milliseconds()})
		}
		if ctx.Err() != nil { // A probe that was cut short is not a well one.
			return ctx.Err()
		}
		err = printRows(e, "probes", rows, func(p probeJSON) []string { return []string{string(p.State), p.Name, p.Detail} })
		return unwellIf(slices.ContainsFunc(rows, func(p probeJSON) bool { return p.State.Bad() }), err)
	})
}

func (e *env) doctorCommand() *cobra.Command {
	return e.reporting("doctor", "Say what is missing, and how to get it", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		cfg, err := e.config()
		if err != nil {
			return err
		}
		items := setup.Doctor(ctx, cfg)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = printRows(e, "checks", items, func(item setup.Item) []string {
			return []string{string(item.State), item.Name, strings.TrimSuffix(item.Detail+" → "+item.Fix, " → ")}
		})
		return unwellIf(slices.ContainsFunc(items, func(item setup.Item) bool { return item.State == setup.Missing }), err)
	})
}

func (e *env) initCommand() *cobra.Command {
	return plainCommand("init", "Write a short "+config.FileName+" from what is in the project", cobra.NoArgs,
		func(ctx context.Context, _ []string) error {
			root, err := config.FindRoot(e.dir)
			if err != nil {
				return err
			}
			found, err := setup.Init(ctx, root)
			if err != nil {
				return err
			}
			for _, line := range found {
				e.say("%s", line)
			}
			e.print("wrote %s in %s", config.FileName, root)
			return nil
		})
}

// printRows writes a table, or JSON under key.
func printRows[T any](e *env, key string, rows []T, cells func(T) []string) error {
	if e.json {
		return printJSON(e, key, rows)
	}
	table := tabwriter.NewWriter(e.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		line := cells(row)
		for i := range line {
			line[i] = plain.Line(line[i])
		}
		fmt.Fprintln(table, strings.Join(line, "\t"))
	}
	return table.Flush()
}
