// Package diff compares, merges and splices versions of a file. Whatever a change does not
// touch stays byte for byte: line endings, a BOM, a missing final newline, and text that is not UTF-8.
package diff

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// File is a change to one file. Nil content means that there is no such file.
type File struct {
	Path          string
	Before, After []byte
}

// Changed reports whether there is anything to write.
func (f File) Changed() bool { return !Same(f.Before, f.After) }

// Reversed is the change that takes this one back.
func (f File) Reversed() File { return File{f.Path, f.After, f.Before} }

// Index returns which of some changes is to a path, or -1.
func Index(files []File, path string) int {
	return slices.IndexFunc(files, func(f File) bool { return f.Path == path })
}

// Then returns the net effect of some changes and then others: one for each file.
func Then(first, second []File) (net []File) {
	for _, f := range slices.Concat(first, second) {
		if i := Index(net, f.Path); i >= 0 {
			net[i].After = f.After
		} else {
			net = append(net, f)
		}
	}
	return net
}

// Same compares two contents, and tells an empty file from none.
func Same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

const contextLines = 3

// Hunk is a run of changes close enough to be shown, and dropped, together.
type Hunk struct {
	a, b  []string
	spans []Span
}

// Hunks returns the changes in a file.
func (f File) Hunks() []Hunk {
	a, b := splitLines(string(f.Before)), splitLines(string(f.After))
	var hunks []Hunk
	end := 0
	for _, s := range Lines(a, b) {
		if len(hunks) == 0 || s.Start-end > 2*contextLines {
			hunks = append(hunks, Hunk{a: a, b: b})
		}
		last := &hunks[len(hunks)-1]
		last.spans, end = append(last.spans, s), s.End
	}
	return hunks
}

// Lines returns what the hunk removes and what it adds.
func (h Hunk) Lines() (removed, added []string) {
	for _, s := range h.spans {
		removed = append(removed, h.a[s.Start:s.End]...)
		added = append(added, h.b[s.ReplStart:s.ReplEnd]...)
	}
	return removed, added
}

// Line is where the hunk's first change is in the new file, counted from 1.
func (h Hunk) Line() int { return h.spans[0].ReplStart + 1 }

// Moved returns where a line, counted from 0, is after the change. One that was replaced is where its replacement ends.
func (f File) Moved(line int) int {
	moved := line
	for _, s := range Lines(splitLines(string(f.Before)), splitLines(string(f.After))) {
		if s.End <= line {
			moved = line + s.ReplEnd - s.End
		} else if s.Start <= line {
			moved = max(min(s.ReplStart+line-s.Start, s.ReplEnd-1), 0)
		}
	}
	return moved
}

// Origin returns where a place in After was in Before. Both count from 1, and the column is 0 if the line has changed.
func (f File) Origin(line, column int) (int, int) {
	was := max(f.Reversed().Moved(line-1)+1, 1)
	before, after := Shown(f.Before), Shown(f.After)
	if was > len(before) || line < 1 || line > len(after) || before[was-1] != after[line-1] {
		column = 0
	}
	return was, column
}

// Grouped is Unified with a line such as "# api" before each run of files that are in one group. git passes over such a line.
func Grouped(files []File, groups map[string]string) string {
	var out strings.Builder
	for i, f := range files {
		if group := groups[f.Path]; group != "" && (i == 0 || group != groups[files[i-1].Path]) {
			fmt.Fprintf(&out, "# %s\n", strings.Join(strings.Fields(group), " "))
		}
		out.WriteString(Unified(files[i : i+1]))
	}
	return out.String()
}

// Unified returns the changes as a unified diff.
func Unified(files []File) string {
	var out strings.Builder
	label := func(prefix, path string, content []byte) string {
		if content == nil {
			return "/dev/null"
		}
		return prefix + path
	}
	for _, f := range files {
		if f.Changed() {
			fmt.Fprintf(&out, "--- %s\n+++ %s\n", label("a/", f.Path, f.Before), label("b/", f.Path, f.After))
			for _, h := range f.Hunks() {
				h.write(&out)
			}
		}
	}
	return out.String()
}

func (h Hunk) write(out *strings.Builder) {
	first, last := h.spans[0], h.spans[len(h.spans)-1]
	lead, trail := min(contextLines, first.Start), min(contextLines, len(h.a)-last.End)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", hunkRange(first.Start-lead, last.End+trail), hunkRange(first.ReplStart-lead, last.ReplEnd+trail))
	put := func(sign string, lines []string) {
		for _, line := range lines {
			out.WriteString(sign + line)
			if endingOf(line) == "" {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	at := first.Start - lead
	for _, s := range h.spans {
		put(" ", h.a[at:s.Start])
		put("-", h.a[s.Start:s.End])
		put("+", h.b[s.ReplStart:s.ReplEnd])
		at = s.End
	}
	put(" ", h.a[at:at+trail])
}

func hunkRange(from, to int) string {
	if from == to {
		return fmt.Sprintf("%d,0", from)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

// Without leaves out some hunks, counted from 0 in the order that Unified shows them.
func Without(files []File, drop []int) []File {
	var kept []File
	number := 0
	for _, f := range files {
		var changes []change
		for _, h := range f.Hunks() {
			if !slices.Contains(drop, number) {
				changes = append(changes, changesOf(h.spans, h.b)...)
			}
			number++
		}
		if len(changes) > 0 {
			kept = append(kept, File{f.Path, f.Before, patch(splitLines(string(f.Before)), changes)})
		}
	}
	return kept
}

// Span replaces a[Start:End] with b[ReplStart:ReplEnd].
type Span = lcs.Diff

// Lines returns the spans that turn a into b. It gives the library only the gaps between
// anchors, because after a hundred differences the library calls the rest one change.
func Lines(a, b []string) []Span {
	var spans []Span
	i, j := 0, 0
	for _, anchor := range append(Anchors(a, b), [2]int{len(a), len(b)}) {
		if gapA, gapB := a[i:anchor[0]], b[j:anchor[1]]; !slices.Equal(gapA, gapB) {
			for _, s := range lcs.DiffLines(gapA, gapB) {
				spans = append(spans, Span{Start: s.Start + i, End: s.End + i, ReplStart: s.ReplStart + j, ReplEnd: s.ReplEnd + j})
			}
		}
		i, j = anchor[0]+1, anchor[1]+1
	}
	return spans
}

// Anchors pairs the lines that a and b each hold once, and returns the longest sequence of
// pairs that is in order on both sides, as patience diff does.
func Anchors(a, b []string) (anchors [][2]int) {
	type count struct{ inA, inB, atB int }
	counts := make(map[string]count, len(a))
	for _, line := range a {
		counts[line] = count{inA: counts[line].inA + 1}
	}
	for j, line := range b {
		if c, ok := counts[line]; ok {
			counts[line] = count{c.inA, c.inB + 1, j}
		}
	}
	type link struct {
		anchor   [2]int
		previous *link
	}
	ends := []*link{nil} // ends[n] is the end of the best sequence of length n
	for i, line := range a {
		if c := counts[line]; c.inA == 1 && c.inB == 1 {
			n := sort.Search(len(ends)-1, func(k int) bool { return ends[k+1].anchor[1] > c.atB })
			ends = slices.Replace(ends, n+1, min(n+2, len(ends)), &link{[2]int{i, c.atB}, ends[n]})
		}
	}
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		anchors = append(anchors, l.anchor)
	}
	slices.Reverse(anchors)
	return anchors
}
