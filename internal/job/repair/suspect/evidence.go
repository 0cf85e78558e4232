package suspect

import (
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/words"
)

// weightOf is how much a failure counts, by its place in the list.
func weightOf(failure int) float64 {
	const other = 0.7
	if failure == 0 {
		return 1
	}
	return other
}

// followTests marks what the failing tests use, and returns their words.
func (p *program) followTests(failures []diagnostic.Diagnostic) *words.Query {
	const (
		title, fileName, message = 2, 1, 0.7 // what their words count for
		longestMessage           = 600
		plainly                  = 0.5
	)
	q := words.NewQuery()
	var others peers
	for i, d := range failures {
		m := p.modules[d.File]
		if m == nil {
			continue
		}
		test := m.findTest(d)
		if test != nil && i == 0 {
			others = p.peersOf(m, test)
		}
		for _, r := range m.codeOf(test, d.Line) {
			q.Add(m.Between(r.first, r.last), weightOf(i)*r.words)
			for _, l := range append(p.uses(m, r.first, r.last), p.writers(m, r.first, r.last)...) {
				strength := weightOf(i) * r.calls * l.strength
				if !mentions(d.Test, l.name) {
					strength *= others.ofName(l.name)
				}
				l.to.reach = max(l.to.reach, strength)
				l.to.direct = l.to.direct || l.strength > plainly
			}
		}
	}
	others.discount(q)
	for i, d := range failures {
		q.Add(d.Test, weightOf(i)*title)
		q.Add(subject(d.File), weightOf(i)*fileName)
		for _, text := range []string{d.Message, d.Expected, d.Got} {
			q.Add(text[:min(len(text), longestMessage)], weightOf(i)*message)
		}
	}
	return q
}

// stretch is some of a test's tokens.
type stretch struct {
	first, last int
	weight
}

// weight is how much a stretch's calls and words count.
type weight struct{ calls, words float64 }

// codeOf returns what a test runs: the line that failed, its body, and the set-up around it.
func (f *file) codeOf(test *block, failedAt int) (code []stretch) {
	assertion, body, setup := weight{1, 1.3}, weight{0.9, 1}, weight{0.6, 0.5}
	if 1 <= failedAt && failedAt < len(f.starts) {
		code = append(code, stretch{f.Index(f.starts[failedAt-1]), f.Index(f.starts[failedAt]) - 1, assertion})
	}
	if test == nil {
		// A script with bare assertions is all one test.
		return append(code, stretch{0, f.Len() - 1, setup})
	}
	code = append(code, stretch{test.first, test.last, body})
	for inner := test; inner != f.root; inner = inner.parent {
		for _, b := range inner.parent.children {
			// The top level's functions count only if they are called.
			if b != inner && !f.holdsTests(b) && (inner.parent != f.root || f.Is(b.head, "before", "beforeEach", "beforeAll")) {
				code = append(code, stretch{b.first, b.last, setup})
			}
		}
	}
	return code
}

// followTrace marks the units that were running when a test failed. The innermost counts most.
func (p *program) followTrace(trace []diagnostic.Frame, weight float64) {
	const innermost, outwards = 3, 0.4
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
		// A bad value is often made elsewhere than where it does harm.
		for _, l := range p.writers(u.module, u.module.Index(u.module.starts[frame.Line-1]), u.module.Index(u.module.starts[frame.Line])-1) {
			l.to.reach = max(l.to.reach, min(strength, 1)*l.strength)
		}
		strength *= outwards
	}
}

// followChange marks the units in which the developer changed a line. They go before all others.
func (p *program) followChange(change diff.File) {
	const changed = 100
	m := p.modules[change.Path]
	if m == nil {
		return
	}
	// The file may have been edited since.
	since := diff.File{Before: change.After, After: m.Src}
	for _, span := range diff.Lines(diff.Shown(change.Before), diff.Shown(change.After)) {
		from := span.ReplStart + 1
		if since.Changed() { // Moved compares the whole file, and there may be hundreds of spans
			from = since.Moved(span.ReplStart) + 1
		}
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
