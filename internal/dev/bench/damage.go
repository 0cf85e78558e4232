package main

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/syntax"
)

// A sample is a real file, damaged at one place so that it no longer parses.
type sample struct {
	path             string
	original, broken []byte
	at               int
}

// A damage returns src changed and where, or nil if src has nothing of the kind to change.
type damage func(r *rand.Rand, src []byte, tokens []lex.Token) (broken []byte, at int)

// slips are seeded in turn, so each kind is an eighth of the total.
var slips = []damage{
	lose("([{"), lose(")]}"), lose(","), lose("\"'`"),
	add("([{"), add(")]}"), add(","), add("\"'`"),
}

// lose drops one of marks. A quote may go from either end of its string.
func lose(marks string) damage {
	return func(r *rand.Rand, src []byte, tokens []lex.Token) ([]byte, int) {
		var places []int
		for _, t := range tokens {
			for _, at := range slices.Compact([]int{t.Start, t.End - 1}) {
				isMark := t.Kind != lex.Text && t.Kind != lex.Regexp || src[at] == '`'
				if isMark && strings.IndexByte(marks, src[at]) >= 0 {
					places = append(places, at)
				}
			}
		}
		if len(places) == 0 {
			return nil, 0
		}
		at := pick(r, places)
		return splice(src, at, at+1, ""), at
	}
}

// add puts one of marks at either end of any token.
func add(marks string) damage {
	return func(r *rand.Rand, src []byte, tokens []lex.Token) ([]byte, int) {
		t := pick(r, tokens)
		at := pick(r, []int{t.Start, t.End})
		return splice(src, at, at, string(pick(r, []byte(marks)))), at
	}
}

// truncate cuts a file off, in the middle of a line or at the end of one.
func truncate(r *rand.Rand, src []byte, tokens []lex.Token) ([]byte, int) {
	t := pick(r, tokens)
	_, lineEnd := lineAround(src, t.Start)
	at := pick(r, []int{t.Start + r.IntN(t.End-t.Start), lineEnd})
	if len(bytes.TrimSpace(src[at:])) == 0 {
		return nil, 0
	}
	return src[:at], at
}

func loseLine(r *rand.Rand, src []byte, tokens []lex.Token) ([]byte, int) {
	start, end := lineAround(src, pickLine(r, tokens).Start)
	return splice(src, start, end, ""), start
}

func conflict(r *rand.Rand, src []byte, tokens []lex.Token) ([]byte, int) {
	start, end := lineAround(src, pickLine(r, tokens).Start)
	return splice(src, start, end, "<<<<<<< HEAD\n"+string(src[start:end])+"=======\n>>>>>>> theirs\n"), start
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// pickLine gives a short line the same chance as a long one.
func pickLine(r *rand.Rand, tokens []lex.Token) lex.Token {
	for {
		if t := pick(r, tokens); t.First {
			return t
		}
	}
}

func splice(src []byte, start, end int, text string) []byte {
	return slices.Concat(src[:start], []byte(text), src[end:])
}

// lineAround includes the line's ending.
func lineAround(src []byte, at int) (start, end int) {
	start, end = bytes.LastIndexByte(src[:at], '\n')+1, len(src)
	if i := bytes.IndexByte(src[at:], '\n'); i >= 0 {
		end = at + i + 1
	}
	return start, end
}

func tokensOf(path string, src []byte) []lex.Token {
	dialect := lang.Of(path).Dialect
	return lex.Code(src, dialect)
}

// earlier invents the version that s.original was edited from. Up to four lines differ: a
// word is changed, or a whole line has since been added or removed. One is within a few
// tokens of the damage, and with sameLine the damaged line itself has been edited too.
func (s sample) earlier(r *rand.Rand, sameLine bool) []byte {
	tokens := tokensOf(s.path, s.original)
	start, end := lineAround(s.original, min(s.at, len(s.original)-1))
	near, _ := slices.BinarySearchFunc(tokens, s.at, func(t lex.Token, at int) int { return t.Start - at })
	var onLine, offLine, nearby []lex.Token
	for i, t := range tokens {
		switch {
		case t.Kind != lex.Word && t.Kind != lex.String:
		case t.Start >= start && t.Start < end:
			onLine = append(onLine, t)
		case max(i-near, near-i) < 25:
			nearby = append(nearby, t)
		default:
			offLine = append(offLine, t)
		}
	}
	groups := [][]lex.Token{nearby, offLine, offLine, offLine}
	if sameLine {
		groups = append(groups, onLine)
	}
	var chosen []lex.Token
	for _, group := range groups {
		if len(group) > 0 {
			chosen = append(chosen, pick(r, group))
		}
	}
	slices.SortFunc(chosen, func(a, b lex.Token) int { return b.Start - a.Start }) // Later ones first, so offsets hold.
	src, limit := s.original, len(s.original)
	for _, t := range chosen {
		if t.End <= limit {
			src = editAt(r, s.path, src, t, t.Start < start || t.Start >= end)
			limit, _ = lineAround(s.original, t.Start)
		}
	}
	return src
}

// editAt changes the word t or its whole line, in a way that still parses.
func editAt(r *rand.Rand, path string, src []byte, t lex.Token, wholeLine bool) []byte {
	start, end := lineAround(src, t.Start)
	edits := [][]byte{splice(src, t.Start+1, t.Start+1, "Old")}
	if wholeLine && r.IntN(2) == 0 {
		edits = slices.Insert(edits, 0, splice(src, start, end, strings.Repeat(string(src[start:end]), 2*r.IntN(2))))
	}
	for _, edited := range edits {
		if syntax.Strict(path, edited) == nil {
			return edited
		}
	}
	return src
}
