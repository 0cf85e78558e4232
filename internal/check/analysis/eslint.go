package analysis

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/text/clip"
)

//go:embed eslint_worker.cjs
var eslintScript string

// eslintWorker keeps one Node process, since ESLint and its plugins take seconds to load.
type eslintWorker struct {
	questions io.WriteCloser
	answers   *json.Decoder
	kill      func()
}

type eslintQuestion struct {
	Files   []string           `json:"files"`
	Changed []string           `json:"changed"`
	Buffers map[string]*string `json:"buffers"`
}

type eslintAnswer struct {
	Findings []struct {
		File, Code, Message              string
		Line, Column, EndLine, EndColumn int
		Warning                          bool
		Offers                           []offer
	}
	Error string
	// Restart means that the process remembers something that is no longer so.
	Restart, NoBuffers bool
}

func (w *eslintWorker) check(r *request) (found []finding, err error) {
	answer, err := w.ask(r)
	if answer.Restart {
		w.stop()
		answer, err = w.ask(r)
	}
	if err = cmp.Or(err, r.ctx.Err()); err != nil {
		w.stop() // it may be stuck, or hold a broken config
		return nil, err
	}
	if answer.NoBuffers {
		return nil, ErrNoBuffers
	}
	for _, m := range answer.Findings {
		f := finding{warning: m.Warning}
		f.File, f.Code, f.Message = r.name(m.File), m.Code, m.Message
		f.Line, f.Column, f.EndLine, f.EndColumn = m.Line, m.Column, m.EndLine, m.EndColumn
		if utf8.Valid(r.unsaved[f.File]) { // otherwise Node has counted other bytes
			f.offers = m.Offers
		}
		found = append(found, f)
	}
	return found, nil
}

func eslintQuestionOf(r *request) eslintQuestion {
	q := eslintQuestion{Changed: []string{}, Buffers: map[string]*string{}}
	isCode := func(name string) bool { return slices.Contains(r.tool.Extensions, path.Ext(name)) }
	for _, name := range r.files {
		q.Files = append(q.Files, r.abs(name))
	}
	for name := range r.changed {
		if isCode(name) || path.Ext(name) == ".json" {
			q.Changed = append(q.Changed, r.abs(name))
		}
	}
	for name, content := range r.unsaved {
		if isCode(name) && content == nil {
			q.Buffers[r.abs(name)] = nil
		} else if isCode(name) {
			q.Buffers[r.abs(name)] = new(string(content))
		}
	}
	return q
}

func (w *eslintWorker) ask(r *request) (answer eslintAnswer, err error) {
	if w.kill == nil {
		if err := w.start(r); err != nil {
			return answer, err
		}
	}
	defer context.AfterFunc(r.ctx, w.kill)()
	_ = json.NewEncoder(w.questions).Encode(eslintQuestionOf(r)) // if it has gone, reading says why
	if err = w.answers.Decode(&answer); err == nil && answer.Error != "" {
		err = errors.New(clip.Words(strings.Join(strings.Fields(answer.Error), " "), 300))
	}
	return answer, err
}

func (w *eslintWorker) start(r *request) error {
	stdin, questions, err := os.Pipe()
	if err != nil {
		return err
	}
	answers, stdout := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	command := shell.Command{Args: slices.Concat(r.tool.Args, []string{"-e", eslintScript}), Dir: r.dir(), Stdin: stdin, Stdout: stdout}
	// On a CI machine, typescript-eslint would assume that no file is linted twice.
	command.Env = append(os.Environ(), "TSESTREE_SINGLE_RUN=false")
	go func() {
		defer close(done)
		result, err := shell.Run(ctx, command)
		stdin.Close()
		stdout.CloseWithError(fmt.Errorf("it stopped: %s", cmp.Or(diagnostic.Headline(result.Output), fmt.Sprint(err))))
	}()
	w.questions, w.answers = questions, json.NewDecoder(answers)
	w.kill = func() { cancel(); answers.Close(); questions.Close(); <-done }
	return nil
}

func (w *eslintWorker) stop() {
	if w.kill != nil {
		w.kill()
		w.kill = nil
	}
}
