package main

import (
	"path/filepath"

	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/lang/outline"
)

// inFolder returns the functions of a project that the user has on disk.
func inFolder(folder, glob string) ([]function, error) {
	root, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	return functionsIn(filepath.Base(root), root, glob, anyLength)
}

// copies gives each function a statement that does nothing, so that it passes only if its body was entered.
func copies(functions []function) (all []*change) {
	k := kind{name: "a copy", keeps: true}
	for _, f := range functions {
		arrow := f.Index(f.Parameters.End)
		for arrow < f.last && !f.Is(arrow, "=>") && f.Partner(arrow) != f.last {
			arrow++
		}
		body := f.Partner(f.last)
		after := outline.Insert(f.Src, []outline.Insertion{{At: f.At(body).End, Text: "let entered;"}})
		if f.Is(arrow, "=>") && (arrow+1 != body || !f.Is(body, "{")) {
			after = outline.Insert(f.Src, []outline.Insertion{{At: f.At(arrow).End, Text: "{ let entered; return ("}, {At: f.End, Text: ") }"}})
		}
		all = append(all, &change{Case: equiv.Case{Root: f.root, Path: f.path, Before: f.Src, After: []byte(after), Function: f.Name}, kind: k, source: f.source})
	}
	return all
}
