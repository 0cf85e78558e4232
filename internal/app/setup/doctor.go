package setup

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"mechanic/internal/config"
)

// State is how an Item stands.
type State string

const (
	OK      State = "ok"
	Warning State = "warning" // mechanic works, with less
	Missing State = "missing" // something that the config asks for cannot work
)

// Item is one thing that Doctor looked at.
type Item struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func item(state State, name, format string, args ...any) Item {
	return Item{Name: name, State: state, Detail: fmt.Sprintf(format, args...)}
}

func (i Item) fix(format string, args ...any) Item {
	i.Fix = fmt.Sprintf(format, args...)
	return i
}

// needed is Missing for what the config relies on, and otherwise a Warning.
func needed(reliedOn bool) State {
	if reliedOn {
		return Missing
	}
	return Warning
}

// Doctor says what mechanic needs for this config, and how to get what is missing.
// It runs no configured command, sends no notification and leaves nothing changed.
func Doctor(ctx context.Context, cfg *config.Config) []Item {
	exams := []func(context.Context, *config.Config) []Item{
		examineConfig, examineTools, examineModels, asWritten(examineNodes), asWritten(examineRepair), examinePackages, asWritten(examineCheckers),
		examineState, examineFiles, examineSandbox, examineGates, examinePM2, asWritten(examineVariables), examineNotify, examineBranchWork, asWritten(examineOwnTools),
	}
	found := make([][]Item, len(exams))
	var running sync.WaitGroup
	for i, exam := range exams {
		running.Go(func() { found[i] = exam(ctx, cfg) })
	}
	masker := cfg.Masker()
	running.Wait()
	items := slices.Concat(found...)
	for i, it := range items {
		items[i].Detail, items[i].Fix = masker.Mask(it.Detail), masker.Mask(it.Fix)
	}
	return items
}

// asWritten gives an exam the untrusted settings too, so that exam must not run or contact anything.
func asWritten(exam func(context.Context, *config.Config) []Item) func(context.Context, *config.Config) []Item {
	return func(ctx context.Context, cfg *config.Config) []Item { return exam(ctx, cfg.Whole()) }
}
