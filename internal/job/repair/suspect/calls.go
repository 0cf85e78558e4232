package suspect

import (
	"math"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
)

// link is a use of a unit. With no types to go by, a name may mean several, so strength says how likely this one is.
type link struct {
	to       *unit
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
			if l.to.isType && u.called {
				links = append(links, p.constructorsOf(l)...)
			}
		}
	}
	return links
}

func (p *program) constructorsOf(class link) (links []link) {
	for _, name := range constructors {
		for _, u := range p.byName[name] {
			if u.module == class.to.module && slices.Contains(class.to.names, u.owner) {
				links = append(links, link{u, class.strength})
			}
		}
	}
	return links
}

// resolve returns what a name may mean in a module. owner is the token before the dot, if it follows one.
func (p *program) resolve(m *module, name, owner string) (links []link) {
	// A name that fits this many things tells nothing.
	const mostMeanings = 40
	candidates := p.byName[name]
	if owner == "" {
		candidates = append(slices.Clip(candidates), p.aliases(m)[name]...)
	}
	if len(candidates) > mostMeanings {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(u *unit) bool { return u.module != m })
	}
	best, total := 0.0, 0.0
	for i, u := range candidates {
		fit := p.fit(m, owner, u)
		if fit == 0 {
			continue
		}
		links, best = append(links, link{u, fit}), max(best, fit)
		if i == 0 || candidates[i-1].module != u.module || candidates[i-1].name() != u.name() { // not another part of one function
			total += fit
		}
	}
	for i := range links {
		links[i].strength *= min(best, 1) / best / math.Sqrt(max(total/best, 1))
	}
	return links
}

// fit says how well a unit suits a use of its name in a module: 1 is a plain match, and more beats that.
func (p *program) fit(m *module, owner string, u *unit) float64 {
	const certain, likely, plain, possible, remote = 6, 2, 1, 0.6, 0.1
	same := u.module == m || lang.Of(m.path).PackagePerFolder && path.Dir(m.path) == path.Dir(u.module.path)
	switch lower := strings.ToLower(owner); {
	case u.module.isTest && !m.isTest, owner == "" && u.owner != "" && !u.isDefault && !u.local && !same:
		return 0
	case !u.module.imported && !same, u.local && !same && owner == "", owner == "" && u.owner != "" && !u.local && !u.isDefault:
		return remote
	case owner == "" && same:
		return certain
	case owner == "" && slices.Contains(p.project.Imports(m.path), u.module.path):
		return likely
	case owner == "" && m.dialect == lex.Go:
		return 0
	case owner == "" && m.imports[u.name()]:
		return plain
	case owner == "":
		return remote
	case (owner == "this" || owner == "self") && same:
		return certain
	case u.owner != "" && strings.HasPrefix(strings.ToLower(u.owner), lower) && len(owner) > 1, strings.HasPrefix(subject(u.module.path), lower) && len(owner) > 1,
		u.owner == "" && path.Base(path.Dir(u.module.path)) == owner:
		return certain
	case same && u.owner != "":
		return plain
	}
	return possible
}

// aliases returns the units that a module imports under names of its own choosing: "a as b", and a file's default export.
func (p *program) aliases(m *module) map[string][]*unit {
	if m.aliases != nil {
		return m.aliases
	}
	m.aliases, m.imports = map[string][]*unit{}, map[string]bool{}
	for i := range m.List {
		name, specifier := "", 0
		switch {
		case !m.IsWord(i):
		case m.Is(i, "as") && m.Is(i-2, "{", ",", "import", "(") && m.Text(i-1) != m.Text(i+1):
			m.aliases[m.Text(i+1)] = p.byName[m.Text(i-1)]
		case m.Are(i-1, "=", "require", "(") && m.IsWord(i-2) && !m.Is(i+4, "."):
			name, specifier = m.Text(i-2), i+2
		case m.Is(i, "import") && m.IsWord(i+1) && m.Is(i+2, "from"):
			name, specifier = m.Text(i+1), i+3
		}
		if name != "" {
			for _, file := range p.project.ImportedBy(m.path, []byte("require("+m.Text(specifier)+")")) {
				m.aliases[name] = append(m.aliases[name], p.defaultOf(p.modules[file])...)
			}
		}
	}
	for _, b := range m.root.children {
		if m.isImport(b) {
			for i := b.first; i <= b.last; i++ {
				m.imports[m.Text(i)] = true
			}
		}
	}
	for name, units := range m.aliases {
		for _, u := range units {
			m.imports[u.name()] = true
		}
		m.aliases[name] = slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return slices.Contains(u.names, name) })
	}
	return m.aliases
}

// isImport reports whether a top-level statement brings in names from other files.
func (f *file) isImport(b *block) bool {
	if f.Is(b.head, "import", "from", "package") {
		return true
	}
	for i := b.head; i <= b.last && f.Is(b.head, "const", "let", "var"); i = f.Next(i) {
		if f.Are(i, "=", "require", "(") {
			return true
		}
	}
	return false
}

// defaultOf returns what importing a whole module gives.
func (p *program) defaultOf(m *module) (found []*unit) {
	if m == nil {
		return nil
	}
	for _, u := range m.units {
		if !u.isDefault {
			continue
		}
		found = append(found, u)
		if value := u.last - btoi(m.Is(u.last, ";")); m.IsWord(value) && !u.isFunction {
			found = append(found, slices.DeleteFunc(slices.Clone(p.byName[m.Text(value)]), func(other *unit) bool { return other.module != m })...)
		}
	}
	return found
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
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
		steps, faint = 5, 0.03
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
