package mend

import (
	_ "embed"
	"math"

	"github.com/cespare/xxhash/v2"

	"mechanic/internal/lang/lex"
)

// ordinary is a page of everyday code, so that a five-line file is judged by more than itself.
//
//go:embed ordinary.txt
var ordinary []byte

// reach is how many lines either side of the error the style is learnt from.
const reach = 600

// A style is an n-gram model of one file: which token tends to follow which, and with
// what space between. A file repeats itself, so the right repair is rarely a surprise.
type style struct {
	*source
	counts  *counts
	learnt  map[int][]symbol
	words   map[uint64]int // comments included: they name things too
	scratch []symbol
}

// contextSize is how many symbols back the model looks.
const contextSize = 3

func newStyle(s *source, around int, lastGood [][]byte) *style {
	from, to := max(0, around-reach), min(len(s.lines), around+reach)
	st := &style{source: s, counts: newCounts(min(s.lines[to-1].end-s.lines[from].start, 64<<10) + 2*len(ordinary)), learnt: map[int][]symbol{}, words: map[uint64]int{}}
	sample := newSource(ordinary, lex.TS)
	stream := make([]symbol, contextSize)
	for n := sample.codeAfter(-1); n >= 0; n = sample.codeAfter(n) {
		stream = symbols(stream, sample.text(n), sample.nextIndent(n), lex.TS)
	}
	for _, text := range lastGood {
		stream = symbols(stream, text, indentOf(text), s.dialect)
	}
	st.learn(stream, 1)

	stream = stream[:0]
	stream = append(stream, st.lead(from)...)
	for n := s.codeAfter(from - 1); n >= 0 && n < to; n = s.codeAfter(n) {
		start := len(stream)
		stream = symbols(stream, s.text(n), s.nextIndent(n), s.dialect)
		st.learnt[n] = stream[start:len(stream):len(stream)]
	}
	st.learn(stream, 1)
	st.learnWords()
	return st
}

func (s *source) nextIndent(n int) int {
	if next := s.codeAfter(n); next >= 0 {
		return indentOf(s.text(next))
	}
	return 0
}

func (st *style) learnWords() {
	start := 0
	for i, c := range st.src {
		if !lex.IsWordByte(c) {
			if i > start {
				st.words[xxhash.Sum64(st.src[start:i])]++
			}
			start = i + 1
		}
	}
}

func (st *style) uses(word []byte) int { return st.words[xxhash.Sum64(word)] }

// contexts lists what the last of window is predicted from, broadest first: its class,
// then its text given its class, then the space before it.
func contexts(window []symbol) (class [7]uint64, text [3]uint64, space [3]uint64) {
	c, b, a, s := window[0], window[1], window[2], window[3]
	class[0] = mix(1, 0)
	class[1] = mix(2, a.class)
	class[2] = mix(class[1], b.class+1)
	class[3] = mix(class[2], c.class+2)
	class[4] = mix(mix(3, a.text), b.class)
	class[5] = mix(class[4], b.text+3)
	class[6] = mix(class[5], c.text+4)
	text[0] = mix(4, s.class)
	text[1] = mix(text[0], a.text+5)
	text[2] = mix(text[1], b.text+6)
	space[0] = mix(5, s.class)
	space[1] = mix(space[0], a.class+7)
	space[2] = mix(mix(space[1], b.class+8), a.space+9)
	return class, text, space
}

// learn counts each symbol of stream after the first few, or with by -1 forgets them.
func (st *style) learn(stream []symbol, by int32) {
	for i := contextSize; i < len(stream); i++ {
		s := stream[i]
		class, text, space := contexts(stream[i-contextSize:])
		for _, context := range class {
			st.counts.add(context, s.class, by)
		}
		for _, context := range space {
			st.counts.add(context, s.space, by)
		}
		if s.text != s.class {
			for _, context := range text {
				st.counts.add(context, s.text, by)
			}
		}
	}
}

// costKnownWord caps the cost of a word that the file has elsewhere, if only in a comment.
const costKnownWord = 5.0

