package quickfix

import (
	"cmp"
	"fmt"
	"slices"

	"mechanic/internal/text/words"
)

// renameOverrides renames a member where its type and that type's heirs declare it again.
// No tool complains of an override that has stopped being one.
func renameOverrides(t *tree, rn rename, sub substitution) []edit {
	owners := t.related(rn.owner, func(d declaration, family map[string]bool) []string {
		if slices.ContainsFunc(d.bases, func(base string) bool { return family[base] }) {
			return []string{d.name}
		}
		return nil
	})
	// Another file's type of the owner's name is a namesake, but for the methods of a Go type.
	return slices.DeleteFunc(renameMembers(t, sub, owners), func(e edit) bool {
		s := t.source(e.file)
		d, _ := s.declarationAt(s.Index(e.start))
		return d.owner == rn.owner && s.lang.unit(e.file) != s.lang.unit(rn.file)
	})
}

// related returns a type's name and all that link adds to it, given each type that has bases.
func (t *tree) related(name string, link func(d declaration, family map[string]bool) []string) map[string]bool {
	family := map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		for _, file := range t.mentioning(queue[0]) {
			for _, d := range t.source(file).declarations {
				for _, relative := range link(d, family) {
					if !family[relative] {
						family[relative], queue = true, append(queue, relative)
					}
				}
			}
		}
	}
	return family
}

func renameMembers(t *tree, sub substitution, owners map[string]bool) (edits []edit) {
	for _, file := range sub.watch {
		s := t.source(file)
		for _, d := range s.declarations {
			if d.name == sub.from && d.owner != "" && owners[d.owner] {
				edits = append(edits, sub.editAt(s, s.At(d.at).Start, unknownMember)...)
			}
		}
	}
	return edits
}

// offerMemberRename deals with the uses that the tool did not complain of. Each is a namesake, or is on a value
// whose type the tool does not know. To tell which, it renames them all, and sees where the tool objects.
func (r *repair) offerMemberRename(c candidate, rn rename) bool {
	ancestors := r.now.related(rn.owner, func(d declaration, family map[string]bool) []string {
		if family[d.name] {
			return slices.DeleteFunc(slices.Clone(d.bases), func(base string) bool { return len(words.Split(base)) == 0 || !isUpper(base[:1]) })
		}
		return nil
	})
	if slices.ContainsFunc(r.all, func(c complaint) bool { return c.kind == unimplemented && c.name == rn.from }) {
		c.doubt = cmp.Or(c.doubt, "it also renames the member of an interface, and of all that implements it")
	}
	var rest []edit
	hasNamesake := false
	for _, file := range c.watch {
		s := c.draft.source(file)
		for _, i := range s.occurrences(rn.from) {
			if d, declared := s.declarationAt(i); declared && d.owner != "" {
				hasNamesake = true
				if ancestors[d.owner] {
					c.doubt = cmp.Or(c.doubt, fmt.Sprintf("%s still has %s", d.owner, rn.from))
				}
			} else if s.isMember(i) {
				rest = append(rest, s.replace(i, i, rn.name))
			}
		}
	}
	if len(rest) > 0 {
		faults := complaints(r.check(c.draft.edited(rest), c.watch).faults)
		rest = slices.DeleteFunc(rest, func(e edit) bool {
			s := c.draft.source(e.file)
			line := s.line(s.Index(e.start))
			return slices.ContainsFunc(faults, func(f complaint) bool { return f.File == e.file && f.Line <= line && line <= max(f.Line, f.EndLine) })
		})
	}
	if len(rest) == 0 {
		return r.offer(c)
	}
	c.doubt = cmp.Or(c.doubt, fmt.Sprintf("%s uses %s on a value of unknown type", rest[0].file, rn.from))
	wider := c
	wider.summary, wider.draft = c.summary+", on values of unknown type too", c.draft.edited(rest)
	if hasNamesake {
		c, wider = wider, c
	}
	return score(r.offer(wider), r.offer(c)) > 0
}
