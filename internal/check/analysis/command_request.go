package analysis

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/clip"
)

// request is one question to a tool.
type request struct {
	*commandAnalyzer
	ctx context.Context
	// files are those asked about that exist.
	files   []string
	unsaved Buffers
	// scratch is a folder outside the project, made when it is first needed and removed at the end.
	scratch string
}

func (a *commandAnalyzer) newRequest(ctx context.Context, files []string, unsaved Buffers) *request {
	r := &request{commandAnalyzer: a, ctx: ctx, unsaved: unsaved, scratch: filepath.Join(os.TempDir(), scratchPrefix+rand.Text())}
	r.files = slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !r.exists(name) })
	return r
}

func (r *request) end() { os.RemoveAll(r.scratch) }

// findings asks the tool. It returns each finding once, in the order of their places.
func (r *request) findings() ([]finding, error) {
	whole := r.tool.Scope == toolchain.Whole
	if len(r.files) == 0 && !whole {
		return nil, nil // given no file, most tools check them all
	}
	found, err := r.check(r)
	if err = cmp.Or(context.Cause(r.ctx), err); err != nil {
		return nil, err
	}
	clear(r.changed)
	found = slices.DeleteFunc(found, func(f finding) bool { return !whole && f.File != "" && !slices.Contains(r.files, f.File) })
	order := func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, a.EndLine-b.EndLine, a.EndColumn-b.EndColumn,
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(found, order)
	return slices.CompactFunc(found, func(a, b finding) bool { return order(a, b) == 0 }), nil
}

// abs is the inverse of name.
func (r *request) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.root, name)
}

// dir is where the tool runs.
func (r *request) dir() string { return r.abs(r.tool.Dir) }

// name turns a path that the tool printed into the project's name for the file. One outside the project stays absolute.
func (r *request) name(printed string) string {
	if !filepath.IsAbs(printed) {
		printed = filepath.Join(r.dir(), printed)
	}
	// The scratch folder may be an earlier request's, if the tool answered from its cache.
	if _, scratch, ok := strings.Cut(printed, "/"+scratchPrefix); ok {
		_, name, _ := strings.Cut(scratch, "/"+buffersDir+"/")
		return name
	}
	return strings.TrimPrefix(printed, r.root+"/")
}

func (r *request) exists(name string) bool {
	if content, ok := r.unsaved[name]; ok {
		return content != nil
	}
	_, err := os.Stat(r.abs(name))
	return err == nil
}

// read returns a file as the tool saw it.
func (r *request) read(name string) ([]byte, error) {
	if content, ok := r.unsaved[name]; ok {
		return content, nil
	}
	return os.ReadFile(r.abs(name))
}

// lines is read, split after each line break.
func (r *request) lines(name string) (sourceLines, error) {
	content, err := r.read(name)
	return strings.SplitAfter(string(content), "\n"), err
}

const scratchPrefix = "mechanic-buffers-"

// buffersDir is where in the scratch folder unsaved files are staged, under their own names.
const buffersDir = "buffers"

// stage writes a file in the scratch folder, and returns its path.
func (r *request) stage(name string, content []byte) (string, error) {
	file := filepath.Join(r.scratch, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, content, 0o600)
}

// output is what a tool printed, and how it ended.
type output struct {
	stdout []byte
	stderr string
	status int
}

// run runs the tool with more arguments. Its exit status is the caller's to judge.
func (r *request) run(stdin []byte, args ...string) (output, error) {
	return r.runIn(r.dir(), stdin, args...)
}

func (r *request) runIn(dir string, stdin []byte, args ...string) (output, error) {
	var stdout bytes.Buffer
	result, err := shell.Run(r.ctx, shell.Command{
		Args: slices.Concat(r.tool.Args, args), Dir: dir, Env: slices.Concat(os.Environ(), []string{"PWD=" + dir}, r.env, r.tool.Env),
		Stdin: bytes.NewReader(stdin), Stdout: &stdout,
	})
	if result.Status > 0 && !errors.Is(err, shell.ErrNotFound) {
		err = nil
	}
	return output{stdout.Bytes(), result.Output, result.Status}, err
}

// failure is the error for a run that gave no verdict, in the tool's own words.
func (o output) failure() error {
	if said := diagnostic.Headline(o.stderr + "\n" + string(o.stdout)); said != "" {
		return errors.New(said)
	}
	return fmt.Errorf("it printed nothing, and ended with status %d", o.status)
}

// oneLineError is for a tool that takes several lines to say what is wrong.
func oneLineError(said string) error {
	return errors.New(clip.Words(strings.Join(strings.Fields(said), " "), 300))
}
