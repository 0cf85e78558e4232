package layout

import (
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/tui/diffview"
	"mechanic/tui/markdown"
	"mechanic/tui/styled"
)

// Frame holds the layouts cached by earlier frames, and collects the slow work that this one needs.
type Frame struct {
	Now time.Time

	diffs   cache[*diffview.View]
	texts   cache[[]styled.Line]
	prose   cache[*[]styled.Line]
	Colours diffview.Colours

	Jobs   []tea.Cmd
	Redraw time.Time // when this frame goes out of date; zero is never
}

// Begin starts a frame.
func (f *Frame) Begin() {
	f.Now, f.Jobs, f.Redraw = time.Now(), nil, time.Time{}
}

// End returns the slow work. Each job yields a func() to call on the UI goroutine before the next frame.
func (f *Frame) End() tea.Cmd {
	f.diffs.sweep(0) // Each token of a reply makes a new diff, and they can be large.
	f.texts.sweep(0)
	f.prose.sweep(64)
	if job := f.Colours.Job(); job != nil {
		later(f, job, f.Colours.Learn)
	}
	return tea.Batch(f.Jobs...)
}

// later runs work off the UI goroutine, gives its result to use, and draws again.
func later[T any](f *Frame, work func() T, use func(T)) {
	f.Jobs = append(f.Jobs, func() tea.Msg {
		result := work()
		return func() { use(result) }
	})
}

// RedrawAt asks for another frame at a given time.
func (f *Frame) RedrawAt(at time.Time) { f.Redraw = Earlier(f.Redraw, at) }

func (f *Frame) Diff(unified string, width int) *diffview.View {
	return f.diffs.get(unified, width, func() *diffview.View { return diffview.New(unified, width) })
}

// Output wraps a program's or a model's text.
func (f *Frame) Output(text string, width int) []styled.Line {
	return f.texts.get(text, width, func() []styled.Line { return styled.Style{}.Paragraphs(text, width) })
}

// Markdown returns the source as it is until Glamour has rendered it.
func (f *Frame) Markdown(source string, width int) []styled.Line {
	if source == "" {
		return nil
	}
	return *f.prose.get(source, width, func() *[]styled.Line {
		rows := styled.Style{}.Paragraphs(source, width)
		later(f, func() []styled.Line { return markdown.Render(source, width) }, func(rendered []styled.Line) { rows = rendered })
		return &rows
	})
}

// cache keeps layouts from one frame to the next.
type cache[V any] struct {
	entries map[cacheKey]*cached[V]
	frame   int
}

type cacheKey struct {
	text  string
	width int
}

type cached[V any] struct {
	value V
	frame int // the last that used it
}

func (m *cache[V]) get(text string, width int, layOut func() V) V {
	r := m.entries[cacheKey{text, width}]
	if r == nil {
		r = &cached[V]{value: layOut()}
		if m.entries == nil {
			m.entries = map[cacheKey]*cached[V]{}
		}
		m.entries[cacheKey{text, width}] = r
	}
	r.frame = m.frame
	return r.value
}

// sweep ends a frame. If more than spare layouts are cached, it drops those that the frame did not use.
func (m *cache[V]) sweep(spare int) {
	if len(m.entries) > spare {
		maps.DeleteFunc(m.entries, func(_ cacheKey, r *cached[V]) bool { return r.frame != m.frame })
	}
	m.frame++
}

// Earlier returns the first of two times. The zero time is never.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
