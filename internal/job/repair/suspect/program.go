package suspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/model/lookup"
)

// mostBytes is how much of a large project is read. The files nearest to the test come first.
const mostBytes = 1_500_000

// program is the code that a test may run.
type program struct {
	project *lookup.Project
	modules map[string]*module
	units   []*unit
	// byName, byOwner and byField hold the units that declare a name, are a member of it, and assign to it.
	byName, byOwner, byField map[string][]*unit
	read                     int
}

// module is a file of the program.
type module struct {
	*file
	folder, subject string
	units           []*unit
	// isTest is true of helpers and fixtures too.
	isTest bool
	// imported means that the evidence names it, or that imports lead to it from a file that the evidence names.
	imported bool
	imports  *imports // read on first use
}

// load reads the files that the evidence names, then all that they import, and then the rest, which a test may start as a command.
func load(e Evidence) *program {
	files := slices.Sorted(slices.Values(e.Files))
	p := &program{
		project: &lookup.Project{Roots: []string{e.Root}, Files: func() []string { return files }, Read: e.Read},
		modules: map[string]*module{}, byName: map[string][]*unit{}, byOwner: map[string][]*unit{}, byField: map[string][]*unit{},
	}
	queue, lead := e.named(), e.lead().File
	named := len(queue)
	var others []string
	for _, name := range files {
		switch {
		case lang.Of(name).Kind != lang.Program || lead != "" && !lang.Related(name, lead):
		case path.Base(name) == "conftest.py" && strings.HasPrefix(lead, strings.TrimSuffix(name, "conftest.py")),
			lang.Of(name).PackagePerFolder && path.Dir(name) == path.Dir(lead):
			queue = append(queue, name)
		default:
			others = append(others, name)
		}
	}
	for i := 0; i < len(queue) && (i < named || p.read < mostBytes); i++ {
		if _, listed := slices.BinarySearch(files, queue[i]); (listed || i < named) && p.add(queue[i], true) {
			queue = append(queue, p.project.Imports(queue[i])...)
		}
	}
	slices.SortStableFunc(others, func(a, b string) int { return cmp.Compare(closeness(b, lead), closeness(a, lead)) })
	for _, name := range others {
		if p.read < mostBytes && !guard.IsTest(name) {
			p.add(name, false)
		}
	}
	return p
}

// closeness counts the folders that two paths share. A file that is named as the test is comes before all.
func closeness(name, test string) (shared int) {
	if subject(name) == subject(test) {
		return len(test)
	}
	for i := 0; i < min(len(name), len(test)) && name[i] == test[i]; i++ {
		if name[i] == '/' {
			shared++
		}
	}
	return shared
}

// subject is blind to case, since Cart.tsx may be tested by cart.test.tsx.
func subject(name string) string { return strings.ToLower(toolchain.Subject(name)) }

// add reads a file, and reports whether it is new to the program.
func (p *program) add(name string, imported bool) bool {
	if _, known := p.modules[name]; known {
		return false
	}
	p.modules[name] = nil
	content := p.project.Content(name)
	if content == nil || lang.IsGenerated(name, content) || strings.Contains("/"+name, "/node_modules/") {
		return false
	}
	p.read += len(content)
	m := &module{file: parse(name, content), folder: path.Dir(name), subject: subject(name), isTest: guard.IsTest(name), imported: imported}
	m.units = m.cutAll()
	p.modules[name], p.units = m, append(p.units, m.units...)
	for _, u := range m.units {
		u.module = m
		for _, name := range slices.Compact(slices.Sorted(slices.Values(u.names))) {
			p.byName[name] = append(p.byName[name], u)
		}
		if u.owner != "" && len(u.names) > 0 {
			p.byOwner[u.owner] = append(p.byOwner[u.owner], u)
		}
		if u.isFunction && imported && !m.isTest {
			for _, field := range u.fieldsSet() {
				p.byField[field] = append(p.byField[field], u)
			}
		}
	}
	return true
}

// at returns the unit that holds a line, or nil.
func (p *program) at(file string, line int) *unit {
	if m := p.modules[file]; m != nil {
		if i := slices.IndexFunc(m.units, func(u *unit) bool { return u.holds(line) }); i >= 0 {
			return m.units[i]
		}
	}
	return nil
}
