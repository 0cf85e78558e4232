package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// seed decides the draw. Changing it gives up the held-out set.
	seed              = "mechanic"
	heldOutALanguage  = 8
	fewestAssertions  = 2
	humanEvalFixLimit = 150 * time.Second
)

// record is one line of HumanEvalFix.
type record struct {
	ID         string `json:"task_id"`
	EntryPoint string `json:"entry_point"`
	Prompt     string `json:"prompt"`
	Buggy      string `json:"buggy_solution"`
	Reference  string `json:"canonical_solution"`
	Test       string `json:"test"`
	TestSetup  string `json:"test_setup"`
}

// number is the same for a task's versions in every language.
func (r record) number() string {
	_, number, _ := strings.Cut(r.ID, "/")
	return number
}

// shuffle orders by hash, so that the draw depends on no generator's version.
func shuffle[T any](items []T, key func(T) string) {
	slices.SortFunc(items, func(a, b T) int {
		x, y := sha256.Sum256([]byte(seed+key(a))), sha256.Sum256([]byte(seed+key(b)))
		return bytes.Compare(x[:], y[:])
	})
}

func readRecords(path string) (records []record, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		records = append(records, r)
	}
	shuffle(records, func(r record) string { return r.ID })
	return records, nil
}

// drawCases returns the held-out tasks, whose numbers all differ, then those for
// tuning, which have none of those numbers. The languages take turns in each set.
func (e *eval) drawCases(ctx context.Context) ([]testCase, error) {
	held := map[string]bool{}
	cases, err := e.draw(ctx, heldOut, heldOutALanguage, held)
	if err != nil || e.set == heldOut {
		return cases, err
	}
	more, err := e.draw(ctx, tuning, e.perLanguage, held)
	return append(cases, more...), err
}

func (e *eval) draw(ctx context.Context, set string, each int, held map[string]bool) ([]testCase, error) {
	var turns [][]testCase
	for _, l := range languages {
		records, err := readRecords(filepath.Join(e.humanEvalFix, l.name+".jsonl"))
		if err != nil {
			return nil, err
		}
		drawn := 0
		for _, r := range records {
			if drawn >= each || held[r.number()] {
				continue
			}
			x, err := e.vetted(ctx, l, r)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.ID, err)
			}
			if x.Unusable != "" {
				fmt.Fprintf(os.Stderr, "passing over %s: %s\n", r.ID, x.Unusable)
				continue
			}
			if drawn == len(turns) {
				turns = append(turns, nil)
			}
			turns[drawn] = append(turns[drawn], testCase{Name: l.name + "-" + r.number(), File: x.sourceFile(), kind: l.name, set: set, exercise: x})
			held[r.number()] = set == heldOut
			drawn++
		}
	}
	return slices.Concat(turns...), nil
}

// vetting is what running a task's test has shown.
type vetting struct {
	Unusable string // why, if it is
	Loose    bool   // the reference solution needs values to be compared as JSON
	Shown    []int  // the statements that are assertions which a tool sees
}

// vetted remembers what it finds, so that a busy machine's timeouts cannot change a draw.
func (e *eval) vetted(ctx context.Context, l *language, r record) (*exercise, error) {
	x := &exercise{language: l, record: r, statements: l.statements(r.Test)}
	key := sha256.Sum256([]byte(seed + encode(r) + encode(x.statements) + encode(x.assertions())))
	path := filepath.Join(e.cache, "humanevalfix", fmt.Sprintf("%x.json", key))
	if known, err := os.ReadFile(path); err == nil && json.Unmarshal(known, &x.vetting) == nil {
		return x, nil
	}
	var err error
	if x.Unusable, err = e.vet(ctx, x); err != nil {
		return nil, err
	}
	return x, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(encode(x.vetting)), 0o644))
}

// vet chooses the assertions to show, or says why the task cannot be used.
func (e *eval) vet(ctx context.Context, x *exercise) (unusable string, err error) {
	all := x.assertions()
	switch {
	case strings.Contains(x.Prompt+x.Reference, "js-md5"):
		return "it needs js-md5", nil
	case strings.Contains(x.Test, "random") || strings.Contains(x.Test, "rand."):
		return "its test is random", nil
	case len(all) < fewestAssertions:
		return "it has fewer than two assertions", nil
	}
	var output string
	passes := func(solution string, assertions []int) (passed bool) {
		if err == nil {
			passed, output, err = e.passes(ctx, x, x.source(solution), assertions)
		}
		return passed
	}
	if !passes(x.Reference, all) {
		if x.Loose = true; !passes(x.Reference, all) {
			return "its reference solution fails", err
		}
	}
	shuffle(all, func(i int) string { return fmt.Sprint(x.ID, " ", i) })
	for start := range all {
		x.Shown = slices.Concat(all, all)[start:][:(len(all)+1)/2]
		switch {
		case passes(x.Buggy, x.Shown):
		case strings.Contains(output, "[build failed]"):
			return "it does not compile with its bug", err
		case !passes(x.Reference, x.Shown):
			return "its assertions cannot be parted", err
		default:
			return "", err
		}
	}
	return "it passes with its bug", err
}
