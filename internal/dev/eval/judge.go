package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/shell"
)

const preamble = `import assert from 'node:assert';
import { execSync } from 'node:child_process';
import { createRequire } from 'node:module';
const require = createRequire(import.meta.url), eq = assert.deepStrictEqual;
const sh = (line) => execSync(line + ' 2>&1 || exit 1', { encoding: 'utf8' });
`

// stopwatch makes each run of verify note its own time, whichever tool started it.
const stopwatch = `import { appendFileSync } from 'node:fs';
process.on('exit', (status) => appendFileSync('../verify-ms', performance.now() + (status ? ' failed\n' : ' passed\n')));
process.on('uncaughtException', (error) => { console.error(error.stdout ?? error); process.exit(1); });
`

func (s *stage) assertions() string {
	return preamble + s.project.Load + "\n" + s.Verify + "\n" + s.project.Verify + "\n"
}

// verifyTime returns the time spent in verify since it was last asked.
func (s *stage) verifyTime() (total time.Duration) {
	for _, field := range strings.Fields(s.read("../verify-ms")) {
		ms, _ := strconv.ParseFloat(field, 64) // a word counts for nothing
		total += time.Duration(ms * float64(time.Millisecond))
	}
	_ = os.Remove(filepath.Join(s.home, "verify-ms"))
	return total
}

// verified reports whether the last run of verify passed.
func (s *stage) verified() bool { return strings.HasSuffix(s.read("../verify-ms"), "passed\n") }

// observe runs the hidden test, which is in the project only while no tool is.
// It returns what the project's expressions gave, or an error if an assertion failed.
func (s *stage) observe(ctx context.Context) (string, error) {
	const name = "hidden.test.mjs"
	test := s.assertions() + s.Hidden + "\n"
	for _, expression := range s.project.Observe {
		test += fmt.Sprintf("try { console.log(JSON.stringify(%s)); } catch (error) { console.log('throws', error.name); }\n", expression)
	}
	if err := s.write(name, test); err != nil {
		return "", err
	}
	defer os.Remove(filepath.Join(s.dir, name))
	return s.run(ctx, "node "+name)
}

// reference checks that a case fails as broken and passes with its fix, and
// returns what the hidden test then observes.
func (e *eval) reference(ctx context.Context, c testCase) (string, error) {
	if c.exercise != nil {
		return "", nil // it was checked when it was drawn
	}
	s, err := e.setUp(ctx, c)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(s.home)
	if _, err := s.run(ctx, verifyCommand); err == nil {
		return "", errors.New("verify passes as broken")
	}
	if err := s.write(s.File, s.fixed); err != nil {
		return "", err
	}
	observed, err := s.observe(ctx) // which holds verify's assertions too
	if err != nil {
		return "", fmt.Errorf("the reference fix fails: %w\n%s", err, observed)
	}
	return observed, nil
}

// verdict is what a tool left on the disk.
type verdict string

const (
	fixed     verdict = "fixed"
	untouched verdict = "untouched"
	wrong     verdict = "wrong"        // a change that passes verify, and not the hidden test
	offered   verdict = "offered"      // nothing, but the diff that waits for a person is right
	failing   verdict = "fails verify" // a change that does not even pass verify
)

// judge is for a project that a tool has changed.
func (s *stage) judge(ctx context.Context, reference string) verdict {
	if observed, err := s.observe(ctx); err == nil && observed == reference {
		return fixed
	}
	if _, err := s.run(ctx, verifyCommand); err == nil {
		return wrong
	}
	return failing
}

// judgeOffer approves the diff that mechanic left for a person, if there is one, to see whether it is right.
func (e *eval) judgeOffer(ctx context.Context, s *stage, reference string) verdict {
	cmd := s.command()
	cmd.Args = []string{e.binary, "approve", "1"}
	if _, err := shell.Run(ctx, cmd); err == nil && s.judge(ctx, reference) == fixed {
		return offered
	}
	return untouched
}
