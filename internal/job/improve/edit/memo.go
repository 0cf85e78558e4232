package edit

import (
	"bytes"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/diff"
)

// wrapped is a component that had React's memo around it.
type wrapped struct {
	// at is where it starts once that is gone.
	at int
	// comparison is memo's second argument, or "".
	comparison string
}

// WithoutMemo takes React's memo off a file's components, so that the same function is run on both sides of an edit.
func WithoutMemo(f diff.File) (before, after []byte) {
	after, _ = undoRenames(f)
	before, _ = unwrap(f.Path, f.Before)
	after, _ = unwrap(f.Path, after)
	return before, after
}

// undoRenames gives a component its name back where the edit moved that to a memo: "const Row = memo(PlainRow)".
// It returns the new version without those lines, and each such memo's comparison by the component's name.
func undoRenames(f diff.File) (after []byte, memos map[string]string) {
	after, memos = f.After, map[string]string{}
	if !lang.Of(f.Path).IsScript() || !bytes.Contains(after, []byte("memo")) {
		return after, memos
	}
	t, had := split(f.Path, after), namesIn(split(f.Path, f.Before))
	for i, names := 0, namesIn(t); i < t.Len(); i = t.Next(i) {
		open := memoCallAt(t, names, i)
		name, inner := t.Text(i-2), t.Text(open+1)
		if open < 0 || !t.Is(i-3, "const") || !t.Is(open+2, ",", ")") || had[name] != declared || had[inner] != "" {
			continue
		}
		own, first, last := soleOtherUse(t, open+1), i-3, t.Partner(open)
		if own > i || !t.Is(own-1, "const", "function") || t.Around(own) >= 0 || t.Is(own-2, "export", "default", "async", "=") {
			continue
		}
		if t.Is(first-1, "export") {
			first--
		}
		if t.Is(last+1, ";") {
			last++
		}
		head := string(after[t.At(first).Start:t.At(i-3).Start]) + t.Text(own-1) + " " + name
		f.After = slices.Concat(after[:t.At(own-1).Start], []byte(head), after[t.At(own).End:t.At(first).Start], after[t.At(last).End:])
		after, memos = undoRenames(f)
		memos[name] = comparisonOf(t, open)
		break
	}
	return after, memos
}

