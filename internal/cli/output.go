package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"mechanic/tui/plain"
)

// print writes a line of the result, and say a line of progress. Both may quote
// files, logs and models, so neither lets a control character through.
func (e *env) print(format string, args ...any) {
	fmt.Fprintln(e.out, plain.Text(fmt.Sprintf(format, args...)))
}

func (e *env) say(format string, args ...any) {
	fmt.Fprintln(e.log, plain.Text(fmt.Sprintf(format, args...)))
}

func (e *env) warn(notices []string) {
	for _, notice := range notices {
		e.say("note: %s", notice)
	}
}

// printJSON writes {"key": items}, with [] for none.
func printJSON[T any](e *env, key string, items []T) error {
	return e.encode(map[string][]T{key: append([]T{}, items...)})
}

func (e *env) encode(value any) error {
	encoder := json.NewEncoder(e.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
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

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
