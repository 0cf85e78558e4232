package repair

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// causesOf returns the changed files that no longer have a name which an error mentions, or that were called that and are gone.
func causesOf(d diagnostic.Diagnostic, changes []diff.File) (paths []string) {
	names := namesIn(d)
	for _, f := range changes {
		lost := func(name string) bool {
			if f.After == nil { // Its content may have moved, but its name has gone.
				stem := pathname.Stem(f.Path)
				return name == stem || name == path.Base(path.Dir(f.Path)) && strings.Contains(d.Message, "import")
			}
			word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
			return word.Match(f.Before) && !word.Match(f.After)
		}
		if slices.ContainsFunc(names, lost) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// namesIn returns the names that an error mentions, and not the message's own words.
// Go quotes none, and puts them first or after a colon or a dot.
func namesIn(d diagnostic.Diagnostic) []string {
	return prompt.Names(strings.Join(nameInMessage().FindAllString(d.Message, -1), " "))
}

var nameInMessage = lazy.Regexp("'[^'\n]*'|\"[^\"\n]*\"|`[^`\n]*`|\\S*\\w[./]\\w\\S*|undefined: [\\w.]+|^\\w+ (is|undefined)")

// nearAnEdit reports whether an error is on a line that has changed, or mentions a word on a line that its file has lost.
func nearAnEdit(d diagnostic.Diagnostic, changes []diff.File) bool {
	i := diff.Index(changes, d.File)
	if i < 0 {
		return false
	}
	before, after := diff.Shown(changes[i].Before), diff.Shown(changes[i].After)
	mentioned := namesIn(d)
	return slices.ContainsFunc(diff.Lines(before, after), func(s diff.Span) bool {
		removed := prompt.Names(strings.Join(before[s.Start:s.End], " "))
		return s.ReplStart < d.Line && d.Line <= s.ReplEnd || slices.ContainsFunc(removed, func(name string) bool { return slices.Contains(mentioned, name) })
	})
}
