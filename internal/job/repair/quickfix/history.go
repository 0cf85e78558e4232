package quickfix

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/text/diff"
)

// history is what the developer has done since the check last passed.
type history struct {
	now, earlier *tree
	// moved gives the new path of each file that has moved, and origin the reverse.
	moved, origin map[string]string
	swaps         []swap
	renames       []rename
}

// swap is one word that the developer has put in place of another.
type swap struct {
	file     string
	from, to string
	was, at  int // tokens, then and now
}

// rename is a declaration under a new name.
type rename struct {
	file string
	from string
	declaration
	// certain means that it is in the same place, and much as it was.
	certain bool
	// once means that the developer has written the new name nowhere else.
	once bool
}

func newHistory(p Project, now *tree) *history {
	buffers := analysis.Buffers{}
	for _, file := range p.Changed {
		buffers[file] = p.Earlier(file)
	}
	h := &history{now: now, earlier: now.with(buffers), moved: map[string]string{}, origin: map[string]string{}}
	h.findMoves()
	for _, file := range slices.Sorted(maps.Keys(buffers)) {
		if languageOf(file) == now.lang && now.read(file) != nil && h.before(file).Len() > 0 {
			h.findSwaps(file)
			h.findRenames(file)
		}
	}
	return h
}

func (h *history) isKnown() bool { return len(h.earlier.unsaved) > 0 }

// before returns a file as it was, wherever it was.
func (h *history) before(file string) *source { return h.earlier.source(cmp.Or(h.origin[file], file)) }

func (h *history) deleted() (files []string) {
	for file, content := range h.earlier.unsaved {
		if content != nil && h.now.read(file) == nil {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// findMoves pairs deleted files with new ones, the most alike first.
func (h *history) findMoves() {
	type pair struct {
		from, to string
		score    float64
	}
	var pairs []pair
	deleted, fields := h.deleted(), map[string][]string{}
	for _, file := range deleted {
		fields[file] = strings.Fields(string(h.earlier.read(file)))
	}
	for _, to := range slices.Sorted(maps.Keys(h.earlier.unsaved)) {
		if h.earlier.read(to) != nil || h.now.read(to) == nil {
			continue
		}
		content := strings.Fields(string(h.now.read(to)))
		for _, from := range deleted {
			if alike := likeness(fields[from], content); alike >= 0.6 && len(content) > 0 && languageOf(from) == languageOf(to) {
				pairs = append(pairs, pair{from, to, alike + likeness(strings.Split(from, "/"), strings.Split(to, "/"))/10})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	folders := map[string]string{}
	for _, p := range pairs {
		if h.moved[p.from] == "" && h.origin[p.to] == "" {
			h.moved[p.from], h.origin[p.to], folders[path.Dir(p.from)] = p.to, p.from, path.Dir(p.to)
		}
	}
	// An empty or much edited file went where the rest of its folder did.
	for _, from := range deleted {
		to := path.Join(folders[path.Dir(from)], path.Base(from))
		if folders[path.Dir(from)] != "" && h.moved[from] == "" && h.origin[to] == "" && h.earlier.read(to) == nil && h.now.read(to) != nil {
			h.moved[from], h.origin[to] = to, from
		}
	}
}

func (s *source) texts() []string {
	texts := make([]string, s.Len())
	for i := range texts {
		texts[i] = s.Text(i)
	}
	return texts
}

func (h *history) findSwaps(file string) {
	was, is := h.before(file), h.now.source(file)
	for _, span := range diff.Lines(was.texts(), is.texts()) {
		for n := range min(span.End-span.Start, span.ReplEnd-span.ReplStart) {
			i, j := span.Start+n, span.ReplStart+n
			if was.IsWord(i) && is.IsWord(j) && was.Text(i-1) == is.Text(j-1) && was.Text(i) != is.Text(j) {
				h.swaps = append(h.swaps, swap{file, was.Text(i), is.Text(j), i, j})
			}
		}
	}
}

// without returns the declarations of a source whose like another has fewer of.
func (s *source) without(other *source) (extra []declaration) {
	type key struct {
		name, owner string
		top         bool
	}
	counts := map[key]int{}
	for _, d := range s.declarations {
		counts[key{d.name, d.owner, d.top}]++
	}
	for _, d := range other.declarations {
		counts[key{d.name, d.owner, d.top}]--
	}
	for _, d := range s.declarations {
		if counts[key{d.name, d.owner, d.top}] > 0 {
			extra = append(extra, d)
		}
	}
	return extra
}

// findRenames pairs the declarations that a file has lost with those that it has gained.
func (h *history) findRenames(file string) {
	was, is := h.before(file), h.now.source(file)
	gained := is.without(was)
	for _, lost := range was.without(is) {
		body := was.body(lost.at)
		for _, d := range gained {
			if d.top != lost.top || d.name == lost.name {
				continue
			}
			inPlace := slices.Contains(h.swaps, swap{file, lost.name, d.name, lost.at, d.at})
			if !inPlace && (len(body) < 10 || d.owner != lost.owner || !d.top && d.owner == "") {
				continue
			}
			before, after := pairsOf(body, lost.name), pairsOf(is.body(d.at), d.name)
			if alike := likeness(before, after); inPlace && alike >= 0.3 || alike >= 0.9 {
				// Most of a short function is its signature, and a caller may not suit one that has changed.
				const short = 60
				same := (alike >= 0.95 || alike >= 0.7 && len(body) > short) && slices.Equal(parametersIn(before), parametersIn(after))
				h.renames = append(h.renames, rename{file, lost.name, d, inPlace && same, len(is.occurrences(d.name)) <= len(was.occurrences(d.name))+1})
			}
		}
	}
	slices.SortStableFunc(h.renames, func(a, b rename) int { return score(b.certain) - score(a.certain) })
}

// parametersIn returns a declaration's pairs of tokens as far as its first closing parenthesis.
func parametersIn(pairs []string) []string {
	return pairs[:slices.IndexFunc(pairs, func(pair string) bool { return strings.HasSuffix(pair, " )") })+1]
}

// pairsOf joins each token to the next, less a declaration's own name. Any two functions share most single tokens.
func pairsOf(tokens []string, name string) (pairs []string) {
	last := ""
	for _, token := range tokens {
		if token != name {
			pairs, last = append(pairs, last+" "+token), token
		}
	}
	return pairs
}

// mayBeSlip reports whether a rename could as well be a typo in the declaration.
func (r rename) mayBeSlip() bool { return r.once && distance(r.from, r.name) == 1 }

// removed reports whether the developer has taken away or renamed a declaration of a name.
func (h *history) removed(name string) bool {
	for file := range h.earlier.unsaved {
		if languageOf(file) == h.now.lang && indexWord(h.earlier.read(file), name, 0) >= 0 {
			lost := h.earlier.source(file).without(h.now.source(cmp.Or(h.moved[file], file)))
			if slices.ContainsFunc(lost, func(d declaration) bool { return d.name == name }) {
				return true
			}
		}
	}
	return false
}

// relocated reports whether a file has gained a declaration that another has lost, much as it was.
func (h *history) relocated(name, to string) bool {
	_, had := h.before(to).export(name)
	d, has := h.now.source(to).export(name)
	if had || !has {
		return false
	}
	for file := range h.earlier.unsaved {
		was := h.earlier.source(file)
		for _, lost := range was.without(h.now.source(file)) {
			if lost.name == name && lost.top && likeness(pairsOf(was.body(lost.at), name), pairsOf(h.now.source(to).body(d.at), name)) >= 0.7 {
				return true
			}
		}
	}
	return false
}
