package llmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

func (s *Server) anthropicChat(w http.ResponseWriter, r *http.Request) {
	c := read(r)
	req := c.request()
	switch {
	case !slices.Contains(s.opts.Models, c.Model):
		s.refuse(w, http.StatusNotFound, "model: "+c.Model)
	case r.Header.Get("Anthropic-Version") == "", c.MaxTokens == 0:
		s.refuse(w, http.StatusBadRequest, "anthropic-version and max_tokens are required")
	case c.Temperature != nil:
		s.refuse(w, http.StatusBadRequest, "temperature is not supported for this model")
	case len(c.Messages) == 0 || c.Messages[0].Role != "user":
		s.refuse(w, http.StatusBadRequest, `the first message must have the role "user"`)
	case tokens(req.Prompt) > s.opts.Context:
		s.refuse(w, http.StatusBadRequest, fmt.Sprintf("prompt is too long: %d tokens > %d maximum", tokens(req.Prompt), s.opts.Context))
	default:
		s.play(w, r, req, wire{
			contentType: "text/event-stream", keepAlive: namedEvent("ping", object{}),
			frame: func(value object) string { return namedEvent("error", value) },
			piece: anthropicPiece, end: anthropicEnd,
		})
	}
}

func namedEvent(name string, value object) string {
	value["type"] = name
	return "event: " + name + "\n" + event(value)
}

func anthropicPiece(text, thinking string) string {
	delta := object{"type": "text_delta", "text": text}
	if thinking != "" {
		delta = object{"type": "thinking_delta", "thinking": thinking}
	}
	return namedEvent("content_block_delta", object{"delta": delta})
}

func anthropicEnd(stop string, promptTokens, outputTokens int) string {
	stop = cmp.Or(map[string]string{"stop": "end_turn", "length": "max_tokens"}[stop], stop)
	usage := object{"input_tokens": promptTokens, "output_tokens": outputTokens}
	return namedEvent("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage}) + namedEvent("message_stop", object{})
}
