// Package reply turns a model's reply, in whatever form it came, into changes to files.
package reply

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// NoChanges is how a model says that the files are right as they are.
const NoChanges = "NO_CHANGES_NEEDED"

// block is one SEARCH/REPLACE block.
type block struct {
	above []string // the lines since the last block, which may name its file
	body  []string // everything between the outer markers
	// dividers are the body's "=======" lines. There are several when the code
	// has such a line itself, as a merge conflict does.
	dividers []int
	closed   bool
	// line is where a unified diff says that it starts in the old file, counted from 1. It is 0 in other forms.
	line int
}

// newBlock makes a block of an edit that came in another format.
func newBlock(above, search, replace []string) block {
	return block{above: above, body: slices.Concat(search, []string{"======="}, replace), dividers: []int{len(search)}, closed: true}
}

// split parts the body at one of its dividers.
func (b block) split(divider int) (search, replace []string) {
	return withoutLocators(b.body[:divider]), withoutLocators(b.body[divider+1:])
}

var marker = lazy.Regexp(`^\s*(?:([<-]{5,9} ?SEARCH>?)|(={5,9})|([>+]{5,9} ?REPLACE))\s*$`)

// blockParser collects the blocks in a reply, a line at a time.
type blockParser struct {
	blocks []block // those that have ended
	next   block
	inside bool
}

func (p *blockParser) read(line string) {
	line = strings.TrimRight(line, "\r\n")
	m := marker().FindStringSubmatch(line)
	switch {
	case m != nil && m[1] != "":
		if p.inside {
			p.end()
		}
		p.inside = true
	case !p.inside:
		p.next.above = append(p.next.above, line)
	case m != nil && m[3] != "":
		p.next.closed = true
		p.end()
	default:
		if m != nil {
			p.next.dividers = append(p.next.dividers, len(p.next.body))
		}
		p.next.body = append(p.next.body, line)
	}
}

func (p *blockParser) end() { p.blocks, p.next, p.inside = append(p.blocks, p.next), block{}, false }

func parseBlocks(reply string) []block {
	var p blockParser
	for line := range strings.Lines(reply) {
		p.read(line)
	}
	if p.inside {
		p.end()
	}
	return p.blocks
}

var noChangesSaid = sync.OnceValue(func() *regexp.Regexp {
	const markup = "[\\s*`\"']*"
	return regexp.MustCompile(`^` + markup + NoChanges + markup + `($|[.:\n—-])|[.!\n]` + markup + NoChanges + markup + `\.?` + markup + `$`)
})

// saysNoChanges reports whether the reply's answer is NoChanges. A reply that only repeats the rules has that word too.
func saysNoChanges(reply string) bool {
	return noChangesSaid().MatchString(strings.Replace(reply, NoChanges+"\n", NoChanges+".\n", 1)) && !strings.Contains(reply, "SEARCH")
}

// fenceParser collects the fenced code in a reply, each as a block with no divider.
type fenceParser struct {
	fences []block
	next   block
	open   string // the backticks that will close the fence
}

func (p *fenceParser) read(line string) {
	line = strings.TrimRight(line, "\r\n")
	bare := strings.TrimSpace(line)
	language := strings.TrimLeft(bare, "`")
	ticks := bare[:len(bare)-len(language)]
	switch {
	case p.open == "" && len(ticks) >= 3 && !strings.Contains(language, "`"):
		p.open = ticks
	case p.open == "":
		p.next.above = append(p.next.above, line)
	case language == "" && len(ticks) >= len(p.open):
		p.next.closed = true
		p.fences, p.next, p.open = append(p.fences, p.next), block{}, ""
	default:
		p.next.body = append(p.next.body, line)
	}
}

func parseFences(reply string) []block {
	var p fenceParser
	for line := range strings.Lines(reply) {
		p.read(line)
	}
	if p.open != "" {
		return append(p.fences, p.next)
	}
	return p.fences
}

