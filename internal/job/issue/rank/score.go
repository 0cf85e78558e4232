package rank

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"sync"
)

// Content is scored by BM25, with these constants, and the other signs are weighed against it.
const (
	saturation, lengthMatters = 1.2, 0.4
	nameWeight, folderWeight  = 1.0, 0.5
	clusterWeight             = 0.5
	definitionWeight          = 0.7
)

// clusterSpan is how many bytes apart two terms may be and still be about one thing.
const clusterSpan = 600

// weigh makes a term count for more the fewer files have it.
func (q *query) weigh(docs []*doc) {
	inContent, inPath := make([]float64, len(q.terms)), make([]float64, len(q.terms))
	total := float64(len(docs))
	for _, d := range docs {
		q.meanLength += float64(d.words+1) / total
		for _, h := range d.hits {
			inContent[h.term]++
		}
		for _, id := range slices.Concat(d.name, d.folder) {
			inPath[id]++
		}
	}
	rarity := func(holders float64) float64 { return math.Log(1 + (total-holders+0.5)/(holders+0.5)) }
	for id := range q.terms {
		t := &q.terms[id]
		t.inContent, t.inPath = t.weight*rarity(inContent[id]), t.weight*rarity(inPath[id])
	}
}

func (q *query) content(d *doc) (score float64) {
	length := 1 - lengthMatters + lengthMatters*float64(d.words)/q.meanLength
	for _, h := range d.hits {
		count := float64(h.count)
		score += q.terms[h.term].inContent * count * (saturation + 1) / (count + saturation*length)
	}
	return score
}

// path counts a name for most when the issue has every word of it.
func (q *query) path(d *doc) (score float64) {
	for _, id := range d.name {
		score += q.terms[id].inPath * nameWeight * (0.5 + d.covered)
	}
	for _, id := range d.folder {
		score += q.terms[id].inPath * folderWeight
	}
	return score
}

// occurrence is a term at a byte offset.
type occurrence struct {
	term int32
	at   int
}

// examine reads a file again, for whether it defines what the issue names and has its words close together.
func (q *query) examine(d *doc, dir string) {
	text := read(dir, d.Path, make([]byte, mostRead))
	var all []occurrence
	defined := map[int32]bool{}
	q.match(text, func(id int32, w word) {
		t := q.terms[id]
		if t.weight == 0 {
			return
		}
		all = append(all, occurrence{id, w.start})
		if t.identifier && !defined[id] && defines(text, w.end, len(t.text)) {
			defined[id] = true
			d.Score += d.prior * definitionWeight * t.inContent
		}
	})
	if score, at := q.cluster(all); score > 0 {
		d.Score += d.prior * clusterWeight * score
		if line := bytes.Count(text[:at], []byte("\n")) + 1; !slices.Contains(d.Lines, line) {
			d.Lines = append(d.Lines, line)
		}
	}

	const mostTerms = 8
	slices.SortStableFunc(d.hits, func(a, b hit) int { return cmp.Compare(q.terms[b.term].inContent, q.terms[a.term].inContent) })
	for _, h := range d.hits {
		if t := q.terms[h.term]; t.text != "" && len(d.Terms) < mostTerms {
			d.Terms = append(d.Terms, t.text)
		}
	}
}

// definition matches a line in which the name that "§" stands for is given its meaning.
var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(function\*?|class|def|func|fn|interface|type|enum|struct) +(\(.*\) )?§|` +
		`§ *[=:] *(async +)?(function|\(.*=>|\($)|^\s*((async|static|public|private|protected|get|set) +)*§ *\(.*\{\s*$|^export +const +§`)
})

func defines(text []byte, end, length int) bool {
	const near = 120
	start := max(end-length, 0)
	before, after := text[max(start-near, 0):start], text[end:min(end+near, len(text))]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	return definition().Match(slices.Concat(before[bytes.LastIndexByte(before, '\n')+1:], []byte("§"), after))
}

// cluster finds the stretch of a file with the most telling set of different terms.
func (q *query) cluster(all []occurrence) (best float64, at int) {
	inside, score, first := make([]int, len(q.terms)), 0.0, 0
	for _, o := range all {
		if inside[o.term]++; inside[o.term] == 1 {
			score += q.terms[o.term].inContent
		}
		for ; o.at-all[first].at > clusterSpan; first++ {
			gone := all[first].term
			if inside[gone]--; inside[gone] == 0 {
				score -= q.terms[gone].inContent
			}
		}
		if score > best+1e-9 { // sums drift, and the first of equals is wanted
			best, at = score, o.at
		}
	}
	return best, at
}
