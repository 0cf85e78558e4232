package reply

import (
	"encoding/json"
	"slices"
	"strings"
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
		blocks = []block{{above: argument("path"), body: slices.Concat(search, []string{"======="}, replace), dividers: []int{len(search)}, closed: true}}
	}
	return blocks, blocks != nil || argument("path") != nil
}
