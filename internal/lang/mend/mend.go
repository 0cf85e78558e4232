// Package mend repairs a slipped bracket, comma or quote with no model, in JavaScript,
// TypeScript, JSON and Go. Many edits make a broken file parse and one gives back what
// its author wrote, so each is priced by how much it would surprise someone who knows
// the file: its indentation, its habits and its last good version. The language's own
// parser has only to say yes or no.
package mend

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/syntax"
)

// Repairs holds the ways to make a file parse, best first, each a different program.
type Repairs struct {
	Options []Option
	// Sure means that the first option may be applied unattended. It is never set for
	// what looks like a truncated file or a lost line.
	Sure bool
}

// Option is the file with one mark added, removed or replaced, and no other change.
type Option struct {
	Content []byte
	Summary string // such as `missing "," on line 12`
}

const maxOptions = 5

// Repair looks for the slip in src. lastGood may be nil. There are no options for a file
// that parses, holds a merge conflict, or needs more than one edit.
func Repair(path string, src, lastGood []byte) Repairs {
	l := lang.Detect(path, src)
	lastGood = syntax.WithLF(lastGood)
	switch {
	case len(src) > syntax.MaxSize || syntax.HasConflict(src):
		return Repairs{}
	case !syntax.EndsLinesInCR(src) || l.LFOnly:
		return repairPart(path, l, src, lastGood)
	}
	r := repairPart(path, l, syntax.WithLF(src), lastGood)
	for i, option := range r.Options {
		r.Options[i].Content = bytes.ReplaceAll(option.Content, []byte("\n"), []byte("\r"))
	}
	return r
}

// repairPart repairs the one part of a file that is broken: all of it, or a component's script.
func repairPart(path string, l *lang.Language, src, lastGood []byte) Repairs {
	var s *search
	var broken lang.Part
	var brokenWas []byte
	parts, goodParts := l.Parts(src), l.Parts(lastGood)
	for i, part := range parts {
		if part.Normalize == nil {
			continue
		}
		problem := syntax.Mendable(part.Language, path, part.In(src))
		if part.Unclosed || problem != nil && s != nil {
			return Repairs{}
		}
		if problem == nil {
			continue
		}
		broken = part
		s = &search{
			source: newSource(part.In(src), part.Dialect), path: path, language: part.Language,
			firstLine: bytes.Count(src[:part.Start], []byte("\n")) + 1, errorAt: problem.Offset(part.In(src)), budget: readBudget,
		}
		if len(goodParts) == len(parts) {
			brokenWas = goodParts[i].In(lastGood)
		}
	}
	if s == nil {
		return Repairs{}
	}
	r := s.run(brokenWas)
	for i, option := range r.Options {
		r.Options[i].Content = slices.Concat(src[:broken.Start], option.Content, src[broken.End:])
	}
	return r
}

func (s *search) run(lastGood []byte) Repairs {
	if len(s.tokens) == 0 {
		return Repairs{}
	}
	s.errorLine, s.flaws = s.lineAt(s.errorAt), s.flawsIn(s.src)
	s.history = newHistory(s.source, lastGood)
	s.style = newStyle(s.source, s.errorLine, s.history.removed())

	candidates := s.candidates(s.likely())
	found := s.try(candidates)
	if len(found) == 0 { // The slip may have misled the lexer about which brackets count.
		candidates = s.candidates(markSet{brackets + ",", marks})
		found = s.try(candidates)
	}
	if len(found) == 0 {
		return Repairs{}
	}
	if rival, ok := s.regrouped(found[0], candidates); ok {
		rival.cost = found[0].cost + sureMargin/2
		found = s.admit(found, rival)
	}
	return s.repairs(found)
}

// A search is one attempt to repair one file, or one script in it.
type search struct {
	*source
	path               string
	language           *lang.Language
	firstLine          int // the line of the file at which the source starts, counted from 1
	errorAt, errorLine int
	flaws              []flaw
	history            history
	style              *style
	budget             int // bytes that may still be read
}

func (s *search) parses(src []byte) bool { return syntax.StrictAs(s.language, s.path, src) == nil }

