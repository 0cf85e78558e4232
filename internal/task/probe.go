package task

import "time"

// Health is a probe's verdict.
type Health string

const (
	Unknown  Health = "unknown" // it has not answered yet
	OK       Health = "ok"
	Degraded Health = "degraded"
	Down     Health = "down"
	Off      Health = "off" // it has nothing to look at
)

// Bad reports whether the verdict counts toward an incident.
func (h Health) Bad() bool { return h == Degraded || h == Down }

// Probe is a health probe's latest result and its recent past.
type Probe struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	State  Health `json:"state"`
	Short  string `json:"short"`  // a few characters for the strip: "3 models", "61%"
	Detail string `json:"detail"` // what it saw beside what it wanted
	// Address is the host:port it connects to, to match with a failure in a log.
	Address string        `json:"address,omitempty"`
	Latency time.Duration `json:"latency"`
	At      time.Time     `json:"at,omitzero"`
	Every   time.Duration `json:"every"`
	Running bool          `json:"running,omitempty"`
	History []Sample      `json:"history,omitempty"` // oldest first
}

// Sample is one past result.
type Sample struct {
	State   Health        `json:"state"`
	Latency time.Duration `json:"latency"`
}
