package edit

import (
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// Longest is the most bytes in a function that is asked about and run as one.
const Longest = 12_000

// Units returns the outermost of a file's functions. Of one that is too long, it returns those inside it.
func Units(functions []outline.Function) (units []outline.Function, tooLong int) {
	covered := 0
	for _, f := range functions {
		switch {
		case f.Start < covered:
		case f.End-f.Start > Longest:
			tooLong++
		default:
			units, covered = append(units, f), f.End
		}
	}
	return units, tooLong
}

// source is one version of a file, with each memo taken off its component.
type source struct {
	*outline.Tokens
	path             string
	functions, units []outline.Function
	imports          []statement
	memos            map[string]string
	// names says where each top-level name comes from.
	names map[string]string
}

func split(path string, src []byte) *outline.Tokens {
	dialect, _ := outline.Dialect(path)
	return outline.Split(src, dialect)
}

func read(path string, src []byte) (s *source, err error) {
	src, wrapped := unwrap(path, src)
	s = &source{Tokens: split(path, src), path: path}
	if len(src) > 0 {
		s.functions, err = outline.Of(path, src)
	}
	s.units, _ = Units(s.functions)
	s.memos = s.memosByFunction(wrapped)
	if lang.Of(path).IsScript() {
		s.imports, s.names = importsIn(s.Tokens), namesIn(s.Tokens)
	}
	return s, err
}

const declared = "this file"

// namesIn reads a script's top-level names.
func namesIn(t *outline.Tokens) map[string]string {
	names := map[string]string{}
	for i := 0; i < t.Len(); i = t.Next(i) {
		if !t.Is(i, "const", "let", "var", "function", "class", "*") || t.Is(i, "*") && !t.Is(i-1, "function") || t.Is(i-1, "=") {
			continue
		}
		for k := i + 1; k < t.Next(i+1) && !t.Is(i+1, "("); k++ { // one name, or a pattern of them
			if t.IsWord(k) {
				names[t.Text(k)] = declared
			}
		}
	}
	for _, s := range importsIn(t) {
		for _, b := range s.bindings {
			names[b.local] = s.origin(b)
		}
	}
	return names
}

func (s *source) whole() outline.Span { return outline.Span{End: len(s.Src)} }

func (s *source) function(name string) (outline.Function, bool) {
	i := slices.IndexFunc(s.functions, func(f outline.Function) bool { return f.Name == name })
	if i < 0 {
		return outline.Function{}, false
	}
	return s.functions[i], true
}

// sameAs returns this version of some functions.
func (s *source) sameAs(others []outline.Function) (own []outline.Function) {
	for _, other := range others {
		if f, ok := s.function(other.Name); ok {
			own = append(own, f)
		}
	}
	return own
}

// onlyHere returns the functions that another version lacks.
func (s *source) onlyHere(other *source) []outline.Function {
	return slices.DeleteFunc(slices.Clone(s.units), func(f outline.Function) bool {
		_, shared := other.function(f.Name)
		return shared
	})
}

// usedBy names those of some helpers that a function calls, itself or through the rest of them.
func (s *source) usedBy(name string, helpers []outline.Function) (used []string) {
	first, _ := s.function(name)
	for callers := []outline.Function{first}; len(callers) > 0; callers = callers[1:] {
		for _, f := range helpers {
			if !slices.Contains(used, f.Name) && s.mentions(callers[0].Span, f.Key) {
				used, callers = append(used, f.Name), append(callers, f)
			}
		}
	}
	return used
}

func (s *source) code(span outline.Span) string {
	var words []string
	for i := s.Index(span.Start); i < s.Index(span.End); i++ {
		words = append(words, s.Text(i))
	}
	return strings.Join(words, " ")
}

func (s *source) mentions(span outline.Span, word string) bool {
	return slices.ContainsFunc(s.List[s.Index(span.Start):s.Index(span.End)], func(t lex.Token) bool { return t.Is(s.Src, strings.TrimPrefix(word, "#")) })
}

// uses reports whether some code has one of the names as a variable.
func (s *source) uses(span outline.Span, names ...string) bool {
	for i, end := s.Index(span.Start), s.Index(span.End); i < end; i++ {
		if isVariable(s.Tokens, i) && slices.Contains(names, s.Text(i)) {
			return true
		}
	}
	return false
}

func isVariable(t *outline.Tokens, i int) bool { return t.IsWord(i) && !t.Is(i-1, ".", "?.") }

func (s *source) isModule() bool {
	return len(s.imports) > 0 || len(lang.Summarize(s.path, s.Src).Exports) > 0
}

func (s *source) exports(name string) bool {
	f, _ := s.function(name)
	return s.Is(s.Index(f.Start)-1, "default") || slices.Contains(lang.Summarize(s.path, s.Src).Exports, name)
}

func (s *source) exportsBeyond(other *source) []string {
	had := lang.Summarize(other.path, other.Src).Exports
	return slices.DeleteFunc(lang.Summarize(s.path, s.Src).Exports, func(name string) bool { return slices.Contains(had, name) })
}

// reexports counts the modules whose every export is its own too.
func (s *source) reexports() (n int) {
	for i := 0; i < s.Len(); i = s.Next(i) {
		if s.Are(i, "export", "*", "from") {
			n++
		}
	}
	return n
}
