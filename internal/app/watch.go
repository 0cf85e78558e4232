package app

import (
	"context"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/notify"
	"mechanic/internal/ops/probe"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/watch"
)

// startWatching watches the checkout, its logs and its probes. A second call does nothing.
func (a *App) startWatching() {
	a.watching.Do(func() {
		a.board.SetStatus(func(s *api.Status) { s.Probes = a.probes.Probes() })
		a.workers.Go(a.watchFiles)
		a.workers.Go(a.watchProbes)
		a.every(time.Second, func() {
			if a.logs.Changed(a.ctx) {
				a.engine.Poke(task.Log)
			}
		})
		a.every(3*time.Second, func() {
			for _, job := range a.watched() {
				job.NoticeInstalls()
			}
		})
		// The repair cycle: it finds what a limit postponed, and what the watcher missed.
		a.every(a.Config.Repair.Interval.Duration, func() {
			a.syntax.Widen(nil)
			for _, job := range a.monitored {
				job.TakeOld(false)
			}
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
		configs = append(configs, pathname.Rel(a.Config.Root, path))
	}
	watcher, err := watch.Start(a.ctx, watch.Options{Set: a.sources, Also: configs, AlsoNow: a.contracts.Watched})
	a.noticeError("watch", err)
	if !a.Config.Modified().Equal(a.configured) { // The watch may begin long after the config was read.
		a.configChanged()
	}
	a.syntax.Touch()
	a.engine.Poke() // only now, so that no save falls between the search and the watch
	a.workers.Go(func() {
		a.followMonitored()
		a.watcher.Store(watcher) // From here on, the checks have seen whatever changed before the watch.
	})
	if err != nil {
		return
	}
	if polled := watcher.Status().Polled; polled > 0 {
		a.notice("watch", english.Plural(polled, "folder is", "folders are")+" past the system's limit on watches, so a save there may take 2 s to show")
	}
	for batch := range watcher.Changes() {
		switch {
		case batch.All:
			a.syntax.Touch()
		case len(batch.Paths) > 0:
			a.syntax.Touch(batch.Paths...)
		default:
			continue
		}
		a.engine.Poke(task.Syntax, task.Log)
		a.touchMonitored(batch)
		blocked := slices.ContainsFunc(a.board.InView(), func(t task.Task) bool { return t.Kind == task.Contract && t.Blocked != "" })
		if batch.All || blocked || a.contracts.Touches(batch.Paths) {
			a.engine.Poke(task.Contract)
		}
		if slices.ContainsFunc(batch.Paths, func(path string) bool { return slices.Contains(configs, path) }) {
			a.configChanged()
		}
	}
}

// catchUp has every job told of every change so far. It reports false if no watcher can do that.
func (a *App) catchUp(ctx context.Context) bool {
	watcher := a.watcher.Load()
	return watcher != nil && watcher.CatchUp(ctx)
}

const configChangedNotice = "the config has changed since the running mechanic read it; `mechanic config reload` takes it up"

// configChanged asks for a reload. Only new protections apply at once, since they cannot do harm.
func (a *App) configChanged() {
	if cfg, err := config.Load(a.Config.Root); err == nil {
		_ = a.guard.Protect(cfg.Protected) // a reload reports a bad pattern
	}
	if a.options.Warn != nil && !a.Status().ConfigChanged {
		a.options.Warn(configChangedNotice)
	}
	a.board.SetStatus(func(s *api.Status) { s.ConfigChanged = true })
	a.engine.Poke()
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
