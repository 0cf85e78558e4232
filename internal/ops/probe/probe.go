// Package probe watches the services that a project depends on. Each probe says what
// it saw beside what it wanted, and runs on its own schedule, so that one
// that hangs does not hold up the results of the others.
package probe

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
)

// Deps is what probes share with the rest of mechanic.
type Deps struct {
	Masker *secret.Masker
	// Model asks the configured model server about itself.
	Model func(context.Context) (llm.Info, error)
	PM2   *pm2.Cache
	// Load and Save keep a few kilobytes of JSON under a key between runs.
	// They report their own errors: without saved state, probes only lose their history.
	Load func(key string) []byte
	Save func(key string, text []byte)
}

// kind is a check, with its default interval and timeout.
type kind struct {
	check          func(context.Context, *checkRun) result
	every, timeout time.Duration
}

// kinds has every kind that config accepts.
var kinds = map[string]kind{
	"model":     {checkModel, 30 * time.Second, 5 * time.Second},
	"postgres":  {checkPostgres, 30 * time.Minute, 15 * time.Second}, // Neon sleeps after five idle minutes
	"freshness": {checkFreshness, 30 * time.Second, 10 * time.Second},
	"queue":     {checkQueue, 30 * time.Second, 10 * time.Second},
	"github":    {checkGitHub, 5 * time.Minute, 10 * time.Second},
	"pm2":       {checkPM2, 30 * time.Second, 20 * time.Second},
	"disk":      {checkDisk, 30 * time.Second, 5 * time.Second},
	"memory":    {checkMemory, 30 * time.Second, 5 * time.Second},
	"http":      {checkHTTP, 30 * time.Second, 10 * time.Second},
	"command":   {checkCommand, time.Minute, 30 * time.Second},
}

// defaultProbes are the probes of a config with no "probes".
var defaultProbes = []config.Probe{
	{Name: "ollama", Kind: "model"},
	{Name: "neon", Kind: "postgres"},
	{Name: "enricher", Kind: "freshness"},
	{Name: "trend-scanner", Kind: "freshness"},
	{Name: "similarity", Kind: "freshness"},
	{Name: "content", Kind: "queue"},
	{Name: "github", Kind: "github"},
	{Name: "pm2", Kind: "pm2"},
	{Name: "disk", Kind: "disk"},
	{Name: "memory", Kind: "memory"},
	{Name: "api", Kind: "http"},
}

// Set is a project's probes. Use RunAll or Watch, one at a time; the other methods are safe beside them.
type Set struct {
	config *config.Config
	deps   Deps
	now    func() time.Time
	wake   chan struct{}

	mu     sync.Mutex
	probes []*probe
}

// probe is one member of a Set, whose lock guards its mutable fields.
type probe struct {
	settings config.Probe
	kind     // with the configured interval and timeout
	savedState
	running bool
	asked   bool // RunNow wants a run that has not started
	awaited bool // someone waits for the run in flight; routine ones are not worth a redraw
	stale   bool // Last is from an earlier RunAll or Watch, and not to be shown
	// inFlight is held while a check runs, which may be long after its timeout.
	inFlight chan struct{}
}

// New returns the probes that cfg lists, or the defaults, with their saved state.
func New(cfg *config.Config, deps Deps) *Set {
	s := &Set{config: cfg, deps: deps, wake: make(chan struct{}, 1)}
	// Without its monotonic reading, time goes on while the machine sleeps.
	s.now = func() time.Time { return time.Now().Round(0) }
	list := cfg.Probes
	if list == nil {
		list = defaultProbes
	}
	for i, settings := range list {
		k := kinds[settings.Kind]
		if err := cfg.Withholds(fmt.Sprintf("probes[%d]", i)); err != nil {
			k.check = func(context.Context, *checkRun) result { return off("%v", err) }
		}
		k.every, k.timeout = cmp.Or(settings.Every.Duration, k.every), cmp.Or(settings.Timeout.Duration, k.timeout)
		s.probes = append(s.probes, &probe{settings: settings, kind: k, inFlight: make(chan struct{}, 1)})
	}
	s.load()
	return s
}

// Probes returns every probe's latest result, in the config's order.
func (s *Set) Probes() []task.Probe {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]task.Probe, len(s.probes))
	for i, p := range s.probes {
		all[i] = p.Last
		all[i].Running = p.asked || p.awaited
		if p.stale {
			all[i].State, all[i].Short, all[i].Detail = task.Unknown, "", ""
		}
	}
	return all
}

// RunAll runs every probe once, all at the same time. If ctx ends first, those cut short are unknown.
func (s *Set) RunAll(ctx context.Context) []task.Probe {
	s.mu.Lock()
	for _, p := range s.probes {
		p.stale = true
	}
	s.mu.Unlock()
	var running sync.WaitGroup
	for _, p := range s.probes {
		running.Go(func() { s.run(ctx, p, s.now(), true) })
	}
	running.Wait()
	s.save(onceKey)
	return s.Probes()
}
