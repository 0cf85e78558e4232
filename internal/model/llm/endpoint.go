package llm

import (
	"errors"
	"net/url"
	"strings"

	"mechanic/internal/config"
)

// endpoint is a server's address and the key to it.
type endpoint struct {
	root url.URL // what the server's routes hang from
	v1   string  // the path from root to the OpenAI routes
	key  config.Expanded
	// anthropic servers take the key in a header of their own.
	anthropic bool
}

// parseEndpoint accepts a bare host, a base URL, or the URL of a chat route.
func parseEndpoint(text string, key config.Expanded) (*endpoint, error) {
	bare := !strings.Contains(text, "://")
	if bare {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return nil, errors.New("not an address")
	}
	if bare && (u.Port() == "443" || u.Port() == "" && !config.Private(text)) {
		u.Scheme = "https" // a key and source code do not cross the internet in the clear
	}
	path, whole := strings.CutSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	for _, route := range []string{"/api/chat", "/api/generate", "/v1/messages"} {
		path = strings.TrimSuffix(path, route)
	}
	e := &endpoint{root: *u, v1: "/v1", key: key}
	if root, ok := strings.CutSuffix(path, "/v1"); ok {
		path = root
	} else if whole || versioned(path) {
		e.v1 = ""
	}
	e.root.Path, e.root.RawPath = path, ""
	return e, nil
}

// versioned recognises a hosted service's own base, such as /v1beta/openai.
func versioned(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if len(part) > 1 && part[0] == 'v' && '0' <= part[1] && part[1] <= '9' {
			return true
		}
	}
	return false
}

// String leaves out the user and the query, which may hold credentials.
func (e *endpoint) String() string { return e.root.Scheme + "://" + e.root.Host + e.root.Path }

func (e *endpoint) url(route string) string {
	u := e.root
	u.Path += route
	return u.String()
}

func (e *endpoint) private() bool { return config.Private(e.String()) }
