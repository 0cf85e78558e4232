package analysis

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/tree"
)

type question = func(context.Context, Analyzer) error

// askNow is ask, ahead of the batch in progress.
func (w *worker) askNow(ctx context.Context, q question) error {
	w.mu.Lock()
	w.interrupt()
	w.mu.Unlock()
	return w.ask(ctx, q)
}

// ask starts the tool if it is not running. One that fails or hangs is stopped, so that the next question starts it afresh.
func (w *worker) ask(ctx context.Context, q question) (err error) {
	if w.tool.Missing != "" {
		return errors.New(w.tool.Missing)
	}
	if err := w.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer w.turn.Release(1)
	if w.ctx.Err() != nil {
		return fmt.Errorf("%s was stopped", w.tool.Name)
	}
	limited, cancel := context.WithTimeoutCause(ctx, w.monitor.Timeout, fmt.Errorf("no answer in %s; if it needs longer, raise repair.verifyTimeout", w.monitor.Timeout))
	defer cancel()
	w.mu.Lock()
	untold := w.untold
	w.untold = nil
	w.mu.Unlock()
	if w.analyzer == nil {
		w.analyzer, err = Protocols[w.tool.Protocol](limited, w.monitor.Root, w.tool)
	} else if len(untold) > 0 {
		w.analyzer.Changed(slices.Compact(slices.Sorted(slices.Values(untold))))
	}
	if err != nil {
		w.analyzer = nil
	} else {
		err = q(limited, w.analyzer)
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrNoBuffers) {
		return err
	}
	if !errors.As(err, new(Unjudged)) { // with which the tool itself is sound
		w.closeAnalyzer()
	}
	return fmt.Errorf("%s gave no verdict: %w", w.tool, cmp.Or(context.Cause(limited), err))
}

func (w *worker) shutDown() {
	_ = w.turn.Acquire(context.Background(), 1) // which cannot fail
	defer w.turn.Release(1)
	w.closeAnalyzer()
}

func (w *worker) closeAnalyzer() {
	if w.analyzer != nil {
		w.analyzer.Close()
		w.analyzer = nil
	}
}

func (w *worker) diagnoseNow(ctx context.Context, files []string, unsaved Buffers) (all []diagnostic.Diagnostic, err error) {
	size := largestBatch / 4
	if w.tool.Scope == toolchain.Whole {
		size = len(files)
	}
	for batch := range slices.Chunk(files, size) {
		found, err := w.diagnose(ctx, w.askNow, batch, unsaved)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// diagnose asks about those of some files that exist, and completes each diagnostic.
func (w *worker) diagnose(ctx context.Context, ask func(context.Context, question) error, files []string, unsaved Buffers) (found []diagnostic.Diagnostic, err error) {
	dir := tree.Dir(w.monitor.Root)
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		content, buffered := unsaved[file]
		return buffered && content == nil || !buffered && !dir.Exists(file)
	})
	if len(files) == 0 && w.tool.Scope != toolchain.Whole {
		return nil, nil
	}
	err = ask(ctx, func(ctx context.Context, a Analyzer) (err error) {
		found, err = a.Diagnose(ctx, files, unsaved)
		return err
	})
	// What git or repair.ignore leaves out is not the project's to fix.
	found = slices.DeleteFunc(found, func(d diagnostic.Diagnostic) bool {
		if w.tool.Scope != toolchain.Whole {
			return !slices.Contains(files, d.File)
		}
		return d.File != "" && unsaved[d.File] == nil && dir.Exists(d.File) && !w.monitor.index.has(d.File)
	})
	slices.SortStableFunc(found, func(a, b diagnostic.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	var content []byte
	for i := range found {
		d := &found[i]
		if i == 0 || d.File != found[i-1].File {
			if content = unsaved[d.File]; content == nil {
				content, _ = dir.Read(d.File) // one that has just gone is about to be checked again
			}
			d.Source = task.HashOf(content)
		} else {
			d.Source = found[i-1].Source
		}
		w.describe(d, content)
		w.monitor.reportQuotes(d.Message)
	}
	return found, err
}

// describe gives a diagnostic its ID, and the same title whichever tool reported it.
func (w *worker) describe(d *diagnostic.Diagnostic, content []byte) {
	headline := d.FirstLine()
	d.Tool, d.ID = w.tool.Name, diagnostic.ID(d.File, d.Code, headline)
	place := strings.TrimPrefix(fmt.Sprintf("%s:%d:%d: ", d.File, d.Line, d.Column), ":0:0: ")
	d.Title, d.Detail = place+clip.Words(headline, 300), place+d.Message
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if number == d.Line {
			d.At = diagnostic.ID(string(bytes.TrimSpace(line)), d.Code, headline)
			break
		}
	}
}
