package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/text/diff"
)

// Target is what a reply may be applied to.
type Target struct {
	Editable []string
	// Main, if it is editable, takes the blocks that name no file.
	Main string
	// Open returns a file as the model saw it, nil for one that may be created,
	// or the reason that it may not be edited.
	Open   func(path string) ([]byte, error)
	Exists func(path string) bool
	// Unmask puts back the secrets that text took from source.
	Unmask func(text, source string) (string, error)
	// Shown holds the pieces of each file that the model was given, masked as they were.
	Shown map[string][]string
	// Span, if set, is what plain code in the reply takes the place of.
	Span *Span
}

// Apply returns the files that a reply changes, or none if it says that no change is needed.
// It reads every form, whichever was asked for. An error's text is written for the model's next attempt.
func Apply(reply string, target Target) ([]diff.File, error) {
	files, err := target.read(reply)
	if err == nil {
		err = checkNoMarkers(files)
	}
	if err != nil {
		return nil, unusable(err)
	}
	return files, nil
}

func (t Target) read(reply string) ([]diff.File, error) {
	blocks, isCall := replacementsIn(reply)
	switch {
	case len(blocks) > 0:
		files, err := t.apply(blocks)
		if err == nil && len(files) == 0 {
			err = errors.New("REPLACE is the same as SEARCH")
		}
		return files, err
	case isCall:
		return nil, errors.New("the reply calls a tool, and there are none")
	case saysNoChanges(reply):
		return nil, nil
	case t.Span != nil:
		return t.writeBack(reply)
	}
	return t.rewrite(parseFences(reply))
}

// ErrUnusable is in every error that Apply and Watch return.
var ErrUnusable = errors.New("no usable edit")

func unusable(cause error) error { return fmt.Errorf("%w: %w", ErrUnusable, cause) }

// Preview returns the changes in a reply that is still arriving.
func Preview(partial string, target Target) []diff.File {
	blocks, _ := replacementsIn(partial)
	if blocks == nil && target.Span != nil {
		return target.previewSpan(partial)
	}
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
func (t Target) apply(blocks []block) ([]diff.File, error) {
	w := editSet{Target: t}
	for _, b := range blocks {
		if err := w.add(b); err != nil {
			return w.changes(), err
		}
	}
	return w.changes(), nil
}

// editSet is a reply's edits so far.
type editSet struct {
	Target
	drafts []*draft
	last   string // the file of the last block
}

// draft is a file being edited.
type draft struct {
	diff.File
	shown []string       // the pieces that the model saw, as they are now
	given map[string]int // how often each block has come
}

func (w *editSet) changes() (files []diff.File) {
	for _, d := range w.drafts {
		if d.Changed() {
			files = append(files, d.File)
		}
	}
	return files
}

// open returns the file that a block is for.
func (w *editSet) open(b block) (d *draft, err error) {
	w.last, err = w.fileOf(b, w.last)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(w.drafts, func(d *draft) bool { return d.Path == w.last }); i >= 0 {
		return w.drafts[i], nil
	}
	content, err := w.Open(w.last)
	if err != nil {
		return nil, err
	}
	d = &draft{File: diff.File{Path: w.last, Before: content, After: content}, given: map[string]int{}}
	for _, piece := range w.Shown[d.Path] {
		if piece, err := w.Unmask(piece, string(content)); err == nil {
			d.shown = append(d.shown, piece)
		}
	}
	w.drafts = append(w.drafts, d)
	return d, nil
}

func (w *editSet) add(b block) error {
	if !b.closed || len(b.dividers) == 0 {
		return errors.New("a block lacks its ======= or >>>>>>> REPLACE line")
	}
	d, err := w.open(b)
	if err != nil {
		return err
	}
	body, err := w.Unmask(strings.Join(b.body, "\n"), string(d.Before))
	if err == nil {
		b.body = strings.Split(body, "\n")
		err = d.add(b, fmt.Sprintln(b.line, body))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.Path, err)
	}
	return nil
}

func (d *draft) add(b block, text string) (err error) {
	// Models often repeat a block as a summary. Ignore the repeat: it could add a line twice.
	d.given[text]++
	if d.given[text] == 2 {
		return nil
	} else if d.given[text] > 2 {
		return errors.New("the same block is given again and again; give each once")
	}
	// The longest SEARCH that matches is the one that was meant.
	for _, divider := range slices.Backward(b.dividers) {
		search, replace := b.split(divider)
		// A hunk's own line says more than which of the matching places was shown.
		if d.replaceAt(b.line, search, replace) {
			return nil
		}
		err = d.replace(search, replace)
		if search, replace, numbered := withoutNumbers(search, replace); err != nil && numbered {
			err = d.replace(search, replace)
		}
		if err == nil {
			break
		}
	}
	return err
}

// replace makes one change. If SEARCH matches several places and the model
// was shown only one of them, that one is meant.
func (d *draft) replace(search, replace []string) error {
	replace = keepIndent(d.Path, search, replace)
	after, err := replaceIn(d.After, search, replace)
	shown, matches := slices.Clone(d.shown), 0
	var old, edited string
	for i, piece := range shown {
		if result, err := replaceIn([]byte(piece), search, replace); err == nil {
			old, edited, shown[i], matches = piece, string(result), string(result), matches+1
		} else if errors.Is(err, errAmbiguous) {
			matches += 2
		}
	}
	if errors.Is(err, errAmbiguous) && matches == 1 {
		after, err = replaceIn(d.After, linesOf(old), linesOf(edited))
	}
	if err == nil {
		d.After, d.shown = after, shown
	}
	return err
}

// replaceAt makes a change at a line of the old file, if SEARCH matches several places and one starts exactly there.
func (d *draft) replaceAt(line int, search, replace []string) bool {
	if line < 1 {
		return false
	}
	doc, at := diff.Parse(d.After), d.Moved(line-1)
	seen := doc.Shown()
	if _, err := findRun(seen, search); err == nil || !slices.ContainsFunc(search, isCode) || at+len(search) > len(seen) || !slices.Equal(seen[at:at+len(search)], search) {
		return false
	}
	d.After = doc.Splice(at, at+len(search), replace)
	return true
}

func linesOf(text string) []string {
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}
