package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// File is a change to one file. Nil content means that there is no such file.
type File struct {
	Path          string
	Before, After []byte
}

// Changed reports whether there is anything to write.
func (f File) Changed() bool { return !Same(f.Before, f.After) }

// Same compares two contents, and tells an empty file from none.
func Same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Target is what a reply may be applied to.
type Target struct {
	Editable []string
	// Open returns a file as the model saw it, nil for one that may be created,
	// or the reason that it may not be edited.
	Open   func(path string) ([]byte, error)
	Exists func(path string) bool
	// Unmask puts back the secrets that text took from source.
	Unmask func(text, source string) (string, error)
}

// Apply returns the files that a reply changes, or none if it says that no change
// is needed. An error's text is written for the model's next attempt.
func Apply(reply string, target Target) ([]File, error) {
	blocks := parseBlocks(reply)
	if len(blocks) == 0 {
		if saysNoChanges(reply) {
			return nil, nil
		}
		return nil, errors.New("no usable edit: the reply has no SEARCH/REPLACE block")
	}
	files, err := target.apply(blocks)
	if err != nil {
		return nil, fmt.Errorf("no usable edit: %w", err)
	}
	if len(files) == 0 {
		return nil, errors.New("no usable edit: REPLACE is the same as SEARCH")
	}
	return files, nil
}

// Preview returns the changes in a reply that is still arriving.
func Preview(partial string, target Target) []File {
	blocks := parseBlocks(partial)
	if n := len(blocks); n > 0 && !blocks[n-1].closed && len(blocks[n-1].dividers) > 0 {
		// Lines that the reply has not reached are not removed yet.
		last := &blocks[n-1]
		search, replace := last.split(last.dividers[0])
		last.body = append(last.body, search[min(len(replace), len(search)):]...)
		last.closed = true
	}
	files, _ := target.apply(blocks) // show what there is; Apply reports the rest
	return files
}

// apply returns, with any error, the changes of the blocks before the bad one.
func (t Target) apply(blocks []block) (files []File, err error) {
	defer func() { files = slices.DeleteFunc(files, func(f File) bool { return !f.Changed() }) }()
	name := ""
	for _, b := range blocks {
		if !b.closed || len(b.dividers) == 0 {
			return files, errors.New("a block lacks its ======= or >>>>>>> REPLACE line")
		}
		if name, err = t.fileOf(b, name); err != nil {
			return files, err
		}
		i := slices.IndexFunc(files, func(f File) bool { return f.Path == name })
		if i < 0 {
			content, err := t.Open(name)
			if err != nil {
				return files, err
			}
			i, files = len(files), append(files, File{name, content, content})
		}
		after, err := t.applyBlock(b, files[i])
		if err != nil {
			return files, fmt.Errorf("%s: %w", name, err)
		}
		files[i].After = after
	}
	return files, nil
}

func (t Target) applyBlock(b block, f File) (after []byte, err error) {
	body, err := t.Unmask(strings.Join(b.body, "\n"), string(f.Before))
	if err != nil {
		return nil, err
	}
	b.body = strings.Split(body, "\n")
	// The longest SEARCH that matches is the one that was meant.
	for _, divider := range slices.Backward(b.dividers) {
		search, replace := b.split(divider)
		if after, err = replaceIn(f.After, search, replace); err == nil {
			break
		}
	}
	return after, err
}

// Replace swaps the one place in content that reads as search, by the same rules as a block.
func Replace(content []byte, search, replace string) ([]byte, error) {
	lines := func(text string) []string {
		return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	}
	return replaceIn(content, lines(search), lines(replace))
}
