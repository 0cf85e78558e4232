package llm

import (
	"slices"
	"strings"

	"mechanic/internal/task"
)

// maxReply is the limit on a reply, thoughts included.
const maxReply = 2 << 20

const (
	statusWaiting = "waiting for the model"
	statusLoading = "loading the model"
)

func tooLong() error {
	return incomplete("the model may be repeating itself: try again, or use another", "the reply passed the limit of 2 MB")
}

// reading is a reply as it arrives, from whichever backend.
type reading struct {
	onText, onStatus func(string)
	onRestart        func()
	clock            *clock

	// mayRestart holds until a thought has ended.
	mayRestart bool

	filter     thoughtFilter
	text       strings.Builder
	size       int
	thought    bool
	lastStatus string

	usage task.Usage
	// stop is the server's word for how the reply ended. Only "stop" means that it is whole.
	stop string
}

func newReading(req Request) *reading {
	// A reply may quote a prompt that holds the tag, and then it ends no thought.
	quotable := slices.ContainsFunc(req.Messages, func(m Message) bool { return strings.Contains(m.Content, closeThought) })
	return &reading{onText: req.OnText, onStatus: req.OnStatus, onRestart: req.OnRestart, mayRestart: !quotable}
}

// thoughtAway reports whether a reply was cut off because thoughts used up its limit.
// Where they are not sent, the sign is fewer bytes of text than the tokens that were spent.
func (r *reading) thoughtAway(limit int) bool {
	return r.stop == "length" && (r.thought || r.text.Len() < limit)
}

func (r *reading) restart() {
	if r.onRestart != nil {
		r.onRestart()
	}
}

func (r *reading) status(status string) {
	if status != r.lastStatus && r.onStatus != nil {
		r.onStatus(status)
	}
	r.lastStatus = status
}

// add takes the next piece of the reply and of the reasoning that a server sends apart.
func (r *reading) add(text, reasoning string) error {
	if text == "" && reasoning == "" {
		return nil
	}
	r.clock.begin()
	if r.size += len(text) + len(reasoning); r.size > maxReply {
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

func (r *reading) show(text string) {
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

// finish judges a reply whose stream has ended without an error.
func (r *reading) finish() error {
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
