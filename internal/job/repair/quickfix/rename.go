package quickfix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/text/words"
)

// followRenames carries the developer's rename of a declaration through to its users.
func (r *repair) followRenames() {
	for _, rn := range r.history.renames {
		// An overload that is left behind gets an error which names nothing.
		atHome := rn.certain && slices.ContainsFunc(r.lead, func(c complaint) bool { return c.File == rn.file && c.kind == other })
		if !atHome && !mentions(r.lead, rn.from) && !mentions(r.lead, rn.name) {
			continue
		}
		if !rn.mayBeSlip() {
			if r.carry(rn, "") {
				return
			}
			continue
		}
		doubt := fmt.Sprintf("%s may be a new name for %s, or a typo", rn.name, rn.from)
		restore := r.renameDeclaration(rn.file, rn.at, rn.from)
		restore.doubt = doubt
		if !r.history.isDeliberate(rn) {
			r.offer(restore)
		}
		r.carry(rn, doubt)
		if len(r.passed) > 0 {
			r.passed[0].settled = true
			return
		}
	}
}

// isDeliberate reports whether a rename must not be undone.
func (h *history) isDeliberate(rn rename) bool {
	mixesCases := strings.Contains(strings.Trim(rn.name, "_"), "_") && !isUpper(rn.name) && rn.name != strings.ToLower(rn.name)
	meant := slices.Equal(words.Split(rn.from), words.Split(rn.name)) && !mixesCases || slices.Contains([]string{"s", "2", "_"}, strings.Replace(rn.name, rn.from, "", 1))
	return !rn.mayBeSlip() || meant || h.now.vocabulary().looksMistyped(rn.from, rn.name) && !h.now.vocabulary().looksMistyped(rn.name, rn.from)
}

func (r *repair) renameDeclaration(file string, at int, name string) candidate {
	s := r.now.source(file)
	return candidate{
		summary: fmt.Sprintf("Correct the declaration of %s to %s", s.Text(at), name),
		draft:   r.now.edited([]edit{s.replace(at, at, name)}),
	}
}

// renamed returns a tree with a rename's users following it, and the files that it may reach.
func (r *repair) renamed(t *tree, rn rename) (draft *tree, watch []string) {
	sub := substitution{from: rn.from, to: rn.name, renamed: true, watch: []string{rn.file}}
	switch {
	case rn.top:
		sub.watch = append(t.mentioning(rn.from), rn.file)
		t = renameImporters(t, rn, sub)
	case rn.owner != "":
		sub.watch = append(t.mentioning(rn.from), rn.file)
		t = t.edited(renameOverrides(t, rn, sub))
	}
	return r.substitute(t, sub), sub.watch
}

// carry offers the rest of a rename, and reports whether it passes.
func (r *repair) carry(rn rename, doubt string) bool {
	c := candidate{summary: fmt.Sprintf("Follow the rename of %s to %s", rn.from, rn.name), settled: rn.certain && doubt == "", doubt: doubt}
	if c.draft, c.watch = r.renamed(r.now, rn); c.draft == nil {
		return false
	}
	if !rn.certain {
		c.doubt = cmp.Or(doubt, fmt.Sprintf("%s may not be %s under a new name", rn.name, rn.from))
	}
	if rn.owner != "" {
		return r.offerMemberRename(c, rn)
	}
	c.doubt = cmp.Or(c.doubt, r.captured(c.draft, rn))
	return r.offer(r.withOtherRenames(c))
}

// captured is the doubt that a renamed use now means another variable of the new name, which the tool cannot tell.
func (r *repair) captured(draft *tree, rn rename) string {
	for _, file := range slices.Sorted(maps.Keys(draft.unsaved)) {
		isRival := func(d declaration) bool {
			return d.name == rn.name && d.owner == "" && !d.listed && (file != rn.file || d.at != rn.at && !d.top)
		}
		if s := draft.source(file); slices.ContainsFunc(s.declarations, isRival) && len(s.uses(rn.name)) > len(r.now.source(file).uses(rn.name)) {
			return fmt.Sprintf("%s has another %s", file, rn.name)
		}
	}
	return ""
}

// withOtherRenames also follows the renames that a candidate brings to light, as when a file and its export both have new names.
func (r *repair) withOtherRenames(c candidate) candidate {
	for _, rn := range r.history.renames {
		if c.draft == nil || !rn.certain || rn.mayBeSlip() {
			continue
		}
		if slices.ContainsFunc(complaints(r.check(c.draft, c.watch).faults), func(f complaint) bool { return f.isOfName() && f.name == rn.from }) {
			draft, watch := r.renamed(c.draft, rn)
			c.draft, c.watch, c.summary = draft, slices.Concat(c.watch, watch), fmt.Sprintf("%s, and of %s to %s", c.summary, rn.from, rn.name)
			if rn.owner != "" {
				c.doubt = cmp.Or(c.doubt, "it renames a type's member as well")
			} else if draft != nil {
				c.doubt = cmp.Or(c.doubt, r.captured(draft, rn))
			}
		}
	}
	return c
}

// renameImporters follows a top-level name through imports. This reaches the files that the tool
// leaves out, and the uses that would otherwise fall to a global of the same name.
func renameImporters(t *tree, rn rename, sub substitution) *tree {
	// As it would be with the old name back, so that each import can be traced.
	s, was := t.source(rn.file), t
	if d, exported := s.export(rn.name); exported {
		was = t.edited([]edit{s.replace(d.at, d.at, rn.from)})
	}
	provides := func(file, module string) bool { return was.provider(was.resolve(file, module), rn.from) == rn.file }
	var overloads, edits []edit
	for _, d := range s.declarations {
		if d.top && d.name == rn.from && s.Is(d.at-1, "function", "def") {
			overloads = append(overloads, s.replace(d.at, d.at, rn.name))
		}
	}
	draft := t.edited(overloads)
	for _, file := range sub.watch {
		s := draft.source(file)
		if s.lang.unit(file) == s.lang.unit(rn.file) && s.variables(rn.from) == 0 && !rn.listed {
			edits = append(edits, s.renameUses(rn.from, rn.name)...)
		}
		for _, st := range s.imports {
			for _, b := range st.bindings {
				if b.name == rn.from && provides(file, st.module) {
					edits = append(edits, s.rebind(st, b, sub)...)
				}
				isModule := b.name == wholeModule && provides(file, st.module) || s.lang == python && provides(file, submodule(st.module, b.name))
				for _, i := range s.selections(b.local) {
					if isModule && s.Is(i, rn.from) && s.variables(b.local) == 0 {
						edits = append(edits, s.replace(i, i, rn.name))
					}
				}
			}
		}
	}
	return draft.edited(edits)
}
