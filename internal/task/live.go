package task

import "time"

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
