package suspect

import (
	"slices"
)

// imports is what a module takes from others.
type imports struct {
	names map[string]bool
	// aliases are the units that it calls by names of its own: after "as", or for a file's default export.
	aliases map[string][]*unit
}

// importsOf reads a module's imports once.
func (p *program) importsOf(m *module) *imports {
	if m.imports != nil {
		return m.imports
	}
	m.imports = &imports{names: map[string]bool{}, aliases: map[string][]*unit{}}
	for _, b := range m.root.children {
		if !m.isImport(b) {
			continue
		}
		for i := b.first; i <= b.last; i++ {
			name := m.Text(i)
			m.imports.names[name] = true
			for _, u := range p.aliasedAt(m, i) {
				if !slices.Contains(u.names, name) {
					m.imports.aliases[name] = append(m.imports.aliases[name], u)
				}
			}
		}
	}
	return m.imports
}

// aliasedAt returns what the word at token i of an import stands for.
func (p *program) aliasedAt(m *module, i int) (found []*unit) {
	var specifier int
	switch {
	case m.Is(i-1, "as", ":"):
		return p.byName[m.Text(i-2)]
	case m.Are(i+1, "=", "require", "(") && m.IsWord(i) && !m.Is(i+6, "."):
		specifier = i + 4
	case m.Is(i-1, "import") && m.Is(i+1, "from") && m.language.IsScript():
		specifier = i + 2
	default:
		return nil
	}
	for _, file := range p.project.ImportedBy(m.path, []byte("require("+m.Text(specifier)+")")) {
		found = append(found, p.modules[file].defaultExport()...)
	}
	return found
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

// defaultExport returns what importing the whole of a module gives. The module may be one that was not read.
func (m *module) defaultExport() (found []*unit) {
	if m == nil {
		return nil
	}
	for _, export := range m.units {
		if !export.isDefault {
			continue
		}
		found = append(found, export)
		value := export.last
		if m.Is(value, ";") {
			value--
		}
		for _, u := range m.units {
			if m.IsWord(value) && !export.isFunction && slices.Contains(u.names, m.Text(value)) {
				found = append(found, u)
			}
		}
	}
	return found
}
