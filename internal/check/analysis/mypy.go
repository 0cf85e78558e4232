package analysis

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"mechanic/internal/config"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// mypyShadows runs mypy, and keeps its cache honest. The cache trusts a file whose size is the same
// as before, if it is a shadow file or was saved in the same second. So each new content is
// given as a shadow file, padded with blank lines to a size that the file has not had.
type mypyShadows struct{ largest map[string]int }

func (m *mypyShadows) check(r *request) (found []finding, err error) {
	args, err := m.shadows(r)
	if err != nil {
		return nil, err
	}
	cache := filepath.Join(config.CacheDir(), "mypy", fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.dir()))))
	// Its JSON is missing from the versions before 1.11, and from some errors after.
	out, err := r.run(nil, append(args, "--cache-dir="+cache, "--junit-xml=", "--no-install-types",
		"--no-pretty", "--no-color-output", "--show-error-codes", "--show-column-numbers", "--show-error-end")...)
	if err != nil {
		return nil, err
	}
	for _, d := range toolchain.Read(diagnostic.Lines(string(out.stdout))).Failures {
		d.File, d.Line, d.Column = r.name(d.File), max(d.Line, 1), max(d.Column, 1)
		found = append(found, finding{Diagnostic: d})
	}
	// Status 2 means that it stopped early, as it does at a syntax error.
	if out.status > 1 || out.status == 1 && found == nil {
		return nil, out.failure()
	}
	return found, nil
}

func (m *mypyShadows) shadows(r *request) (args []string, err error) {
	if m.largest == nil {
		m.largest = map[string]int{}
	}
	fresh := maps.Clone(r.changed)
	for name := range r.unsaved {
		fresh[name] = true
	}
	for name := range fresh {
		if !r.tool.Covers(name) {
			continue
		}
		onDisk, statErr := os.Stat(r.abs(name))
		content, err := r.read(name)
		if _, isBuffer := r.unsaved[name]; isBuffer && (statErr != nil || content == nil) {
			return nil, ErrNoBuffers // a shadow can neither add a file nor remove one
		}
		if statErr != nil || err != nil {
			continue // it has been deleted
		}
		m.largest[name] = max(m.largest[name], len(content), int(onDisk.Size())) + 1
		shadow, err := r.stage(path.Join(buffersDir, name), slices.Concat(content, bytes.Repeat([]byte("\n"), m.largest[name]-len(content))))
		if err != nil {
			return nil, err
		}
		args = append(args, "--shadow-file", r.abs(name), shadow)
	}
	return args, nil
}
