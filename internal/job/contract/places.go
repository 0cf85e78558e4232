package contract

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/job/contract/carry"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
)

// instruction tells a small model to make one kind of change. Such a model follows an instruction better than a description.
type instruction struct {
	// wordings are tried in turn. They are given the old name, the new one, the sibling and the two types or values.
	wordings []string
	// near adds a neighbouring item to the first span, to show the list's form.
	near   bool
	wanted func(c shape.Change, removed, added string) bool
}

var instructions = map[shape.Kind]instruction{
	shape.Added: {
		[]string{"Add `%[2]s`%[6]s to the code above, in the same way as `%[3]s`.", "Keep the code above, and add one more entry for `%[2]s`%[6]s after `%[3]s`."}, true,
		func(c shape.Change, removed, added string) bool {
			return !hasWords(removed) && carry.Mentions(added, c.New.Name)
		},
	},
	shape.Removed: {
		[]string{"Delete the `%[1]s` entry from the code above. Keep everything else as it is.", "Remove `%[1]s` from the code above.", "Rewrite the code above without `%[1]s`."}, true,
		func(c shape.Change, removed, added string) bool {
			return !hasWords(added) && carry.Mentions(removed, c.Old.Name) || added == "" && !hasWords(removed)
		},
	},
	shape.Renamed: {
		[]string{"Rename `%[1]s` to `%[2]s` everywhere in the code above.", "Replace each `%[1]s` in the code above with `%[2]s`."}, false,
		func(c shape.Change, removed, added string) bool {
			return reply.Swaps(c.Old.Name, c.New.Name)(removed, added)
		},
	},
	shape.Retyped: {
		[]string{"Change the type of `%[1]s` from %[4]s to %[5]s in the code above.", "`%[1]s` is now a %[5]s, not a %[4]s. Rewrite the code above to match."}, false,
		nil,
	},
	shape.Revalued: {
		[]string{"Replace `%[4]s` with `%[5]s` in the code above.", "`%[1]s` is now `%[5]s`, not `%[4]s`. Rewrite the code above to match."}, false,
		func(c shape.Change, _, added string) bool { return strings.Contains(added, c.New.Facts[c.Fact]) },
	},
	shape.Nested: {
		[]string{"Replace each `.%[1]s` in the code above with `.%[2]s.%[1]s`.", "`%[1]s` has moved into `%[2]s`. Rewrite the code above to match."}, false,
		func(c shape.Change, removed, added string) bool {
			return !hasWords(removed) && strings.Trim(added, ".?:{[]'\" \t\n") == c.New.Name || removed == "" && added == "}"
		},
	},
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

// places returns where each change has to be made. If the rules know no place for one, there are only the compiler's.
func (d *drift) places(s scope, e evidence, files map[string][]byte) (all []prompt.Place) {
	paths := slices.DeleteFunc(slices.Sorted(slices.Values(s.files())), isMigration)
	for _, change := range carry.Distinct(d.Changes) {
		found := len(all)
		for _, path := range paths {
			if _, typed := instructions[change.Kind]; !typed && !e.Typed {
				all = append(all, d.wholeFile(change, path, files[path])...)
			} else if typed {
				places, complete := carry.Places(change, path, files[path], e.Evidence)
				if !complete {
					return d.atErrors(s, e, files)
				}
				for _, at := range merged(places, files[path]) {
					all = append(all, prompt.Place{Spans: spansFor(change, at, path, files[path]), Optional: !at.Certain})
				}
			}
		}
		if len(all) == found || slices.ContainsFunc(all, func(p prompt.Place) bool { return len(p.Spans) == 0 }) {
			return d.atErrors(s, e, files)
		}
	}
	if all == nil {
		return d.atErrors(s, e, files)
	}
	return all
}

// atErrors has a place for each statement that the compiler objects to.
func (d *drift) atErrors(s scope, e evidence, files map[string][]byte) (all []prompt.Place) {
	for _, at := range e.Errors {
		span, fits := prompt.SpanOf(prompt.Excerpt{Path: at.File, Line: at.Line}, files[at.File])
		overlaps := func(p prompt.Place) bool {
			return p.Spans[0].Path == span.Path && p.Spans[0].From < span.To && span.From < p.Spans[0].To
		}
		if e.Typed && fits && s.mayEdit(at.File) && !slices.ContainsFunc(all, overlaps) {
			span.Lead, span.Task = d.lead(), fmt.Sprintf("The code above fails with `%.200s`. Rewrite it to match.", at.Message)
			all = append(all, prompt.Place{Spans: []reply.Span{span}, Optional: true})
		}
	}
	return all
}

// wholeFile is the place for an unclassified change, which may need an edit anywhere in a file that mentions the name.
func (d *drift) wholeFile(change shape.Change, path string, src []byte) []prompt.Place {
	if !carry.Mentions(string(src), change.Old.Name) {
		return nil
	}
	span, fits := prompt.Lines(path, src, 0, len(src))
	if !fits {
		return []prompt.Place{{}}
	}
	span.Lead, span.Task = d.goals(false), fmt.Sprintf("The contract has changed: `%.400s`. Rewrite the code above to match.", strings.Join(d.Lines, "; "))
	return []prompt.Place{{Spans: []reply.Span{span}, Optional: true}}
}

// merged joins places on the same or neighbouring lines, which one call can do.
func merged(places []carry.Place, src []byte) (result []carry.Place) {
	const longest = 400 // bytes
	for _, p := range places {
		n := len(result) - 1
		if n >= 0 {
			between := strings.Count(string(src[min(result[n].Item.End, p.Item.Start):p.Item.Start]), "\n")
			if last := &result[n]; between == 0 || between == 1 && p.Item.End-last.Item.Start <= longest && p.Sibling == last.Sibling {
				last.Item, last.Near, last.Block = last.Item.Union(p.Item), last.Near.Union(p.Near), last.Block.Union(p.Block)
				last.Certain = last.Certain || p.Certain
				continue
			}
		}
		result = append(result, p)
	}
	return result
}

// spansFor returns one span for each wording, covering a few lines or the whole statement.
func spansFor(c shape.Change, at carry.Place, path string, src []byte) (spans []reply.Span) {
	o := instructions[c.Kind]
	was, now, kind := c.Old.Type, c.New.Type, ""
	if c.Kind == shape.Revalued {
		was, now = c.Old.Facts[c.Fact], c.New.Facts[c.Fact]
	}
	if what := c.New.Type + c.New.Facts[""]; what != "" {
		kind = " (" + what + ")"
	}
	// A fragment of a list tempts a model to write the code around it, so a short statement is shown whole.
	const short = 300 // bytes
	least := at.Item
	if o.near && at.Block.End-at.Block.Start <= short {
		least = at.Block
	} else if o.near {
		least = at.Near
	}
	for i, wording := range o.wordings {
		lines := []carry.Range{least, at.Block, at.Near}[i]
		span, fits := prompt.Lines(path, src, lines.Start, lines.End)
		if !fits {
			span, fits = prompt.Lines(path, src, least.Start, least.End)
		}
		span.Task = fmt.Sprintf(wording, c.Old.Name, c.New.Name, at.Sibling, was, now, kind)
		if o.wanted != nil {
			span.Wanted = func(removed, added string) bool { return o.wanted(c, removed, added) }
		}
		if fits {
			spans = append(spans, span)
		}
	}
	return spans
}
