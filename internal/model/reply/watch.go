package reply

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/lang"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// Watch returns a check for a reply that is still arriving. It is given each new
// piece, and returns an error once the rest is not worth waiting for.
//
// A block gets only the checks of Apply, so a REPLACE may be as long and
// as repetitive as it likes. It is the text around blocks that has limits.
func Watch(target Target) func(delta string) error {
	w := &watcher{editSet: editSet{Target: target}, codeRoom: proseRoom}
	for _, pieces := range target.Shown {
		w.codeRoom += 2 * len(letters(strings.Join(pieces, ""))) // to quote it, and to rewrite it
	}
	if target.Span != nil {
		w.bareRoom = w.codeRoom - proseRoom
	}
	return func(delta string) error {
		if w.err == nil {
			w.err = w.take(delta)
		}
		if w.err == nil || errors.Is(w.err, ErrEnough) {
			return w.err
		}
		return unusable(w.err)
	}
}

// proseRoom is how many letters may come before any code: about 700 words.
const proseRoom = 3200

type watcher struct {
	editSet
	blockParser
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
		w.line.WriteString(piece)
		if strings.HasSuffix(piece, "\n") {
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
		w.fences.read(line)
		if w.Span != nil && len(w.blocks) == 0 {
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
	search, err = w.Unmask(search, string(d.Before))
	if err == nil && !strings.Contains(w.haystack, squeeze(search)) {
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
	differs := func(fence block) bool { return !slices.Equal(fence.body, all[len(all)-1].body) }
	return len(slices.DeleteFunc(slices.Clone(all), differs)) >= 3
}

// letters returns only the letters of text. Digits are dropped because a numbered list that loops still counts up.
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

// ErrEnough stops a reply that holds all that is needed of it.
var ErrEnough = errors.New("the span has been written back")

// watchSpan checks a reply that writes a span back, a line at a time.
func (w *watcher) watchSpan() error {
	lines, open := w.Span.To-w.Span.From, w.fences.next.body
	if above := w.fences.next.above; w.fences.open == "" && len(above) > 0 && w.startsSpan(above[0]) {
		open = above
	}
	switch {
	case len(w.fences.fences) > 0:
		// After more than a line of prose it may be a quotation or a draft, and a diff may have more fences.
		first := w.fences.fences[0]
		if prose, _ := normalised(first.above); len(prose) < 2 && !slices.ContainsFunc(first.body, isDiffLine) {
			return ErrEnough
		}
	case (w.Span.Solved != nil && len(open) > lines || w.Span.Wanted != nil && len(open) > 2*lines+8) && !slices.ContainsFunc(open, isDiffLine):
		return ErrEnough // it is making up what follows the span
	case len(open) > 2*lines+30:
		return errors.New("the reply ran far past the code that was shown, and was stopped")
	}
	return nil
}

func (w *watcher) startsSpan(line string) bool {
	first, _, _ := strings.Cut(strings.Join(w.Shown[w.Span.Path], ""), "\n")
	return newRevision(clip.Words(first, 200), clip.Words(line, 200), lang.Of(w.Span.Path).Dialect).related()
}
