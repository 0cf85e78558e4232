package edit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// change puts text in place of the base's lines from start to end.
type change struct {
	start, end int
	text       string
}

func changesOf(spans []span, b []string) []change {
	var changes []change
	for _, s := range spans {
		changes = append(changes, change{s.Start, s.End, strings.Join(b[s.ReplStart:s.ReplEnd], "")})
	}
	return changes
}

// patch applies changes, which are in order and do not overlap.
func patch(base []string, changes []change) []byte {
	out := []byte{}
	at := 0
	for _, c := range changes {
		out = append(append(out, strings.Join(base[at:c.start], "")...), c.text...)
		at = c.end
	}
	return append(out, strings.Join(base[at:], "")...)
}

// Merge combines what two sides did to base. It reports false if both changed the
// same lines in different ways. Changes to neighbouring lines do not conflict.
func Merge(base, ours, theirs []byte) ([]byte, bool) {
	switch {
	case Same(base, ours), Same(ours, theirs):
		return theirs, true
	case Same(base, theirs):
		return ours, true
	case base == nil || ours == nil || theirs == nil:
		return nil, false
	}
	lines := splitLines(string(base))
	changes := slices.Compact(bothSides(lines, ours, theirs))
	if collide(changes) {
		return nil, false
	}
	return patch(lines, changes), true
}

// InPlace reports whether a file that now holds other content still has the change
// in it: someone has edited other lines, or a formatter has moved only whitespace.
func (f File) InPlace(now []byte) bool {
	if now == nil || Same(now, f.Before) || Same(now, f.After) {
		return Same(now, f.After)
	}
	squeezed := func(content []byte) []byte { return bytes.Join(bytes.Fields(content), nil) }
	return bytes.Equal(squeezed(now), squeezed(f.After)) || !collide(bothSides(splitLines(string(f.After)), now, f.Before))
}

// bothSides returns the changes that lead from base to either side, in order.
func bothSides(base []string, ours, theirs []byte) (changes []change) {
	for _, side := range [][]byte{ours, theirs} {
		b := splitLines(string(side))
		changes = append(changes, changesOf(diffLines(base, b), b)...)
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	return changes
}

func collide(changes []change) bool {
	for i := 1; i < len(changes); i++ {
		a, b := changes[i-1], changes[i]
		// Two insertions at one place have no right order, and one after a last
		// line that lost its newline would be glued to it.
		if b.start < a.end || b.end == a.start || a.text != "" && endingOf(a.text) == "" {
			return true
		}
	}
	return false
}
