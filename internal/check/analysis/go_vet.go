package analysis

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// vetFinding is an entry in the output of `go vet -json`.
type vetFinding struct {
	Posn, End, Message string
	Fixes              []struct {
		Message string
		Edits   []struct {
			Filename, New string
			Start, End    int
		}
	} `json:"suggested_fixes"`
}

// goVet vets the packages of the files. One that does not compile is left to the type checker.
func goVet(r *request) (found []finding, err error) {
	flags, err := goFlags(r)
	if err != nil {
		return nil, err
	}
	packages, err := vettable(r, flags)
	if err != nil || len(packages) == 0 {
		return nil, err
	}
	out, err := r.run(nil, slices.Concat([]string{"vet", "-json"}, flags, packages)...)
	if err != nil {
		return nil, err
	}
	// Before Go 1.26 the reports are on standard error, among the compiler's lines.
	said := string(out.stdout) + out.stderr
	if out.status != 0 && !regexp.MustCompile(`\.go:\d+`).MatchString(out.stderr) {
		return nil, out.failure()
	}
	for _, text := range regexp.MustCompile(`(?ms)^\{$.*?^\}$`).FindAllString(said, -1) {
		var report map[string]map[string][]vetFinding // by package, then by analyzer
		if err := json.Unmarshal([]byte(text), &report); err != nil {
			return nil, fmt.Errorf("an analyzer failed: %s", diagnostic.Headline(text))
		}
		for _, analyzers := range report {
			for analyzer, all := range analyzers {
				for _, v := range all {
					found = append(found, v.finding(r, analyzer))
				}
			}
		}
	}
	return found, nil
}

// vettable lists the packages that hold the files and whose imports resolve. One that did not would stop vet from starting.
func vettable(r *request, flags []string) (paths []string, err error) {
	packages, err := goPackages(r, flags)
	asked, broken := map[string]bool{}, map[string]bool{}
	for _, name := range r.files {
		asked[filepath.Dir(r.abs(name))] = true
	}
	for _, p := range packages {
		broken[p.Dir] = broken[p.Dir] || p.Incomplete || p.Error != nil
	}
	for _, p := range packages {
		if asked[p.Dir] && !broken[p.Dir] && !p.DepOnly {
			paths, asked[p.Dir] = append(paths, p.Dir), false
		}
	}
	return paths, err
}

func (v vetFinding) finding(r *request, analyzer string) finding {
	f := finding{Diagnostic: diagnostic.Diagnostic{Code: analyzer, Message: v.Message}}
	file, line, column := splitPlace(v.Posn)
	f.File, f.Line, f.Column = r.name(file), line, column
	_, f.EndLine, f.EndColumn = splitPlace(v.End)
	for _, fix := range v.Fixes {
		o := offer{Title: fix.Message} // vet does not say which are safe
		for _, e := range fix.Edits {
			if r.name(e.Filename) == f.File {
				o.Edits = append(o.Edits, diff.Edit{Start: e.Start, End: e.End, Text: e.New})
			}
		}
		if len(o.Edits) == len(fix.Edits) {
			f.offers = append(f.offers, o)
		}
	}
	return f
}

// splitPlace reads "file:line:column".
func splitPlace(place string) (file string, line, column int) {
	parts := strings.Split(place, ":")
	last := len(parts) - 1
	if last < 2 {
		return place, 0, 0
	}
	return strings.Join(parts[:last-1], ":"), diagnostic.Number(parts[last-1]), diagnostic.Number(parts[last])
}
