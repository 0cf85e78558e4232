package reply

import (
	"encoding/json"
	"iter"
	"regexp"
	"strings"
	"sync"
)

// jsonExtras matches a comment or a trailing comma. It matches strings too, to step over them.
var jsonExtras = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`("(?:[^"\\\n]|\\.)*")|//[^\n]*|,(\s*[\]}])`)
})

// Objects yields each JSON object in a reply that decodes as a T, whatever is around it.
// Then it reads the reply again, without comments and trailing commas.
func Objects[T any](reply string) iter.Seq[T] {
	const mostBraces = 1000 // each may be read to the end of the reply
	strip := func(text string) string { return jsonExtras().ReplaceAllString(text, "$1$2") }
	return func(yield func(T) bool) {
		for _, text := range []string{reply, strip(strip(reply))} {
			for range min(strings.Count(text, "{"), mostBraces) {
				text = text[strings.IndexByte(text, '{'):]
				var object T
				if json.NewDecoder(strings.NewReader(text)).Decode(&object) == nil && !yield(object) {
					return
				}
				text = text[1:]
			}
		}
	}
}