// soleOtherUse returns the one other token that names the same variable, or -1 if there are more or none.
func soleOtherUse(t *outline.Tokens, use int) int {
	found := -1
	for i := range t.Len() {
		if i != use && isVariable(t, i) && t.Is(i, t.Text(use)) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// firstArgumentEnd returns the "," or ")" after a call's first argument.
func firstArgumentEnd(t *outline.Tokens, open int) int {
	end := open + 1
	for end < t.Partner(open) && !t.Is(end, ",") {
		end = t.Next(end)
	}
	return end
}

// comparisonOf returns memo's second argument, or "".
func comparisonOf(t *outline.Tokens, open int) string {
	if end := firstArgumentEnd(t, open); end+1 < t.Partner(open) {
		return strings.Join(strings.Fields(t.Between(end+1, t.Partner(open)-1)), " ")
	}
	return ""
}

func unwrap(path string, src []byte) ([]byte, []wrapped) {
	if !lang.Of(path).IsScript() || !bytes.Contains(src, []byte("memo")) {
		return src, nil
	}
	t, done := split(path, src), 0
	names := namesIn(t)
	var out []byte
	var all []wrapped
	for i := 0; i < t.Len(); i = t.Next(i) {
		open := memoCallAt(t, names, i)
		if open < 0 {
			continue
		}
		out = append(out, src[done:t.At(i).Start]...)
		all = append(all, wrapped{at: len(out), comparison: comparisonOf(t, open)})
		out, done = append(out, t.Between(open+1, firstArgumentEnd(t, open)-1)...), t.At(t.Partner(open)).End
	}
	return append(out, src[done:]...), all
}

// memoCallAt returns the "(" of a call of memo that starts at a token and is assigned or exported, or else -1.
func memoCallAt(t *outline.Tokens, names map[string]string, i int) int {
	module, imported, _ := strings.Cut(names[t.Text(i)], " ")
	last := i
	switch {
	case !t.Is(i-1, "=", "default") || !slices.Contains([]string{"react", "preact/compat"}, module):
		return -1
	case t.Are(i+1, ".", "memo"):
		last += 2
	case imported != "memo":
		return -1
	}
	if open := t.AfterAngles(last + 1); t.Is(open, "(") && t.Partner(open) > open+1 {
		return open
	}
	return -1
}

// memosByFunction finds the function in each memo, which is either written there or named there.
func (s *source) memosByFunction(all []wrapped) map[string]string {
	memos := map[string]string{}
	for _, w := range all {
		next := slices.IndexFunc(s.units, func(f outline.Function) bool { return f.Start >= w.at })
		if f, named := s.function(s.Text(s.Index(w.at))); named {
			memos[f.Name] = w.comparison
		} else if next >= 0 {
			memos[s.units[next].Name] = w.comparison
		}
	}
	return memos
}

// memoChange says what a person should know about a change to the memo around a function, or returns "".
func memoChange(before, after map[string]string, name string) string {
	was, had := before[name]
	switch now, has := after[name]; {
	case had == has && was == now:
		return ""
	case !has:
		return "without memo, " + name + " renders whenever its parent does"
	case now != "":
		return "memo's own comparison now decides when " + name + " renders, and that was not run"
	}
	return "with memo, " + name + " no longer renders for a prop that is changed in place, or a value that it reads from outside"
}

var mutators = strings.Fields("add delete clear set push pop shift unshift splice sort reverse fill")

// keptAndChanged says so if an edit has useMemo keep a value that the function changes in place. Each render used to start afresh.
func (c change) keptAndChanged(was, now outline.Function) string {
	s := c.after
	for i, end := s.Index(now.Start), s.Index(now.End); i < end; i++ {
		isKept := s.IsWord(i) && (s.Are(i+1, "=", "useMemo") || s.Are(i+1, "=", "React", ".", "useMemo"))
		if !isKept || strings.Contains(c.before.code(was.Span), " "+s.code(outline.Span{Start: s.At(i).Start, End: s.At(i + 2).End})+" ") {
			continue
		}
		for use := s.ExpressionEnd(i+2) + 1; use < end; use++ {
			if !isVariable(s.Tokens, use) || !s.Is(use, s.Text(i)) {
				continue
			}
			calls := s.Is(use+1, ".", "?.") && s.Is(use+2, mutators...) && s.Is(use+3, "(")
			assigns := s.Is(use+1, ".") && s.Is(use+3, "=") || s.Is(use+1, "[") && s.Is(s.Next(use+1), "=")
			if calls || assigns {
				return was.Name + " changes " + s.Text(i) + " in place, and with useMemo the change outlasts a render"
			}
		}
	}
	return ""
}

var outsideState = strings.Fields("window document location navigator localStorage sessionStorage")

// keptFromOutside says so if an edit has a hook keep what each render used to read from outside React.
// Nothing changes that between the renders of a run, so the two versions look the same there.
func (c change) keptFromOutside(was, now outline.Function) string {
	had := c.before.keptReads(was)
	for _, name := range c.after.keptReads(now) {
		if i := slices.Index(had, name); i >= 0 {
			had = slices.Delete(had, i, i+1)
		} else {
			return was.Name + " now keeps what it got from " + name + ", and a later render will not see it change"
		}
	}
	return ""
}

// keptReads lists what a function's hooks keep that no prop or state decides: the browser's state, or a call that is given no variable.
func (s *source) keptReads(f outline.Function) (names []string) {
	for hook, end := s.Index(f.Start), s.Index(f.End); hook < end; hook++ {
		open := s.AfterAngles(hook + 1)
		if !s.Is(hook, "useMemo", "useState", "useRef") || !s.Is(open, "(") {
			continue
		}
		for i := open + 1; i < s.Partner(open); i++ {
			initializer := i == open+1 && s.Is(i+1, ",", ")") && !s.Is(hook, "useRef")
			ownOrImported := s.names[s.Text(i)] != "" && !s.Is(i-1, "new")
			if isVariable(s.Tokens, i) && (s.Is(i, outsideState...) || ownOrImported && (initializer || s.isCalledWithConstants(i))) {
				names = append(names, s.Text(i))
			}
		}
	}
	return names
}

// isCalledWithConstants reports whether a name starts a call such as "load()" or "store.get('theme')".
func (s *source) isCalledWithConstants(name int) bool {
	open := name + 1
	for s.Is(open, ".", "?.") && s.IsWord(open+1) {
		open += 2
	}
	for i := open + 1; s.Is(open, "(") && i < s.Partner(open); i++ {
		if isVariable(s.Tokens, i) && s.names[s.Text(i)] == "" && !s.Is(i, "true", "false", "null", "undefined") {
			return false
		}
	}
	return s.Is(open, "(")
}
