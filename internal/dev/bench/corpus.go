package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mechanic/internal/dev/testenv"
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

// A size is the corpus, once or ten times over. The larger is tried fewer times.
type size struct {
	name           string
	copies, rounds int
}

var sizes = []size{{"2,919", 1, 11}, {"29,190", 10, 3}}

// repository returns one that holds some copies of the corpus. It is slow to make, so it is kept, and cleaned of the last section's edits.
func (b *bench) repository(copies int) string {
	dir := need(b.once(fmt.Sprint("repository-", copies), func(dir string) error {
		save(dir, baseFiles)
		for i := range copies {
			must(os.CopyFS(filepath.Join(dir, strconv.Itoa(i)), os.DirFS(need(b.corpus()))))
		}
		b.commit(dir)
		return nil
	}))
	b.process(dir, 0, "sh", "-c", "git reset -q --hard && git clean -qfd")(0)
	settle()
	return dir
}

// files are contents by slash path.
type files map[string]string

const configFile = "contracts.config.json"

var baseFiles = files{configFile: `{"probes": []}`, ".gitignore": "node_modules\n"}

// project makes a folder in scratch. Unless its files say otherwise, it has no probes.
func (b *bench) project(content files) string {
	dir := need(os.MkdirTemp(b.scratch, "project"))
	save(dir, baseFiles)
	save(dir, content)
	return dir
}

func save(dir string, content files) {
	for name, text := range content {
		must(writeFile(filepath.Join(dir, name), []byte(text)))
	}
}

func read(dir, name string) string { return string(need(os.ReadFile(filepath.Join(dir, name)))) }

// commit makes dir a repository of one commit, and returns it once its files have settled.
func (b *bench) commit(dir string) string {
	b.process(dir, 0, "sh", "-c", "git init -q -b main && git add -A && git -c gc.auto=0 -c maintenance.auto=false commit -qm Start")(0)
	settle()
	return dir
}

// peers returns a node_modules folder with the programs that mechanic is compared with.
func (b *bench) peers() string {
	return b.installed("oxlint@1.100.0", "@biomejs/biome@2.6.9", "@shopify/liquid-html-parser@2.10.0", "vitest@3.2.7")
}

func (b *bench) peer(name string) string { return filepath.Join(b.peers(), ".bin", name) }

func (b *bench) installed(packages ...string) string {
	return filepath.Join(need(b.once("npm "+strings.Join(packages, " "), func(dir string) error {
		_, err := output(dir, "npm", append([]string{"install", "--prefix", ".", "--ignore-scripts"}, packages...)...)
		return err
	})), "node_modules")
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

// forget deletes mechanic's state, so that its next run is a first one.
func (b *bench) forget(int) { must(os.RemoveAll(b.stateDir())) }

// closedPort is an address at which no model answers.
var closedPort = sync.OnceValue(func() string {
	listener := need(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return "http://" + listener.Addr().String()
})

// command runs a program with none of the user's own settings for mechanic or git.
func (b *bench) command(dir, program string, args ...string) *exec.Cmd {
	settings := filepath.Join(b.scratch, "config")
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(os.Environ(), testenv.GitEnv, []string{
		"MECHANIC_STATE_DIR=" + b.stateDir(), "XDG_CONFIG_HOME=" + settings, "PM2_HOME=" + settings,
		"LLM_ENDPOINT=" + cmp.Or(b.model, closedPort()), "LLM_MODEL=", "GITHUB_TOKEN=sample-token", "MECHANIC_TRUST=1",
	})
	return cmd
}
