package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// trial is one seeded break, and what came of it.
type trial struct {
	Project, Tool, Kind string
	Seed                int
	What                string
	// Seen is false if the tool found nothing wrong, or a syntax error. Such a trial does not count.
	Seen                 bool
	WithHistory, Without outcome
	ToolIsRight          bool
}

type outcome struct {
	Offered, Right, Sure bool
	Time                 time.Duration
}

// measureProject seeds each kind of break until enough have been seen.
func measureProject(ctx context.Context, dir string, done []trial, record func(trial) error) error {
	scratch, err := os.MkdirTemp("", "breaks")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	p, err := open(ctx, dir, scratch)
	if err != nil {
		return err
	}
	defer func() { p.Close() }() // It may be restarted.
	for _, kind := range kinds {
		tried := map[string]bool{"": true}
		for n, seen := 0, 0; seen < *each && n < 50**each; n++ {
			t := trial{Project: filepath.Base(dir), Tool: p.tool.Name, Kind: kind.name, Seed: n}
			b := kind.seed(p.original, rand.New(rand.NewPCG(xxhash.Sum64String(t.Project+t.Kind), uint64(n))))
			if t.What = b.what; tried[b.what] {
				continue
			}
			tried[b.what] = true
			if i := slices.IndexFunc(done, func(d trial) bool { return d.Project == t.Project && d.Kind == t.Kind && d.Seed == n }); i >= 0 {
				t = done[i]
			} else if err := errors.Join(p.try(ctx, b, &t), record(t)); err != nil {
				return fmt.Errorf("%s: %w", b.what, err)
			}
			if t.Seen {
				seen++
			}
		}
	}
	return nil
}

// try saves a break, asks the rules and the tool for a fix, and puts the project back.
func (p *project) try(ctx context.Context, b seeded, t *trial) (err error) {
	saved, undo := maps.Clone(b.change), files{}
	for _, name := range p.others {
		if rest, ok := strings.CutPrefix(name, b.folders[0]+"/"); ok {
			saved[name], saved[b.folders[1]+"/"+rest] = nil, p.read(name)
		}
	}
	for name := range saved {
		undo[name] = p.read(name)
	}
	defer func() { err = errors.Join(err, p.write(undo)) }()
	if err := p.write(saved); err != nil {
		return err
	}
	broken := merged(p.original, b.change)
	affected := slices.DeleteFunc(existing(broken), func(name string) bool {
		return b.change[name] == nil && (b.word == "" || !strings.Contains(string(broken[name]), b.word))
	})
	all, err := p.diagnose(ctx, affected, nil)
	fresh := diagnostic.Without(all, p.old)
	// An embedded field looks like a declaration, and is a use.
	renamesUse := func(d diagnostic.Diagnostic) bool { return b.moves == nil && d.Message == "undefined: "+b.to }
	if err != nil || len(fresh) == 0 || slices.ContainsFunc(fresh, isSyntax) || slices.ContainsFunc(fresh, renamesUse) || !parses(b.change) {
		return err
	}
	t.Seen = true
	j := judge{p, b, broken, affected, map[string]bool{}}
	in := quickfix.Project{Files: existing(broken), Read: p.read, Old: p.old, Fixes: p.fixes}
	t.Without = j.measure(ctx, in, fresh, t.Project+", no history")
	in.Changed, in.Earlier = slices.Sorted(maps.Keys(b.change)), func(name string) []byte { return p.original[name] }
	t.WithHistory = j.measure(ctx, in, fresh, t.Project)
	// The tool is given every chance: the first of the first few errors for which it has a fix.
	for _, d := range fresh[:min(len(fresh), 3)] {
		if fixes, _ := p.fixes(ctx, d, nil); len(fixes) > 0 {
			t.ToolIsRight = j.isRight(ctx, fixes[0].Files)
			break
		}
	}
	return nil
}

func isSyntax(d diagnostic.Diagnostic) bool {
	return strings.Contains(d.Code, "syntax") || d.Code == "parse-error"
}

// measure judges the first suggestion for the first problem that has one. It must put right the whole break.
func (j judge) measure(ctx context.Context, in quickfix.Project, fresh []diagnostic.Diagnostic, label string) (o outcome) {
	start := time.Now()
	var result quickfix.Result
	var err error
	var last []diagnostic.Diagnostic // the latest objection to a guess
	in.Diagnose = func(ctx context.Context, names []string, unsaved files) ([]diagnostic.Diagnostic, error) {
		all, err := j.diagnose(ctx, names, unsaved)
		if brought := diagnostic.Without(all, j.old); len(unsaved) > 0 && len(brought) > 0 {
			last = brought
		}
		return all, err
	}
	for _, problem := range quickfix.Group(fresh) {
		if result, err = quickfix.Repair(ctx, in, problem); len(result.Options) > 0 {
			break
		}
	}
	o = outcome{Offered: len(result.Options) > 0, Sure: result.Sure, Time: time.Since(start)}
	o.Right = o.Offered && j.isRight(ctx, result.Options[0].Files)
	if *misses && !o.Right {
		fmt.Printf("\nMISS %s: %s (sure: %t, error: %v)\n", label, j.what, o.Sure, err)
		for _, d := range fresh[:min(len(fresh), 2)] {
			fmt.Printf("  %s:%d %.160q\n", d.File, d.Line, d.Message)
		}
		if len(last) > 0 && !o.Offered {
			fmt.Printf("  after a guess, %s:%d %.160q\n", last[0].File, last[0].Line, last[0].Message)
		}
		if o.Offered {
			changed := slices.DeleteFunc(strings.Split(diff.Unified(result.Options[0].Files), "\n"), func(line string) bool {
				return !strings.HasPrefix(line, "+") || strings.HasPrefix(line, "+++")
			})
			fmt.Printf("  => %s\n  %s\n", result.Options[0].Summary, strings.Join(changed[:min(len(changed), 2)], "\n  "))
		}
	}
	return o
}
