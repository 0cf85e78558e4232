package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"

	"github.com/tailscale/hujson"
)

// layer is one file of settings, parsed.
type layer struct {
	path string
	name string // for messages
	text []byte
	tree hujson.Value
	// project marks a layer that came with the project, and so needs trust.
	project bool
}

// layersOf returns the project's layers, the weakest first.
func layersOf(root string, overrides *layer) ([]*layer, error) {
	read := func(path string) (*layer, error) { return readLayer(path, strings.TrimPrefix(path, root+"/")) }
	user, err := read(filepath.Join(UserDir(), "config.json"))
	if err != nil {
		return nil, err
	}
	project, err := read(filepath.Join(root, FileName))
	if err != nil {
		return nil, err
	}
	project.project = true
	layers := []*layer{user, project, overrides}
	for _, l := range []*layer{user, project} {
		path, place := l.extends()
		if path == "" {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, &Error{Place: place, At: "extends", Text: "cannot read " + path, Hint: "the path is relative to this file"}
		}
		extended, err := read(path)
		if err != nil {
			return nil, err
		}
		extended.project = l.project
		layers = []*layer{user, extended, project, overrides}
	}
	for _, l := range layers {
		if path, place := l.extends(); path != "" && l != user && l != project {
			return nil, &Error{Place: place, At: "extends", Text: "only your own config or the project's may extend another", Hint: "copy that file's settings here"}
		}
	}
	return layers, nil
}

// readLayer treats a missing file as empty.
func readLayer(path, name string) (*layer, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte("{}")
	} else if err != nil {
		return nil, &Error{Text: err.Error()}
	}
	return parseLayer(path, name, text)
}

func parseLayer(path, name string, text []byte) (l *layer, err error) {
	l = &layer{path: path, name: name, text: bytes.TrimPrefix(text, []byte("\uFEFF"))}
	place := Place{Source: name}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return nil, &Error{Place: place, Text: "the file is UTF-16", Hint: "save it as UTF-8"}
	}
	if len(bytes.TrimSpace(l.text)) == 0 {
		return nil, &Error{Place: place, Text: "the file is empty", Hint: "write {} for no settings"}
	}
	// The newline ends a comment on the last line.
	if l.tree, err = hujson.Parse(slices.Concat(bytes.TrimSuffix(l.text, []byte("\n")), []byte("\n"))); err != nil {
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &place.Line, &place.Column)
		return nil, &Error{Place: place, Text: "not valid JSON: " + errors.Unwrap(err).Error()}
	}
	if l.tree.Value.Kind() != '{' {
		return nil, &Error{Place: l.place(l.tree), Text: "the settings must be an object in { }"}
	}
	return l, nil
}

// extends returns the path of the file that l extends, if it does, and where it says so.
func (l *layer) extends() (string, Place) {
	if v := l.tree.Find("/extends"); v != nil && v.Value.Kind() == '"' {
		if name := v.Value.(hujson.Literal).String(); name != "" {
			return pathname.Abs(filepath.Dir(l.path), name), l.place(*v)
		}
	}
	return "", Place{}
}

func (l *layer) place(v hujson.Value) Place {
	if l.name == overridesName && !l.project { // The user never edits this file, so a line number would not help.
		return Place{Source: l.name}
	}
	before := l.text[:min(v.StartOffset, len(l.text))]
	return Place{l.name, bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n'), l.project}
}
