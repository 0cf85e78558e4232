package words

import (
	"math"
	"strings"
)

// Term is something to look for: a word in any of its forms, a whole identifier, or two words in a row.
type Term struct {
	Text       string // empty for a pair
	Weight     float64
	Identifier bool
}

// Query is some text, made ready for one pass over many files.
type Query struct {
	Terms  []Term
	byHash map[uint64]int32
	pairs  map[[2]int32]int32
	// maybe is a filter that rules out most words, so that byHash is seldom read.
	maybe [1 << 16]bool
}

const (
	// What a term counts for, by its kind.
	wordWeight, identifierWeight, pairWeight = 1, 1, 0.5
	// maxTerms keeps a pasted log from drowning out the words before it.
	maxTerms = 1500
)

// NewQuery returns a query with no terms.
func NewQuery() *Query { return &Query{byHash: map[uint64]int32{}, pairs: map[[2]int32]int32{}} }

// Rarity is how telling a term is that some of all the documents hold, as BM25 has it.
func Rarity(holders, all float64) float64 { return math.Log(1 + (all-holders+0.5)/(holders+0.5)) }

// Prominence is how much a term that a document has count times stands out in it, as BM25 has it.
// length is the document's, as a share of the mean.
func Prominence(count, length float64) float64 {
	const saturation, lengthWeight = 1.2, 0.4
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*length))
}

// Add makes terms of a text. A term that is added twice keeps the greater weight.
func (q *Query) Add(text string, weight float64) {
	previous, previousWeight, start := int32(-1), 0.0, 0
	eachWord([]byte(text), func(w word) {
		if len(q.Terms) >= maxTerms {
			return
		}
		if w.start == 0 || class(text[w.start-1]) == other && text[w.start-1] != '_' {
			start = w.start
		}
		spelled, own := strings.ToLower(text[w.start:w.end]), weight*wordWeight
		if isFiller(spelled) {
			own = 0 // it still counts in a pair, such as "toJSON"
		}
		id := q.word(spelled)
		q.raise(id, own)
		if previous >= 0 && own+previousWeight > 0 {
			q.raise(q.pair(previous, id), pairWeight*(own+previousWeight)/2)
		}
		if w.whole != 0 {
			whole := q.term(w.whole, text[start:w.end])
			q.Terms[whole].Identifier = true
			q.raise(whole, weight*identifierWeight)
		}
		previous, previousWeight = id, own
	})
}

func (q *Query) raise(id int32, weight float64) { q.Terms[id].Weight = max(q.Terms[id].Weight, weight) }

func (q *Query) term(hash uint64, text string) int32 {
	id, known := q.byHash[hash]
	if !known {
		id, q.Terms = int32(len(q.Terms)), append(q.Terms, Term{Text: text})
		q.alias(hash, id)
	}
	return id
}

func (q *Query) alias(hash uint64, id int32) {
	if _, taken := q.byHash[hash]; !taken {
		q.byHash[hash], q.maybe[uint16(hash>>24)] = id, true
	}
}

func (q *Query) word(spelled string) int32 {
	root := stem(spelled)
	id := q.term(hashOf(root), root)
	for _, form := range append(forms(root), spelled) {
		q.alias(hashOf(form), id)
	}
	return id
}

func (q *Query) pair(first, second int32) int32 {
	id, known := q.pairs[[2]int32{first, second}]
	if !known {
		id, q.Terms = int32(len(q.Terms)), append(q.Terms, Term{})
		q.pairs[[2]int32{first, second}] = id
	}
	return id
}

// Match calls found with each term in text, and the span of the word that it ends at. It returns the number of words.
func (q *Query) Match(text []byte, found func(id int32, start, end int)) (words int) {
	previous := int32(-1)
	eachWord(text, func(w word) {
		words++
		id := q.lookup(w.hash)
		if id >= 0 {
			found(id, w.start, w.end)
			if previous >= 0 {
				if pair, ok := q.pairs[[2]int32{previous, id}]; ok {
					found(pair, w.start, w.end)
				}
			}
		}
		previous = id
		if w.whole != 0 {
			if whole := q.lookup(w.whole); whole >= 0 {
				found(whole, w.start, w.end)
			}
		}
	})
	return words
}

func (q *Query) lookup(hash uint64) int32 {
	if q.maybe[uint16(hash>>24)] {
		if id, ok := q.byHash[hash]; ok {
			return id
		}
	}
	return -1
}

// Coverage is the share of a name's words that the query has.
func (q *Query) Coverage(name string) float64 {
	all, found := 0, 0
	eachWord([]byte(name), func(w word) {
		all++
		if q.lookup(w.hash) >= 0 {
			found++
		}
	})
	return float64(found) / float64(max(all, 1))
}
