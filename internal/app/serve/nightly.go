package serve

import (
	"context"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// nightOf returns the window that holds now, if one does. A window may cross midnight.
func nightOf(now time.Time, at, until config.Clock) (start, end time.Time, ok bool) {
	on := func(days int, c config.Clock) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()+days, c.Hour, c.Minute, 0, 0, now.Location())
	}
	for _, day := range []int{0, -1} {
		if start, end = on(day, at), on(day, until); !end.After(start) {
			end = on(day+1, until)
		}
		if !now.Before(start) && now.Before(end) {
			return start, end, true
		}
	}
	return start, end, false
}

const nightKey = "serve/night"

// nightly begins the night's improvement run, once. It goes by the wall clock and
// a stored date, so a machine that wakes or starts during the window still has its run.
func (s *server) nightly(ctx context.Context, root string, repo *repository, now time.Time) {
	project := repo.App()
	settings := project.Config.Improve
	start, end, ok := nightOf(now, settings.At, settings.Until)
	if !settings.Enabled || !ok || !repo.night.Before(start) || now.Before(repo.retryAt) {
		return
	}
	if project.Withheld(task.Finding{Kind: task.Improve}) != nil { // the project's notice says so
		return
	}
	last, err := store.Recall[time.Time](project.Store, nightKey)
	if err == nil && last.Before(start) {
		// After a crash between these two, the request is repeated and returns the existing task.
		var begun bool
		begun, err = s.beginNight(ctx, repo, start, end)
		if err == nil && !begun {
			return
		}
		if err == nil {
			err = store.Remember(project.Store, nightKey, start)
		}
	}
	if err != nil {
		repo.retryAt = now.Add(time.Minute)
		s.Log.Error("cannot begin the night's run", "repo", root, "error", err)
		return
	}
	repo.night = start
}

// beginNight reports false while an earlier run, such as one that was interrupted last night, has yet to end.
func (s *server) beginNight(ctx context.Context, repo *repository, start, end time.Time) (bool, error) {
	if s.worker != nil {
		return true, s.worker.enqueueNight(ctx, repo.App(), start, end)
	}
	name := end.Format(time.RFC3339)
	reply, err := repo.Do(ctx, api.Command{Op: api.Request, Kind: task.Improve, Name: name, Mode: task.Mode{Yes: true}})
	return err == nil && reply.Task.Fingerprint == name, err
}
