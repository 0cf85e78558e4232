package suite

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

//go:embed reporters/*.*js reporters/*.py
var reporters embed.FS

// unpack puts the reporters in $reporters for as long as the command lasts. They come on standard
// input because a sandbox has a temporary folder of its own, and the project is no place for them.
const unpack = `reporters=$(mktemp -d) || exit
trap 'rm -rf "$reporters"' EXIT
trap 'exit 143' TERM
tar -xmof - -C "$reporters" || exit
`

// execute runs some words for the shell, and hands each line of standard output to read, which returns the part that is for a person.
func (x *run) execute(ctx context.Context, words []string, read func(line string) string) error {
	stdout := &lineWriter{each: func(line string) { x.output.print(read(line)) }}
	cmd := shell.Command{Dir: x.Request.Dir.Abs(x.Suite.Dir), Timeout: x.Timeout, Stdout: stdout, Live: x.output}
	script := x.exports() + strings.Join(words, " ")
	if strings.Contains(script, "$reporters") {
		archive, err := x.archive()
		if err != nil {
			return err
		}
		script, cmd.Stdin = unpack+script, archive
	}
	cmd.Line = script
	_, err := x.Exec(ctx, cmd)
	stdout.flush()
	return err
}

// exports finds the project's own programs first, as its package manager would.
func (x *run) exports() string {
	var folders, up string
	for range pathname.FoldersAbove(x.Request.Dir.Abs(path.Join(x.Suite.Dir, "file"))) { // the project may be one workspace of its repository
		for _, bin := range []string{"node_modules/.bin", ".venv/bin", "venv/bin"} {
			if x.Request.Dir.Exists(path.Join(x.Suite.Dir, up, bin)) {
				folders += `"$PWD"/` + up + bin + ":"
			}
		}
		up += "../"
	}
	// NODE_TEST_CONTEXT would make node:test report to a parent that is not there.
	return "unset FORCE_COLOR NODE_TEST_CONTEXT\nexport CI=true NO_COLOR=1 PATH=" + folders + "\"$PATH\"\n"
}

// archive holds the reporters, and selected.json for those that choose the tests themselves.
func (x *run) archive() (*bytes.Buffer, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	folder, _ := fs.Sub(reporters, "reporters") // the name is valid
	selected, _ := json.Marshal(x.selected)     // strings always encode
	err := errors.Join(w.AddFS(folder), w.WriteHeader(&tar.Header{Name: "selected.json", Mode: 0o600, Size: int64(len(selected))}))
	_, written := w.Write(selected)
	return &archive, errors.Join(err, written, w.Close())
}

// lastWords is the line that best says why a runner gave up.
func (x *run) lastWords(err error) string {
	if words := diagnostic.Headline(x.plain(x.output.String())); words != "" {
		return words
	}
	return cmp.Or(err, errors.New("it printed nothing")).Error()
}

// lineWriter hands on what is written to it a line at a time, with its ending.
type lineWriter struct {
	each    func(line string)
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	const longest = 4 << 20 // so that a test which prints for ever fills no memory
	for line := range bytes.Lines(p) {
		if w.pending = append(w.pending, line...); line[len(line)-1] == '\n' || len(w.pending) > longest {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.each(string(w.pending))
	}
	w.pending = w.pending[:0]
}

// transcript takes a command's two streams at once.
type transcript struct {
	mu sync.Mutex
	shell.Transcript
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Transcript.Write(p)
}

func (t *transcript) print(text string) {
	if text != "" {
		_, _ = t.Write([]byte(text)) // it takes everything
	}
}
