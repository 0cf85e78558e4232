package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
)

// BaseRun is how the setup and the gates last went on a base.
type BaseRun struct {
	Commit   string    `json:"commit"`
	At       time.Time `json:"at"`
	Settings string    `json:"settings"`
	// Setup, if set, is why no gate ran.
	Setup     *SetupError  `json:"setup,omitempty"`
	Checks    []task.Check `json:"checks"`
	Obstacles []*Obstacle  `json:"obstacles,omitempty"`
}

const lastRunKey = "gate/last"

// LastRun returns the latest run on any base, or false if there was none under today's settings.
func (g *Gates) LastRun() (BaseRun, bool) {
	run, _ := store.Recall[BaseRun](g.store, lastRunKey) // what cannot be recalled has no settings
	return run, run.Settings == fmt.Sprint(g.cfg.Gates)
}

func (g *Gates) noteRun(run BaseRun) error {
	run.At, run.Settings = time.Now(), fmt.Sprint(g.cfg.Gates)
	return store.Remember(g.store, lastRunKey, run)
}

// Remeasure runs the gates on a base, even if they have run on it. What stood in their way is no error: LastRun has it.
func (g *Gates) Remeasure(ctx context.Context, base string) error {
	_, err := g.baseline(ctx, base, nil, func(baseline) bool { return true })
	if errors.As(err, new(*Obstacle)) || errors.As(err, new(*SetupError)) {
		return nil
	}
	return err
}
