package analysis

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// todoFinder is an analyzer that reports each file with "TODO" in it, and counts what is done with it.
type todoFinder struct {
	root            string
	starts, running atomic.Int32
	crashes         atomic.Bool
	asked           sync.Map
}

func (f *todoFinder) Changed([]string) {}
func (f *todoFinder) Close()           { f.running.Add(-1) }

func (f *todoFinder) Diagnose(_ context.Context, names []string, _ Buffers) (found []diagnostic.Diagnostic, err error) {
	if f.crashes.Load() {
		return nil, errors.New("it crashed")
	}
	for _, name := range names {
		f.asked.Store(name, true)
		if content, _ := os.ReadFile(filepath.Join(f.root, name)); bytes.Contains(content, []byte("TODO")) {
			found = append(found, diagnostic.Diagnostic{File: name, Line: 1, Message: "unfinished"})
		}
	}
	return found, nil
}

func monitorOf(t *testing.T, project map[string]string) (*Monitor, *todoFinder) {
	f := &todoFinder{root: pathname.Real(t.TempDir())}
	testenv.Write(t, f.root, project)
	Protocols["todo"] = func(context.Context, string, toolchain.Tool) (Analyzer, error) {
		f.starts.Add(1)
		f.running.Add(1)
		return f, nil
	}
	tool := toolchain.Tool{Name: "todo", Dir: ".", Extensions: []string{".ts"}, Settings: []string{"todo.json"}, Scope: toolchain.Importers, Protocol: "todo"}
	m := NewMonitor(Options{
		Root: f.root, Files: files.Set{Root: f.root}.List, Timeout: time.Minute,
		Tools:  func([]string) []toolchain.Tool { return []toolchain.Tool{tool} },
		Steady: func(context.Context) error { return nil }, OnResult: func(context.Context, Result) {},
	})
	t.Cleanup(m.Close)
	if _, err := m.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	m.Follow(true)
	settled(t, m)
	return m, f
}

func settled(t *testing.T, m *Monitor) Result {
	t.Helper()
	if err := m.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	return m.Results()[0]
}

func save(t *testing.T, m *Monitor, name, content string) Result {
	t.Helper()
	testenv.Write(t, m.Root, map[string]string{name: content})
	m.Touch([]string{name})
	return settled(t, m)
}

func TestASaveIsFollowedThroughItsImportersAndNoFurther(t *testing.T) {
	m, f := monitorOf(t, map[string]string{
		"core/src/a.ts": "export {}", "core/src/index.ts": `export * from "./a"`, "web/b.ts": `import "@shop/core"`, "web/other.ts": `import "./a"`,
		"core/package.json": `{"name": "@shop/base"}`, "web/c.ts": `import "@shop/base"`,
		"tsconfig.json": `{"compilerOptions": {"paths": {"@first": ["./core/src/a.ts"]}}}`, "web/d.ts": `import "@first"`,
	})
	f.asked.Clear()
	if r := save(t, m, "core/src/a.ts", "export {} // TODO"); len(r.Diagnostics) != 1 || !r.Complete || r.Busy {
		t.Errorf("got %+v", r)
	}
	for name, want := range map[string]bool{"core/src/index.ts": true, "web/b.ts": true, "web/c.ts": true, "web/d.ts": true, "web/other.ts": false} {
		if _, asked := f.asked.Load(name); asked != want {
			t.Errorf("%s was checked again: %v", name, asked)
		}
	}
	os.Remove(filepath.Join(m.Root, "core/src/a.ts"))
	if changed, _ := m.Refresh(t.Context()); len(changed) != 1 || len(settled(t, m).Diagnostics) != 0 {
		t.Errorf("after a deletion, %v changed and there is %+v", changed, m.Results())
	}
}

func TestACrashingToolIsRestartedUpToALimitAndThenByItsSettings(t *testing.T) {
	m, f := monitorOf(t, map[string]string{"a.ts": "export {}"})
	f.crashes.Store(true)
	save(t, m, "a.ts", "export {};")
	if r := save(t, m, "a.ts", "export {} "); r.Err == nil || f.starts.Load() != mostFailures+1 { // the second save gets one more try
		t.Fatalf("after %d starts: %+v", f.starts.Load(), r)
	}
	f.crashes.Store(false)
	if r := save(t, m, "todo.json", "{}"); r.Err != nil || !r.Complete {
		t.Errorf("got %+v", r)
	}
}

func TestAnIdleToolIsStoppedAndTheNextSaveStartsIt(t *testing.T) {
	usual := idleTime
	t.Cleanup(func() { idleTime = usual })
	idleTime = 20 * time.Millisecond
	m, f := monitorOf(t, map[string]string{"a.ts": "export {}"})
	testenv.Eventually(t, "the tool to stop", func() bool { return f.running.Load() == 0 })
	if r := save(t, m, "a.ts", "TODO"); len(r.Diagnostics) != 1 || f.starts.Load() < 2 {
		t.Errorf("after %d starts: %+v", f.starts.Load(), r)
	}
}

func TestAnInstallRestartsTheTools(t *testing.T) {
	m, f := monitorOf(t, map[string]string{"a.ts": "export {}"})
	m.NoticeInstalls()
	testenv.Write(t, m.Root, map[string]string{"node_modules/.package-lock.json": "{}"})
	m.NoticeInstalls()
	if r := settled(t, m); !r.Complete || f.starts.Load() != 2 {
		t.Errorf("after %d starts: %+v", f.starts.Load(), r)
	}
}
