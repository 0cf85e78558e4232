package analysis

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

var oxlint = mirrorLinter{
	args: []string{"--format=json"},
	read: readOxlint,
	// Naming the rule would drop the options that the project gives it.
	fixArgs: func(_ string, safe bool) []string {
		if safe {
			return []string{"--fix"}
		}
		return []string{"--fix", "--fix-suggestions"}
	},
}

func readOxlint(r *request, out output) (found []finding, err error) {
	var report struct {
		Diagnostics []struct {
			Filename, Code, Message, Severity string
			Labels                            []struct{ Span struct{ Offset, Length int } }
		}
	}
	// If every file is ignored, a sentence comes first.
	start := max(bytes.Index(out.stdout, []byte(`{ "diagnostics"`)), 0)
	if out.status > 1 || json.Unmarshal(out.stdout[start:], &report) != nil {
		return nil, out.failure()
	}
	for _, d := range report.Diagnostics {
		if d.Filename == "" && d.Severity == "error" {
			return nil, errors.New(d.Message)
		}
		// A parse error has no rule, though it may have a number of TypeScript's.
		if d.Filename == "" || d.Code == "" || strings.HasPrefix(d.Code, "TS(") {
			continue
		}
		f := finding{Diagnostic: diagnostic.Diagnostic{File: r.name(d.Filename), Line: 1, Column: 1, Code: d.Code, Message: d.Message}, warning: d.Severity != "error"}
		lines, err := r.lines(f.File)
		if err != nil {
			return nil, err
		}
		if len(d.Labels) > 0 {
			span := d.Labels[0].Span
			f.Line, f.Column = lines.place(span.Offset)
			f.EndLine, f.EndColumn = lines.place(span.Offset + span.Length)
		}
		found = append(found, f)
	}
	return found, nil
}
