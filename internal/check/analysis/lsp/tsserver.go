package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

// TSServer is the Codec of tsserver. A command is a method, and an event is a notification.
var TSServer Codec = tsserverCodec{}

type tsserverCodec struct{}

func (tsserverCodec) WriteObject(w io.Writer, message any) error {
	var request struct {
		ID     uint64
		Method string
		Params json.RawMessage
	}
	// tsserver cannot read a cancellation while it works.
	if err := recode(message, &request); err != nil || request.Method == cancelRequest {
		return err
	}
	return json.NewEncoder(w).Encode(Object{"type": "request", "seq": request.ID, "command": request.Method, "arguments": request.Params})
}

func (tsserverCodec) ReadObject(r *bufio.Reader, message any) error {
	for {
		line, err := r.ReadBytes('\n')
		if err != nil {
			return err
		}
		var m struct {
			Type, Event, Message string
			Request              uint64 `json:"request_seq"`
			Success              bool
			Body                 json.RawMessage
		}
		// Each message is one line. The others are headers, or what a plugin printed.
		if !bytes.HasPrefix(line, []byte(`{"seq":`)) {
			continue
		}
		switch err := json.Unmarshal(line, &m); {
		case err != nil:
			return err
		case m.Type == "event":
			return recode(Object{"method": m.Event, "params": m.Body}, message)
		case m.Success:
			return recode(Object{"id": m.Request, "result": m.Body}, message)
		default:
			return recode(Object{"id": m.Request, "error": Object{"message": m.Message}}, message)
		}
	}
}

func recode(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
