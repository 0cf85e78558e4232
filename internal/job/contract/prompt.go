package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/model/prompt"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
	"mechanic/internal/tree/files"
)

// The prompt's limits, in bytes: for the change, the contract around it, and the code.
const changeRoom, sectionRoom, codeRoom = 4000, 1200, 6000

func (d *drift) brief(s scope, e evidence) prompt.Brief {
	var text strings.Builder
	if len(d.Lines) > 0 {
		fmt.Fprintf(&text, "The contract %s changed. Update the files below to match it.\n", d.group.consumes)
		text.WriteString(d.goals(false) + "\nWhat changed (- before, + after):\n" + d.changes())
	} else {
		fmt.Fprintf(&text, "The files below fail their check against the contract %s. Update them to match it.\n%s", d.group.consumes, d.goals(false))
	}
	if section := d.contract.Section(d.group.nodes[0].ContractPath, sectionRoom); section != "" {
		text.WriteString("\nThe contract now:\n" + fence.Code("", section))
	}
	text.WriteString(s.howToCreate())
	brief := prompt.Brief{Room: codeRoom, Places: func(files map[string][]byte) []prompt.Place { return d.places(s, e, files) }}
	if e.Typed {
		text.WriteString(e.errorsIn(s))
		brief.Changes = diff.Unified(e.regenerated)
	}
	brief.Task = text.String()
	if len(s.Editable) == 1 {
		brief.Main = s.Editable[0]
	}
	if len(d.Lines) > 0 {
		brief.Lead = d.lead()
	}
	terms, changed := d.names()
	for _, path := range s.files() {
		f := prompt.File{Path: path, Terms: terms, Needs: changed}
		for _, at := range e.Errors {
			if at.File == path && (e.Typed || slices.Contains(s.more, path)) { // otherwise the prompt stays the same, for the server's cache
				f.Lines = append(f.Lines, at.Line)
			}
		}
		brief.Files = append(brief.Files, f)
	}
	slices.SortStableFunc(brief.Files, func(a, b prompt.File) int { return min(len(b.Lines), 1) - min(len(a.Lines), 1) })
	return brief
}

// lead tells a small model of the change, before it is shown a span.
func (d *drift) lead() string {
	return fmt.Sprintf("The contract has changed: `%.400s`.\n", strings.Join(d.Lines, "; "))
}

// errorsIn lists what the compiler has said of the files that may be edited.
func (e evidence) errorsIn(s scope) string {
	const most = 30
	var lines []string
	for _, at := range e.Errors {
		if s.mayEdit(at.File) && len(lines) < most {
			lines = append(lines, fmt.Sprintf("%s:%d: %.200s", at.File, at.Line, at.Message))
		}
	}
	if lines == nil {
		return "\nThe generated code is rewritten for you.\n"
	}
	return "\nThe generated code is rewritten for you. These errors remain:\n" + fence.Code("", strings.Join(lines, "\n"))
}

// howToCreate tells the model where it may add a file, if anywhere, and what a new migration follows.
func (s scope) howToCreate() string {
	globs := slices.DeleteFunc(slices.Clone(s.patterns), func(pattern string) bool { return !files.IsGlob(pattern) })
	if len(globs) == 0 {
		return ""
	}
	text := "\nTo create a file, give its path and an empty SEARCH. Its path must match " + strings.Join(globs, " or ") + ".\n"
	if last := lastMigration(s.Editable); last != "" {
		text += "Never edit a migration. Add one that follows " + last + ".\n"
	}
	return text
}

// names returns what to look for in the code, and which of those names have changed. The
// diff's other words come last: for a new enum value they are the only clue.
func (d *drift) names() (terms, changed []string) {
	const most = 32
	lines := strings.Join(d.Lines[:min(len(d.Lines), most)], " ")
	changed = slices.DeleteFunc(slices.Clone(d.Terms), func(term string) bool { return !strings.Contains(lines, term) })
	terms = slices.Clone(d.Terms)
	for _, word := range prompt.Names(lines) {
		if len(terms) < most && !slices.Contains(terms, word) {
			terms = append(terms, word)
		}
	}
	return terms, changed
}

// detail is what a person is shown.
func (d *drift) detail() string {
	if len(d.Lines) == 0 {
		return fence.Code("", d.failure) + "\n" + d.goals(true)
	}
	return d.changes() + "\n" + d.goals(true)
}

func (d *drift) goals(markdown bool) (text string) {
	for _, n := range d.group.nodes {
		if n.Goal != "" && markdown {
			text += fmt.Sprintf("**%s** · %s\n\n", cmp.Or(n.Project, "Goal"), n.Goal)
		} else if n.Goal != "" {
			text += fmt.Sprintf("Goal of %s: %s\n", cmp.Or(n.Project, n.ID), n.Goal)
		}
	}
	return text
}

func (d *drift) changes() string {
	shown, size := 0, 0
	for ; shown < len(d.Lines) && size < changeRoom; shown++ {
		size += len(d.Lines[shown]) + 1
	}
	text := strings.Join(d.Lines[:shown], "\n")
	if shown < len(d.Lines) {
		text += fmt.Sprintf("\n… and %d more lines", len(d.Lines)-shown)
	}
	return fence.Code("diff", text)
}
