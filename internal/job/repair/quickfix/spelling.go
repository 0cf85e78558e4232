package quickfix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// mostGuesses is how many of one rule's guesses the tool is asked about.
const mostGuesses = 5

// undoTypo puts back the name that was there, if what the developer wrote over it is nearly the same.
func (r *repair) undoTypo() {
	for _, swap := range r.history.swaps {
		inLead := slices.ContainsFunc(r.lead, func(c complaint) bool { return c.File == swap.file })
		if !isNear(swap.from, swap.to) || !inLead && !mentions(r.lead, swap.from) && !mentions(r.lead, swap.to) {
			continue
		}
		s := r.now.source(swap.file)
		fix := candidate{summary: fmt.Sprintf("Change %s back to %s", swap.to, swap.from)}
		fix.draft = r.substitute(r.now.edited([]edit{s.replace(swap.at, swap.at, swap.from)}), substitution{from: swap.to, to: swap.from})
		// A name that makes sense may be one that they are about to import or declare.
		if fix.settled = r.now.vocabulary().looksMistyped(swap.to, swap.from); !fix.settled {
			fix.doubt = mayBeMeant(swap.to)
		}
		if r.offer(fix) {
			return
		}
	}
}

func mayBeMeant(name string) string { return name + " may be meant, and not yet declared" }

// correctSpelling tries the known names that are nearly an unknown one.
func (r *repair) correctSpelling() {
	for _, c := range byName(r.lead) {
		names, found := r.nearNames(c), false
		for n, name := range names {
			if found && distance(c.name, name) > distance(c.name, names[0]) {
				break
			}
			if n == mostGuesses {
				for i := range r.passed {
					r.passed[i].doubt = cmp.Or(r.passed[i].doubt, "many names are as close to "+c.name)
				}
				break
			}
			for _, fix := range r.reconcile(c, name) {
				found = r.offer(fix) || found
			}
		}
	}
}

// reconcile returns the ways to make an unknown name and a known one the same, likeliest first.
func (r *repair) reconcile(c complaint, known string) []candidate {
	vocabulary := r.now.vocabulary()
	isTypo := vocabulary.looksMistyped(c.name, known)
	fix := candidate{summary: fmt.Sprintf("Change %s to %s", c.name, known), draft: r.substitute(r.now, substitution{from: c.name, to: known})}
	if own, alone := r.onlyDeclaration("", c.name, known); alone && c.kind == unimplemented {
		fix = own
	}
	switch {
	case r.history.removed(c.name):
		fix.doubt = c.name + " was declared until your change"
	case !isTypo || len(known) < shortestName:
		fix.doubt = mayBeMeant(c.name)
	}
	// If nothing uses the known name, the typo may be in its declaration.
	home := ""
	if c.kind == unknownName {
		home = c.File
	}
	declared, unused := r.onlyDeclaration(home, known, c.name)
	if !unused || !isNear(c.name, known) || !vocabulary.looksMistyped(known, c.name) && vocabulary.names[c.name] <= vocabulary.names[known] {
		return []candidate{fix}
	}
	declared.doubt = fmt.Sprintf("either %s or %s may be the typo", known, c.name)
	if fix.doubt = declared.doubt; isTypo {
		return []candidate{fix, declared}
	}
	return []candidate{declared, fix}
}

// nearNames lists what an unknown name may stand for, likeliest first.
func (r *repair) nearNames(c complaint) []string {
	s := r.now.source(c.File)
	at := s.Index(s.locate(c))
	scores := map[string]int{}
	consider := func(name string, points int) {
		if isNear(c.name, name) || name == c.hint && r.history.isKnown() {
			scores[name] = max(scores[name], points+4*score(name == c.hint))
		}
	}
	if c.hint != "" {
		consider(c.hint, 0)
	}
	for _, name := range strings.Fields(s.lang.builtins) {
		if c.kind == unknownName {
			consider(name, 1)
		}
	}
	files := append([]string{c.File}, r.now.filesOf(s.lang.unit(c.File))...)
	st, imported := s.importAt(at)
	if c.kind != unknownName || slices.ContainsFunc(s.imports, func(st statement) bool { return s.Is(st.last, "*") }) {
		files = nil
		for name := range r.now.vocabulary().names {
			if isNear(c.name, name) {
				files = append(files, r.now.mentioning(name)...)
			}
		}
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		other := r.now.source(file)
		for i := range other.Len() {
			if name := other.Text(i); other.IsWord(i) && isNear(c.name, name) {
				d, declared := other.declarationAt(i)
				if c.kind == unknownName && (other.isMember(i) || file != c.File && !d.top) {
					continue
				}
				sameRole := other.isMember(i) && s.isMember(at) || declared && (d.owner != "" || d.top || !imported && !s.isMember(at))
				sameOwner := other.isMember(i) && other.Text(i-2) == s.Text(at-2)
				if imported && r.now.provider(r.now.resolve(c.File, st.module), name) != "" {
					consider(name, 6)
				}
				const nearby = 200 // tokens
				consider(name, score(sameRole, sameOwner, file == c.File, file == c.File && max(i-at, at-i) < nearby, other.Text(i+1) == s.Text(at+1)))
			}
		}
	}
	if c.kind == unknownMember && len(scores) == 0 { // It may be a library's.
		for _, name := range r.now.vocabulary().respellings(c.name) {
			consider(name, 0)
		}
	}
	// A dropped or swapped letter is a likelier slip than a wrong first one.
	rank := func(name string) int { return scores[name] + score(name[0] == c.name[0]) - 10*distance(c.name, name) }
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(rank(b)-rank(a), cmp.Compare(a, b)) })
}

// onlyDeclaration returns the fix that respells a new declaration, if nothing uses it. Only home is searched, if the name is in it.
func (r *repair) onlyDeclaration(home, name, to string) (fix candidate, ok bool) {
	files := r.now.mentioning(name)
	if slices.Contains(files, home) {
		files = []string{home}
	}
	for _, file := range files {
		s := r.now.source(file)
		for _, i := range s.occurrences(name) {
			_, declared := s.declarationAt(i)
			isOld := r.history.isKnown() && len(r.history.before(file).occurrences(name)) > 0
			if ok || isOld || !declared && !s.Is(i-1, "as", "import", "<") {
				return fix, false
			}
			fix, ok = r.renameDeclaration(file, i, to), true
			fix.watch = r.now.mentioning(name)
		}
	}
	return fix, ok
}
