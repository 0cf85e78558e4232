package edit

import (
	"fmt"
	"maps"
	"slices"

	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
)

// Globals lists the top-level names of a script that is no module. Every script on a page shares those.
func Globals(path string, src []byte) []string {
	if !lang.Of(path).IsScript() {
		return nil
	}
	s := &source{Tokens: split(path, src), path: path}
	if s.imports = importsIn(s.Tokens); s.isModule() {
		return nil
	}
	return slices.Sorted(maps.Keys(namesIn(s.Tokens)))
}

// needsScript says so if a function uses a global that the edit adds to another script.
func (c change) needsScript(function outline.Span, edit []change) string {
	for _, other := range edit {
		if other.path != c.path && !other.after.isModule() && c.after.uses(function, other.rebound...) {
			return fmt.Sprintf("%s now works only on a page that loads %s too", c.path, other.path)
		}
	}
	return ""
}
