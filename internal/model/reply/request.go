package reply

import (
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/text/lazy"
)

// Request is a model's "READ name" or "READ path:10-40".
type Request struct {
	Name     string // a path or an identifier
	From, To int    // lines, counted from 1; 0 if none were given
}

var readLine = lazy.Regexp("^[\\s*`>-]*READ:? +[`\"']?([^`\"']+?)(?:\\(\\))?[`\"']?(?:(?::|,? lines? )(\\d{1,9})(?:(?:-| to )(\\d{1,9}))?)?[\\s*`]*$")

// Requests returns what a reply asks to read. A reply that holds an edit, or any other code, asks for nothing.
func Requests(reply string) (requests []Request) {
	isOtherCode := func(line string) bool { return isCode(line) && !readLine().MatchString(line) }
	holdsCode := func(fence block) bool { return slices.ContainsFunc(fence.body, isOtherCode) }
	if blocks, _ := replacementsIn(reply); len(blocks) > 0 || slices.ContainsFunc(parseFences(reply), holdsCode) {
		return nil
	}
	for line := range strings.Lines(reply) {
		m := readLine().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		from, _ := strconv.Atoi(m[2]) // 0 if it is not there
		to, _ := strconv.Atoi(m[3])
		if r := (Request{Name: m[1], From: from, To: max(from, to)}); !slices.Contains(requests, r) {
			requests = append(requests, r)
		}
	}
	return requests
}
