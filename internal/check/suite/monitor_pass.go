package suite

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/tree"
)

// WayOn ends each message about tests that the sandbox cannot run.
const WayOn = "`t` in the console, or --in-checkout, runs them in the checkout"

// pass runs some work, confirms the failures, and has them examined.
func (m *Monitor) pass(ctx context.Context, w work) {
	_ = m.Steady(ctx) // if the project's folder has gone, each suite's run says so
	if ctx.Err() != nil {
		return
	}
	started, files := time.Now(), m.index.Files()
	suites := m.Suites(files)
	if w.whole {
		m.noteInstalled(suites)
	}
	m.change(func() { m.beginPass(suites) })
	m.OnChange()
	for _, s := range suites {
		own := w
		m.change(func() { own.changed = slices.Concat(w.changed, m.gaps[s.String()].changed) })
		result := m.runAlone(ctx, s, files, own, func(d diagnostic.Diagnostic) { m.announce(s.String(), d) })
		if ctx.Err() != nil {
			return
		}
		m.change(func() { m.takeIn(s.String(), own, result) })
		m.OnChange()
	}
	for _, s := range suites {
		m.confirm(ctx, s, files, w.inCheckout)
	}
	if ctx.Err() != nil {
		return
	}
	m.change(func() {
		if m.inCheckout = w.inCheckout; w.whole {
			m.whole, m.wholeTook = true, time.Since(started)
		}
	})
	m.Examine(ctx, m.State())
}

func (m *Monitor) noteInstalled(suites []toolchain.Suite) {
	folders := []string{"."}
	for _, s := range suites {
		folders = append(folders, s.Dir)
	}
	folders = slices.Compact(folders)
	installed := toolchain.In(m.Root).Installed(folders)
	m.change(func() { m.folders, m.installed = folders, installed })
}

// announce shows a failure while the rest of its run goes on.
func (m *Monitor) announce(suite string, d diagnostic.Diagnostic) {
	const most = 3 // one cause may fail thousands
	m.mu.Lock()
	_, known := m.failures[d.ID]
	_, needsService := NeedsService(d)
	isNews := !known && !needsService && m.announced < most
	if isNews {
		m.failures[d.ID] = Failure{Diagnostic: d, suite: suite}
		m.announced++
	}
	m.mu.Unlock()
	if isNews {
		m.OnChange()
	}
}

// runAlone runs one suite on the working tree as it is.
func (m *Monitor) runAlone(ctx context.Context, s toolchain.Suite, files []string, w work, onFailure func(diagnostic.Diagnostic)) Result {
	r := Request{Dir: tree.Dir(m.Root), Exec: shell.Run, Files: files, Timeout: m.Timeout, OnFailure: onFailure}
	if !w.whole {
		r.Select.Changed = w.changed
	}
	if !w.inCheckout && s.Missing == "" {
		if err := m.Sandbox.Unusable(); err != nil {
			return Result{Ran: true, NoVerdict: fmt.Sprintf("none was run, since %v; %s", err, WayOn)}
		}
		release, err := m.Sandbox.Hold(ctx)
		if err != nil {
			return Result{Ran: true, NoVerdict: err.Error()}
		}
		defer release()
		r.Dir, r.Exec = tree.Dir(m.Sandbox.Root()), m.Sandbox.Run
	}
	result := Run(ctx, s, r)
	if result.TimedOut && result.NoVerdict == "" { // To confirm it, and to try each fix, would take as long again.
		hung := result.Failures[len(result.Failures)-1]
		result.NoVerdict = fmt.Sprintf("%s was stopped after %s, in %q: mend that test, or raise gates.timeout", s, m.Timeout, hung.Test)
	}
	return result
}

// confirm runs the files of a suite's new failures again: once, or more while that is cheap or one is known to be flaky.
func (m *Monitor) confirm(ctx context.Context, s toolchain.Suite, files []string, inCheckout bool) {
	const cheap, usualRuns, mostRuns = 2 * time.Second, 3, 6
	started := time.Now()
	for run := 1; ; run++ {
		doubted := slices.DeleteFunc(m.State().Failures, func(f Failure) bool { return f.suite != s.String() || f.Standing != Unconfirmed })
		if len(doubted) == 0 {
			return
		}
		w, began := work{inCheckout: inCheckout}, time.Now()
		for _, f := range doubted {
			w.changed, w.whole = append(w.changed, f.File), w.whole || f.File == ""
		}
		w.changed = slices.Compact(w.changed)
		result := m.runAlone(ctx, s, files, w, nil)
		if ctx.Err() != nil {
			return
		}
		enough := run >= usualRuns || time.Since(started) > cheap
		m.change(func() {
			for _, f := range doubted {
				switch passes := result.Passes(f.ID); {
				case passes && f.outdated && !f.wasFlaky: // the save mended it
					delete(m.failures, f.ID)
					continue
				case passes:
					f.Standing = Flaky
				case enough && !f.wasFlaky, run == mostRuns:
					f.Standing = Confirmed
				}
				f.Took, f.outdated = time.Since(began), false
				m.failures[f.ID] = f
			}
		})
	}
}
