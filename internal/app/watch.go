package app

import (
	"context"
	"slices"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/files"
	"mechanic/internal/llm"
	"mechanic/internal/notify"
	"mechanic/internal/probe"
	"mechanic/internal/task"
	"mechanic/internal/watch"
)

// wake starts watching the checkout, its logs and its probes.
func (a *App) wake() {
	a.awake.Do(func() {
		a.board.SetStatus(func(s *api.Status) { s.Probes = a.probes.Probes() })
		a.workers.Go(a.watchFiles)
		a.workers.Go(a.watchProbes)
		a.every(time.Second, func() {
			if a.logs.Stirred(a.ctx) {
				a.engine.Poke(task.Log)
			}
		})
		// The repair cycle: whatever a limit put off, or an event failed to tell, is found here.
		a.every(a.Config.Repair.Interval.Duration, func() {
			a.syntax.Touch()
			a.engine.Poke()
		})
	})
}

func (a *App) every(interval time.Duration, do func()) {
	a.workers.Go(func() {
		for a.sleep(interval) {
			do()
		}
	})
}

// sleep reports false if the app is closed first.
func (a *App) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-a.ctx.Done():
		return false
	}
}

func (a *App) watchFiles() {
	var configs []string
	for _, path := range a.Config.Files {
		configs = append(configs, files.Rel(a.Config.Root, path))
	}
	contracts := a.contracts.Contracts()
	watcher, err := watch.Start(a.ctx, watch.Options{Set: a.sources, Also: slices.Concat(contracts, configs)})
	a.trouble("watch", err)
	a.engine.Poke() // only now, so that no save falls between the search and the watch
	if err != nil {
		return
	}
	for batch := range watcher.Changes() {
		touches := func(paths []string) bool {
			return slices.ContainsFunc(paths, func(path string) bool { return slices.Contains(batch.Paths, path) })
		}
		if batch.All {
			a.syntax.Touch()
		} else {
			a.syntax.Touch(batch.Paths...)
		}
		a.engine.Poke(task.Syntax, task.Log)
		if batch.All || touches(contracts) {
			a.engine.Poke(task.Contract)
		}
		if touches(configs) {
			a.board.SetStatus(func(s *api.Status) { s.ConfigChanged = true })
		}
	}
}

// probeModel names the model in the status as soon as the probe has found it.
func (a *App) probeModel(ctx context.Context) (llm.Info, error) {
	info, err := a.model.Probe(ctx)
	a.board.SetStatus(func(s *api.Status) { s.Model = info.Name })
	return info, err
}

func (a *App) watchProbes() {
	a.probes.Watch(a.ctx, func(probes []task.Probe) {
		a.board.SetStatus(func(s *api.Status) { s.Probes = probes })
	}, func(i probe.Incident) {
		a.post(notify.Message{Title: i.Title(), Body: i.Probe.Detail})
	})
}
