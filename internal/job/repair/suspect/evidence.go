package suspect

import (
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/words"
)

// followTest marks what a failing test uses, and adds its words to the query. weight is how much this test counts.
func (p *program) followTest(d diagnostic.Diagnostic, q *words.Query, weight float64) {
	const (
		title, message, body, fileName = 2, 0.7, 1, 1 // for words
		assertion, inTest, setup       = 1, 0.9, 0.6  // for calls
		longestMessage                 = 600
	)
	q.Add(d.Test, weight*title)
	q.Add(subject(d.File), weight*fileName)
	q.Add(d.Message[:min(len(d.Message), longestMessage)], weight*message)
	m := p.modules[d.File]
	if m == nil {
		return
	}
	reach := func(first, last int, strength float64) {
		for _, l := range p.uses(m, first, last) {
			l.to.reach = max(l.to.reach, weight*strength*l.strength)
		}
	}
	if 1 <= d.Line && d.Line < len(m.starts) {
		reach(m.Index(m.starts[d.Line-1]), m.Index(m.starts[d.Line])-1, assertion)
	}
	test := m.findTest(d)
	if test == nil {
		// A script with bare assertions is all one test.
		reach(0, m.Len()-1, setup)
		return
	}
	reach(test.first, test.last, inTest)
	q.Add(string(m.text(m.line(test.first), m.lastLine(test.last))), weight*body)
	for inner := test; inner.parent != m.root; inner = inner.parent {
		for _, sibling := range inner.parent.children {
			if sibling != inner && !m.holdsTests(sibling) {
				reach(sibling.first, sibling.last, setup)
			}
		}
	}
	for _, b := range m.root.children {
		if m.Is(b.head, "before", "beforeEach", "beforeAll") {
			reach(b.first, b.last, setup)
		}
	}
}

// followTrace marks the units that were running when a test failed. The innermost counts most.
func (p *program) followTrace(trace []diagnostic.Frame, weight float64) {
	const innermost, outwards = 1.2, 0.6
	strength := innermost * weight
	for _, frame := range trace {
		u := p.at(frame.File, frame.Line)
		if u == nil {
			continue
		}
		if u.module.isTest {
			// The frames beyond are what called the test's own code, and did not fail.
			strength *= outwards * outwards
			continue
		}
		if strength > u.seen {
			u.seen, u.line = strength, frame.Line
		}
		u.reach = max(u.reach, min(strength, 1))
		strength *= outwards
	}
}

// followChange marks the units in which the developer changed a line. They go before all others.
func (p *program) followChange(change diff.File) {
	const changed = 10
	m := p.modules[change.Path]
	if m == nil {
		return
	}
	// The file may have been edited since.
	since := diff.File{Before: change.After, After: m.Src}
	for _, span := range diff.Lines(diff.Shown(change.Before), diff.Shown(change.After)) {
		from := since.Moved(span.ReplStart) + 1
		to := from + span.ReplEnd - span.ReplStart - 1
		if to < from && p.at(change.Path, from-1) != nil && (p.at(change.Path, from) == nil || p.at(change.Path, from).from == from) {
			from, to = from-1, from-1 // what was deleted was the end of a unit
		}
		for _, u := range m.units {
			if u.from <= max(from, to) && from <= u.to && u.seen < changed {
				u.seen, u.line = u.seen+changed, max(from, u.from)
			}
		}
	}
}
