package task

import (
	"encoding/json"
	"time"
)

// Finding is something that needs doing.
type Finding struct {
	Kind Kind `json:"kind"`
	// Key says which findings are the same one: there is one open task per key.
	Key string `json:"key"`
	// Fingerprint changes when the thing the finding is about changes.
	Fingerprint string `json:"fingerprint"`

	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Node    string `json:"node,omitempty"`
	Message string `json:"message"`        // one line
	Code    string `json:"code,omitempty"` // the tool's own, such as TS2304
	// Old marks a failure that the base has too, and that has never been seen absent.
	Old bool `json:"old,omitempty"`
	// Breaking says whether a contract's change breaks a consumer. It is nil where that cannot be judged.
	Breaking *bool `json:"breaking,omitempty"`

	Group  string     `json:"group,omitempty"`  // the heading in the task tree: "db/schema.json  +age"
	Title  string     `json:"title,omitempty"`  // the row under it: "api"
	Detail string     `json:"detail,omitempty"` // Markdown: what changed, the trace, the issue
	Files  []string   `json:"files,omitempty"`  // what the task is about
	Then   []Follower `json:"then,omitempty"`   // the work that will follow from this
	// Log is the log that it was read from, if any.
	Log string `json:"log,omitempty"`
	// Address is the host:port of a failed connection, to match with a probe.
	Address string `json:"address,omitempty"`

	// Blocked says why mechanic will only report this, and what to do instead.
	Blocked string `json:"blocked,omitempty"`
	// Untrusted means that only a lack of trust blocks it.
	Untrusted bool  `json:"untrusted,omitempty"`
	Start     Start `json:"start,omitempty"`
	// Settles is when the file will have been still for long enough. Until then
	// its author may be mid-sentence: no model call, bell or write happens unasked.
	Settles time.Time `json:"settles,omitzero"`
	// Origin is File's content. If a task wrote exactly that, it is this one's parent.
	Origin Hash `json:"origin,omitempty"`

	Data json.RawMessage `json:"data,omitempty"` // the job's own
}

// Grade is "breaking", "not breaking" or "".
func (f Finding) Grade() string {
	if f.Breaking == nil {
		return ""
	} else if *f.Breaking {
		return "breaking"
	}
	return "not breaking"
}

// WholeCascade is the Key of the task that takes every step of a cascade as one.
const WholeCascade = "cascade"

// Start says what the console and serve do with a new finding.
type Start string

const (
	Propose    Start = ""           // start it, and ask before anything is kept
	Unattended Start = "unattended" // start it, and decide without a person
	OnRequest  Start = "on-request" // list it, and wait to be asked
)

// Follower is a later step of a cascade.
type Follower struct {
	Node string     `json:"node"`
	Then []Follower `json:"then,omitempty"`
}

// Encode packs a job's own value for Finding.Data or Step.Data. Those are structs
// of plain fields, so a failure is a programming error.
func Encode[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Decode unpacks what Encode packed. No data gives the zero value.
func Decode[T any](data json.RawMessage) (T, error) {
	var value T
	if len(data) == 0 {
		return value, nil
	}
	err := json.Unmarshal(data, &value)
	return value, err
}
