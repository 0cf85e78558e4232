package analysis

import (
	"cmp"
	"context"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// Options say what a Monitor follows.
type Options struct {
	Root string
	// Files lists the project's source files.
	Files func(context.Context) ([]string, error)
	// Tools finds the tools to run. It is asked again when their settings change.
	Tools func(files []string) []toolchain.Tool
	// Timeout limits each question to a tool.
	Timeout time.Duration
	// Steady waits until the tree holds no unverified write, so that none is taken for the developer's.
	Steady func(context.Context) error
	// OnQuote, if set, is told of each string that a message quotes from the code, with the files that hold it.
	OnQuote func(value string, holder []byte)
	// OnResult is told, on that tool's goroutine, whenever a tool's result has changed.
	OnResult func(context.Context, Result)
}

// Result is what one tool says of the files on disk.
type Result struct {
	Tool toolchain.Tool
	// Diagnostics are sorted by place. The Source of each is the hash that its file had.
	Diagnostics []diagnostic.Diagnostic
	// Complete means that every file has been checked, and Busy that some are being checked again.
	Complete, Busy bool
	// Unchecked are the files that have been saved since their last verdict.
	Unchecked []string
	// Unjudged are the files whose own settings keep them from having a verdict.
	Unjudged Unjudged
	// Err says why there is no verdict. Diagnostics are then the last that were known.
	Err error
}

// Monitor keeps some tools' results up to date with the files. It starts nothing until it is first asked.
type Monitor struct {
	Options
	ctx  context.Context
	stop context.CancelFunc

	// changing is held while changes are taken in, which reads files and finds tools.
	changing           sync.Mutex
	installed          string // as when the tools were found
	index              *Index
	started, following atomic.Bool

	quoted sync.Map // the strings that OnQuote has been told of

	mu      sync.Mutex
	workers []*worker
	running sync.WaitGroup
}

// NewMonitor returns a monitor that the caller must Close.
func NewMonitor(options Options) *Monitor {
	m := &Monitor{Options: options, index: NewIndex(options.Root)}
	m.ctx, m.stop = context.WithCancel(context.Background())
	return m
}

// Close stops every tool.
func (m *Monitor) Close() {
	m.changing.Lock()
	m.stop()
	m.changing.Unlock()
	m.running.Wait()
}

// Refresh looks for changes that nobody has reported, takes them in as Touch does, and returns them.
// The first call finds the tools. It also gives another start to any that has been given up on.
func (m *Monitor) Refresh(ctx context.Context) (changed []string, err error) {
	m.changing.Lock()
	defer m.changing.Unlock()
	files, err := m.Files(ctx)
	if err != nil {
		return nil, err
	}
	changed = m.index.Sync(files)
	failed := slices.ContainsFunc(m.Results(), func(r Result) bool { return r.Err != nil })
	if reinstalled := m.reinstalled(); reinstalled || failed || len(changed) > 0 || !m.Started() {
		m.findTools(changed, reinstalled)
	}
	m.started.Store(true)
	for _, w := range m.all() {
		w.forgive()
	}
	m.notify(changed)
	return changed, nil
}

// Touch takes in files that have been saved, created or deleted. Before the first Refresh it does nothing.
func (m *Monitor) Touch(paths []string) {
	m.changing.Lock()
	defer m.changing.Unlock()
	if !m.Started() {
		return
	}
	paths, added := m.index.Update(paths)
	workers := m.all()
	settings := func(w *worker) bool { return slices.ContainsFunc(paths, w.readsSettings) }
	if slices.ContainsFunc(added, m.mayBringTool) || slices.ContainsFunc(workers, settings) {
		m.findTools(paths, false)
	}
	m.notify(paths)
}

// findTools keeps the workers whose tool and settings are as they were, and replaces the rest.
func (m *Monitor) findTools(changed []string, replaceAll bool) {
	if m.ctx.Err() != nil {
		return
	}
	old, tools := m.all(), m.Tools(m.index.Files())
	var workers []*worker
	for _, tool := range tools {
		i := slices.IndexFunc(old, func(w *worker) bool { return reflect.DeepEqual(w.tool, tool) })
		if i >= 0 && !replaceAll && !slices.ContainsFunc(changed, old[i].readsSettings) {
			workers, old = append(workers, old[i]), slices.Delete(old, i, i+1)
		} else {
			workers = append(workers, m.newWorker(tool))
		}
	}
	m.mu.Lock()
	m.workers = workers
	m.mu.Unlock()
	for _, w := range old {
		w.stop()
	}
	m.installed = m.installedNow()
}

// notify tells each tool of changes, and queues the files whose results they may alter.
func (m *Monitor) notify(changed []string) {
	for _, w := range m.all() {
		w.touch(changed)
	}
}

func (m *Monitor) all() []*worker {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.workers)
}

