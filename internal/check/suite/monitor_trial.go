package suite

import (
	"cmp"
	"context"
	"io"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Trial is a run of every suite on some other code than the working tree's.
type Trial struct {
	// In is a sandbox, which Try holds and lays Edit over. With none, it is run in Dir, which has the edit already.
	In   check.Sandbox
	Edit []diff.File
	Dir  tree.Dir
	Exec Exec

	Select  Selection
	Timeout time.Duration
	Live    io.Writer
}

// Try joins the suites' results, less those of any that has no verdict on the working tree either. It changes no State.
func (m *Monitor) Try(ctx context.Context, t Trial) (all Result, err error) {
	files := m.index.Files()
	if len(files) == 0 { // as when `mechanic approve` is the only one running
		if files, err = m.Files(ctx); err != nil {
			return all, err
		}
	}
	if t.In != nil {
		release, err := check.HoldWith(ctx, t.In, t.Edit)
		if err != nil {
			return all, err
		}
		defer release()
		t.Dir, t.Exec = tree.Dir(t.In.Root()), t.In.Run
	}
	for _, s := range m.Suites(files) {
		if s.Missing != "" {
			continue
		}
		r := Run(ctx, s, Request{Dir: t.Dir, Exec: t.Exec, Files: files, Select: t.Select, Timeout: t.Timeout, Live: t.Live})
		all.Failures, all.Passed, all.Output = append(all.Failures, r.Failures...), append(all.Passed, r.Passed...), all.Output+r.Output
		all.Loaded = append(all.Loaded, r.Loaded...)
		m.mu.Lock()
		if _, known := m.gaps[s.String()]; !known {
			all.NoVerdict = cmp.Or(all.NoVerdict, r.NoVerdict)
		}
		m.mu.Unlock()
	}
	return all, context.Cause(ctx)
}
