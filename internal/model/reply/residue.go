package reply

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/text/diff"
)

var (
	// locator is how one agent's format says where a block is.
	locator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*:(start|end)_line:\s*\d+\s*$`) })
	// lineNumber is the margin of a numbered listing.
	lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\d+( ?[|│] ?|\t|→|: )`) })
	// editMarker is a line of any format for edits.
	editMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(<{5,}( .*)?|>{5,}( .*)?|[-+<>]{3,} ?(SEARCH|REPLACE).*|:(start|end)_line:.*|\*\*\* (Begin|End) Patch|@@ -\d.* @@.*|<\|\w+\|>|</?(think|tool_call)>)\s*$`)
	})
)

// withoutLocators drops the lines that head one side of a block in that format.
func withoutLocators(lines []string) []string {
	n := 0
	for n < len(lines) && locator().MatchString(lines[n]) {
		n++
	}
	if n > 0 && n < len(lines) && strings.Trim(lines[n], "- ") == "" && isCode(lines[n]) {
		n++
	}
	return lines[n:]
}

// withoutNumbers drops the line numbers from a block whose SEARCH has one on every line.
func withoutNumbers(search, replace []string) (_, _ []string, numbered bool) {
	if len(search) == 0 || slices.ContainsFunc(search, func(line string) bool { return !lineNumber().MatchString(line) }) {
		return search, replace, false
	}
	strip := func(lines []string) (bare []string) {
		for _, line := range lines {
			bare = append(bare, lineNumber().ReplaceAllString(line, ""))
		}
		return bare
	}
	return strip(search), strip(replace), true
}

// residue refuses a change that would write the reply's own markup into a file that has none.
func residue(files []diff.File) error {
	for _, f := range files {
		if slices.ContainsFunc(diff.Shown(f.After), editMarker().MatchString) && !slices.ContainsFunc(diff.Shown(f.Before), editMarker().MatchString) {
			return errors.New(f.Path + " would have an edit's markers written into it")
		}
	}
	return nil
}
