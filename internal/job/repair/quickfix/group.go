package quickfix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// Problem is one cause of errors.
type Problem struct {
	// Key stays the same while the cause does.
	Key string
	// Lead is what a fix must end. Along shares its files, and probably follows from it.
	Lead, Along []diagnostic.Diagnostic
}

// Group sorts new diagnostics by cause. No file is in two problems. Where causes share a file, the
// likeliest to explain the others leads, and any that outlasts its fix leads a later problem.
func Group(all []diagnostic.Diagnostic) (problems []Problem) {
	understood := complaints(all)
	causes, together := causesOf(understood), sets{}
	for _, c := range understood {
		together.join(c.File, causes.find(c.cause()))
	}
	groups := map[string][]complaint{}
	for _, c := range understood {
		root := together.find(c.File)
		groups[root] = append(groups[root], c)
	}
	for _, group := range groups {
		first := slices.MinFunc(group, func(a, b complaint) int {
			return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.cause(), b.cause()))
		})
		lead := causes.find(first.cause())
		problem := Problem{Key: diagnostic.ID(lead)}
		for _, c := range group {
			if causes.find(c.cause()) == lead {
				problem.Lead = append(problem.Lead, c.Diagnostic)
			} else {
				problem.Along = append(problem.Along, c.Diagnostic)
			}
		}
		problems = append(problems, problem)
	}
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Lead[0].File, b.Lead[0].File) })
	return problems
}

// cause is the same for complaints of one missing thing, and for one rule's in one file.
func (c complaint) cause() string {
	if c.name == "" {
		return strings.Join([]string{"rule", c.File, c.Tool, cmp.Or(c.Code, c.Message)}, " ")
	}
	return languageOf(c.File).name + " " + c.name
}

// causesOf joins the causes that one change gives rise to.
func causesOf(all []complaint) sets {
	causes, names := sets{}, map[string]complaint{}
	for _, c := range all {
		// A move breaks paths of every spelling, in the importers and in the moved file.
		if c.kind == unknownModule && c.name != c.module {
			causes.join(c.cause(), "~paths "+languageOf(c.File).name)
		}
		if c.isOfName() && len(c.name) >= shortestName {
			names[c.cause()] = c
		}
	}
	// A typo in an import leaves both spellings unknown. Among very many names that is no clue.
	if keys := slices.Collect(maps.Keys(names)); len(keys) <= 200 {
		for i, a := range keys {
			for _, b := range keys[:i] {
				if distance(a, b) == 1 && isImportTypo(all, names[a].name, names[b].name) {
					causes.join(a, b)
				}
			}
		}
	}
	return causes
}

// isImportTypo tells a misspelt import from two like names that are both undefined.
func isImportTypo(all []complaint, a, b string) bool {
	return slices.ContainsFunc(all, func(c complaint) bool { return c.kind == unknownMember && (c.name == a || c.name == b) })
}

// sets is a union-find. Each set is known by its least member, so the order of joins does not matter.
type sets map[string]string

func (s sets) find(member string) string {
	parent, ok := s[member]
	if !ok {
		return member
	}
	s[member] = s.find(parent)
	return s[member]
}

func (s sets) join(a, b string) {
	if a, b = s.find(a), s.find(b); a != b {
		s[max(a, b)] = min(a, b)
	}
}
