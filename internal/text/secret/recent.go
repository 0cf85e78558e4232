package secret

import (
	"slices"
	"sync"
)

// recentShapes remembers what findShapes made of the last few long texts. A scan asks about
// each function of a file in turn, and every question masks that file and those that it uses.
type recentShapes struct {
	mu    sync.Mutex
	found map[string][]span
	size  int
}

func (r *recentShapes) in(text string) []span {
	const worthKeeping, mostBytes = 2 << 10, 2 << 20
	if len(text) < worthKeeping || len(text) > mostBytes {
		return findShapes(text)
	}
	r.mu.Lock()
	found, known := r.found[text]
	r.mu.Unlock()
	if !known {
		found = findShapes(text)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.size += len(text); r.found == nil || r.size > mostBytes {
			r.found, r.size = map[string][]span{}, len(text)
		}
		r.found[text] = found
	}
	return slices.Clone(found)
}
