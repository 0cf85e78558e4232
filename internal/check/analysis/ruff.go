package analysis

import (
	"cmp"
	"encoding/json"
	"slices"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/diff"
)

type ruffSpan struct {
	Start charPlace `json:"location"`
	End   charPlace `json:"end_location"`
}

type ruffFinding struct {
	ruffSpan
	Filename, Code, Message, Severity string
	Fix                               *struct {
		Applicability, Message string
		Edits                  []struct {
			ruffSpan
			Content string
		}
	}
}

// ruffCheck lints the saved files together, and each buffer by itself.
func ruffCheck(r *request) (found []finding, err error) {
	var saved []string
	for _, name := range r.files {
		content, isBuffer := r.unsaved[name]
		if !isBuffer {
			saved = append(saved, r.abs(name))
			continue
		}
		some, err := runRuff(r, content, "--stdin-filename", r.abs(name), "-")
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
	}
	if saved == nil {
		return found, nil
	}
	some, err := runRuff(r, nil, saved...)
	return append(found, some...), err
}

func runRuff(r *request, stdin []byte, args ...string) (found []finding, err error) {
	// A project's settings can turn fixing on.
	out, err := r.run(stdin, append([]string{"check", "--no-cache", "--no-fix", "--no-fix-only", "--force-exclude", "--output-format=json"}, args...)...)
	if err != nil || out.status == 0 {
		return nil, err
	}
	var all []ruffFinding
	if out.status > 1 || json.Unmarshal(out.stdout, &all) != nil {
		return nil, oneLineError(cmp.Or(out.stderr, out.failure().Error()))
	}
	for _, f := range all {
		if slices.Contains([]string{"", "invalid-syntax", "E999"}, f.Code) {
			continue
		}
		lines, err := r.lines(r.name(f.Filename))
		if err != nil {
			return nil, err
		}
		found = append(found, f.finding(r.name(f.Filename), lines))
	}
	return found, nil
}

func (f ruffFinding) finding(name string, lines sourceLines) finding {
	place := func(at charPlace) (line, column int) {
		if at.Row == 1 && bom.Len(lines[0]) > 0 {
			at.Column++ // ruff does not count a byte order mark
		}
		return lines.bytePlace(at)
	}
	found := finding{Diagnostic: diagnostic.Diagnostic{File: name, Code: f.Code, Message: f.Message}, warning: f.Severity != "" && f.Severity != "error"}
	found.Line, found.Column = place(f.Start)
	found.EndLine, found.EndColumn = place(f.End)
	if f.Fix != nil {
		o := offer{Title: f.Fix.Message, Safe: f.Fix.Applicability == "safe"}
		for _, e := range f.Fix.Edits {
			o.Edits = append(o.Edits, diff.Edit{Start: lines.offset(place(e.Start)), End: lines.offset(place(e.End)), Text: e.Content})
		}
		found.offers = []offer{o}
	}
	return found
}
