package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"mechanic/internal/dev/llmtest"
	"mechanic/internal/text/diff"
)

// What the model may be asked for. The last two are also the names of their steps.
const askAnalysis, askTest, askFix = "analysis", "test", "fix"

// askedFor tells mechanic's requests apart, and must follow their wording.
func askedFor(prompt string) string {
	system, _, _ := strings.Cut(prompt, "\n\n")
	switch {
	case strings.Contains(system, "JSON"):
		return askAnalysis
	case strings.Contains(prompt, "Do not fix the bug"):
		return askTest
	}
	return askFix
}

// answer is the reply of a model that writes what upstream wrote.
func (c change) answer(req llmtest.Request) llmtest.Reply {
	switch askedFor(req.Prompt) {
	case askAnalysis:
		return llmtest.Reply{Text: c.analysis(req.Prompt)}
	case askTest:
		return llmtest.Reply{Text: diff.Unified(c.tests)}
	}
	// A changed test that passes on the base is no proof, but the fix may still need it.
	if strings.Contains(req.Prompt, "change that expectation too") && !strings.Contains(req.Prompt, "This test has been added") {
		return llmtest.Reply{Text: diff.Unified(slices.Concat(c.source, c.tests))}
	}
	return llmtest.Reply{Text: diff.Unified(c.source)}
}

// analysis gives away nothing that mechanic did not find: it has no real cause, and only files that the prompt lists.
func (c change) analysis(prompt string) string {
	listed := []string{}
	for _, f := range c.source {
		if regexp.MustCompile(`(?m)^(- )?` + regexp.QuoteMeta(f.Path) + `($|[ :])`).MatchString(prompt) {
			listed = append(listed, f.Path)
		}
	}
	verdict, _ := json.Marshal(map[string]any{"cause": "It is as the issue says.", "kind": "bug", "complexity": "simple", "files": listed})
	return string(verdict)
}

// harness stands for the test that githubtest expects to run in. It has only the methods that githubtest calls.
type harness struct {
	testing.TB
	cleanups []func()

	mu     sync.Mutex
	faults []error
}

func (h *harness) Helper()                           {}
func (h *harness) Cleanup(f func())                  { h.cleanups = append(h.cleanups, f) }
func (h *harness) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }
func (h *harness) Fatalf(format string, args ...any) { h.Fatal(fmt.Sprintf(format, args...)) }
func (h *harness) Errorf(format string, args ...any) { h.Error(fmt.Sprintf(format, args...)) }

func (h *harness) Error(args ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults = append(h.faults, errors.New(fmt.Sprint(args...)))
}

// close stops the stand-ins, and returns their complaints.
func (h *harness) close() error {
	for _, cleanup := range h.cleanups {
		cleanup()
	}
	return errors.Join(h.faults...)
}
