package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/text/diff"
)

var errNoBlock = errors.New("the reply has no SEARCH/REPLACE block")

// rewrite takes a reply that gives a file or a function anew, as many models do whatever
// they are asked. Every fence must have a sure place, or the edit would be only a part of one.
func (t Target) rewrite(fences []block) ([]diff.File, error) {
	w := editSet{Target: t}
	for _, fence := range fences {
		d, err := w.open(fence)
		if err != nil || !fence.closed {
			return nil, errNoBlock
		}
		text, err := t.Unmask(strings.Join(fence.body, "\n"), string(d.Before))
		switch lines := strings.Split(text, "\n"); {
		case err != nil:
		case d.After == nil && slices.Contains(t.Editable, d.Path) && !slices.ContainsFunc(lines, isDiffLine):
			d.After = diff.Document{}.Splice(0, 0, lines) // a file that was asked for, and has nothing to lose
		default:
			err = d.rewrite(lines)
		}
		if err != nil {
			return nil, fmt.Errorf("%w, and its code %w", errNoBlock, err)
		}
	}
	if files := w.changes(); files != nil {
		return files, nil
	} else if len(fences) > 0 {
		return nil, fmt.Errorf("%w, and its code changes nothing", errNoBlock)
	}
	return nil, errNoBlock
}

func (d *draft) rewrite(lines []string) error {
	if text := squeeze(strings.Join(lines, "\n")); strings.Contains(squeezed(d.Before), text) || strings.Contains(squeezed(d.After), text) {
		return nil // it only quotes the file, or itself
	}
	doc := diff.Parse(d.After)
	seen := doc.Shown()
	have, haveAt := normalised(seen)
	want, wantAt := normalised(lines)
	from, to, placed := locate(have, want)
	if !placed || slices.ContainsFunc(lines, isDiffLine) {
		return errors.New("has no sure place in the file")
	}
	spans := diff.Lines(have[from:to], want)
	if !keepsEnough(spans, to-from, to-from == len(have)) {
		return errors.New("leaves out lines of the file")
	}
	first, end := haveAt[from], haveAt[to-1]+1
	old := "\n" + strings.Join(seen[first:end], "\n") + "\n"
	// An earlier fence's change is not in what was shown, so two cannot overlap.
	if !slices.ContainsFunc(d.shown, func(piece string) bool { return strings.Contains("\n"+piece, old) }) {
		return errors.New("is not for lines that were shown")
	}
	d.After = doc.Splice(first, end, reindent(lines[wantAt[0]:wantAt[len(want)-1]+1], unchangedPairs(spans, to-from, func(i, j int) pair {
		return pair{said: lines[wantAt[j]], real: seen[haveAt[from+i]]}
	})))
	return nil
}

// isDiffLine recognises a diff that is given as code. A parser would not: "+total = 1" may be valid.
func isDiffLine(line string) bool {
	return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "@@")
}

// locate finds the lines of have that want stands for. It must share a line that each holds
// once, and then either start and end on lines of the file, or be the file from top to bottom.
func locate(have, want []string) (from, to int, ok bool) {
	shared := diff.Anchors(have, want)
	if len(shared) == 0 {
		return 0, 0, false
	}
	backward := func(lines []string) []string {
		lines = slices.Clone(lines)
		slices.Reverse(lines)
		return lines
	}
	first, last := shared[0], shared[len(shared)-1]
	above := matchedLength(backward(have[:first[0]+1]), backward(want[:first[1]+1]))
	below := matchedLength(have[last[0]:], want[last[1]:])
	if above > 0 && below > 0 {
		return first[0] + 1 - above, last[0] + below, true
	}
	// An end that has changed must have at least as many lines as it takes the place of.
	covers := first[0] <= first[1] && len(have)-last[0] <= len(want)-last[1]
	return 0, len(have), covers && 2*len(shared) >= len(have)
}

// matchedLength returns how many lines of have best match want. Both start on the
// same line, and must end on the same too, or it returns 0.
func matchedLength(have, want []string) (best int) {
	const abridged = 50  // extra lines to search, in case the model left some out
	const longest = 2000 // each possible end costs a diff
	if len(want) > longest {
		return 0
	}
	least := 0
	for n := 1; n <= min(len(have), len(want)+abridged); n++ {
		if have[n-1] != want[len(want)-1] {
			continue
		}
		cost := 0
		for _, s := range diff.Lines(have[:n], want) {
			cost += sizeOf(s)
		}
		if best == 0 || cost < least {
			best, least = n, cost
		}
	}
	return best
}

// keepsEnough refuses a rewrite that leaves code out. Part of a file may not get shorter
// anywhere, and a whole one may lose a tenth: more than that takes a SEARCH.
func keepsEnough(spans []diff.Span, lines int, whole bool) bool {
	lost := 0
	for _, s := range spans {
		lost += max(s.End-s.Start-(s.ReplEnd-s.ReplStart), 0)
	}
	return lost == 0 || whole && lost*10 <= lines
}

// unchangedPairs pairs each of the old lines that spans do not touch with its new line.
func unchangedPairs(spans []diff.Span, lines int, pairOf func(i, j int) pair) (pairs []pair) {
	i, j := 0, 0
	for _, s := range append(spans, diff.Span{Start: lines}) {
		for ; i < s.Start; i, j = i+1, j+1 {
			pairs = append(pairs, pairOf(i, j))
		}
		i, j = s.End, s.ReplEnd
	}
	return pairs
}
