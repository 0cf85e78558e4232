package edit

import (
	"bytes"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
)

// wrapped is a component that had React's memo around it.
type wrapped struct {
	// at is where it starts once that is gone.
	at int
	// comparison is memo's second argument, or "".
	comparison string
}

// WithoutMemo takes React's memo off a file's components, so that the same function is run on both sides of an edit.
func WithoutMemo(path string, src []byte) []byte {
	src, _ = unwrap(path, src)
	return src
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
		end := open + 1
		for end < t.Partner(open) && !t.Is(end, ",") {
			end = t.Next(end)
		}
		out = append(out, src[done:t.At(i).Start]...)
		w := wrapped{at: len(out)}
		if end+1 < t.Partner(open) {
			w.comparison = strings.Join(strings.Fields(t.Between(end+1, t.Partner(open)-1)), " ")
		}
		out, done = append(out, t.Between(open+1, end-1)...), t.At(t.Partner(open)).End
		all = append(all, w)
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