// codeIn returns a reply's first fence, or else all of it.
func codeIn(reply string) string {
	if fences := parseFences(reply); len(fences) > 0 && slices.ContainsFunc(fences[0].body, isCode) {
		return strings.Join(fences[0].body, "\n")
	}
	// A fence with nothing in it closes code that was never opened.
	reply, _, _ = strings.Cut(reply, "```")
	if bare := strings.TrimSpace(reply); strings.Count(bare, "`") == 2 && bare[0] == '`' && bare[len(bare)-1] == '`' {
		return strings.Trim(bare, "`")
	}
	return strings.Trim(reply, "\r\n")
}

// replacementsIn returns a reply's SEARCH/REPLACE blocks, or a diff or a tool's call as such blocks.
func replacementsIn(reply string) (blocks []block, isCall bool) {
	blocks = parseBlocks(reply)
	if blocks == nil {
		blocks = parseUnified(reply)
	}
	if blocks == nil {
		return parseToolCall(reply)
	}
	return blocks, false
}

var (
	// locator is the ":start_line:" that some agents' format puts in a block.
	locator = lazy.Regexp(`^\s*:(start|end)_line:\s*\d+\s*$`)
	// lineNumber is the margin of a numbered listing.
	lineNumber = lazy.Regexp(`^\s*\d+( ?[|│] ?|\t|→|: )`)
	// editMarker is a line of any format for edits.
	editMarker = lazy.Regexp(`^\s*(<{5,}( .*)?|>{5,}( .*)?|[-+<>]{3,} ?(SEARCH|REPLACE).*|:(start|end)_line:.*|\*\*\* (Begin|End) Patch|@@ -\d.* @@.*|<\|\w+\|>|</?(think|tool_call)>)\s*$`)
)

// withoutLocators drops the locators, and the rule under them, from one side of a block.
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

// checkNoMarkers refuses a change that would write the reply's own markup into a file that has none.
func checkNoMarkers(files []diff.File) error {
	for _, f := range files {
		if slices.ContainsFunc(diff.Shown(f.After), editMarker().MatchString) && !slices.ContainsFunc(diff.Shown(f.Before), editMarker().MatchString) {
			return errors.New(f.Path + " would have an edit's markers written into it")
		}
	}
	return nil
}

// parseUnified reads a unified diff's hunks as blocks. Models get line numbers wrong, so those only ever settle a tie.
func parseUnified(reply string) (blocks []block) {
	var search, replace, above []string
	inHunk, start := false, 0
	end := func() {
		for len(search) > 0 && len(replace) > 0 && search[len(search)-1] == "" && replace[len(replace)-1] == "" {
			search, replace = search[:len(search)-1], replace[:len(replace)-1]
		}
		if !slices.Equal(search, replace) {
			b := newBlock(above, search, replace)
			b.line = start
			blocks, above = append(blocks, b), nil
		}
		search, replace, inHunk, start = nil, nil, false, 0
	}
	lines := strings.Split(strings.ReplaceAll(reply, "\r\n", "\n"), "\n")
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			end()
		case strings.HasPrefix(line, "@@"), line == "```diff":
			end()
			inHunk = true
			_, _ = fmt.Sscanf(line, "@@ -%d", &start) // a model may give no number
		case !inHunk && strings.HasPrefix(line, "+++ "):
			name, _, _ := strings.Cut(line[len("+++ "):], "\t")
			above, inHunk = []string{strings.TrimPrefix(name, "b/")}, true
		case !inHunk:
			above = append(above, line)
		case strings.HasPrefix(line, "-"):
			search = append(search, line[1:])
		case strings.HasPrefix(line, "+"):
			replace = append(replace, line[1:])
		case strings.HasPrefix(line, `\`): // No newline at end of file
		case line == "" || line[0] == ' ' || !strings.HasPrefix(line, "diff ") && changesFollow(lines[i:]): // context may have lost its space
			context := strings.TrimPrefix(line, " ")
			search, replace = append(search, context), append(replace, context)
		default:
			end()
		}
	}
	end()
	return blocks
}

// changesFollow reports whether a hunk has another changed line before its fence or a gap.
func changesFollow(lines []string) bool {
	for _, line := range lines {
		if line == "" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "--- ") {
			break
		} else if line[0] == '+' || line[0] == '-' {
			return true
		}
	}
	return false
}
