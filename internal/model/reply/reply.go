// Package reply turns a model's reply, in whatever form it came, into changes to files.
package reply

import (
	"regexp"
	"strings"
	"sync"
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
}

// split parts the body at one of its dividers.
func (b block) split(divider int) (search, replace []string) {
	return withoutLocators(b.body[:divider]), withoutLocators(b.body[divider+1:])
}

var marker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:([<-]{5,9} ?SEARCH>?)|(={5,9})|([>+]{5,9} ?REPLACE))\s*$`)
})

// parser reads a reply a line at a time.
type parser struct {
	blocks []block // those that have ended
	next   block
	inside bool
}

func (p *parser) read(line string) {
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

func (p *parser) end() { p.blocks, p.next, p.inside = append(p.blocks, p.next), block{}, false }

func parseBlocks(reply string) []block {
	var p parser
	for line := range strings.Lines(reply) {
		p.read(line)
	}
	if p.inside {
		p.end()
	}
	return p.blocks
}

var noChangesSaid = sync.OnceValue(func() *regexp.Regexp {
	const dress = "[\\s*`\"']*"
	return regexp.MustCompile(`^` + dress + NoChanges + dress + `($|[.:\n—-])|[.!\n]` + dress + NoChanges + dress + `\.?` + dress + `$`)
})

// saysNoChanges tells the answer from a recital of the rules, which holds the same words.
func saysNoChanges(reply string) bool {
	return noChangesSaid().MatchString(strings.Replace(reply, NoChanges+"\n", NoChanges+".\n", 1)) && !strings.Contains(reply, "SEARCH")
}
