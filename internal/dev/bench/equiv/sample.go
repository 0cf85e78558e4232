package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/syntax"
)

// kind is a mechanical way to change a function.
type kind struct {
	name  string
	keeps bool // behaviour
	// at returns the change that starts at token i, or the zero value if none does.
	at func(f function, i int) splice
}

// splice replaces a run of tokens.
type splice struct {
	first, last int
	text        string
}

type change struct {
	equiv.Case
	kind   kind
	source string
	result equiv.Result
	took   time.Duration
}

func (c *change) String() string {
	return fmt.Sprintf("%s, %s/%s %s", c.kind.name, c.source, c.Path, c.Function)
}

// sample takes changes from each package in turn, at most one from a function, and the same ones every time.
func (k kind) sample(functions []function, n int) (chosen []*change) {
	if k.keeps {
		n /= 5
	}
	random := rand.New(rand.NewPCG(1, uint64(len(k.name))))
	bySource := map[string][]*change{}
	for _, index := range random.Perm(len(functions)) {
		f := functions[index]
		if len(bySource[f.source]) < n {
			bySource[f.source] = append(bySource[f.source], k.one(f, random)...)
		}
	}
	for round := range n {
		for _, source := range slices.Sorted(maps.Keys(bySource)) {
			if changes := bySource[source]; round < len(changes) && len(chosen) < n {
				chosen = append(chosen, changes[round])
			}
		}
	}
	return chosen
}

func (k kind) one(f function, random *rand.Rand) []*change {
	for _, offset := range random.Perm(f.last - f.first + 1) {
		s := k.at(f, f.first+offset)
		if s == (splice{}) {
			continue
		}
		span := outline.Span{Start: f.At(s.first).Start, End: f.At(s.last).End}
		after := slices.Concat(f.Src[:span.Start], []byte(s.text), f.Src[span.End:])
		if syntax.Strict(f.path, after) == nil {
			return []*change{{Case: equiv.Case{Root: f.root, Path: f.path, Before: f.Src, After: after, Function: f.Name}, kind: k, source: f.source}}
		}
	}
	return nil
}
