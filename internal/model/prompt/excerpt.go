package prompt

import (
	"slices"
	"strings"

	"mechanic/internal/text/fence"
)

// Excerpt is some lines of a file, counted from 1.
type Excerpt struct {
	Path     string
	From, To int // To is among them, and may be past the file's end
	// Line, if set, is the one that matters. The excerpt is left out if the prompt has that line already.
	Line int
}

// Related is the code that is shown after a brief's files. Each list has the most useful first.
type Related struct {
	Definitions []Excerpt // of the names on the lines of the brief's files
	Named       []Excerpt // by a failed check or a hint, with their definitions
	Requested   []Excerpt // by the model
	// Unreadable are the model's requests that found nothing.
	Unreadable []string
	// Editable lists the files that need no warning against editing them.
	Editable []string
}

// Paths lists the files that the excerpts are from.
func (r Related) Paths() (paths []string) {
	for _, e := range slices.Concat(r.Definitions, r.Named, r.Requested) {
		paths = append(paths, e.Path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// section is some excerpts under a heading, in at most so many bytes.
type section struct {
	heading  string
	excerpts []Excerpt
	room     int
}

// newSection takes no more room than its excerpts could fill, so that the rest is left for the brief's files.
func newSection(heading string, excerpts []Excerpt, views map[string]*view, room int) section {
	size := 0
	for _, e := range excerpts {
		v := views[e.Path]
		size += len(heading) + headingCost(v.File) + len(readOnlyNote)
		for _, line := range v.lines[min(e.From-1, len(v.lines)):min(e.To, len(v.lines))] {
			size += len(line) + 1
		}
	}
	return section{heading, excerpts, min(size, room)}
}

// write adds as much of each excerpt as fits, unless the prompt has it already.
func (s section) write(out *strings.Builder, views map[string]*view) {
	heading, room := "\n"+s.heading+"\n", s.room-len(s.heading)
	for _, e := range s.excerpts {
		v := views[e.Path]
		from, end := e.From-1, min(e.To, len(v.lines))
		if from >= end || e.Line > end || !slices.Contains(v.shown[from:end], false) || e.Line > 0 && v.shown[e.Line-1] {
			continue
		}
		to, cost := from, headingCost(v.File)+len(readOnlyNote)
		for ; to < end && cost+len(v.lines[to])+1 <= room; to++ {
			cost += len(v.lines[to]) + 1
		}
		if to == from || to < e.Line {
			continue
		}
		out.WriteString(heading)
		v.writePiece(out, from, to)
		copy(v.shown[from:to], slices.Repeat([]bool{true}, to-from))
		heading, room = "", room-cost
	}
}

// changesSection quotes as many whole lines of a diff as fit.
func changesSection(unified string, room int) string {
	if len(unified) > room {
		unified = unified[:strings.LastIndexByte(unified[:room], '\n')+1]
		if unified != "" {
			unified += "…"
		}
	}
	if strings.TrimSpace(unified) == "" {
		return ""
	}
	return "\nThe developer's recent change, which is already in the files and may hold the cause. Keep what it was meant to do.\n" + fence.Code("diff", unified)
}
