package task

import (
	"time"
)

// Live is what a running task is doing at this moment. It is shown and never stored.
type Live struct {
	Task  int64  `json:"task"`
	Phase string `json:"phase"` // "loading the model", "proposing", "verify"…
	// Diff is the edit as far as the reply has got. Its line numbers may be 0.
	Diff string `json:"diff,omitempty"`
	// Text is the end of a reply that holds no edit so far, or of a check's output.
	Text            string    `json:"text,omitempty"`
	TokensPerSecond float64   `json:"tokensPerSecond,omitempty"`
	Progress        Progress  `json:"progress,omitzero"`
	Since           time.Time `json:"since"` // when the phase began
}

// Progress is how far a long step has got.
type Progress struct {
	Done  int           `json:"done"`
	Total int           `json:"total"`
	Left  time.Duration `json:"left,omitempty"`
	// Funnel counts what has got through each stage so far, in order.
	Funnel []Count `json:"funnel,omitempty"`
}

// Count is a named number.
type Count struct {
	Name string `json:"name"`
	N    int    `json:"n"`
}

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
