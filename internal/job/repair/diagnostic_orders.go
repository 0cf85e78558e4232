package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/loose"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// A small model that is given a type error writes the code back as it was, or makes up the function. It does
// follow an exact order, and the developer's change to a definition often says what that order is.

// brokenUse is a line with an error.
type brokenUse struct {
	*loose.File
	path       string
	line       int // counted from 1
	start, end int // of that line
}

// ordersAt returns spans with an exact order for a line, if it calls a function whose signature has changed.
func ordersAt(path string, src []byte, line int, changes []diff.File) []reply.Span {
	u := brokenUse{File: loose.Parse(path, src), path: path, line: line, start: loose.StartOfLine(src, line), end: loose.StartOfLine(src, line+1)}
	for _, call := range callee().FindAllSubmatchIndex(src[u.start:u.end], -1) {
		name := string(src[u.start+call[2] : u.start+call[3]])
		if was, now, changed := changedSignature(name, changes); changed {
			return slices.Concat(u.forResults(name, was, now), u.forArguments(name, u.start+call[1]-1, was, now))
		}
	}
	return nil
}

var (
	callee    = lazy.Regexp(`([\pL_$][\pL\d_$]*)\(`)
	firstName = lazy.Regexp(`[\pL_$][\pL\d_$]*`)
)

// signature has a function's parameters, without their defaults, and in Go its results.
type signature struct{ parameters, results []string }

// changedSignature returns how a function was declared and how it is now, if they differ.
func changedSignature(name string, changes []diff.File) (was, now signature, changed bool) {
	declaration := regexp.MustCompile(`(?:\b(?:function|def|func|const) |\bfunc \([^)\n]*\) )` + regexp.QuoteMeta(name) + `(?: = (?:async )?)? ?(?:<[^(\n]*>|\[[^(\n]*\])?\(`)
	for _, f := range changes {
		before, after := declaration.FindAllIndex(f.Before, 2), declaration.FindAllIndex(f.After, 2)
		if len(before) != 1 || len(after) != 1 {
			continue
		}
		was, now = signatureAt(f.Path, f.Before, before[0][1]-1), signatureAt(f.Path, f.After, after[0][1]-1)
		if !slices.Equal(was.parameters, now.parameters) || !slices.Equal(was.results, now.results) {
			return was, now, true
		}
	}
	return was, now, false
}

func signatureAt(path string, src []byte, open int) (s signature) {
	f := loose.Parse(path, src)
	parameters, end := itemsAt(f, open)
	depth := 0 // of type arguments, whose commas separate no parameters
	for _, p := range parameters {
		if declared, _, _ := strings.Cut(p, "="); depth <= 0 && declared != "self" && declared != "cls" {
			s.parameters = append(s.parameters, strings.TrimSpace(declared))
		}
		depth += strings.Count(p, "<") - strings.Count(p, "<-") - strings.Count(p, ">") + strings.Count(p, "=>")
	}
	if !strings.HasSuffix(path, ".go") {
		return s
	}
	if rest, _, _ := strings.Cut(string(src[end:]), " {"); strings.HasPrefix(rest, " (") {
		s.results, _ = itemsAt(f, end+1)
	} else if rest != "" {
		s.results = []string{strings.TrimSpace(rest)}
	}
	return s
}

// itemsAt returns what commas separate in the brackets that open at an offset, and where those end.
func itemsAt(f *loose.File, open int) (items []string, end int) {
	brackets := f.At(open)
	if brackets.Kind != loose.Brackets {
		return nil, open
	}
	nodes := brackets.Children
	if len(nodes) == 1 && nodes[0].Kind == loose.Commas {
		nodes = nodes[0].Children
	}
	for _, n := range nodes {
		items = append(items, f.Text(n))
	}
	return items, brackets.End
}

// forResults has the results that a Go function has gained left unused, unless one is an error.
func (u brokenUse) forResults(name string, was, now signature) []reply.Span {
	assigned := regexp.MustCompile(`([\w.]+)( :?= [\w.]*` + regexp.QuoteMeta(name) + `)\(`).FindSubmatch(u.Src[u.start:u.end])
	if assigned == nil || len(now.results) <= len(was.results) || !slices.Equal(now.results[:len(was.results)], was.results) {
		return nil
	}
	gained := now.results[len(was.results):]
	if slices.ContainsFunc(gained, func(result string) bool { return strings.HasSuffix(result, "error") }) {
		return nil
	}
	// Without the function's name in it, the order is too short for the model to find its place.
	variable, call := string(assigned[1]), string(assigned[2])
	return u.replace(u.start, u.start, variable+call, variable+strings.Repeat(", _", len(gained))+call)
}

// forArguments has a call drop the arguments whose parameters are gone, and give each new
// parameter the value of that name which the code around it uses.
func (u brokenUse) forArguments(name string, open int, was, now signature) []reply.Span {
	given, end := itemsAt(u.File, open)
	call := name + string(u.Src[open:end])
	// A string may be a secret that only its file shows to be one, and a keyword or a spread has no fixed place.
	if len(given) != len(was.parameters) || slices.Equal(was.parameters, now.parameters) || strings.ContainsAny(call, "\"'`=*\n") || strings.Contains(call, "...") {
		return nil
	}
	var arguments []string
	for _, parameter := range now.parameters {
		if i := slices.Index(was.parameters, parameter); i >= 0 {
			arguments = append(arguments, given[i])
		} else if value := u.valueNamed(firstName().FindString(parameter)); value != "" && !slices.Contains(given, value) {
			arguments = append(arguments, value)
		} else {
			return nil
		}
	}
	return u.replace(open, end, call, name+"("+strings.Join(arguments, ", ")+")")
}

// valueNamed returns the variable or field of a name that the enclosing code uses, if there is just one.
func (u brokenUse) valueNamed(name string) string {
	around := prompt.Around(u.path, u.Src, u.line)
	if around == nil || name == "" {
		return ""
	}
	uses := regexp.MustCompile(`\b(?:\w+\.)*`+regexp.QuoteMeta(name)+`\b`).FindAllString(around[len(around)-1].Text(u.Src), -1)
	if uses = slices.Compact(uses); len(uses) != 1 {
		return ""
	}
	return uses[0]
}

// replace asks for some text in the place of another, on the lines of a range, and takes no other change.
func (u brokenUse) replace(start, end int, old, text string) []reply.Span {
	span, fits := prompt.Lines(u.path, u.Src, start, end)
	if !fits {
		return nil
	}
	withoutSpace := func(code string) string { return strings.Join(strings.Fields(code), "") }
	span.Wanted = func(removed, added string) bool {
		return strings.Contains(withoutSpace(old), withoutSpace(removed)) && strings.Contains(withoutSpace(text), withoutSpace(added))
	}
	first, second := span, span
	first.Task = fmt.Sprintf("Replace `%s` with `%s` in the code above.", old, text)
	second.Task = fmt.Sprintf("In the code above, change `%s` to `%s`.", old, text)
	return []reply.Span{first, second}
}
