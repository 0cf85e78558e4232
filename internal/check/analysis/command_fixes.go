package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// offer is a fix to a finding's own file.
type offer struct {
	Title string
	Safe  bool
	Edits []diff.Edit
}

// listedOffers is for tools that print their fixes with their findings.
func listedOffers(_ *request, f finding, _ []finding) ([]offer, error) { return f.offers, nil }

// commandFixer is the Analyzer for the drivers that can fix.
type commandFixer struct{ *commandAnalyzer }

func (a commandFixer) Fixes(ctx context.Context, d diagnostic.Diagnostic, unsaved Buffers) (fixes []Fix, err error) {
	r := a.newRequest(ctx, []string{d.File}, unsaved)
	defer r.end()
	r.unsaved = Buffers{}
	maps.Copy(r.unsaved, unsaved)
	// The file is read once, so that a save meanwhile cannot shift the edits.
	before, err := r.read(d.File)
	if err != nil || before == nil {
		return nil, err
	}
	r.unsaved[d.File] = before
	all, err := r.findings()
	at := slices.IndexFunc(all, func(f finding) bool {
		return f.Line == d.Line && f.Column == d.Column && f.Code == d.Code && f.Message == d.Message
	})
	if at < 0 {
		return nil, err
	}
	offers, err := a.fix(r, all[at], all)
	for _, o := range offers {
		if after, ok := o.apply(before); ok {
			fixes = append(fixes, Fix{Title: cmp.Or(o.Title, "Fix "+d.Code), Name: d.Code, Safe: o.Safe, Files: []diff.File{{Path: d.File, Before: before, After: after}}})
		}
	}
	return fixes, err
}

// apply returns false if the edits change nothing, overlap, or are not within the file.
func (o offer) apply(before []byte) ([]byte, bool) {
	after, clean := diff.Apply(before, o.Edits)
	return after, clean && !diff.Same(before, after)
}
