// Package carry applies a contract's change to code by rule, with no model. It knows no field and no framework: it finds where
// the code lists the contract's members (fields or enum values), and treats the changed one as the code treats the others, its
// siblings. Where it has to guess it also offers the opposite guess, so that a check can choose.
package carry

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
)

// Result holds the candidate edits for some changes.
type Result struct {
	// Options has the likeliest first. Each of the others decides one guess the other way.
	Options []Option
	// Doubt says why the first may be wrong even if it alone passes the checks, or is "".
	Doubt string
}

// Option is one candidate edit.
type Option struct {
	Summary string
	Files   []diff.File
}

// grade is how likely it is that a place has to change.
type grade uint8

const (
	never grade = iota
	unlikely
	likely
	certain
)

// site is a set of replacements that are made together or not at all.
type site struct {
	grade        grade
	replacements []replacement
	doubt        string // reported if the replacements are made
}

type replacement struct {
	start, end int
	text       string
}

// rules holds the rule for each kind of change.
var rules = map[shape.Kind]func(*source) []site{
	shape.Added:    (*source).add,
	shape.Removed:  (*source).remove,
	shape.Renamed:  (*source).rename,
	shape.Retyped:  (*source).retype,
	shape.Revalued: (*source).revalue,
	shape.Nested:   (*source).nest,
}

// mostAlternatives bounds the checks that it takes to prove the first option.
const mostAlternatives = 4

// Changes makes the changes in some files. There are no options if no rule applies to them.
func Changes(changes []shape.Change, files map[string][]byte, e Evidence) Result {
	changes = Distinct(changes)
	first := pass{Evidence: e, flip: -1}
	first.apply(changes, files)
	var result Result
	result.offer(Summary(changes), first.files)
	for guess := range min(first.guesses, mostAlternatives) {
		alternative := pass{Evidence: e, flip: guess}
		alternative.apply(changes, files)
		result.offer(Summary(changes)+alternative.differs, alternative.files)
	}
	switch {
	case len(first.files) == 0:
		result.Doubt = "the name may mean something else here"
	case first.guesses > mostAlternatives:
		result.Doubt = fmt.Sprintf("%d places are guesses", first.guesses)
	}
	result.Doubt = cmp.Or(first.doubt, result.Doubt)
	return result
}

func (r *Result) offer(summary string, files []diff.File) {
	same := func(o Option) bool {
		return slices.EqualFunc(o.Files, files, func(a, b diff.File) bool { return a.Path == b.Path && bytes.Equal(a.After, b.After) })
	}
	if len(files) > 0 && !slices.ContainsFunc(r.Options, same) {
		r.Options = append(r.Options, Option{summary, files})
	}
}

// pass applies the rules to the files once.
type pass struct {
	Evidence
	flip    int // the guess to decide the other way
	guesses int
	differs string
	doubt   string
	files   []diff.File
}

func (r *pass) apply(changes []shape.Change, files map[string][]byte) {
	now := maps.Clone(files)
	paths := slices.Sorted(maps.Keys(files))
	for _, change := range changes {
		rule, made := rules[change.Kind], false
		for _, path := range paths {
			if s := read(diff.File{Path: path, Before: files[path], After: now[path]}, change, r.Evidence); s != nil && rule != nil && isPlain(change.New.Name) {
				chosen := r.choose(s, rule(s))
				now[path], made = s.replaced(s.renumbered(chosen)), made || len(chosen) > 0
			}
		}
		if !made && !r.Typed {
			r.doubt = cmp.Or(r.doubt, "no rule could "+describe(change))
		}
	}
	for _, path := range paths {
		if f := (diff.File{Path: path, Before: files[path], After: now[path]}); f.Changed() {
			r.files = append(r.files, lang.KeepFormat(withoutUnusedImports(f, r.Errors)))
		}
	}
}

func (r *pass) choose(s *source, sites []site) (chosen []replacement) {
	for _, site := range sites {
		take := site.grade >= likely
		if len(site.replacements) > 0 && (site.grade == likely || site.grade == unlikely) {
			if r.guesses == r.flip {
				take = !take
				r.differs = fmt.Sprintf(", %s %s", map[bool]string{true: "also at", false: "but not at"}[take], s.where(site.replacements[0].start))
			}
			r.guesses++
		}
		if take {
			chosen, r.doubt = append(chosen, site.replacements...), cmp.Or(r.doubt, site.doubt)
		}
	}
	return chosen
}

// Distinct joins the changes that several records have in common, as do those for a request and its response.
func Distinct(changes []shape.Change) (distinct []shape.Change) {
	for _, c := range changes {
		i := slices.IndexFunc(distinct, func(other shape.Change) bool { return describe(other) == describe(c) && other.Enum == c.Enum })
		if i < 0 || c.Kind == shape.Added { // which is added to each record's lists in turn
			distinct = append(distinct, c)
			continue
		}
		joined := &distinct[i]
		joined.Record, joined.Siblings = "", slices.Clone(joined.Siblings)
		for _, m := range c.Siblings {
			if !slices.ContainsFunc(joined.Siblings, func(other shape.Member) bool { return other.Name == m.Name }) {
				joined.Siblings = append(joined.Siblings, m)
			}
		}
	}
	return distinct
}

// Summary names the changes in a few words.
func Summary(changes []shape.Change) string {
	var each []string
	for _, c := range changes {
		each = append(each, describe(c))
	}
	return strings.Join(slices.Compact(each), ", ")
}

func describe(c shape.Change) string {
	switch c.Kind {
	case shape.Added:
		return "add " + c.New.Name
	case shape.Removed:
		return "remove " + c.Old.Name
	case shape.Renamed:
		return fmt.Sprintf("rename %s to %s", c.Old.Name, c.New.Name)
	case shape.Retyped:
		return fmt.Sprintf("change %s from %s to %s", c.Old.Name, c.Old.Type, c.New.Type)
	case shape.Revalued:
		return fmt.Sprintf("change %s from %s to %s", c.Old.Name, c.Old.Facts[c.Fact], c.New.Facts[c.Fact])
	case shape.Nested:
		return fmt.Sprintf("move %s into %s", c.Old.Name, c.New.Name)
	}
	return "follow the change to " + cmp.Or(c.Old.Name, "the contract")
}

func certainIf(sure bool) grade {
	if sure {
		return certain
	}
	return never
}

// rewrite returns a range of the source with some replacements made. One that starts inside another is left out, and removals that overlap are joined.
func (s *source) rewrite(start, end int, all []replacement) string {
	edits := make([]diff.Edit, len(all))
	for i, r := range all {
		edits[i] = diff.Edit{Start: r.start - start, End: r.end - start, Text: r.text}
	}
	out, _ := diff.Apply(s.Src[start:end], edits)
	return string(out)
}

// replaced is the whole source with some replacements made.
func (s *source) replaced(all []replacement) []byte { return []byte(s.rewrite(0, len(s.Src), all)) }
