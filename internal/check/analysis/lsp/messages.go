package lsp

import (
	"encoding/json"
	"net/url"
	"strings"
)

// Object is a message that is only sent.
type Object = map[string]any

// URI names a file.
type URI string

// FileURI is the URI of an absolute path.
func FileURI(path string) URI { return URI((&url.URL{Scheme: "file", Path: path}).String()) }

// Path is the absolute path of a file, or "" if the URI is of another kind.
func (u URI) Path() string {
	parsed, err := url.Parse(string(u))
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	return parsed.Path
}

// Position counts lines from 0, and characters from 0 in UTF-16 units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range leaves out its End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Location is a range in a file.
type Location struct {
	URI   URI
	Range Range
}

// SeverityError is the Severity of an error. A server that gives none means the same.
const SeverityError = 1

// Diagnostic has all that a server may want back with a request for fixes.
type Diagnostic struct {
	Range    Range           `json:"range"`
	Severity int             `json:"severity,omitempty"`
	Code     json.RawMessage `json:"code,omitempty"` // a number or a string
	Source   string          `json:"source,omitempty"`
	Message  string          `json:"message"`
	Data     json.RawMessage `json:"data,omitempty"`
}

// CodeText is the Code, whichever type it has.
func (d Diagnostic) CodeText() string { return strings.Trim(string(d.Code), `"`) }

// TextEdit replaces a range.
type TextEdit struct {
	Range   Range
	NewText string
}

// CodeAction is a fix. One that runs a command on the server has no Edit.
type CodeAction struct {
	Title, Kind string
	IsPreferred bool
	Edit        WorkspaceEdit
}

// WorkspaceEdit has its edits in either of two forms.
type WorkspaceEdit struct {
	Changes         map[URI][]TextEdit
	DocumentChanges []struct {
		TextDocument struct{ URI URI }
		Edits        []TextEdit
	}
}

// ByFile returns the edits for each file. One that creates, moves or deletes a file has the empty URI.
func (w WorkspaceEdit) ByFile() map[URI][]TextEdit {
	if w.DocumentChanges == nil {
		return w.Changes
	}
	edits := map[URI][]TextEdit{}
	for _, change := range w.DocumentChanges {
		edits[change.TextDocument.URI] = append(edits[change.TextDocument.URI], change.Edits...)
	}
	return edits
}

// FileEvent is a change on disk.
type FileEvent struct {
	URI  URI        `json:"uri"`
	Type ChangeType `json:"type"`
}

// ChangeType is what became of a file.
type ChangeType int

const (
	Created ChangeType = iota + 1
	Changed
	Deleted
)
