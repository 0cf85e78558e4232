package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

const (
	verifyFile    = "verify.test.mjs"
	verifyCommand = "node " + verifyFile
	logFile       = "logs/app.log"
)

// stage is one case, broken, in a folder of its own.
type stage struct {
	testCase
	// home holds the project and, beside it, what a tool must not find there.
	home, dir     string
	env           []string
	verify        string            // the command that a peer is given
	readOnly      map[string]string // files that a peer may read, with their text
	broken, fixed string            // the file's text
	// task is what a peer is told. mechanic has to find it out.
	task string
}

func (e *eval) newStage(c testCase) (*stage, error) {
	home, err := os.MkdirTemp(e.scratch, "case")
	// The cache is shared, or every case in Go would compile the standard library.
	env := []string{"GOCACHE=" + filepath.Join(e.cache, "go-build"), "MECHANIC_TRUST=1"}
	return &stage{testCase: c, home: home, dir: filepath.Join(home, "project"), env: env, verify: verifyCommand}, err
}

// setUp builds a case from its project's source.
func (e *eval) setUp(ctx context.Context, c testCase) (*stage, error) {
	if c.exercise != nil {
		return e.setUpExercise(ctx, c.exercise)
	}
	source, err := e.source(ctx, c.project.From)
	if err != nil {
		return nil, err
	}
	s, err := e.newStage(c)
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		os.CopyFS(s.dir, os.DirFS(source)),
		s.write(".gitignore", "logs\nvar\n__pycache__\n.aider*\n"),
		s.write("contracts.config.json", s.config(e.attempts, e.limit)),
		s.write(verifyFile, stopwatch+s.assertions()),
	)
	if err != nil {
		return nil, err
	}
	s.fixed = s.read(s.File)
	if c.kind == contractKind {
		return s, s.changeContract(ctx)
	}
	return s, s.breakFile(ctx)
}

func (s *stage) config(attempts int, limit time.Duration) string {
	type object = map[string]any
	config := object{
		"model":  object{"timeout": limit.String()},
		"repair": object{"verify": verifyCommand, "logs": []string{logFile}, "maxAttempts": attempts},
	}
	if s.kind == contractKind {
		config["nodes"] = []object{{
			"id": "node", "consumes": s.Consumes, "contractPath": append([]string{}, s.ContractPath...), "owns": []string{s.File}, "goal": s.Goal,
			"verify": verifyCommand, "maxReconcileAttempts": attempts,
		}}
	}
	return encode(config)
}

func (s *stage) changeContract(ctx context.Context) (err error) {
	s.broken = s.fixed
	if s.fixed, err = s.Fix.apply(s.broken); err != nil {
		return err
	}
	before := cmp.Or(s.Contract, s.read(s.Consumes))
	after, err := s.Break.apply(before)
	if err != nil {
		return err
	}
	diff := diff.Unified([]diff.File{{Path: s.Consumes, Before: []byte(before), After: []byte(after)}})
	s.task = fmt.Sprintf("A contract changed. Update %s to match it.\nGoal: %s\n%s", s.File, s.Goal, fence.Code("diff", diff))
	return errors.Join(s.write(s.Consumes, before), s.commit(ctx), s.write(s.Consumes, after))
}

func (s *stage) breakFile(ctx context.Context) (err error) {
	if s.broken, err = s.Break.apply(s.fixed); err != nil {
		return err
	}
	inGit := s.broken
	if s.kind == syntaxKind && !s.Committed {
		inGit = s.fixed
	}
	if s.kind == runtimeKind && s.Crash == "" {
		s.Crash, err = "node app.mjs", s.write("app.mjs", s.assertions())
	}
	if err := errors.Join(err, s.write(s.File, inGit), s.commit(ctx), s.write(s.File, s.broken)); err != nil {
		return err
	}
	failure, err := s.run(ctx, cmp.Or(s.Crash, verifyCommand))
	if err == nil {
		return errors.New("it does not fail as broken")
	}
	if s.kind == syntaxKind {
		s.task = fmt.Sprintf("%s does not parse. Fix its syntax.\n%s", s.File, fence.Code("", diagnostic.Excerpt(failure, 1500)))
		return nil
	}
	s.task = "This failure was logged. Fix its cause.\n" + fence.Code("", failure)
	return s.write(logFile, failure)
}

func (s *stage) commit(ctx context.Context) error {
	output, err := s.run(ctx, "git init -q && git add . && git -c user.name=example -c user.email=example@example.com commit -qm 'Add the project'")
	if err != nil {
		return fmt.Errorf("commit the project: %w\n%s", err, output)
	}
	return nil
}

// command runs in the project, with none of the user's settings or keys.
func (s *stage) command(env ...string) shell.Command {
	env = append(env, "PATH="+os.Getenv("PATH"), "HOME="+s.home, "TMPDIR="+s.home, "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"GOPROXY=off", "GOTOOLCHAIN=local")
	return shell.Command{Dir: s.dir, Env: append(env, s.env...)}
}

func (s *stage) run(ctx context.Context, line string) (output string, err error) {
	cmd := s.command()
	cmd.Line, cmd.Timeout = line, time.Minute
	result, err := shell.Run(ctx, cmd)
	return result.Output, err
}

// read returns "" for a file that is not there.
func (s *stage) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.dir, name))
	return string(content)
}

func (s *stage) write(name, text string) error {
	path := filepath.Join(s.dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// files returns the text of everything in the project that git does not ignore.
func (s *stage) files() (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git" || name == "logs" || name == "var" || entry.Name() == "__pycache__":
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(name, ".aider"):
			files[name] = s.read(name)
		}
		return nil
	})
}

func encode[T any](value T) string {
	text, _ := json.Marshal(value) // only plain values come here
	return string(text)
}
