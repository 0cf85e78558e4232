package suspect

import (
	"maps"
	"slices"

	"mechanic/internal/text/words"
)

// measureLikeness scores each unit by the words that it shares with the query: BM25 on its text, and more for those in its name.
func (p *program) measureLikeness(q *words.Query) {
	const saturation, lengthWeight, nameWeight = 1.2, 0.5, 1.5
	type document struct {
		*unit
		counts map[int32]float64
		length float64
	}
	var docs []document
	holders, allWords := make([]float64, len(q.Terms)), 0.0
	for _, u := range p.units {
		if u.module.isTest {
			continue
		}
		d := document{unit: u, counts: map[int32]float64{}}
		d.length = float64(q.Match(u.module.text(u.from, u.to), func(id int32, _, _ int) { d.counts[id]++ }))
		for id := range d.counts {
			holders[id]++
		}
		docs, allWords = append(docs, d), allWords+d.length
	}
	weights := make([]float64, len(q.Terms))
	for id, t := range q.Terms {
		weights[id] = t.Weight * words.Rarity(holders[id], float64(len(docs)))
	}
	best := 0.0
	for _, d := range docs {
		length := 1 - lengthWeight + lengthWeight*d.length*float64(len(docs))/(allWords+1)
		for _, id := range slices.Sorted(maps.Keys(d.counts)) {
			d.likeness += weights[id] * d.counts[id] * (saturation + 1) / (d.counts[id] + saturation*length)
		}
		named := 0.0
		for _, name := range d.names {
			sum := 0.0
			q.Match([]byte(name), func(id int32, _, _ int) { sum += weights[id] })
			named = max(named, sum*q.Coverage(name))
		}
		d.likeness += nameWeight * named
		if d.module.imported {
			best = max(best, d.likeness)
		}
	}
	for _, d := range docs {
		if d.likeness > 0 {
			d.likeness /= max(best, d.likeness)
		}
	}
}
