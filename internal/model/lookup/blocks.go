package lookup

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"mechanic/internal/model/prompt"
)

// Block is a function with its comments, a part of a long one, or a run of statements between functions.
type Block struct {
	prompt.Excerpt
	// Name is what it defines or is part of, and Owner the class or function around that.
	Name, Owner string
	Text        []byte
	// Uses are the names in it.
	Uses []string
}

// Blocks cuts a file into pieces that can each be read alone.
func Blocks(path string, content []byte) []Block {
	s := (&source{path: path, content: content}).index()
	blocks := s.cut(Block{}, 1, 1, len(s.lines))
	for i, b := range blocks {
		blocks[i].Text = s.text(b.Excerpt)
		for _, w := range s.wordsIn(b.From, b.To) {
			blocks[i].Uses = append(blocks[i].Uses, w.name)
		}
	}
	return blocks
}

// cut splits the lines from first to last, which are inside outer. The first block starts at from, to take in outer's heading.
func (s *source) cut(outer Block, from, first, last int) (blocks []Block) {
	const longest, longestRun = 100, 30
	for line := first; line <= last; line++ {
		if leadsUp(s.lines[line-1]) {
			continue
		}
		b := Block{Excerpt: prompt.Excerpt{Path: s.path, From: from, To: min(s.block(line, len(s.lines)).To, last)}, Name: outer.Name, Owner: outer.Owner}
		if name := s.definedAt(line, outer.Name == ""); name != "" {
			b.Name, b.Owner = name, cmp.Or(outer.Name, outer.Owner)
		}
		switch n := len(blocks) - 1; {
		case b.To-line > longest:
			blocks = append(blocks, s.cut(b, from, line+1, b.To)...)
		case n >= 0 && blocks[n].Name == b.Name && b.To-blocks[n].From < longestRun:
			blocks[n].To = b.To
		default:
			blocks = append(blocks, b)
		}
		line, from = b.To, b.To+1
	}
	return blocks
}

// leadsUp reports whether a line is blank, a comment or a decorator, and so goes with the code after it.
func leadsUp(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || slices.ContainsFunc([]string{"//", "/*", "*", "# ", "@"}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// definedAt returns the function or type that a line declares. At the top of a file, a variable counts too.
func (s *source) definedAt(line int, top bool) string {
	for _, w := range s.wordsIn(line, line) {
		if w.declares == function || top && w.declares == variable {
			return w.name
		}
	}
	return ""
}

func (s *source) wordsIn(from, to int) []word {
	at := func(line int) int {
		return sort.Search(len(s.words), func(i int) bool { return s.words[i].line >= line })
	}
	return s.words[at(from):at(to+1)]
}
