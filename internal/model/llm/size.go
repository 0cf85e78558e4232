package llm

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// largeModel is the size from which a model can be left to find the place and keep to a format.
const largeModel = 15e9

// WantsSpans reports whether the model is to be shown the lines to change, and asked to write them back.
// Left to choose, it gives a small model blocks on every third try, in case the place was the wrong one.
func (c *Client) WantsSpans(info Info, retry int) bool {
	if c.model.Edits == "span" || c.model.Edits == "blocks" {
		return c.model.Edits == "span"
	}
	size := cmp.Or(float64(info.Parameters), sizeInName(info.Name))
	return size > 0 && size < largeModel && retry%3 != 2
}

var sizeWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^a-z0-9.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?:$|[^a-z0-9])`)
})

// sizeInName reads the parameters in a name such as "Qwen3.6-35B-A3B" or "mixtral:8x7b", or returns 0.
func sizeInName(name string) float64 {
	m := sizeWord().FindStringSubmatch(strings.ToLower(name))
	if m == nil {
		return 0
	}
	experts, _ := strconv.ParseFloat(m[1], 64)
	size, _ := strconv.ParseFloat(m[2], 64)
	if m[3] == "m" && size < 50 { // "1m" is a context of a million tokens
		return 0
	}
	return max(experts, 1) * size * map[string]float64{"m": 1e6, "b": 1e9}[m[3]]
}
