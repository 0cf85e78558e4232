package suspect

import (
	"math"
	"slices"
)

// writers returns the functions that set the fields which some tokens read.
func (p *program) writers(m *module, first, last int) (links []link) {
	const strength = 0.9
	for i := first; i <= last; i++ {
		if m.IsWord(i) && m.Is(i-1, ".", "?.") && !m.Is(i+1, "=") {
			units := p.byField[m.Text(i)]
			for _, u := range units {
				links = append(links, link{u, m.Text(i), strength / math.Cbrt(float64(len(units)))})
			}
		}
	}
	return links
}

// fieldsSet returns the fields that a unit assigns to, whole or by an index.
func (u *unit) fieldsSet() (names []string) {
	m := u.module
	for i := u.first; i <= u.last; i++ {
		if !m.IsWord(i) || !m.Is(i-1, ".") {
			continue
		}
		after := i + 1
		if m.Is(after, "[") {
			after = m.Next(after)
		}
		if m.Is(after, "=", "+=") && !slices.Contains(names, m.Text(i)) && !slices.Contains(u.names, m.Text(i)) {
			names = append(names, m.Text(i))
		}
	}
	return names
}
