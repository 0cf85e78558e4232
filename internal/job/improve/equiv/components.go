package equiv

import "mechanic/internal/lang/outline"

// extractedComponents names the components without hooks that only the new version uses. The harness calls each where its
// element is made, as the markup that it replaces ran. Otherwise they would differ wherever an element is handed on and not rendered.
func extractedComponents(c Case, before *subject) set {
	had, extracted := before.words(), set{}
	read := func(path string, src []byte) {
		functions, _ := outline.Of(path, src) // one that cannot be read has none
		dialect, _ := outline.Dialect(path)
		for _, f := range functions {
			if f.Depth == 0 && f.Component && !had[f.Name] && !callsHook(outline.Split(src, dialect), f) {
				extracted[f.Name] = true
			}
		}
	}
	read(c.Path, c.After)
	for path, file := range c.Others {
		read(path, file.After)
	}
	return extracted
}

// callsHook reports whether a function calls one that is named as React's hooks are.
func callsHook(t *outline.Tokens, f outline.Function) bool {
	for i := t.Index(f.Parameters.End); i < t.Index(f.End); i++ {
		if hasWordPrefix(t.Text(i), "use") && t.Is(i+1, "(", "<") && (!t.Is(i-1, ".") || t.Is(i-2, "React")) {
			return true
		}
	}
	return false
}
