package logs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// record is the text inside a structured line.
type record struct {
	text, stamp, label string
	chunk              bool // PM2 and Docker wrap whatever one read gave them, which may end mid-line.
}

// fields are what PM2, Docker, journald, pino, bunyan, winston and Python's JSON loggers
// call the same few things. An error inside a record has the same shape.
type fields struct {
	Message         lenientString `json:"message"`
	Msg             lenientString `json:"msg"`
	Stack           lenientString `json:"stack"`
	ExcInfo         lenientString `json:"exc_info"`
	Code            lenientString `json:"code"`
	Time            lenientString `json:"time"`
	Timestamp       lenientString `json:"timestamp"`
	AtTimestamp     lenientString `json:"@timestamp"`
	AppName         lenientString `json:"app_name"`
	Log             lenientString `json:"log"`
	Stream          lenientString `json:"stream"`
	JournalTime     lenientString `json:"__REALTIME_TIMESTAMP"`
	JournalPID      lenientString `json:"_PID"`
	Err             *fields
	Error           *fields
	Cause           *fields
	Errors          []*fields
	AggregateErrors []*fields
}

// lenientString is a JSON string or number, and empty for anything else.
type lenientString string

func (l *lenientString) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*l = lenientString(data)
	} else if data[0] == '"' {
		return json.Unmarshal(data, (*string)(l))
	}
	return nil
}

func parseRecord(text string) (record, bool) {
	if !strings.HasPrefix(text, "{") || !json.Valid([]byte(text)) {
		before, trace, ok := quotedTrace(text)
		return record{text: before + "\n" + trace}, ok
	}
	var f fields
	_ = json.Unmarshal([]byte(text), &f) // A field of another type is passed over, and the rest are filled.
	rec := record{text: f.trace(), stamp: string(cmp.Or(f.Time, f.Timestamp, f.AtTimestamp, f.JournalTime))}
	switch {
	case strings.HasPrefix(rec.text, "goroutine "): // Go's stack lacks the message, which some other field has.
		rec.text = cmp.Or(goRuntimeError().FindString(text), string(cmp.Or(f.Message, f.Msg))) + "\n" + rec.text
	case rec.text != "":
	case f.AppName != "":
		rec.text, rec.chunk = string(f.Message), true
	case f.Stream != "" && f.Log != "":
		rec.text, rec.label, rec.chunk = string(f.Log), string(f.Stream), true
	case f.JournalTime != "":
		rec.text, rec.label = string(f.Message)+"\n", string(f.JournalPID)
	default:
		rec.text = strings.TrimSpace(f.Err.summary() + " " + f.Error.summary() + " " + string(cmp.Or(f.Message, f.Msg)))
		if _, trace, ok := quotedTrace(text); ok && !strings.Contains(rec.text, strings.TrimSpace(trace)) {
			rec.text = cmp.Or(goRuntimeError().FindString(text), rec.text) + "\n" + trace
		}
	}
	return rec, true
}

// trace lays an error out as Node would have printed it.
func (f *fields) trace() string {
	if f == nil {
		return ""
	}
	if f.Stack == "" {
		return cmp.Or(f.Err.trace(), f.Error.trace(), string(f.ExcInfo))
	}
	var text strings.Builder
	text.WriteString(strings.TrimRight(string(f.Stack), "\n") + "\n")
	for _, cause := range slices.Concat([]*fields{f.Cause}, f.Errors, f.AggregateErrors) {
		if cause != nil {
			text.WriteString("caused by: " + cmp.Or(cause.trace(), cause.summary()+"\n"))
		}
	}
	if f.Code != "" && !strings.Contains(text.String(), string(f.Code)) {
		fmt.Fprintf(&text, "caused by: code %s\n", f.Code)
	}
	return text.String()
}

func (f *fields) summary() string {
	if f == nil {
		return ""
	}
	return strings.TrimSpace(string(f.Code + " " + f.Message))
}
