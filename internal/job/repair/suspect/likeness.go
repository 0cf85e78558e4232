package suspect

import (
	"maps"
	"slices"

	"mechanic/internal/text/words"
)

// lexicon is a query, with what each term is worth in this program.
type lexicon struct {
	*words.Query
	weights []float64
}

// likeliestLine returns the line of a long unit that has the most telling words. A short unit has none, since it is read whole.
func (l lexicon) likeliestLine(u *unit) (found int) {
	const short = 1500 // bytes
	m, best := u.module, 0.0
	if m.size(u.first, u.last) <= short {
		return 0
	}
	for line := m.line(u.first) + 1; line <= u.to; line++ {
		if worth := l.worth(m.text(line, line)); worth > best {
			found, best = line, worth
		}
	}
	return found
}

// worth adds up the distinct terms in a short text.
func (l lexicon) worth(text []byte) (sum float64) {
	var seen []int32
	l.Match(text, func(id int32, _, _ int) {
		if !slices.Contains(seen, id) {
			seen, sum = append(seen, id), sum+l.weights[id]
		}
	})
	return sum
}

// measureLikeness scores each unit by the words that it shares with the query: BM25 on its text, and more for those in its name.
func (p *program) measureLikeness(q *words.Query) lexicon {
	const nameWeight, notImported = 1.2, 0.3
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
	l, best := lexicon{q, weights}, 0.0
	for _, d := range docs {
		length := d.length * float64(len(docs)) / (allWords + 1)
		for _, id := range slices.Sorted(maps.Keys(d.counts)) {
			d.likeness += weights[id] * words.Prominence(d.counts[id], length)
		}
		named := 0.0
		for _, name := range d.names {
			named = max(named, l.worth([]byte(name))*q.Coverage(name))
		}
		d.likeness += nameWeight * named
		if !d.module.imported {
			d.likeness *= notImported
		}
		best = max(best, d.likeness)
	}
	for _, d := range docs {
		if d.likeness > 0 {
			d.likeness /= best
		}
	}
	return l
}
