package github

import (
	"container/list"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// answers is shared by all accounts, so that one size limit covers the process.
var answers = &cache{room: 8 << 20}

// cache keeps recent answers with their ETags. It always asks the server, because
// a 304 is free and a stale "no pull request" is not.
type cache struct {
	mu     sync.Mutex
	room   int // bytes left
	recent list.List
	byKey  map[string]*list.Element
}

type answer struct {
	key, etag, link string
	body            []byte
}

func (a *answer) size() int {
	const overhead = 200
	return len(a.key) + len(a.etag) + len(a.link) + len(a.body) + overhead
}

func (c *cache) get(account string, req *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	key := account + " " + req.URL.String()
	var known *answer
	if req.Header.Get("If-None-Match") == "" { // or else the caller keeps its own, and wants the 304
		known = c.find(key)
	}
	if known != nil {
		req = req.Clone(req.Context())
		req.Header.Set("If-None-Match", known.etag)
	}
	response, err := send(req)
	if err != nil {
		return nil, err
	}
	switch header := response.Header; {
	case response.StatusCode == http.StatusNotModified && known != nil:
		response.StatusCode, response.Body = http.StatusOK, buffered(known.body)
		header.Set("ETag", known.etag)
		header.Set("Link", known.link)
	// An ETag covers one page, so caching a full last page would hide a page added after it.
	case response.StatusCode == http.StatusOK && header.Get("ETag") != "" && !mayGrow(req, response):
		c.keep(&answer{key, header.Get("ETag"), header.Get("Link"), response.Body.(bufferedBody).content})
	}
	return response, nil
}

func mayGrow(req *http.Request, response *http.Response) bool {
	var items []json.RawMessage
	size, err := strconv.Atoi(req.URL.Query().Get("per_page"))
	return err == nil && !strings.Contains(response.Header.Get("Link"), `rel="next"`) &&
		json.Unmarshal(response.Body.(bufferedBody).content, &items) == nil && len(items) >= size
}

func (c *cache) find(key string) *answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byKey[key]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*answer)
}

func (c *cache) keep(a *answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[string]*list.Element{}
	}
	if old := c.byKey[a.key]; old != nil {
		c.drop(old)
	}
	c.byKey[a.key] = c.recent.PushFront(a)
	for c.room -= a.size(); c.room < 0; {
		c.drop(c.recent.Back())
	}
}

func (c *cache) drop(element *list.Element) {
	a := c.recent.Remove(element).(*answer)
	delete(c.byKey, a.key)
	c.room += a.size()
}
