package setup

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// RunGates sets the copy up and runs the gates on the base, for Doctor to report.
func RunGates(ctx context.Context, cfg *config.Config) error {
	if err := cfg.Withholds(config.Tools, "gates"); err != nil {
		return err
	}
	if err := cfg.Register(); err != nil {
		return err
	}
	s, err := store.Open(cfg.StateDir)
	if err != nil {
		return err
	}
	defer s.Close()
	gates := gate.New(cfg, s)
	base, err := gates.Tree.Fetch(ctx)
	if err != nil {
		return err
	}
	return gates.Remeasure(ctx, base.Commit)
}

// examineGates reports the last run on the base, since another could take minutes.
func examineGates(_ context.Context, cfg *config.Config) (items []Item) {
	const name, again = "gates", "`mechanic doctor --gates`"
	last, ran := lastBaseRun(cfg)
	if !ran {
		return []Item{item(OK, name, "not tried yet; %s runs them on the base", again)}
	}
	when := fmt.Sprintf("on %.7s, %s", last.Commit, humanize.Time(last.At))
	if last.Setup != nil {
		return []Item{item(Missing, name, "%s: %s", when, last.Setup.Cause).fix("%s; then run %s", last.Setup.Remedy, again)}
	}
	for _, c := range last.Checks {
		at := slices.IndexFunc(last.Obstacles, func(o *gate.Obstacle) bool { return o.Gate == c.Name && o.Blocks })
		if at < 0 {
			at = slices.IndexFunc(last.Obstacles, func(o *gate.Obstacle) bool { return o.Gate == c.Name })
		}
		switch label := c.Name + " gate"; {
		case at >= 0 && last.Obstacles[at].Blocks:
			items = append(items, item(Missing, label, "cannot run %s: %s", when, last.Obstacles[at].Cause).fix("%s; then run %s", last.Obstacles[at].Remedy, again))
		case at >= 0:
			items = append(items, item(Warning, label, "runs only in part %s: %s", when, last.Obstacles[at].Cause).fix("%s", last.Obstacles[at].Remedy))
		case c.Status == task.Pass:
			items = append(items, item(OK, label, "passed %s: %s", when, c.Command))
		case c.Status == task.Skip:
			items = append(items, item(OK, label, "%s", c.Summary))
		case c.Status == task.Fail:
			items = append(items, item(Warning, label, "fails %s, with no sign that the sandbox or the setup is why: %s", when, c.Summary).
				fix("fix it on the base; until then a change is judged only by the failures that it adds"))
		default:
			items = append(items, item(needed(c.Status == task.Broken), label, "gave no verdict %s: %s", when, c.Summary).fix("correct its command under gates; then run %s", again))
		}
	}
	return items
}

func lastBaseRun(cfg *config.Config) (run gate.BaseRun, ran bool) {
	if !store.Exists(cfg.StateDir) {
		return run, false
	}
	s, err := store.Open(cfg.StateDir)
	if err != nil { // examineState says why
		return run, false
	}
	defer s.Close()
	return gate.New(cfg, s).LastRun()
}
