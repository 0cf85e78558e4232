package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/text/fence"
)

// exercise is a task of HumanEvalFix as a small project: a source file, and a test beside it.
type exercise struct {
	record
	vetting
	language   *language
	statements []string // of the test function
}

func (x *exercise) module() string     { return strings.ToLower(x.EntryPoint) }
func (x *exercise) sourceFile() string { return fmt.Sprintf(x.language.sourceFile, x.module()) }
func (x *exercise) testFile() string   { return fmt.Sprintf(x.language.testFile, x.module()) }

func (x *exercise) source(solution string) string {
	return x.language.source(x, strings.TrimSpace(x.Prompt+solution)+"\n")
}

var assertion = regexp.MustCompile(`(?m)console\.assert\(|^\s*assert([.(]| [^:])`)

// assertions says which statements assert. A loop counts as one.
func (x *exercise) assertions() (indexes []int) {
	for i, statement := range x.statements {
		if assertion.MatchString(statement) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// test returns the test file with only some of its assertions.
func (x *exercise) test(assertions []int) string {
	var body strings.Builder
	for i, statement := range x.statements {
		if slices.Contains(assertions, i) || !assertion.MatchString(statement) {
			body.WriteString(statement)
		}
	}
	return x.language.test(x, body.String())
}

var declared = regexp.MustCompile(`(?m)^(?:def|const|function) (\w+)`)

// imports lists the functions that the test takes from the source file.
func (x *exercise) imports() string {
	var names []string
	for _, match := range declared.FindAllStringSubmatch(x.Prompt, -1) {
		if strings.Contains(x.Test, match[1]+"(") {
			names = append(names, match[1])
		}
	}
	return strings.Join(names, ", ")
}

// layOut writes an exercise's project, with the given source and assertions.
func (e *eval) layOut(ctx context.Context, x *exercise, source string, assertions []int) (*stage, error) {
	s, err := e.newStage(testCase{File: x.sourceFile(), exercise: x})
	if err != nil {
		return nil, err
	}
	s.broken, s.verify = source, x.language.command
	if s.env, err = e.toolchains(ctx); err != nil {
		return nil, err
	}
	err = errors.Join(s.write(s.File, source), s.write(x.testFile(), x.test(assertions)))
	for name, text := range x.language.files {
		err = errors.Join(err, s.write(name, text))
	}
	if err != nil || x.language.dependency == "" {
		return s, err
	}
	dir, err := e.install(ctx, x.language.dependency, x.language.install)
	if err != nil {
		return nil, err
	}
	return s, os.CopyFS(s.dir, os.DirFS(filepath.Join(dir, "package")))
}

// toolchains names the user's caches and packages, which a stage's own home would hide.
func (e *eval) toolchains(ctx context.Context) ([]string, error) {
	if e.toolchainEnv == nil {
		result, err := shell.Run(ctx, shell.Command{Line: `echo "GOMODCACHE=$(go env GOMODCACHE)"; echo "GOCACHE=$(go env GOCACHE)"
			echo "PYTHONUSERBASE=$(python3 -m site --user-base)"`})
		if err != nil {
			return nil, fmt.Errorf("find Go's caches and Python's packages: %w\n%s", err, result.Output)
		}
		e.toolchainEnv = strings.Split(strings.TrimSpace(result.Output), "\n")
	}
	return e.toolchainEnv, nil
}

// passes runs some assertions on a source file, in a project that no tool has touched.
func (e *eval) passes(ctx context.Context, x *exercise, source string, assertions []int) (passed bool, output string, err error) {
	s, err := e.layOut(ctx, x, source, assertions)
	if err != nil {
		return false, "", err
	}
	defer os.RemoveAll(s.home)
	output, err = s.run(ctx, s.verify)
	if errors.Is(err, shell.ErrNotFound) || strings.Contains(output, "No module named pytest") {
		return false, output, fmt.Errorf("%s: %w\n%s", s.verify, err, output)
	}
	return err == nil, output, ctx.Err()
}

// setUpExercise makes a repository whose only commit has the bug.
func (e *eval) setUpExercise(ctx context.Context, x *exercise) (*stage, error) {
	s, err := e.layOut(ctx, x, x.source(x.Buggy), x.Shown)
	if err != nil {
		return nil, err
	}
	s.readOnly = map[string]string{x.testFile(): x.test(x.Shown)}
	if err := s.commit(ctx); err != nil {
		return nil, err
	}
	failure, err := s.run(ctx, s.verify)
	if err == nil {
		return nil, errors.New("it does not fail as broken")
	}
	s.task = fmt.Sprintf("The test fails. Fix the bug in %s.\n%s", s.File, fence.Code("", diagnostic.Excerpt(failure, 1500)))
	return s, nil
}

// judgeExercise looks at nothing but the source that a tool left.
func (e *eval) judgeExercise(ctx context.Context, s *stage, source string) (verdict, error) {
	x := s.exercise
	if source == s.broken {
		return untouched, nil
	}
	if passed, _, err := e.passes(ctx, x, source, x.assertions()); passed || err != nil {
		return fixed, err
	}
	if passed, _, err := e.passes(ctx, x, source, x.Shown); passed || err != nil {
		return wrong, err
	}
	return failing, nil
}

// export keeps each case's project in a folder, to try things in by hand.
func (e *eval) export(ctx context.Context, cases []testCase) error {
	for _, c := range cases {
		s, err := e.setUp(ctx, c)
		if err == nil {
			err = os.CopyFS(filepath.Join(e.projects, c.Name), os.DirFS(s.dir))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return nil
}
