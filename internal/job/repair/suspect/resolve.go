package suspect

import (
	"math"
	"path"
	"slices"
	"strings"
)

// together reports whether two modules share their names with no import.
func together(a, b *module) bool {
	return a == b || a.language.PackagePerFolder && a.folder == b.folder
}

// resolve returns what a name may mean in a module. owner is the token before the dot, if it follows one.
func (p *program) resolve(m *module, name, owner string) (links []link) {
	// A name that fits this many things tells nothing.
	const mostMeanings = 40
	candidates := p.byName[name]
	if owner == "" {
		candidates = append(slices.Clip(candidates), p.importsOf(m).aliases[name]...)
	}
	if len(candidates) > mostMeanings {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(u *unit) bool { return u.module != m })
	}
	best, total := 0.0, 0.0
	for i, u := range candidates {
		fit := p.fit(m, name, owner, u)
		if fit == 0 {
			continue
		}
		links, best = append(links, link{u, name, fit}), max(best, fit)
		if i == 0 || candidates[i-1].module != u.module || candidates[i-1].name() != u.name() { // not another part of one function
			total += fit
		}
	}
	for i := range links {
		links[i].strength *= min(best, 1) / best / math.Sqrt(max(total/best, 1))
	}
	return links
}

// How well a unit suits a use of its name. plain is a match with nothing against it, and more beats that.
const certain, likely, plain, possible, remote = 6, 2, 1, 0.7, 0.1

func (p *program) fit(m *module, name, owner string, u *unit) float64 {
	same := together(m, u.module)
	switch {
	case u.module.isTest && !m.isTest:
		return 0
	case owner == "":
		return p.fitAlone(m, name, u)
	case !u.module.imported && !same:
		return remote
	case same && (owner == "this" || owner == "self"), u.belongsTo(owner):
		return certain
	case same && u.owner != "":
		return plain
	}
	return possible
}

// fitAlone is fit for a name that follows no dot.
func (p *program) fitAlone(m *module, name string, u *unit) float64 {
	same, member := together(m, u.module), u.owner != "" && !u.local && !u.isDefault
	switch {
	case same && !member:
		return certain
	case same:
		return remote
	case member, u.local, m.language.PackagePerFolder:
		return 0
	case slices.Contains(p.project.Imports(m.path), u.module.path):
		return likely
	case u.module.imported && p.importsOf(m).names[name], u.module.isTest: // passed on by an index, or a fixture
		return plain
	}
	return remote
}

// belongsTo reports whether the word before a dot names a unit's class, file or package, or is short for the first two.
func (u *unit) belongsTo(owner string) bool {
	shortFor := func(name string) bool {
		return len(owner) > 1 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(owner))
	}
	return shortFor(u.owner) || shortFor(u.module.subject) || u.owner == "" && path.Base(u.module.folder) == owner
}
