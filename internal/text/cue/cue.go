// Package cue looks for many short strings in one pass over a text, so that a slow pattern need run only where one of them is.
package cue

import (
	"iter"
	"strings"
)

// Set is some cues in ASCII. They are found in any case.
type Set struct {
	cues []string
	// A window is the last few bytes that were read: as many as the shortest cue has, up to four.
	window uint32
	// endings has, for the hash of a window, the place in lists of the cues that end in it.
	endings [1 << 16]uint16
	lists   [][]int
}

// NewSet takes cues that are not empty.
func NewSet(cues ...string) *Set {
	width := 4
	for _, c := range cues {
		width = min(width, len(c))
	}
	s := &Set{cues: cues, window: 1<<(8*width) - 1, lists: [][]int{nil}}
	for i, c := range cues {
		var read uint32
		for j := range len(c) {
			read = push(read, c[j])
		}
		list := &s.endings[s.hash(read)]
		if *list == 0 {
			*list, s.lists = uint16(len(s.lists)), append(s.lists, nil)
		}
		s.lists[*list] = append(s.lists[*list], i)
	}
	return s
}

// push takes a letter in lower case. That confuses some marks too, which the comparison in All tells apart.
func push(read uint32, c byte) uint32 { return read<<8 | uint32(c|0x20) }

func (s *Set) hash(read uint32) uint16 { return uint16(read & s.window * 2654435761 >> 16) }

// All yields each occurrence, in the order in which they end: the cue's place among the set's, and where it starts.
func (s *Set) All(text string) iter.Seq2[int, int] {
	return func(yield func(cue, start int) bool) {
		var read uint32
		for i := range len(text) {
			read = push(read, text[i])
			list := s.endings[s.hash(read)]
			if list == 0 {
				continue
			}
			for _, n := range s.lists[list] {
				c := s.cues[n]
				if start := i + 1 - len(c); start >= 0 && text[start]|0x20 == c[0]|0x20 && strings.EqualFold(text[start:i+1], c) && !yield(n, start) {
					return
				}
			}
		}
	}
}

// In reports whether text has any of the cues.
func (s *Set) In(text string) bool {
	for range s.All(text) {
		return true
	}
	return false
}