// surprise is the cost of the last of window, given the others.
func (st *style) surprise(window []symbol) float64 {
	s := window[contextSize]
	class, text, space := contexts(window)
	shape := -math.Log(st.counts.chance(1.0/64, class[:], s.class) * st.counts.chance(1.0/3, space[:], s.space))
	if s.text == s.class {
		return shape
	}
	spell := min(s.spell, 500) // Any more would round to a chance of zero.
	if st.words[s.text] > 1 {
		spell = min(spell, costKnownWord)
	}
	return shape - math.Log(st.counts.chance(math.Exp(-spell), text[:], s.text))
}

// lead is the break into line n, and the context of that.
func (st *style) lead(n int) []symbol {
	var lead []symbol
	for m := st.codeBefore(n); m >= 0 && len(lead) <= contextSize; m = st.codeBefore(m) {
		lead = append(symbols(nil, st.text(m), st.nextIndent(m), st.dialect), lead...)
	}
	lead = append(make([]symbol, contextSize+1), lead...)
	return lead[len(lead)-contextSize-1:]
}

// passage appends line n as it reads after an edit, with the lines of code either side.
func (st *style) passage(out []symbol, n int, c candidate, before, after []symbol) []symbol {
	out = append(out, before...)
	text := st.text(n)
	if c.ownLine {
		added := []byte(c.text[len(st.ending(n)):])
		out = symbols(out, text, indentOf(added), st.dialect)
		text = added
	} else if c.edit != (edit{}) {
		text = st.edited(c)
	}
	if st.lines[n].code || c.edit != (edit{}) {
		if last := &out[len(out)-1]; !c.ownLine && st.codeBefore(n) >= 0 {
			*last = breakBetween(st.text(st.codeBefore(n)), text, *last)
		}
		if isBlank(text) { // Its only mark has gone.
			last := &out[len(out)-1]
			*last = breakBetween(st.text(max(0, st.codeBefore(n))), st.text(max(0, st.codeAfter(n))), *last)
		} else {
			out = symbols(out, text, st.nextIndent(n), st.dialect)
		}
	}
	return append(out, after...)
}

func breakBetween(above, below []byte, was symbol) symbol {
	step := stepOf(indentOf(above), indentOf(below))
	return symbol{class: step, text: step, space: was.space}
}

// price adds to each candidate on line n how much more surprising it makes the file.
// The line is forgotten meanwhile, or the mistake would count as the file's style.
func (st *style) price(n int, candidates []candidate) {
	before, after := st.lead(n), []symbol(nil)
	if next := st.codeAfter(n); next >= 0 {
		after = symbols(nil, st.text(next), st.nextIndent(next), st.dialect)
		after = after[:min(len(after), contextSize)]
	}
	old := st.passage(nil, n, candidate{}, before, after)
	if st.learnt[st.codeBefore(n)] != nil || st.learnt[n] != nil {
		st.learn(old, -1)
		defer st.learn(old, 1)
	}
	upTo := make([]float64, len(old)+1) // the cost of old[:i]
	for i := contextSize; i < len(old); i++ {
		upTo[i+1] = upTo[i] + st.surprise(old[i-contextSize:])
	}
	for i := range candidates {
		st.scratch = st.passage(st.scratch[:0], n, candidates[i], before, after)
		candidates[i].oddness = st.difference(old, st.scratch, upTo)
		candidates[i].cost += candidates[i].oddness
	}
}

// difference prices only the stretch in which the two passages differ.
func (st *style) difference(old, edited []symbol, upTo []float64) float64 {
	start, tail := contextSize, 0
	for start < min(len(old), len(edited)) && old[start] == edited[start] {
		start++
	}
	for start+tail < min(len(old), len(edited)) && old[len(old)-1-tail] == edited[len(edited)-1-tail] {
		tail++
	}
	tail = max(0, tail-contextSize)
	total := upTo[start] - upTo[len(old)-tail]
	for i := start; i < len(edited)-tail; i++ {
		total += st.surprise(edited[i-contextSize:])
	}
	return total
}
