package llm

import (
	"regexp"
	"strings"
	"sync"
)

const openThought, closeThought = "<think>", "</think>"

// thoughtFilter drops a leading <think>…</think> from text that arrives in pieces.
// The same tag anywhere later may be part of the code, and stays.
type thoughtFilter struct {
	state int
	held  string // may turn out to be the start of a tag
}

const (
	atStart = iota
	inThought
	afterThought
	inAnswer
)

// pass returns as much of the answer as is now certain.
func (f *thoughtFilter) pass(piece string) string {
	text := f.held + piece
	f.held = ""
	if f.state == atStart {
		start := strings.TrimLeft(text, " \t\r\n")
		switch {
		case strings.HasPrefix(start, openThought):
			f.state = inThought
		case strings.HasPrefix(openThought, start) && len(text) < 1024:
			f.held = text
			return ""
		default:
			f.state = inAnswer
		}
	}
	if f.state == inThought {
		_, after, closed := strings.Cut(text, closeThought)
		if !closed {
			f.held = text[max(0, len(text)-len(closeThought)):]
			return ""
		}
		text, f.state = after, afterThought
	}
	if f.state == afterThought {
		if text = strings.TrimLeft(text, "\r\n"); text != "" {
			f.state = inAnswer
		}
	}
	return text
}

// rest is what was held back for a tag that never came.
func (f *thoughtFilter) rest() string {
	if f.state == atStart {
		return f.held
	}
	return ""
}

// afterUntaggedThought returns what follows a line that ends in </think>, if the newest bytes of
// text complete one. Some chat templates open the thought themselves, so the reply has no <think>.
func afterUntaggedThought(text string, newest int) (answer string, ended bool) {
	const end = closeThought + "\n"
	_, answer, ended = strings.Cut(text[max(0, len(text)-newest-len(end)+1):], end)
	return strings.TrimLeft(answer, "\r\n"), ended && !strings.Contains(text, openThought)
}

// endTokens are what a server with the wrong chat template lets through at the end of a reply.
var endTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(<\|(im_end|eot_id|endoftext|end_of_text|end|return)\|>\s*|<end_of_turn>\s*)+$`)
})
