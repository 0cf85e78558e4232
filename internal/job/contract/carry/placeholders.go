package carry

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"mechanic/internal/lang/loose"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\?|%s|\$\d+)$`) })

// placeholders keeps "(a, b) VALUES (?, ?)" in step, when the list that an item is in grows or shrinks by some items.
func (s *source) placeholders(item *loose.Node, by int) []replacement {
	list := item.Parent
	text := quotedAround(list)
	if text == nil || list.Kind != loose.Commas {
		return nil
	}
	marks := findList(cmp.Or(text.Item(loose.Commas, loose.Statements), text), func(other *loose.Node) bool {
		if other.Start < list.End || len(other.Children) != len(list.Children) || other.Parent.Kind != loose.Brackets {
			return false
		}
		lead := strings.TrimRight(lower(string(s.Src[list.End:other.Parent.Start])), " \t\r\n")
		return strings.HasSuffix(lead, "values") && 2*len(s.listing(other).names) <= len(other.Children) // a list that names the members is edited as a listing
	})
	if marks == nil {
		return nil
	}
	mark := marks.Children[indexOf(item)]
	if named := len(within(s.mentions, mark.Start, mark.End)) > 0; named {
		return nil
	} else if by > 0 {
		return s.insert(mark, false, []string{s.Text(mark)})
	}
	return s.cut(marks.Children[indexOf(item):][:-by])
}

func quotedAround(n *loose.Node) *loose.Node {
	for at := range n.Outward() {
		if at.Kind == loose.Quoted {
			return at
		}
	}
	return nil
}

func findList(n *loose.Node, fits func(*loose.Node) bool) *loose.Node {
	if n.Kind == loose.Commas && fits(n) {
		return n
	}
	for _, child := range n.Children {
		if found := findList(child, fits); found != nil {
			return found
		}
	}
	return nil
}

var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\d+`) })

func renumber(text string) string {
	n := 0
	return numbered().ReplaceAllStringFunc(text, func(string) string {
		n++
		return fmt.Sprint("$", n)
	})
}

// renumbered joins the replacements inside each string that counts $1, $2, $3, so that it still does.
func (s *source) renumbered(all []replacement) (result []replacement) {
	inside := map[*loose.Node][]replacement{}
	for _, r := range all {
		text := quotedAround(s.At(r.start))
		if text == nil || r.start == text.Start || r.end > text.End || !strings.Contains(s.Text(text), "$1") || renumber(s.Text(text)) != s.Text(text) {
			result = append(result, r)
		} else {
			inside[text] = append(inside[text], r)
		}
	}
	for text, some := range inside {
		result = append(result, replacement{text.Start, text.End, renumber(s.rewrite(text.Start, text.End, some))})
	}
	return result
}
