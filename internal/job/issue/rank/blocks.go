package rank

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"mechanic/internal/model/lookup"
	"mechanic/internal/model/prompt"
)

// scoredBlock is a block with its score from the issue's words, and with what its callers add to that.
type scoredBlock struct {
	lookup.Block
	file       Ranked
	own, score float64
}

// Blocks returns the functions in some ranked files that an issue is about, best first, up to room bytes.
// Each one's Line is where the issue's words cluster in it.
func Blocks(issue Text, dir string, files []Ranked, room int) (best []prompt.Excerpt) {
	q := newQuery(issue)
	blocks := q.scoreBlocks(dir, files)
	const callDepth = 3
	for range callDepth {
		sortBlocks(blocks)
		promoteCallees(blocks)
	}
	sortBlocks(blocks)
	const remote = 0.15 // of the best score
	for _, b := range blocks {
		if room -= len(b.Text); room < 0 && best != nil || b.score <= blocks[0].score*remote {
			break
		}
		b.Line = b.From + q.densestLine(b.Text)
		best = append(best, b.Excerpt)
	}
	return best
}

func sortBlocks(blocks []*scoredBlock) {
	slices.SortStableFunc(blocks, func(a, b *scoredBlock) int { return cmp.Compare(b.score, a.score) })
}

// scoreBlocks scores each block as a file would be, with its name for a path.
func (q *query) scoreBlocks(dir string, files []Ranked) (blocks []*scoredBlock) {
	const mostFiles, blockNameWeight, pointedAt = 12, 2, 1.25
	var docs []*doc
	buffer, counts := make([]byte, maxRead), make([]int32, len(q.Terms))
	files = slices.DeleteFunc(slices.Clone(files), func(f Ranked) bool { return q.describes(f.Path) })
	for _, f := range files[:min(len(files), mostFiles)] {
		for _, b := range lookup.Blocks(f.Path, read(dir, f.Path, buffer)) {
			blocks, docs = append(blocks, &scoredBlock{Block: b, file: f}), append(docs, q.scan(b.Owner+"/"+b.Name, b.Text, counts))
		}
	}
	q.weigh(docs)
	for i, b := range blocks {
		b.own = (q.contentScore(docs[i]) + blockNameWeight*q.pathScore(docs[i])) * math.Sqrt(b.file.Score/files[0].Score)
		if slices.ContainsFunc(b.file.Lines, func(line int) bool { return b.From <= line && line <= b.To }) {
			b.own *= pointedAt
		}
		b.score = b.own
	}
	return blocks
}

// promoteCallees lifts what the best blocks use. A reporter names the function that they called, and the fault is often below it.
func promoteCallees(sorted []*scoredBlock) {
	const callers, share = 10, 0.5
	byName := map[string][]*scoredBlock{}
	for _, b := range sorted {
		byName[b.Name] = append(byName[b.Name], b)
	}
	for _, caller := range sorted[:min(len(sorted), callers)] {
		for _, name := range caller.Uses {
			if name == caller.Name {
				continue
			}
			for _, callee := range byName[name] {
				lift := caller.score * share / math.Sqrt(float64(len(byName[name])))
				// A callee never passes its caller, or two that call each other would lift themselves to the top.
				callee.score = max(callee.score, min(callee.own+lift, caller.score*0.99))
			}
		}
	}
}

// densestLine is where in a text the issue's words cluster, counted from 0.
func (q *query) densestLine(text []byte) int {
	var all []occurrence
	q.Match(text, func(id int32, start, _ int) { all = append(all, occurrence{id, start}) })
	_, at := q.cluster(all)
	return bytes.Count(text[:at], []byte("\n"))
}