// candidates returns the edits worth trying, cheapest first.
func (s *search) candidates(r markSet) []candidate {
	byLine := map[int][]candidate{}
	for _, n := range s.suspects() {
		byLine[n] = s.candidatesOn(n, r)
	}
	for _, c := range slices.Concat(s.closingLines(), s.history.restorations()) {
		byLine[c.line] = append(byLine[c.line], c)
	}
	var all []candidate
	for _, n := range slices.Sorted(maps.Keys(byLine)) {
		if len(byLine[n]) == 0 {
			continue
		}
		long := len(s.text(n)) > maxLine
		if !long {
			s.style.price(n, byLine[n])
		}
		for _, c := range byLine[n] {
			if c.cost += s.history.cost(n); long {
				c.cost += min(math.Abs(float64(c.at-s.errorAt)), nearby) / 2
			}
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, byCost)
	return all
}

// The search ends by work done and not by the clock, so that its answer is repeatable.
const (
	readBudget = 100 << 20
	parseWork  = 10 // Parsing a byte takes about as long as lexing ten.
	batchSize  = 40
	maxBatches = 6
)

const window = 12.0 // An option that costs this much more than the best is not offered.

// A program is the cheapest of the candidates whose results differ only in layout.
type program struct {
	candidate
	content []byte
	normal  string
}

// printed is the same for two programs that differ only in layout.
func (p *program) printed(s *search) string {
	if p.normal == "" {
		p.normal = s.language.Normalize(s.language.File(s.path, p.content))
	}
	return p.normal
}

// try parses candidates, most promising first, and returns the different programs.
func (s *search) try(candidates []candidate) (found []program) {
	tried := map[edit]bool{}
	for batch := range slices.Chunk(candidates[:min(len(candidates), maxBatches*batchSize)], batchSize) {
		if len(found) > 0 && batch[0].cost > found[0].cost-totalCost(found[0].flaws)+window {
			break
		}
		for _, c := range s.withLayout(batch, tried) {
			if s.budget < 0 || len(found) > 0 && c.cost > found[0].cost+window || len(found) == maxOptions && c.cost > found[maxOptions-1].cost {
				break
			}
			s.budget -= parseWork * len(s.src)
			if content := c.apply(s.src); s.parses(content) {
				found = s.admit(found, program{candidate: c, content: content})
			}
		}
	}
	return found
}

// withLayout adds the cost of each candidate's layout, and drops those that mend nothing.
func (s *search) withLayout(batch []candidate, tried map[edit]bool) (kept []candidate) {
	for _, c := range batch {
		if tried[c.edit] || s.budget < 0 {
			continue
		}
		tried[c.edit] = true
		s.budget -= len(s.src)
		c.flaws = s.flawsIn(c.apply(s.src))
		if c.restores || !slices.ContainsFunc(c.flaws, func(f flaw) bool { return f.cost == costUnpaired }) {
			c.cost += totalCost(c.flaws) + s.unusualCost(c) + s.quoteCost(c)
			kept = append(kept, c)
		}
	}
	slices.SortStableFunc(kept, byCost)
	return kept
}

// admit adds p to found, which stays in order and holds each program once.
func (s *search) admit(found []program, p program) []program {
	found = append(found, p)
	if len(found) == 1 {
		return found
	}
	for i := range found {
		found[i].printed(s)
	}
	slices.SortStableFunc(found, func(a, b program) int { return byCost(a.candidate, b.candidate) })
	seen := map[string]bool{}
	found = slices.DeleteFunc(found, func(p program) bool {
		again := seen[p.normal]
		seen[p.normal] = true
		return again
	})
	return found[:min(len(found), maxOptions)]
}

func (s *search) repairs(found []program) (r Repairs) {
	for _, p := range found {
		if p.cost <= found[0].cost+window {
			r.Options = append(r.Options, Option{p.content, s.summary(p.candidate)})
		}
	}
	margin := math.Inf(1)
	if len(found) > 1 {
		margin = found[1].cost - found[0].cost
	}
	r.Sure = s.budget >= 0 && s.isSure(found[0].candidate, margin)
	return r
}

func (s *search) summary(c candidate) string {
	added, removed := quoted(strings.TrimSpace(c.text)), quoted(string(s.src[c.at:c.at+c.size]))
	switch {
	case c.ownLine:
		return fmt.Sprintf("missing %s after line %d", added, s.firstLine+c.line)
	case c.size == 0:
		return fmt.Sprintf("missing %s on line %d", added, s.firstLine+c.line)
	case c.text == "":
		return fmt.Sprintf("extra %s on line %d", removed, s.firstLine+c.line)
	}
	return fmt.Sprintf("%s for %s on line %d", removed, added, s.firstLine+c.line)
}

func quoted(mark string) string {
	if mark == `"` {
		return `'"'`
	}
	return `"` + mark + `"`
}
