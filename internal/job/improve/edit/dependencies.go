package edit

import (
	"slices"
	"strings"

	"mechanic/internal/lang/outline"
)

var dependentHooks = strings.Fields("useMemo useCallback useEffect useLayoutEffect")

// staleRead says so if an edit has a hook read a value that its dependency list leaves out, or returns "".
// A run shows that only if an input changes this value and none of those that are listed.
func (c change) staleRead(was, now outline.Function) string {
	had := c.before.unlistedReads(was)
	for _, read := range c.after.unlistedReads(now) {
		if !slices.Contains(had, read) {
			return was.Name + " reads " + read + " in a hook whose dependencies leave it out, so it may go stale"
		}
	}
	return ""
}

func (s *source) unlistedReads(f outline.Function) (reads []string) {
	changing := s.changingNames(f)
	for hook, end := s.Index(f.Start), s.Index(f.End); hook < end; hook++ {
		open := s.AfterAngles(hook + 1)
		if !s.Is(hook, dependentHooks...) || !s.Is(open, "(") {
			continue
		}
		list := firstArgumentEnd(s.Tokens, open) + 1
		if !s.Is(list-1, ",") || !s.Is(list, "[") {
			continue
		}
		listed, own := s.paths(list, s.Partner(list)), s.boundIn(open, list)
		for _, read := range s.paths(open, list) {
			name, _, _ := strings.Cut(read, ".")
			covers := func(dependency string) bool { return strings.HasPrefix(read+".", dependency+".") }
			if changing[name] && !own[name] && !slices.ContainsFunc(listed, covers) {
				reads = append(reads, read)
			}
		}
	}
	return reads
}

// paths lists each variable between two tokens with the members that are read from it, as "issue.title".
func (s *source) paths(from, to int) (all []string) {
	for i := from; i < to; i++ {
		if !isVariable(s.Tokens, i) || s.Is(i-1, "{", ",") && s.Is(i+1, ":") {
			continue
		}
		path := s.Text(i)
		for ; s.Is(i+1, ".", "?.") && s.IsWord(i+2); i += 2 {
			path += "." + s.Text(i+2)
		}
		all = append(all, path)
	}
	return all
}

// changingNames are a function's parameters and own variables, less the refs and setters that React keeps the same.
func (s *source) changingNames(f outline.Function) map[string]bool {
	names, body := map[string]bool{}, s.Partner(s.Index(f.End)-1)
	s.bind(names, s.Index(f.Parameters.Start), s.Index(f.Parameters.End))
	for i := body + 1; s.Is(body, "{") && i < s.Partner(body); i = s.Next(i) {
		if !s.Is(i, "const", "let", "var", "function") {
			continue
		}
		first, end := i+1, s.Next(i+1)
		hook := end + 1
		if s.Is(hook, "React") {
			hook += 2
		}
		switch {
		case s.Is(hook, "useRef"):
			end = first
		case s.Is(hook, "useState", "useReducer") && s.Is(first, "["):
			end = first + 2
		}
		s.bind(names, first, end)
	}
	return names
}

// boundIn returns the parameters and variables that are declared between two tokens.
func (s *source) boundIn(from, to int) map[string]bool {
	names := map[string]bool{}
	for i := from; i < to; i++ {
		if s.Is(i-1, "const", "let", "var") || s.Is(s.Next(i), "=>") && !s.Is(i, ")") {
			s.bind(names, i, s.Next(i))
		}
	}
	return names
}

func (s *source) bind(names map[string]bool, from, to int) {
	for i := from; i < to; i++ {
		if s.IsWord(i) && !s.Is(i-1, "=", ".") && (!s.Is(i+1, ":") || !s.Is(s.Around(i), "{") || s.Around(i) < from) {
			names[s.Text(i)] = true
		}
	}
}
