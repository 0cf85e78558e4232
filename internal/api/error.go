package api

import (
	"errors"
	"fmt"
)

// Code is the kind of an error. Programs go by it, since the text is for people and may be reworded.
type Code string

const (
	Failed    Code = "failed" // any error without a code of its own
	BadUsage  Code = "usage"
	BadConfig Code = "config"
)

// Error is an error in the form that crosses the socket.
type Error struct {
	Code Code   `json:"code,omitempty"`
	Text string `json:"error,omitempty"`
}

func (e *Error) Error() string   { return e.Text }
func (e *Error) ErrorCode() Code { return e.Code }

// Errorf returns an error with a code.
func Errorf(code Code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

type coded interface {
	error
	ErrorCode() Code
}

// CodeOf returns the code of the first error in err's chain that has one, or else Failed.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[coded](err); ok {
		return e.ErrorCode()
	}
	return Failed
}
