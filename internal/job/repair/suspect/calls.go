package suspect

import (
	"slices"

	"mechanic/internal/lang/lex"
)

// link is a use of a unit. With no types to go by, a name may mean several, so strength says how likely this one is.
type link struct {
	to       *unit
	name     string // as the code has it
	strength float64
}

var constructors = []string{"constructor", "__init__", "__call__"}

// uses returns the units that some tokens name.
func (p *program) uses(m *module, first, last int) (links []link) {
	// A name that is only read is as often a local variable or a field.
	const notCalled = 0.6
	type use struct {
		name, owner string
		called      bool
	}
	done := map[use]bool{}
	for i := first; i <= last; i++ {
		if !m.IsWord(i) || m.Is(i-1, "function", "func", "def", "class") || m.Is(i+1, "=", ":=") {
			continue
		}
		u := use{name: m.Text(i), called: m.Is(i+1, "(", "{") || m.Is(i-1, "@", "<") || m.At(i-1).Kind == lex.Tag || m.Is(i+1, ".") && m.Is(i+2, "call", "apply")}
		if m.Is(i-1, ".", "?.") {
			u.owner = m.Text(i - 2)
		}
		if done[u] {
			continue
		}
		done[u] = true
		for _, l := range p.resolve(m, u.name, u.owner) {
			if !u.called {
				l.strength *= notCalled
			}
			links = append(links, l)
			links = append(links, p.membersOf(l, u.called)...)
		}
	}
	return links
}

// membersOf returns the methods of a class that is used. An interface or an operator may call any of them unseen.
func (p *program) membersOf(class link, called bool) (links []link) {
	const unseen = 0.4
	if len(class.to.names) == 0 || class.to.owner != "" {
		return nil
	}
	for _, u := range p.byOwner[class.to.names[0]] {
		switch {
		case !together(u.module, class.to.module) || !u.isFunction:
		case called && slices.Contains(constructors, u.names[0]):
			links = append(links, link{u, class.name, class.strength})
		default:
			links = append(links, link{u, class.name, class.strength * unseen})
		}
	}
	return links
}

// callsOf is uses for a whole unit, worked out once.
func (p *program) callsOf(u *unit) []link {
	if u.calls == nil {
		u.calls = slices.DeleteFunc(append([]link{}, p.uses(u.module, u.first, u.last)...), func(l link) bool {
			return l.to.module == u.module && l.to.name() == u.name()
		})
	}
	return u.calls
}

// spread passes a value on from each unit to those that it uses, weaker at every step.
func (p *program) spread(value func(*unit) *float64, decay float64) {
	const (
		steps, faint = 7, 0.03
		// A helper of the tests is a part of the test, and no step away from it.
		throughHelper = 0.9
	)
	front := slices.DeleteFunc(slices.Clone(p.units), func(u *unit) bool { return *value(u) == 0 })
	for range steps {
		var next []*unit
		for _, u := range front {
			passed := *value(u) * decay
			if u.module.isTest {
				passed = *value(u) * throughHelper
			}
			if passed < faint {
				continue
			}
			for _, l := range p.callsOf(u) {
				if v := passed * l.strength; v > *value(l.to) {
					*value(l.to), next = v, append(next, l.to)
				}
			}
		}
		front = next
	}
}
