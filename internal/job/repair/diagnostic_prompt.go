package repair

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// diagnosticsBrief shows each line that has an error, and what the developer changed since the check passed.
func diagnosticsBrief(t task.Task, data errorsToFix, editable []string, changes []diff.File) prompt.Brief {
	const codeRoom = 5000
	tool := map[task.Kind]string{task.Type: "type checker", task.Lint: "linter"}[t.Kind]
	brief := prompt.Brief{Room: codeRoom, Changes: diff.Unified(changes)}
	brief.Task = fmt.Sprintf("The %s reports:\n%sFix the cause with the smallest change. Do not silence the error. "+
		"If the developer has renamed or changed something, make its users follow.", tool, t.Detail)
	for _, path := range t.Files {
		brief.Files = append(brief.Files, prompt.File{Path: path, Lines: data.Lines[path], ReadOnly: !slices.Contains(editable, path)})
	}
	brief.Places = func(files map[string][]byte) []prompt.Place { return errorPlaces(t, data, editable, files, changes) }
	return brief
}

// errorPlaces asks a small model about each line that has an error: by an exact order if
// there is one, then by the error for its statement, or the line alone of a long one, then for the code around it.
func errorPlaces(t task.Task, data errorsToFix, editable []string, files map[string][]byte, changes []diff.File) (places []prompt.Place) {
	const mostLines = 12
	for _, path := range t.Files {
		last := 0
		for _, line := range slices.Compact(slices.Sorted(slices.Values(data.Lines[path]))) {
			around := prompt.Around(path, files[path], line)
			if around == nil || line <= last || !slices.Contains(editable, path) {
				continue
			}
			short, _ := prompt.SpanOf(prompt.Excerpt{Path: path, Line: line}, files[path]) // it is within a span that fits
			spans := slices.CompactFunc([]reply.Span{short, prompt.Widest(around, mostLines)}, func(a, b reply.Span) bool { return a.From == b.From && a.To == b.To })
			for i := range spans {
				spans[i].Task = fmt.Sprintf("The code above has this error: %s\nFix it.", messageAt(t, path, line))
			}
			if orders := ordersAt(path, files[path], line, changes); orders != nil {
				places, last = append(places, prompt.Place{Spans: append(orders, spans...)}), line
				continue
			}
			places, last = append(places, prompt.Place{Spans: spans, Optional: len(places) > 0}), short.To
		}
	}
	return places
}

// messageAt returns the error that a task lists for a line, or else its first.
func messageAt(t task.Task, path string, line int) string {
	if _, rest, found := strings.Cut(t.Detail, fmt.Sprintf("\n%s:%d:", path, line)); found {
		rest, _, _ = strings.Cut(rest, "\n")
		_, message, _ := strings.Cut(rest, ": ")
		return clip.Words(message, 300)
	}
	return t.Message
}

// Definition returns where the name at a place is defined, starting the project's language server if need be.
func (j *Diagnostics) Definition(ctx context.Context, at analysis.Place) []analysis.Place {
	if j.Untrusted != nil {
		return nil
	} else if !j.monitor.Started() {
		_, _ = j.monitor.Refresh(ctx) // with no server, nothing is found
	}
	places, _ := j.monitor.Definitions(ctx, []analysis.Place{at})
	return places
}

// Definitions returns where the names on a line are defined, if a running tool can say.
func (j *Diagnostics) Definitions(ctx context.Context, file string, line int) (found []prompt.File) {
	const mostNames = 8
	lines := diff.Shown(j.read(file))
	if line < 1 || line > len(lines) {
		return nil
	}
	var names []analysis.Place
	for _, at := range regexp.MustCompile(`[\pL_$][\pL\d_$]{2,}`).FindAllStringIndex(lines[line-1], mostNames) {
		names = append(names, analysis.Place{File: file, Line: line, Column: at[0] + 1})
	}
	places, _ := j.monitor.Definitions(ctx, names) // the engine then follows the imports itself
	for _, p := range places {
		found = append(found, prompt.File{Path: p.File, Lines: []int{p.Line}, ReadOnly: true})
	}
	return found
}
