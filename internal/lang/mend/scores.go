package mend

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"mechanic/internal/lang/lex"
)

// What each kind of slip costs as an explanation, beside a lost closer, comma or quote.
const (
	costOpener   = 1.0  // People type an opener and forget its closer, seldom the reverse.
	costStray    = 4.0  // It could have been any mark in any place, so each one is rare.
	costDoubled  = -1.0 // The editor had closed the bracket already.
	costMistyped = 7.0
	costLostLine = 3.0
	costMadeUp   = 4.0 // The repair relies on a name, or a use of one, that the file does not have.
)

// isGap reports whether a mark may have stood at this offset. Losing one can join two
// words, as "f(x" becomes "fx", but only into a word that the file has nowhere else.
func (s *search) isGap(at int) bool {
	if bytes.HasPrefix(s.src[max(0, at-1):], []byte("${")) {
		return false // Anything there turns code into text, which always parses.
	}
	head, tail := s.wordsAround(at, at)
	return len(head) == 0 || len(tail) == 0 || utf8.RuneStart(tail[0]) && s.style.uses(s.src[at-len(head):at+len(tail)]) < 2
}

// lostCost prices the theory that mark was lost from this offset.
func (s *search) lostCost(at int, mark byte) float64 {
	head, tail := s.wordsAround(at, at)
	madeUp := 0
	switch {
	case len(head) > 0 && len(tail) > 0:
		madeUp = count(s.style.uses(head) == 0) + count(s.style.uses(tail) == 0)
	case mark == '(' && len(head) > 0 && s.style.uses(head) > 1:
		madeUp = count(!bytes.Contains(s.src, slices.Concat(head, []byte("(")))) // It is never called.
	}
	return costMadeUp*float64(madeUp) + costOpener*float64(count(isOneOf(openers, mark)))
}

// strayCost prices the theory that the mark at this offset should not be there.
func (s *search) strayCost(at int) float64 {
	head, tail := s.wordsAround(at, at+1)
	word, mark := slices.Concat(head, tail), s.src[at]
	switch {
	case len(head) > 0 && len(tail) > 0 && s.style.uses(word) == 0:
		return costStray + 3*costMadeUp
	case isOneOf(quotes, mark) && len(word) > 0 && s.style.uses(word) == 1:
		return costStray + costMadeUp // A string would become a name that nothing defines.
	case (mark == '(' || mark == ')') && s.followsMethod(at):
		return costStray + 3*costMadeUp
	case isOneOf(closers, mark) && bytes.HasSuffix(bytes.TrimSpace(s.src[:at]), []byte{mark}):
		return costDoubled
	}
	return costStray + costOpener*float64(count(isOneOf(openers, mark)))
}

// followsMethod reports whether a well-known method that takes no arguments comes before
// the parentheses at this offset. Without a pair of its own it would go uncalled.
func (s *search) followsMethod(at int) bool {
	at = len(bytes.TrimRight(s.src[:at], ") "))
	name, _ := s.wordsAround(at, at)
	switch string(name) {
	case "keys", "values", "entries", "next", "pop", "shift", "slice", "sort", "reverse", "join", "flat", "clear", "clone",
		"trim", "toString", "toLowerCase", "toUpperCase", "toISOString", "toJSON", "getTime", "now", "random", "cwd", "json",
		"String", "Error", "Bytes", "Len", "Close", "Now":
		return bytes.HasSuffix(s.src[:at-len(name)], []byte("."))
	}
	return false
}

// wordsAround returns the letters that lead up to start and those that follow end.
func (s *source) wordsAround(start, end int) (head, tail []byte) {
	from, to := start, end
	for from > max(0, start-maxLine) && lex.IsWordByte(s.src[from-1]) {
		from--
	}
	for to < min(len(s.src), end+maxLine) && lex.IsWordByte(s.src[to]) {
		to++
	}
	return s.src[from:start], s.src[end:to]
}

// counts is how often each outcome followed each context, both given as hashes. It is
// a table of its own because a repair makes some 100,000 visits, and must feel instant.
type counts struct {
	slots []slot
	used  int
}

type slot struct {
	key   uint64
	seen  int32
	kinds int32 // for a context: how many different outcomes it has had
}

func newCounts(expected int) *counts {
	size := 1 << 12
	for size < expected {
		size *= 2
	}
	return &counts{slots: make([]slot, size)}
}

func mix(a, b uint64) uint64 {
	h := (a ^ b*0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
	return (h ^ h>>29) | 1 // Zero marks a free slot.
}

// pairKey differs from the key of any longer context, which is mixed from the same parts.
func pairKey(context, outcome uint64) uint64 { return mix(^context, outcome) }

// find returns the slot of key, or the free one where it belongs.
func (c *counts) find(key uint64) *slot {
	mask := uint64(len(c.slots) - 1)
	for i := key >> 8 & mask; ; i = (i + 1) & mask {
		if s := &c.slots[i]; s.key == key || s.key == 0 {
			return s
		}
	}
}

func (c *counts) claim(key uint64) *slot {
	s := c.find(key)
	if s.key == 0 {
		s.key = key
		c.used++
	}
	return s
}

// add counts an outcome in a context, or with by -1 takes it back.
func (c *counts) add(context, outcome uint64, by int32) {
	if c.used > len(c.slots)*2/3 {
		old := c.slots
		c.slots = make([]slot, 2*len(old))
		for _, s := range old {
			*c.find(s.key) = s
		}
	}
	pair, whole := c.claim(pairKey(context, outcome)), c.claim(context)
	if pair.seen == 0 || pair.seen+by == 0 {
		whole.kinds += by
	}
	pair.seen += by
	whole.seen += by
}

// novelty weighs how readily a context is expected to be followed by something new.
const novelty = 3.0

// chance is the probability of outcome, by Witten-Bell smoothing: each context, from the
// broadest, corrects the estimate so far, the more so the fewer surprises it has had.
func (c *counts) chance(estimate float64, contexts []uint64, outcome uint64) float64 {
	for _, context := range contexts {
		whole := c.find(context)
		if whole.seen <= 0 {
			continue
		}
		unseen := novelty * float64(whole.kinds)
		estimate = (float64(c.find(pairKey(context, outcome)).seen) + unseen*estimate) / (float64(whole.seen) + unseen)
	}
	return estimate
}
