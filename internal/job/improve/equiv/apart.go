package equiv

import (
	"slices"

	"mechanic/internal/lang/outline"
)

// setApart finds some functions in the compiled file. One that has another name there is not found, and must then be reached.
func (s *subject) setApart(names []string) {
	if len(names) > 0 {
		all, _ := outline.Of("compiled.js", s.compiled.Src)
		s.apart = slices.DeleteFunc(all, func(f outline.Function) bool { return !slices.Contains(names, f.Name) })
	}
}

// isApart reports whether a compiled line, counted from 0, is in such a function.
func (s *subject) isApart(line int) bool {
	return slices.ContainsFunc(s.apart, func(f outline.Function) bool { return f.Line <= line+1 && line < f.LastLine })
}
