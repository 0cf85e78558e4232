package logs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// record is the text inside a structured line.
type record struct {
	text, stamp, label string
	chunk              bool // PM2 and Docker wrap whatever one read gave them, which may end mid-line.
}

// fields are what PM2, Docker, journald, pino, bunyan, winston and Python's JSON loggers
// call the same few things. An error inside a record has the same shape.
type fields struct {
	Message, Msg, Stack, ExcInfo, Code string
	Time, Timestamp, AtTimestamp       string
	AppName, Log, Stream               string
	JournalTime, JournalPID            string
	Err, Error, Cause                  *fields
	Errors                             []*fields
}

// read takes the fields of an object, whatever their case, and those of the errors in it down to a depth.
func (f *fields) read(object gjson.Result, depth int) *fields {
	if !object.IsObject() || depth == 0 {
		return nil
	}
	for key, value := range object.ForEach {
		switch name := strings.ToLower(key.Str); name {
		case "err":
			f.Err = new(fields).read(value, depth-1)
		case "error":
			f.Error = new(fields).read(value, depth-1)
		case "cause":
			f.Cause = new(fields).read(value, depth-1)
		case "errors", "aggregateerrors":
			for _, each := range value.Array() {
				f.Errors = append(f.Errors, new(fields).read(each, depth-1))
			}
		default:
			if field := f.named(name); field != nil && value.Type == gjson.String {
				*field = value.Str
			} else if field != nil && value.Type == gjson.Number && value.Num >= 0 {
				*field = value.Raw
			}
		}
	}
	return f
}

func (f *fields) named(name string) *string {
	switch name {
	case "message":
		return &f.Message
	case "msg":
		return &f.Msg
	case "stack":
		return &f.Stack
	case "exc_info":
		return &f.ExcInfo
	case "code":
		return &f.Code
	case "time":
		return &f.Time
	case "timestamp":
		return &f.Timestamp
	case "@timestamp":
		return &f.AtTimestamp
	case "app_name":
		return &f.AppName
	case "log":
		return &f.Log
	case "stream":
		return &f.Stream
	case "__realtime_timestamp":
		return &f.JournalTime
	case "_pid":
		return &f.JournalPID
	}
	return nil
}

func parseRecord(text string) (record, bool) {
	const deepestCause = 32
	if !strings.HasPrefix(text, "{") || !gjson.Valid(text) {
		before, trace, ok := quotedTrace(text)
		if !ok {
			return record{}, false
		}
		return record{text: before + "\n" + trace}, true
	}
	var f fields
	f.read(gjson.Parse(text), deepestCause)
	rec := record{text: f.trace(), stamp: cmp.Or(f.Time, f.Timestamp, f.AtTimestamp, f.JournalTime)}
	switch {
	case strings.HasPrefix(rec.text, "goroutine "): // Go's stack lacks the message, which some other field has.
		rec.text = cmp.Or(goRuntimeError().FindString(text), cmp.Or(f.Message, f.Msg)) + "\n" + rec.text
	case rec.text != "":
	case f.AppName != "":
		rec.text, rec.chunk = f.Message, true
	case f.Stream != "" && f.Log != "":
		rec.text, rec.label, rec.chunk = f.Log, f.Stream, true
	case f.JournalTime != "":
		rec.text, rec.label = f.Message+"\n", f.JournalPID
	default:
		rec.text = strings.TrimSpace(f.Err.summary() + " " + f.Error.summary() + " " + cmp.Or(f.Message, f.Msg))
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
		return cmp.Or(f.Err.trace(), f.Error.trace(), f.ExcInfo)
	}
	var text strings.Builder
	text.WriteString(strings.TrimRight(f.Stack, "\n") + "\n")
	for _, cause := range slices.Concat([]*fields{f.Cause}, f.Errors) {
		if cause != nil {
			text.WriteString("caused by: " + cmp.Or(cause.trace(), cause.summary()+"\n"))
		}
	}
	if f.Code != "" && !strings.Contains(text.String(), f.Code) {
		fmt.Fprintf(&text, "caused by: code %s\n", f.Code)
	}
	return text.String()
}

func (f *fields) summary() string {
	if f == nil {
		return ""
	}
	return strings.TrimSpace(f.Code + " " + f.Message)
}
