package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

// view is a file and the lines of it that are shown.
type view struct {
	File
	lines   []string
	shown   []bool
	clipped bool
	missing bool
}

func (v *view) whole() bool { return !v.clipped && !slices.Contains(v.shown, false) }

// narrow chooses the most relevant lines of all the files, up to room bytes. Lines that
// hold one of a file's Needs, and their neighbours, may go beyond room, up to limit.
func narrow(files []File, contents map[string][]byte, room, limit int) []*view {
	type line struct {
		view   *view
		index  int
		score  float64
		needed bool
	}
	var views []*view
	var lines []line
	size := 0
	for _, f := range files {
		size += len(contents[f.Path]) + headingCost(f)
	}
	for rank, f := range files {
		v := &view{File: f, lines: diff.Shown(contents[f.Path]), missing: contents[f.Path] == nil}
		v.shown = slices.Repeat([]bool{size <= room}, len(v.lines))
		views = append(views, v)
		if size > room {
			v.clip(room / 3)
			needed := v.needed()
			for i, score := range v.scores() {
				lines = append(lines, line{v, i, score / (1 + float64(rank)/4), needed[i]})
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.score, a.score) })
	spent := 0
	for _, l := range lines {
		v, i := l.view, l.index
		cost := len(v.lines[i]) + 1
		if joins := i > 0 && v.shown[i-1] || i+1 < len(v.shown) && v.shown[i+1]; !joins {
			cost += headingCost(v.File)
		}
		if spent+cost <= room || l.needed && spent+cost <= limit {
			v.shown[i], spent = true, spent+cost
		} else {
			room = 0 // stop here, or later short lines would be shown without the long ones between them
		}
	}
	return views
}

// headingCost estimates the bytes of the heading and fence around a piece of a file.
func headingCost(f File) int { return len(f.Path) + 40 }

// scores rates each line by how near it is to a named line or a term. A term
// counts for less the more often it occurs.
func (v *view) scores() []float64 {
	const fade, top, named = 0.93, 0.02, 4
	scores := make([]float64, len(v.lines))
	if len(scores) == 0 {
		return nil
	}
	scores[0] = top // the imports, when nothing else calls for the room
	lower := strings.Split(strings.ToLower(strings.Join(v.lines, "\n")), "\n")
	for rank, term := range v.Terms {
		var hits []int
		term = strings.ToLower(term)
		for i, line := range lower {
			if strings.Contains(line, term) {
				hits = append(hits, i)
			}
		}
		for _, i := range hits {
			scores[i] += 1 / (1 + float64(len(hits))/8) / (1 + float64(rank)/8)
		}
	}
	for _, line := range v.Lines {
		scores[min(max(line, 1), len(scores))-1] += named
	}
	for i := 1; i < len(scores); i++ {
		scores[i] = max(scores[i], scores[i-1]*fade)
	}
	for i := len(scores) - 2; i >= 0; i-- {
		scores[i] = max(scores[i], scores[i+1]*fade)
	}
	return scores
}

// needed marks each line that holds one of the file's Needs, and the lines around it.
func (v *view) needed() []bool {
	const around = 3
	needed := make([]bool, len(v.lines))
	for i, line := range v.lines {
		if slices.ContainsFunc(v.Needs, func(name string) bool { return strings.Contains(line, name) }) {
			for near := max(i-around, 0); near <= min(i+around, len(needed)-1); near++ {
				needed[near] = true
			}
		}
	}
	return needed
}

// clip shortens each very long line to the part around the column, or around a term.
func (v *view) clip(width int) {
	for i, line := range v.lines {
		if len(line) <= width {
			continue
		}
		at := 0
		for _, term := range slices.Backward(v.Terms) {
			if found := strings.Index(line, term); found >= 0 {
				at = found
			}
		}
		if len(v.Lines) > 0 && v.Lines[0] == i+1 {
			at = v.Column
		}
		from := max(0, min(at-width/2, len(line)-width))
		v.lines[i], v.clipped = strings.ToValidUTF8(line[from:from+width], ""), true
	}
}

func (v *view) write(out *strings.Builder) {
	note := ""
	if v.ReadOnly {
		note = " (for reference; do not edit)"
	}
	if v.missing {
		fmt.Fprintf(out, "\n%s does not exist yet. Create it with an empty SEARCH.\n", v.Path)
		return
	}
	if v.whole() {
		out.WriteString("\n" + v.Path + note + "\n" + fence.Code(languageOf(v.Path), strings.Join(v.lines, "\n")))
		return
	}
	for from, to := range v.pieces {
		fmt.Fprintf(out, "\n%s, lines %d to %d of %d%s\n", v.Path, from+1, to, len(v.lines), note)
		out.WriteString(fence.Code(languageOf(v.Path), strings.Join(v.lines[from:to], "\n")))
	}
}

// pieces yields the bounds of each run of shown lines.
func (v *view) pieces(yield func(from, to int) bool) {
	for from := 0; from < len(v.lines); from++ {
		to := from
		for to < len(v.lines) && v.shown[to] {
			to++
		}
		if to > from && !yield(from, to) {
			return
		}
		from = to
	}
}
