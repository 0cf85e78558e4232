package secret

import "slices"

// dictionary finds all the places where any of its values occur. strings.Replacer
// would not do: it takes one of two values that overlap, and leaves part of the other.
type dictionary struct {
	values  map[string]bool
	lengths map[string][]int // of the values that start with each stem
	starts  [256]bool
}

// stem is the length of the shortest secret.
const stem = 3

// span is a range of bytes.
type span struct{ start, end int }

func (d *dictionary) add(value string) {
	if d.values == nil {
		d.values, d.lengths = map[string]bool{}, map[string][]int{}
	}
	d.values[value], d.starts[value[0]] = true, true
	if lengths := d.lengths[value[:stem]]; !slices.Contains(lengths, len(value)) {
		d.lengths[value[:stem]] = append(lengths, len(value))
	}
}

func (d *dictionary) find(text string, from int) (found []span) {
	for i := from; i+stem <= len(text); i++ {
		if !d.starts[text[i]] {
			continue
		}
		for _, length := range d.lengths[text[i:i+stem]] {
			if end := i + length; end <= len(text) && d.values[text[i:end]] {
				found = append(found, span{i, end})
			}
		}
	}
	return found
}

// joined merges the spans that overlap. They are in order of their starts.
func joined(spans []span) (merged []span) {
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start < merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
