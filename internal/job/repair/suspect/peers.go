package suspect

import (
	"bytes"
	"slices"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/text/words"
)

// peers are other tests, which presumably pass. What most of them use is scaffolding, and is less likely to be at fault.
// That stands in for coverage, which would need a run.
type peers struct {
	siblings [][]byte // the other tests in the failing one's file
	files    [][]byte // some other files of tests
}

func (p *program) peersOf(m *module, test *block) (found peers) {
	const mostFiles, mostOfEach, mostSiblings = 24, 12_000, 200
	var visit func(*block)
	visit = func(b *block) {
		if _, role := m.title(b); role == testCase && !m.holds(b, m.line(test.first)) {
			found.siblings = append(found.siblings, m.text(m.line(b.first), m.lastLine(b.last)))
			return
		}
		for _, child := range b.children {
			if b != test && len(found.siblings) < mostSiblings {
				visit(child)
			}
		}
	}
	visit(m.root)
	others := slices.DeleteFunc(slices.Clone(p.project.Files()), func(name string) bool {
		return name == m.path || lang.Of(name) != lang.Of(m.path) || !guard.IsTest(name)
	})
	for i := 0; i < len(others); i += len(others)/mostFiles + 1 {
		content := p.project.Content(others[i])
		found.files = append(found.files, content[:min(len(content), mostOfEach)])
	}
	return found
}

// distinction is 1 for what no peer has, and less the more of them have it. Each number counts those that do.
func (p peers) distinction(siblings, files float64) float64 {
	const (
		ofSiblings, ofFiles = 0.5, 0.9 // siblings share their subject too, and not only scaffolding
		doubt               = 2        // so that one or two peers prove little
	)
	return (1 - ofSiblings*siblings/float64(len(p.siblings)+doubt)) * (1 - ofFiles*files/float64(len(p.files)+doubt))
}

// ofName is the distinction of a name.
func (p peers) ofName(name string) float64 {
	count := func(texts [][]byte) (n float64) {
		for _, text := range texts {
			if bytes.Contains(text, []byte(name)) {
				n++
			}
		}
		return n
	}
	return p.distinction(count(p.siblings), count(p.files))
}

// discount weighs each of a query's terms by its distinction.
func (p peers) discount(q *words.Query) {
	count := func(texts [][]byte) []float64 {
		holders, last := make([]float64, len(q.Terms)), make([]int, len(q.Terms))
		for i, text := range texts {
			q.Match(text, func(id int32, _, _ int) {
				if last[id] != i+1 {
					holders[id], last[id] = holders[id]+1, i+1
				}
			})
		}
		return holders
	}
	siblings, files := count(p.siblings), count(p.files)
	for id := range q.Terms {
		q.Terms[id].Weight *= p.distinction(siblings[id], files[id])
	}
}
