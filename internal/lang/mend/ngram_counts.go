package mend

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
