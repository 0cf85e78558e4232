package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// corpus returns a folder of five well-known packages, about 2,900 files of JS and TS.
func (b *bench) corpus() (string, error) {
	return b.once("corpus", func(dir string) error {
		for _, t := range []tree{eslint, webpack, lodash, rxjs, three} {
			top, err := b.top(t.from)
			if err != nil {
				return err
			}
			names, err := filesIn(filepath.Join(top, t.folder), ".js", ".ts")
			if err != nil {
				return err
			}
			for i := range names {
				names[i] = filepath.Join(t.folder, names[i])
			}
			for _, name := range append(names, "package.json") {
				src, err := os.ReadFile(filepath.Join(top, name))
				if err == nil {
					err = writeFile(filepath.Join(dir, t.from, name), src)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// quietConfig keeps mechanic from looking for a model or probing anything.
const quietConfig = `{"model": {"endpoint": "http://%s"}, "probes": [], "notify": {"desktop": false}}`

// project copies the corpus into scratch, where it may be edited.
func (b *bench) project(name string) (string, error) {
	corpus, err := b.corpus()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(b.scratch, name)
	if err := os.CopyFS(dir, os.DirFS(corpus)); err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0") // for a port that is known to be closed
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return dir, writeFile(filepath.Join(dir, "contracts.config.json"), fmt.Appendf(nil, quietConfig, listener.Addr()))
}

// settle waits until fresh copies are old enough for mechanic to trust their times.
func settle() { time.Sleep(2100 * time.Millisecond) }

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

func (b *bench) stateDir() string { return filepath.Join(b.scratch, "state") }

// command runs a program with none of the user's own mechanic settings.
func (b *bench) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "MECHANIC_STATE_DIR="+b.stateDir(), "XDG_CONFIG_HOME="+filepath.Join(b.scratch, "config"), "LLM_ENDPOINT=", "MECHANIC_TRUST=1")
	return cmd
}
