package githubtest

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
)

// hook changes how one request is served. Hooks on a route are used up in order.
type hook struct {
	route         Route
	before, after func(*http.Request)
	instead       answer
}

func (s *Server) addHook(h *hook) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks = append(s.hooks, h)
}

func (s *Server) takeHook(route Route) *hook {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.hooks, func(h *hook) bool { return h.route == route })
	if i < 0 {
		return &hook{}
	}
	h := s.hooks[i]
	s.hooks = slices.Delete(s.hooks, i, i+1)
	return h
}

// Before calls act when the next request on a route arrives, and then serves it.
func (s *Server) Before(route Route, act func()) {
	s.addHook(&hook{route: route, before: func(*http.Request) { act() }})
}

// Fail answers the next request on a route with an error, and does not carry it out.
func (s *Server) Fail(route Route, status int) {
	s.addHook(&hook{route: route, instead: refusal(status, http.StatusText(status))})
}

// Invalidate answers the next request on a route with 422 and a reason.
func (s *Server) Invalidate(route Route, reason string) {
	s.addHook(&hook{route: route, instead: invalid(reason)})
}

// Throttle answers the next request on a route with the secondary rate limit.
// If seconds is negative, it does not say how long to wait.
func (s *Server) Throttle(route Route, seconds int) {
	a := answer{status: http.StatusForbidden, body: object{
		"message":           "You have exceeded a secondary rate limit.",
		"documentation_url": "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits",
	}}
	if seconds >= 0 {
		a.header = http.Header{"Retry-After": {strconv.Itoa(seconds)}}
	}
	s.addHook(&hook{route: route, instead: a})
}

// Hold pauses one request until it is released, or its client goes.
type Hold struct {
	// Reached is closed when the request has paused.
	Reached <-chan struct{}
	Release func()
}

// HoldBefore pauses the next request on a route. If its client goes, it is never carried out.
func (s *Server) HoldBefore(route Route) Hold {
	hold, wait := s.newHold()
	s.addHook(&hook{route: route, before: wait})
	return hold
}

// HoldAfter carries out the next request on a route, and pauses its answer.
func (s *Server) HoldAfter(route Route) Hold {
	hold, wait := s.newHold()
	s.addHook(&hook{route: route, after: wait})
	return hold
}

func (s *Server) newHold() (Hold, func(*http.Request)) {
	reached, released := make(chan struct{}), make(chan struct{})
	return Hold{reached, sync.OnceFunc(func() { close(released) })}, func(req *http.Request) {
		close(reached)
		select {
		case <-released:
		case <-req.Context().Done():
		case <-s.stopped:
		}
	}
}