// owned returns those of some files that are a worker's to check.
func (m *Monitor) owned(w *worker, files []string) []string {
	deeper := slices.DeleteFunc(m.all(), func(other *worker) bool {
		return other.tool.Name != w.tool.Name || other.tool.Dir == "." || len(other.tool.Dir) <= len(w.tool.Dir) && w.tool.Dir != "."
	})
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !w.tool.Covers(file) || slices.ContainsFunc(deeper, func(other *worker) bool { return other.tool.Covers(file) })
	})
}

// Follow has every tool check every file, and keep up with changes. With false, changes only pile up until it is turned on again.
func (m *Monitor) Follow(on bool) {
	m.changing.Lock()
	defer m.changing.Unlock()
	m.following.Store(on)
	m.notify(nil)
}

// Restart starts the tools afresh, so that they read what no watcher sees.
func (m *Monitor) Restart() {
	m.changing.Lock()
	defer m.changing.Unlock()
	if m.Started() {
		m.findTools(nil, true)
	}
}

// Wait returns once every tool has given a verdict on every change so far, or has failed to.
func (m *Monitor) Wait(ctx context.Context) error {
	for _, w := range m.all() {
		select {
		case <-w.whenIdle():
		case <-w.ctx.Done(): // it has been replaced, unless the monitor is closing
			if m.ctx.Err() != nil {
				return m.ctx.Err()
			}
			return m.Wait(ctx)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// Results returns each tool's latest.
func (m *Monitor) Results() (all []Result) {
	for _, w := range m.all() {
		all = append(all, w.result())
	}
	return all
}

// SourceFiles lists the files as they were last seen, and is empty before the first Refresh.
func (m *Monitor) SourceFiles() []string { return m.index.Files() }

// Affected returns some files, and those whose results a change to them may alter.
func (m *Monitor) Affected(paths []string) []string {
	if !slices.ContainsFunc(m.all(), func(w *worker) bool { return w.tool.Scope == toolchain.Importers }) {
		return paths
	}
	near, far := m.index.importers(paths)
	return slices.Concat(paths, near, far)
}

// Diagnose asks the tools about some files now, ahead of their other work. It changes no Result.
// A tool that checks its whole folder at once returns the errors of other files too.
func (m *Monitor) Diagnose(ctx context.Context, files []string, unsaved Buffers) (all []diagnostic.Diagnostic, err error) {
	for _, w := range m.all() {
		if own := m.owned(w, files); len(own) > 0 {
			found, err := w.diagnoseNow(ctx, own, unsaved)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return all, nil
}

// Only returns a view of the monitor that asks one kind of tool, and skips the rest.
func (m *Monitor) Only(name string) *Monitor {
	return &Monitor{workers: slices.DeleteFunc(m.all(), func(w *worker) bool { return w.tool.Name != name }), index: m.index}
}

// Fixes returns what the tool that reported a diagnostic offers for it.
func (m *Monitor) Fixes(ctx context.Context, d diagnostic.Diagnostic, unsaved Buffers) (fixes []Fix, err error) {
	err = m.Only(d.Tool).ask(ctx, d.File, func(ctx context.Context, a Analyzer) (err error) {
		if fixer, ok := a.(Fixer); ok {
			fixes, err = fixer.Fixes(ctx, d, unsaved)
		}
		return err
	})
	return fixes, err
}

// Definitions returns where the names at some places in one file are defined, if a tool can tell.
func (m *Monitor) Definitions(ctx context.Context, names []Place) (found []Place, err error) {
	for _, name := range names {
		err = cmp.Or(err, m.ask(ctx, name.File, func(ctx context.Context, a Analyzer) error {
			navigator, ok := a.(Navigator)
			if !ok {
				return nil
			}
			places, err := navigator.Definition(ctx, name)
			found = append(found, places...)
			return err
		}))
	}
	return found, err
}

// ask puts a question to the first tool that covers a file.
func (m *Monitor) ask(ctx context.Context, file string, question func(context.Context, Analyzer) error) error {
	for _, w := range m.all() {
		if len(m.owned(w, []string{file})) > 0 {
			return w.askNow(ctx, question)
		}
	}
	return nil
}

// Started reports whether the tools have been looked for.
func (m *Monitor) Started() bool { return m.started.Load() }

// NoticeInstalls starts the tools afresh if packages have been installed since they started. It costs a few stats.
func (m *Monitor) NoticeInstalls() {
	m.changing.Lock()
	defer m.changing.Unlock()
	if m.Started() && m.reinstalled() {
		m.findTools(nil, true)
		m.notify(nil)
	}
}

func (m *Monitor) reinstalled() bool { return m.installedNow() != m.installed }

func (m *Monitor) installedNow() string {
	var dirs []string
	for _, w := range m.all() {
		dirs = append(dirs, ".", w.tool.Dir)
	}
	return toolchain.In(m.Root).Installed(slices.Compact(slices.Sorted(slices.Values(dirs))))
}

// mayBringTool reports whether a new file may be a tool's config, or the first of its language.
func (m *Monitor) mayBringTool(file string) bool {
	name := path.Base(file)
	return lang.Of(name).Kind != lang.Program || name[0] == '.' || strings.Contains(name, "config") || m.index.isOnlyOneOfItsKind(file)
}
