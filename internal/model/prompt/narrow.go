package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

// view is a file and the lines of it that are shown.
type view struct {
	File
	content []byte // nil if the file is yet to be created
	lines   []string
	shown   []bool
	clipped bool
}

func (v *view) whole() bool { return !v.clipped && !slices.Contains(v.shown, false) }

// viewsOf returns a view of each of a brief's files, and those by path with the related files'. None shows a line yet.
func viewsOf(brief Brief, contents map[string][]byte) (own []*view, all map[string]*view) {
	const widest = 400 // bytes of a related file's line
	all = map[string]*view{}
	for _, path := range brief.Related.Paths() {
		all[path] = newView(File{Path: path, ReadOnly: !slices.Contains(brief.Related.Editable, path)}, contents[path])
		all[path].clip(widest)
	}
	for _, f := range brief.Files {
		all[f.Path] = newView(f, contents[f.Path])
		own = append(own, all[f.Path])
	}
	return own, all
}

func newView(f File, content []byte) *view {
	lines := diff.Shown(content)
	return &view{File: f, content: content, lines: lines, shown: make([]bool, len(lines))}
}

// narrow shows the most relevant lines of all the files, up to room bytes. Lines that a file names
// or that hold one of its Needs, and their neighbours, may go beyond room, up to limit.
func narrow(views []*view, room, limit int) {
	size := 0
	for _, v := range views {
		size += len(v.content) + headingCost(v.File)
	}
	if size <= room {
		for _, v := range views {
			v.shown = slices.Repeat([]bool{true}, len(v.lines))
		}
		return
	}
	for _, v := range views {
		v.clip(room / 3)
	}
	spent := 0
	for _, l := range ranked(views) {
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
}

type rankedLine struct {
	view   *view
	index  int
	score  float64
	needed bool
}

// ranked returns every line, the most relevant first. Generated files give way to source, but for the lines that they name.
func ranked(views []*view) (lines []rankedLine) {
	const generatedWeight, beside, first = 0.01, 2, 1000
	source := slices.DeleteFunc(slices.Clone(views), func(v *view) bool { return lang.IsGenerated(v.Path, v.content) })
	if len(source) == 0 {
		source = views
	}
	for _, v := range views {
		rank, needed := slices.Index(source, v), v.needed()
		weight := 1 / (1 + float64(rank)/4)
		if rank < 0 {
			weight, needed = generatedWeight, make([]bool, len(v.lines))
		}
		lines = slices.Grow(lines, len(v.lines))
		for i, score := range v.scores() {
			l := rankedLine{v, i, score * weight, needed[i]}
			if slices.ContainsFunc(v.Lines, func(line int) bool { return max(line-1-i, i+1-line) <= beside }) {
				l.score, l.needed = l.score+first, true
			}
			if part := slices.IndexFunc(v.Parts, func(e Excerpt) bool { return e.From <= i+1 && i < e.To }); part >= 0 {
				l.score, l.needed = l.score+first/float64(2+part), true
			}
			lines = append(lines, l)
		}
	}
	slices.SortStableFunc(lines, func(a, b rankedLine) int { return cmp.Compare(b.score, a.score) })
	return lines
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
	var lower []string
	if len(v.Terms) > 0 {
		lower = strings.Split(strings.ToLower(strings.Join(v.lines, "\n")), "\n")
	}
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

const readOnlyNote = " (for reference; do not edit)"

func (v *view) note() string {
	if v.ReadOnly {
		return readOnlyNote
	}
	return ""
}

func (v *view) write(out *strings.Builder) {
	switch {
	case v.content == nil:
		fmt.Fprintf(out, "\n%s does not exist yet. Create it with an empty SEARCH.\n", v.Path)
	case v.whole():
		out.WriteString("\n" + v.Path + v.note() + "\n" + fence.Code(languageOf(v.Path), strings.Join(v.lines, "\n")))
	default:
		for from, to := range v.pieces {
			v.writePiece(out, from, to)
		}
	}
}

func (v *view) writePiece(out *strings.Builder, from, to int) {
	fmt.Fprintf(out, "\n%s, lines %d to %d of %d%s\n", v.Path, from+1, to, len(v.lines), v.note())
	out.WriteString(fence.Code(languageOf(v.Path), strings.Join(v.lines[from:to], "\n")))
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
