package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"mechanic/internal/edit"
	"mechanic/internal/prompt"
)

// form is how a tool asks for its edits.
type form int

const (
	blocks form = iota
	fencedBlocks
	wholeFile
)

// oracle stands in for a model that is always right and never wastes a word, but
// that knows only the code in its prompt: it leaves out a change it cannot see.
type oracle struct {
	file, broken, fixed string
	form                form

	asked bool
	// held is whether the first prompt had every line that must change.
	held bool
}

func (o *oracle) reply(asked string) string {
	first := !o.asked
	o.asked = true
	if o.form == wholeFile {
		o.held = true
		return o.file + "\n" + prompt.Fence("", o.fixed)
	}
	before, after := edit.Shown([]byte(o.broken)), edit.Shown([]byte(o.fixed))
	changes, shown := joined(lcs.DiffLines(before, after)), o.shown(asked)
	var found []string
	for _, change := range changes {
		if block := blockFor(change, before, after, shown); block != "" {
			found = append(found, block)
		}
	}
	o.held = o.held || first && len(found) == len(changes)
	if len(found) == 0 {
		return edit.NoChanges
	}
	if o.form == blocks {
		return o.file + "\n" + strings.Join(found, "")
	}
	for i, block := range found {
		found[i] = o.file + "\n" + prompt.Fence("", block)
	}
	return strings.Join(found, "")
}

// shown returns the pieces of the file in a prompt: the fences that follow its path.
func (o *oracle) shown(asked string) string {
	var code strings.Builder
	pieces := regexp.MustCompile("(?ms)^" + regexp.QuoteMeta(o.file) + "(?:, lines [^\n]*)?\n`{3,}\\w*(\n.*?\n)`{3,}$")
	for _, piece := range pieces.FindAllStringSubmatch(asked, -1) {
		code.WriteString(piece[1] + "\x00")
	}
	return code.String()
}

// joined makes one of changes that are a line apart, which is cheaper than two blocks.
func joined(changes []lcs.Diff) (result []lcs.Diff) {
	for _, c := range changes {
		if n := len(result) - 1; n >= 0 && c.Start-result[n].End <= 1 {
			result[n].End, result[n].ReplEnd = c.End, c.ReplEnd
		} else {
			result = append(result, c)
		}
	}
	return result
}

// blockFor writes the shortest block whose SEARCH is in the shown code once, or returns "".
func blockFor(c lcs.Diff, before, after []string, shown string) string {
	const mostContext = 8
	text := func(lines []string) string { return strings.Join(append(slices.Clone(lines), ""), "\n") }
	// A look-alike elsewhere must not pass for the place, so the lines on both sides have to be there too.
	if !strings.Contains(shown, "\n"+text(before[max(c.Start-1, 0):min(c.End+1, len(before))])) {
		return ""
	}
	for context := range mostContext {
		for above := min(context, c.Start); above >= 0 && c.End+context-above <= len(before); above-- {
			lead, trail := before[c.Start-above:c.Start], before[c.End:c.End+context-above]
			search := text(slices.Concat(lead, before[c.Start:c.End], trail))
			if strings.TrimSpace(search) != "" && strings.Count(shown, "\n"+search) == 1 {
				return "<<<<<<< SEARCH\n" + search + "=======\n" + text(slices.Concat(lead, after[c.ReplStart:c.ReplEnd], trail)) + ">>>>>>> REPLACE\n"
			}
		}
	}
	return ""
}
