package tui

import (
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/tui/diffview"
	"mechanic/tui/markdown"
	"mechanic/tui/styled"
)

// canvas is what drawing a frame draws on besides the screen: the layouts that
// earlier frames worked out, and a note of what this one still needs.
type canvas struct {
	now     time.Time
	asked   question // what the frame puts to the person
	inSight bool

	diffs   memo[*diffview.View]
	texts   memo[[]styled.Line]
	prose   memo[*[]styled.Line]
	colours diffview.Colours

	jobs   []tea.Cmd
	redraw time.Time
	alarm  alarm
}

func (c *canvas) begin() {
	c.now, c.asked, c.inSight, c.jobs, c.redraw = time.Now(), question{}, false, nil, time.Time{}
}

func (c *canvas) end() tea.Cmd {
	c.diffs.sweep(0) // Each token of a reply makes a new diff, and they can be large.
	c.texts.sweep(0)
	c.prose.sweep(64)
	if job := c.colours.Job(); job != nil {
		later(c, job, c.colours.Learn)
	}
	return tea.Batch(append(c.jobs, c.alarm.set(c.redraw, func() tea.Cmd { return nil }))...)
}

// later runs work off the UI goroutine, gives its result to use, and draws again.
func later[T any](c *canvas, work func() T, use func(T)) {
	c.jobs = append(c.jobs, func() tea.Msg {
		result := work()
		return then(func() tea.Cmd {
			use(result)
			return nil
		})
	})
}

// redrawAt asks for a frame at a moment when this one will be out of date.
func (c *canvas) redrawAt(at time.Time) { c.redraw = earlier(c.redraw, at) }

func (c *canvas) diff(unified string, width int) *diffview.View {
	return c.diffs.get(unified, width, func() *diffview.View { return diffview.New(unified, width) })
}

// output wraps a program's or a model's text.
func (c *canvas) output(text string, width int) []styled.Line {
	return c.texts.get(text, width, func() []styled.Line { return styled.Style{}.Paragraphs(text, width) })
}

// markdown returns the source as it is until Glamour has rendered it.
func (c *canvas) markdown(source string, width int) []styled.Line {
	if source == "" {
		return nil
	}
	return *c.prose.get(source, width, func() *[]styled.Line {
		rows := styled.Style{}.Paragraphs(source, width)
		later(c, func() []styled.Line { return markdown.Render(source, width) }, func(rendered []styled.Line) { rows = rendered })
		return &rows
	})
}

// memo keeps layouts from one frame to the next.
type memo[V any] struct {
	kept  map[layout]*remembered[V]
	frame int
}

type layout struct {
	text  string
	width int
}

type remembered[V any] struct {
	value V
	frame int // the last that used it
}

func (m *memo[V]) get(text string, width int, layOut func() V) V {
	r := m.kept[layout{text, width}]
	if r == nil {
		if r = (&remembered[V]{value: layOut()}); m.kept == nil {
			m.kept = map[layout]*remembered[V]{}
		}
		m.kept[layout{text, width}] = r
	}
	r.frame = m.frame
	return r.value
}

// sweep ends a frame. Past spare layouts, it drops those that the frame did not use.
func (m *memo[V]) sweep(spare int) {
	if len(m.kept) > spare {
		maps.DeleteFunc(m.kept, func(_ layout, r *remembered[V]) bool { return r.frame != m.frame })
	}
	m.frame++
}
