package reply

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/text/diff"
)

// Watch returns a check for a reply that is still arriving. It is given each new
// piece, and returns an error once the rest is not worth waiting for.
//
// A block is judged only as Apply would judge it, so a REPLACE may be as long and
// as repetitive as it likes. It is the text around blocks that has limits.
func Watch(target Target) func(delta string) error {
	w := &watcher{work: work{Target: target}, codeRoom: proseRoom}
	for _, pieces := range target.Shown {
		w.codeRoom += 2 * len(letters(strings.Join(pieces, ""))) // to quote it, and to rewrite it
	}
	if target.Span != nil {
		w.bareRoom = w.codeRoom - proseRoom
	}
	return func(delta string) error {
		if w.err == nil {
			if w.err = w.take(delta); w.err != nil && !errors.Is(w.err, ErrEnough) {
				w.err = unusable(w.err)
			}
		}
		return w.err
	}
}

// proseRoom is how many letters may come before any code: about 700 words.
const proseRoom = 3200

type watcher struct {
	work
	parser
	fences   fenceParser
	codeRoom int
	bareRoom int // for a span that is written back with no fence
	err      error

	line strings.Builder // not ended yet
	// The letters outside blocks since the last one, without and within fences.
	prose, code []byte
	// haystack is the squeezed file that the open block searches.
	haystack string
}

func (w *watcher) take(delta string) error {
	for piece := range strings.Lines(delta) {
		switch {
		case w.inside:
		case w.fences.open != "":
			w.code = append(w.code, letters(piece)...)
		default:
			w.prose = append(w.prose, letters(piece)...)
		}
		if w.line.WriteString(piece); strings.HasSuffix(piece, "\n") {
			if err := w.endLine(); err != nil {
				return err
			}
		}
	}
	switch {
	case len(w.prose) > w.bareRoom && loops(w.prose), len(w.code) > w.codeRoom && loops(w.code), w.fenceLoops():
		return errors.New("the reply began to repeat itself, and was stopped; give only SEARCH/REPLACE blocks")
	case len(w.prose) > proseRoom+w.bareRoom && len(w.blocks) == 0 && len(w.code) == 0:
		return errors.New("the reply ran on without an edit, and was stopped; give only SEARCH/REPLACE blocks")
	}
	return nil
}

func (w *watcher) endLine() error {
	line, ended := w.line.String(), len(w.blocks)
	w.line.Reset()
	w.read(line)
	switch {
	case len(w.blocks) > ended:
		w.haystack = ""
		return w.add(w.blocks[ended])
	case !w.inside:
		if w.fences.read(line); w.Span != nil && len(w.blocks) == 0 {
			return w.watchSpan()
		}
	case len(w.next.dividers) == 0:
		w.prose, w.code = nil, nil
		return w.mayMatch(w.next)
	}
	return nil
}

// mayMatch checks the start of a SEARCH. Whichever way it comes to match, it is
// in the file once all whitespace is evened out.
func (w *watcher) mayMatch(b block) error {
	if n := len(b.body); n > 64 && n&(n-1) != 0 {
		return nil // Each check reads it all, so a long one is checked only as it doubles.
	}
	lines := withoutLocators(b.body)
	search := strings.Join(lines, "\n")
	if _, _, numbered := withoutNumbers(lines, nil); numbered || !isCode(search) {
		return nil
	}
	d, err := w.open(b)
	if err != nil {
		return err
	}
	if w.haystack == "" {
		// A block that is said again searches for what it has already replaced.
		w.haystack = squeezed(d.After) + "\n" + squeeze(strings.Join(slices.Collect(maps.Keys(d.given)), "\n"))
	}
	if search, err = w.Unmask(search, string(d.Before)); err == nil && !strings.Contains(w.haystack, squeeze(search)) {
		err = noMatch(strings.Join(diff.Shown(d.After), "\n"), search)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.Path, err)
	}
	return nil
}

// fenceLoops reports whether a sizeable piece of code has just been given for the third time.
func (w *watcher) fenceLoops() bool {
	all := w.fences.fences
	if len(all) == 0 || len(all[len(all)-1].body) < 5 {
		return false
	}
	times := 0
	for _, fence := range all {
		if slices.Equal(fence.body, all[len(all)-1].body) {
			times++
		}
	}
	return times >= 3
}

// letters leaves out the digits too, since a list that goes round still counts up.
func letters(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return c
		}
		return -1
	}, text)
}

// loops reports whether text ends in the same words several times over.
func loops(text []byte) bool {
	const probe, times, least, longest = 32, 5, 240, 4000
	tail := string(text[max(len(text)-longest, 0):])
	if len(tail) < least {
		return false
	}
	end := len(tail) - probe
	period := end - strings.LastIndex(tail[:len(tail)-1], tail[end:])
	from := len(tail) - max(times*period, least)
	return period <= end && from >= 0 && tail[from:len(tail)-period] == tail[from+period:]
}
