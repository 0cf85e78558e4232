package diff

import "slices"

// Edit puts Text in place of the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Apply makes edits from the top down, and those at one place in the order given. The result is never nil, which would
// mean no file. clean is false if an edit is not within src, or starts inside an earlier one. Such an edit is left
// out, except that an overlapping removal still removes the rest of its range.
func Apply(src []byte, edits []Edit) (out []byte, clean bool) {
	out, clean = make([]byte, 0, len(src)), true
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return a.Start - b.Start }) {
		switch {
		case e.Start < 0 || e.End < e.Start || e.End > len(src):
			clean = false
		case e.Start >= done:
			out, done = append(append(out, src[done:e.Start]...), e.Text...), e.End
		case e.Text == "":
			clean, done = false, max(done, e.End)
		default:
			clean = false
		}
	}
	return append(out, src[done:]...), clean
}
