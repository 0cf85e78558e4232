package stack

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/lang"
)

// written settles a flow's outputs, so that they take in no hand-written file.
func (p *Project) written(s *stack, f flow) flow {
	var outputs []string
	for _, output := range f.outputs {
		switch holds := func(name string) bool { return within(output, name) }; {
		case slices.Contains(strings.Split(output, "/"), "node_modules"):
		case slices.ContainsFunc(f.inputs, holds):
			f.shared = append(f.shared, output)
		default:
			outputs = append(outputs, output)
		}
	}
	for _, dir := range f.shared {
		outputs = append(outputs, p.writtenIn(dir, s, f)...)
	}
	f.inputs, f.outputs = outermost(f.inputs), outermost(outputs)
	return f
}

// writtenIn returns a folder if it holds nothing but a generator's files, and otherwise patterns for those.
func (p *Project) writtenIn(dir string, s *stack, f flow) (patterns []string) {
	var marked []string
	mixed := dir == "."
	for _, name := range p.under(dir) {
		start := Head(filepath.Join(p.root, name), 1<<10)
		if s.mark != nil && s.mark().MatchString(path.Base(name)+"\n"+string(start)) {
			marked = append(marked, name)
		} else if !among(".git* .keep", path.Base(name)) {
			mixed = true
		}
	}
	switch {
	case !mixed:
		return []string{dir}
	case marked != nil:
		return p.cover(marked, longExtension, func(name string) bool {
			_, found := slices.BinarySearch(marked, name)
			return !found
		})
	}
	for _, glob := range f.unseen {
		patterns = append(patterns, path.Join(dir, glob))
	}
	return patterns
}

// longExtension is ".sql.go" for "user.sql.go", and "_pb.ts" for "user_pb.ts".
func longExtension(name string) string {
	base := path.Base(name)
	if at := strings.LastIndex(base, "_pb"); at >= 0 {
		return base[at:]
	}
	return base[max(0, strings.Index(base, ".")):]
}

func isGenerated(name string, text []byte) bool {
	return lang.Of(name).Kind == lang.Program && lang.IsGenerated(name, text)
}
