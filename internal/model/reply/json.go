package reply

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"mechanic/internal/text/lazy"
)

// toolCall is the call to an agent's editing tool, which a model trained for agents writes though it has no tools.
type toolCall struct {
	Name, Tool                  string
	Arguments, Parameters, Args json.RawMessage
}

// parseToolCall reports whether a reply is a call, and returns its replacement as a block if it has one.
func parseToolCall(reply string) (blocks []block, isCall bool) {
	var call toolCall
	code := strings.TrimPrefix(strings.TrimSpace(codeIn(reply)), "<tool_call>")
	if json.NewDecoder(strings.NewReader(code)).Decode(&call) != nil {
		return nil, false
	}
	var arguments map[string]json.RawMessage
	if json.Unmarshal(slices.Concat(call.Arguments, call.Parameters, call.Args), &arguments) != nil || call.Name+call.Tool == "" {
		return nil, false
	}
	// Each agent has its own names: oldString, old_str, filePath, path.
	argument := func(word string) (lines []string) {
		for name, raw := range arguments {
			var text string
			if strings.Contains(strings.ToLower(name), word) && json.Unmarshal(raw, &text) == nil {
				lines = strings.Split(text, "\n")
			}
		}
		return lines
	}
	if search, replace := argument("old"), argument("new"); search != nil && replace != nil {
		blocks = []block{newBlock(argument("path"), search, replace)}
	}
	return blocks, blocks != nil || argument("path") != nil
}

// jsonExtras matches a comment or a trailing comma. It matches strings too, to step over them.
var jsonExtras = lazy.Regexp(`("(?:[^"\\\n]|\\.)*")|//[^\n]*|,(\s*[\]}])`)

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
