package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/internal/ops/notify"
	"mechanic/internal/task"
)

// notices are the problems shown in the status, by source.
type notices struct {
	sync.Mutex
	bySource map[string][]string
}

// noticeError shows an error until the same source reports nil.
// Work that was cancelled, as it is at every stop, has not failed.
func (a *App) noticeError(source string, err error) {
	if err == nil || errors.Is(err, context.Canceled) {
		a.notice(source)
	} else {
		a.notice(source, a.masker.Mask(source+": "+err.Error()))
	}
}

// notice replaces the notices from one source.
func (a *App) notice(source string, texts ...string) {
	a.notices.Lock()
	defer a.notices.Unlock()
	if slices.Equal(a.notices.bySource[source], texts) {
		return
	}
	if a.notices.bySource == nil {
		a.notices.bySource = map[string][]string{}
	}
	for _, text := range texts {
		if a.options.Warn != nil && !slices.Contains(a.notices.bySource[source], text) {
			a.options.Warn(text)
		}
	}
	a.notices.bySource[source] = texts
	var all []string
	for _, source := range slices.Sorted(maps.Keys(a.notices.bySource)) {
		all = append(all, a.notices.bySource[source]...)
	}
	a.board.SetStatus(func(s *api.Status) { s.Notices = all })
}

// afterSearch brings the status up to date after a search for work.
func (a *App) afterSearch(kind task.Kind, err error) {
	a.noticeError(string(kind), err)
	a.notice("gaps", a.gaps()...)
	sources, skipped := a.syntax.Coverage()
	logs, _ := a.logs.Coverage()
	checked := count(sources, "source file")
	if len(skipped) > 0 {
		checked = []string{fmt.Sprintf("%s (%d skipped)", english.Plural(sources, "source file", ""), len(skipped))}
	}
	watching := slices.Concat(count(len(a.contracts.Contracts()), "contract"), checked, count(logs, "log"))
	if !slices.Equal(watching, a.Status().Watching) {
		a.board.SetStatus(func(s *api.Status) { s.Watching, s.CheckedFiles, s.SkippedFiles = watching, sources, len(skipped) })
	}
}

func count(n int, noun string) []string {
	if n == 0 {
		return nil
	}
	return []string{english.Plural(n, noun, "")}
}

// announce notifies the user of a decision that waits, and of how unattended work ended.
func (a *App) announce(t task.Task) {
	if a.options.Log != nil {
		a.options.Log(t)
	}
	subject, show := cmp.Or(t.Node, t.File, t.Title), fmt.Sprintf("mechanic show %d", t.ID)
	switch {
	case t.Kind == task.Improve: // a run sends one summary of its own
	case t.State == task.Waiting && (a.options.Role != Command || t.Mode.Run == task.Cycle):
		notifyIfWaiting := func() {
			if slices.ContainsFunc(a.board.InView(), func(now task.Task) bool { return now.ID == t.ID && now.State == task.Waiting }) {
				a.post(notify.Message{Title: subject + " needs a decision", Body: t.Message + "\n" + show})
			}
		}
		if wait := time.Until(t.Settles); wait > 0 { // the user may still be typing, and may fix it first
			time.AfterFunc(wait, notifyIfWaiting)
		} else {
			notifyIfWaiting() // now, since a worker's clone closes as soon as its task stops
		}
	case !t.Mode.Yes || t.Mode.DryRun:
	case t.State == task.Applied || t.State == task.Reverted || t.State == task.Failed || t.Backup != "":
		a.post(notify.Message{Title: fmt.Sprintf("%s %s", t.State, subject), Body: t.Message + "\n" + t.Reason + "\n" + show})
	}
}

func (a *App) post(m notify.Message) {
	m.Title = filepath.Base(a.Config.Root) + ": " + m.Title
	a.notify.Post(m)
}
