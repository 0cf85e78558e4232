package tui

import (
	"context"
	"fmt"
	"testing"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/themes"
)

// Each benchmark times what the UI goroutine does for one frame of 200×50.

func benchModel(b *testing.B, u api.Update) *model {
	theme, err := themes.Load("")
	if err != nil {
		b.Fatal(err)
	}
	m := newModel(context.Background(), newFakeClient(), Options{Theme: theme})
	m.Update(tea.WindowSizeMsg{Width: 200, Height: 50})
	u.Snapshot, u.Status.Probes = true, sampleProbes()
	deliver(m, u)
	return m
}

func deliver(m *model, u api.Update) { m.Update(callback(func() tea.Cmd { return m.receive(u) })) }

// catchUp does, off the clock, the highlighting that other goroutines would.
func catchUp(b *testing.B, m *model) {
	b.StopTimer()
	for _, job := range m.frame.Jobs {
		m.route(job())
	}
	b.StartTimer()
}

func BenchmarkFirstFrame(b *testing.B) {
	for b.Loop() {
		benchModel(b, cascade())
	}
}

func BenchmarkOpenLongDiff(b *testing.B) {
	u := boardOf(waiting(1, "api", longDiff(10_000)))
	for b.Loop() {
		benchModel(b, u)
	}
}

func BenchmarkScrollLongDiff(b *testing.B) {
	m := benchModel(b, boardOf(waiting(1, "api", longDiff(10_000))))
	m.tasks.Zoomed = true
	for i := 0; b.Loop(); i++ {
		catchUp(b, m)
		m.Update(tea.KeyPressMsg{Code: []rune{tea.KeyDown, tea.KeyUp}[i/4000%2]})
	}
}

// BenchmarkStream grows a diff by 40 tokens a frame: 1,000 a second, at the engine's 25 updates.
func BenchmarkStream(b *testing.B) {
	for _, lines := range []int{200, 10_000} {
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			m, diff := benchModel(b, boardOf(node(1, "api", task.Running))), longDiff(lines)
			for i := 0; b.Loop(); i++ {
				catchUp(b, m)
				deliver(m, api.Update{Live: []task.Live{{Task: 1, Phase: "proposing", Diff: diff[:len(diff)-160*(30-i%30)]}}})
			}
		})
	}
}

func BenchmarkChangeAmongThousandTasks(b *testing.B) {
	u := boardOf()
	for id := range int64(1000) {
		t := node(id+1, "slip", task.Queued)
		t.Group = fmt.Sprintf("src/file%d.js:1", id)
		u.Tasks = append(u.Tasks, t)
	}
	m := benchModel(b, u)
	for b.Loop() {
		deliver(m, api.Update{Tasks: u.Tasks[:1]})
	}
}
