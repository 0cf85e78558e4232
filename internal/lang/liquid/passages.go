package liquid

import (
	"bytes"
	"slices"
	"strings"
)

// Passage is a run of whole lines: a template's counterpart of a function.
type Passage struct {
	Start, End     int // in bytes
	Line, LastLine int // counted from 1
}

// row is one line of a template.
type row struct {
	start, end int
	// cost is how bad a place its start is for a cut: the deeper in blocks and elements, the worse.
	cost int
	// apart means that it belongs to no passage.
	apart bool
}

// Passages cuts a template that parses into parts of at most limit bytes, between its outermost blocks where it can.
// It leaves out the schema, a line that is over the limit alone, and a part with no Liquid in it.
func Passages(name string, src []byte, limit int) (passages []Passage) {
	t := newTemplate(name, src)
	if t.scan() != nil {
		return nil
	}
	rows := t.rows(limit)
	for from := 0; from < len(rows); {
		if rows[from].apart {
			from++
			continue
		}
		to := from + cut(rows[from:], limit)
		p := Passage{Start: rows[from].start, End: rows[to-1].end, Line: from + 1, LastLine: to}
		if t.hasCode(p) {
			passages = append(passages, p)
		}
		from = to
	}
	return passages
}

// cut says how many rows the next passage takes. If not all fit, it ends at the best place past the first third.
func cut(rows []row, limit int) int {
	best := 1
	for i, r := range rows {
		if r.apart {
			return i
		}
		if i > 0 && (rows[best].start-rows[0].start < limit/3 || r.cost <= rows[best].cost) {
			best = i
		}
		if r.end-rows[0].start > limit {
			return best
		}
	}
	return len(rows)
}

func (t *template) rows(limit int) (rows []row) {
	const midway = 1000 // for a line that closes something, or goes on from the last
	at, next, depth := 0, 0, 0
	for line := range bytes.Lines(t.src) {
		r := row{start: at, end: at + len(line), cost: depth + indentOf(line), apart: len(line) > limit}
		r.apart = r.apart || next > 0 && t.isSchema(next-1)
		text := bytes.TrimLeft(line, space)
		opens := bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("<")) && !bytes.HasPrefix(text, []byte("</"))
		for ; next < len(t.tags) && t.tags[next].start < r.end; next++ {
			g := t.tags[next]
			name, isEnd := strings.CutPrefix(g.name, "end")
			if g.start == r.end-len(text) {
				opens = !isEnd && !isBranch(g)
			}
			if known := t.blockOf(tag{name: name, bare: true}).known; known && isEnd {
				depth--
			} else if known {
				depth++
			}
			r.apart = r.apart || t.isSchema(next)
		}
		if !opens {
			r.cost += midway
		}
		rows, at = append(rows, r), r.end
	}
	return rows
}

// hasCode reports whether a passage has an output, or a tag other than those of comments and other opaque blocks.
func (t *template) hasCode(p Passage) bool {
	return bytes.Contains(t.src[p.Start:p.End], []byte("{{")) || slices.ContainsFunc(t.tags, func(g tag) bool {
		return p.Start <= g.start && g.start < p.End && !t.blockOf(tag{name: strings.TrimPrefix(g.name, "end"), bare: true}).opaque
	})
}
