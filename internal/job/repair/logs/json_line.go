package logs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// record is the text inside a JSON line.
type record struct {
	text, stamp string
	chunk       bool // PM2 wraps whatever one read gave it, which may end mid-line.
}

// fields are what PM2, pino, bunyan, winston and Python's JSON loggers call
// the same few things. An error inside a record has the same shape.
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
		return record{}, false
	}
	var f fields
	_ = json.Unmarshal([]byte(text), &f) // A field of another type is passed over, and the rest are filled.
	rec := record{text: f.trace(), stamp: string(cmp.Or(f.Time, f.Timestamp, f.AtTimestamp)), chunk: f.AppName != ""}
	if rec.text == "" && rec.chunk {
		rec.text = string(f.Message)
	} else if rec.text == "" {
		rec.text, rec.chunk = strings.TrimSpace(f.Err.summary()+" "+f.Error.summary()+" "+string(cmp.Or(f.Message, f.Msg))), false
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
