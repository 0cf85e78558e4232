package analysis

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"unicode/utf8"

	"mechanic/internal/shell"
)

//go:embed eslint_worker.cjs
var eslintScript string

// eslintWorker keeps one Node process, since ESLint and its plugins take seconds to load.
type eslintWorker struct {
	process *shell.Process
	answers *json.Decoder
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
	if w.process == nil {
		// On a CI machine, typescript-eslint would assume that no file is linted twice.
		env := append(os.Environ(), "TSESTREE_SINGLE_RUN=false")
		if w.process, err = shell.Start(shell.Command{Args: slices.Concat(r.tool.Args, []string{"-e", eslintScript}), Dir: r.dir(), Env: env}); err != nil {
			return answer, err
		}
		w.answers = json.NewDecoder(w.process)
	}
	defer context.AfterFunc(r.ctx, w.process.Stop)()
	if json.NewEncoder(w.process).Encode(eslintQuestionOf(r)) != nil || w.answers.Decode(&answer) != nil {
		w.process.Stop()
		result, _ := w.process.Wait() // its error may be of the Stop
		return answer, fmt.Errorf("it stopped: %w", output{stderr: result.Output, status: result.Status}.failure())
	}
	if answer.Error != "" {
		return answer, oneLineError(answer.Error)
	}
	return answer, nil
}

func (w *eslintWorker) stop() {
	if w.process != nil {
		w.process.Stop()
		w.process = nil
	}
}
