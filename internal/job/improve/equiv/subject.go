package equiv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/parse"
)

// subject is one version of the function, in its file.
type subject struct {
	outline.Function
	all    []outline.Function // in its file
	source *outline.Tokens
	module *module
	// compiled is the file as CommonJS, which hands the function to the harness as it loads.
	// Types, comments and formatting are gone from it, so they never count as changes.
	compiled          *outline.Tokens
	compiledFunctions []outline.Function
	// lines are those of compiled, less what this comparison need not reach.
	lines []string
}

func newSubject(c Case, src []byte) (*subject, error) {
	path, name := c.Path, c.Function
	functions, err := outline.Of(path, src)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(functions, func(f outline.Function) bool { return f.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s has no function %s", path, name)
	}
	dialect, _ := outline.Dialect(path)
	s := &subject{Function: functions[i], all: functions, source: outline.Split(src, dialect)}
	s.module = newModule(c.Root, path, s.source)
	if s.compiled, err = compile(path, outline.Insert(src, s.exposeCalls())); err != nil {
		return nil, err
	}
	s.compiledFunctions, _ = outline.Of("compiled.js", s.compiled.Src) // with none, every changed line must be reached
	s.lines = s.linesToReach(c)
	return s, nil
}

// compile turns a file into CommonJS.
func compile(path, source string) (*outline.Tokens, error) {
	result := api.Transform(source, api.TransformOptions{
		Loader: lang.Of(path).Loader, Format: api.FormatCommonJS, JSX: api.JSXAutomatic, Target: api.ES2022,
		Supported: compileAway, Define: map[string]string{"import.meta.url": `"file:///project/file.js"`, "import.meta.env": "process.env", "__DEV__": "process.env.DEV"},
		TsconfigRaw: parse.TSConfig, LegalComments: api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		return nil, errors.New(result.Errors[0].Text)
	}
	code := result.Code
	if bytes.HasPrefix(code, []byte("#!")) {
		copy(code, "//")
	}
	if bytes.Contains(code, []byte("__toCommonJS(")) {
		code = append([]byte(`"use strict";`), code...) // as an ES module is
	}
	return outline.Split(code, lex.TS), nil
}

// compileAway makes every import a require, which the harness supplies.
var compileAway = map[string]bool{"dynamic-import": false}

// exposeCalls inserts a call that gives the harness the function (or its class or object)
// and an eval for its scope, so that a private function can be run too.
func (s *subject) exposeCalls() []outline.Insertion {
	const call, scope = "mechanic$expose(", ", (mechanic$code) => eval(mechanic$code))"
	switch s.Form {
	case outline.Declaration:
		return []outline.Insertion{{At: s.End, Text: call + s.Key + scope + ";"}}
	case outline.Method:
		return []outline.Insertion{{At: s.Holder.Start + 1, Text: "static {" + call + "this" + scope + "}"}}
	case outline.Member:
		return []outline.Insertion{{At: s.Holder.Start, Text: call}, {At: s.Holder.End, Text: scope}}
	}
	end := scope
	if s.source.Is(s.source.Index(s.Start)-1, "default") {
		end += ";"
	}
	return []outline.Insertion{{At: s.Start, Text: call}, {At: s.End, Text: end}}
}

// sharesThis reports whether "this" at an offset is probably the same object as in the
// function. Fields that its other methods read may affect it too.
func (s *subject) sharesThis(at int) bool {
	within := cmp.Or(s.Holder, s.Span)
	return within.Start <= at && at < within.End || strings.Contains(s.Name, ".prototype.")
}

// count is how often a word occurs in the function.
func (s *subject) count(word string) (n int) {
	for i := s.source.Index(s.Start); i < s.source.Index(s.End); i++ {
		if s.source.Is(i, word) {
			n++
		}
	}
	return n
}

// words are those of its whole file.
func (s *subject) words() set {
	all := set{}
	for i := range s.source.Len() {
		all[s.source.Text(i)] = true
	}
	return all
}
