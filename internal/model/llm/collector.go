package llm

import (
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/internal/text/lazy"
)

// maxReply is the limit on a reply, thoughts included.
const maxReply = 2 << 20

const (
	statusWaiting = "waiting for the model"
	statusLoading = "loading the model"
)

// collector gathers a reply as it arrives from any backend, and drops the model's thoughts.
type collector struct {
	onText, onStatus func(string)
	onRestart        func()
	startTimeout     func()
	mayRestart       bool // the text so far may still turn out to be a thought

	filter     thoughtFilter
	text       strings.Builder
	size       int
	thought    bool
	lastStatus string

	usage task.Usage
	// stop is the server's word for how the reply ended. Only "stop" means that it is whole.
	stop string
}

func newCollector(req Request) *collector {
	// If the prompt holds the closing tag, one in the reply may be a quotation and not a thought's end.
	quotable := slices.ContainsFunc(req.Messages, func(m Message) bool { return strings.Contains(m.Content, closeThought) })
	return &collector{onText: req.OnText, onStatus: req.OnStatus, onRestart: req.OnRestart, mayRestart: !quotable}
}

// spentOnThoughts reports whether a reply was cut off because thoughts used up its limit.
// A server may hide thoughts: then the sign is a text with fewer bytes than the limit has tokens.
func (r *collector) spentOnThoughts(limit int) bool {
	return r.stop == "length" && (r.thought || r.text.Len() < limit)
}

func (r *collector) restart() {
	if r.onRestart != nil {
		r.onRestart()
	}
}

func (r *collector) status(status string) {
	if status != r.lastStatus && r.onStatus != nil {
		r.onStatus(status)
	}
	r.lastStatus = status
}

// add takes the next piece of the reply and of the reasoning that a server sends apart.
func (r *collector) add(text, reasoning string) error {
	if text == "" && reasoning == "" {
		return nil
	}
	r.startTimeout()
	r.size += len(text) + len(reasoning)
	if r.size > maxReply {
		return tooLong()
	}
	text = r.filter.pass(text)
	if reasoning != "" || r.filter.state == inThought {
		r.thought, r.mayRestart = true, false
		r.status("thinking")
	}
	r.show(text)
	return nil
}

func (r *collector) show(text string) {
	r.text.WriteString(text)
	if answer, ended := afterUntaggedThought(r.text.String(), len(text)); ended && r.mayRestart {
		r.text.Reset()
		r.text.WriteString(answer)
		text, r.thought, r.mayRestart = answer, true, false
		r.restart()
	}
	if text != "" && r.onText != nil {
		r.onText(text)
	}
}

// finish checks that the reply is complete, once its stream has ended without an error.
func (r *collector) finish() error {
	r.show(r.filter.rest())
	empty := strings.TrimSpace(r.text.String()) == ""
	switch {
	case r.stop == "":
		return incomplete(seeLog, "the reply was cut off: the stream ended without a stop")
	case empty && r.thought:
		return incomplete("turn thinking off on the server, or use another model", "the model sent only reasoning, and ended with %q", r.stop)
	case r.stop == "length":
		return incomplete("the model may be repeating itself, or model.context is too small", "the reply was cut off at its length limit")
	case r.stop != "stop":
		return incomplete("try again, or use another model", "the reply ended with %q", r.stop)
	case empty:
		return incomplete("try again, or use another model", "the reply was empty")
	}
	return nil
}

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
		text = strings.TrimLeft(text, "\r\n")
		if text != "" {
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
var endTokens = lazy.Regexp(`(<\|(im_end|eot_id|endoftext|end_of_text|end|return)\|>\s*|<end_of_turn>\s*)+$`)
