package carry

import (
	"slices"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/diff"
)

// Range is some bytes of a file.
type Range struct{ Start, End int }

// Union is the smallest range that covers both.
func (r Range) Union(other Range) Range {
	return Range{min(r.Start, other.Start), max(r.End, other.End)}
}

// Place is code that a change concerns, to be shown to a model when the rules fail.
type Place struct {
	// Item is the code that is about the member or, for a new one, about Sibling.
	// Near adds an item beside it, and Block is the statement that holds them all.
	Item, Near, Block Range
	Sibling           string
	Certain           bool
}

// Places returns the places in a file that a change is likely to concern, in order, and whether those are all.
func Places(change shape.Change, path string, src []byte, e Evidence) (places []Place, complete bool) {
	s := read(diff.File{Path: path, Before: src, After: src}, change, e)
	switch {
	case s == nil:
	case change.Kind == shape.Added:
		listed := s.eachListing(func(_ *listing, round []memberItem, g grade) {
			if sibling := s.mostSimilar(round); g >= likely {
				places = append(places, s.place(itemsFor(round, sibling)[0].Node, sibling, g))
			}
		})
		if s.unlisted(listed) != "" { // it may belong in more places than can be pointed to
			return nil, false
		}
	default:
		for _, u := range s.uses() {
			for _, m := range u.mentions {
				if u.grade >= likely {
					places = append(places, s.place(s.itemFor(m), "", u.grade))
				}
			}
		}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return a.Item.Start - b.Item.Start })
	return places, true
}

// itemFor returns the code to show for a mention. A new name needs only its line.
func (s *source) itemFor(m mention) *loose.Node {
	n := s.At(m.start)
	if e, in := s.itemOf(m); in != nil && s.Kind != shape.Renamed {
		return s.wholeIf(e.Node)
	}
	if statement := s.statementOf(m); statement != nil && (s.Kind == shape.Removed || s.Kind == shape.Retyped) {
		return statement
	}
	return &loose.Node{Start: m.start, End: m.end, Parent: n}
}

func (s *source) place(item *loose.Node, sibling string, g grade) Place {
	own := Range{item.Start, item.End}
	p := Place{Item: own, Near: own, Sibling: sibling, Certain: g == certain && s.Tokens[s.TokenAt(item.Start)].Kind != lex.Comment}
	if indexOf(item) >= 0 && item.Parent.IsList() {
		if before := previous(item); before != nil {
			p.Near.Start = before.Start
		} else if after := next(item); after != nil {
			p.Near.End = after.End
		}
	}
	p.Block = p.Near
	if statement := item.Item(loose.Statements); statement != nil && item.Parent.Kind != loose.Statements {
		p.Block = p.Near.Union(Range{statement.Start, statement.End})
	}
	return p
}

// Mentions reports whether some text has a name, in any case style.
func Mentions(text, name string) bool { return len(find([]byte(text), lower(text), name)) > 0 }
