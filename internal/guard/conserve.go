package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/edit"
	"mechanic/internal/syntax"
)

func (g *Guard) conserves(f edit.File) error {
	before, after := syntax.SurfaceOf(f.Path, f.Before), syntax.SurfaceOf(f.Path, f.After)
	for _, name := range before.Exports {
		if _, kept := slices.BinarySearch(after.Exports, name); !kept {
			return fmt.Errorf("would lose its export %q", name)
		}
	}
	needs := after.Imports
	if path.Base(f.Path) == "package.json" {
		needs = dependencies(f.After)
	}
	for _, name := range needs {
		// The old text may not parse, so its own list of imports may be short.
		_, had := slices.BinarySearch(before.Imports, name)
		had = had || bytes.Contains(f.Before, []byte(`"`+name+`"`)) || bytes.Contains(f.Before, []byte(`'`+name+`'`))
		if !had && !g.available(f.Path, name) {
			return fmt.Errorf("would gain a new dependency, %q", name)
		}
	}
	if after.EmptyCatches > before.EmptyCatches {
		return errors.New("would gain an empty catch, which hides the error and does not fix it")
	}
	return nil
}

const (
	nodeBuiltins = `assert async_hooks buffer child_process cluster console crypto dgram dns events fs http http2 https module net os
		path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`
	pythonBuiltins = `argparse asyncio base64 collections contextlib copy csv dataclasses datetime decimal enum functools glob hashlib io
		itertools json logging math os pathlib random re shutil string subprocess sys tempfile threading time typing urllib uuid`
)

// available reports whether a file can import name with nothing new installed.
func (g *Guard) available(file, name string) bool {
	top, _, _ := strings.Cut(name, "/")
	switch path.Ext(file) {
	case ".go":
		return !strings.Contains(top, ".")
	case ".py":
		top, _, _ = strings.Cut(name, ".")
		return top == "" || slices.Contains(strings.Fields(pythonBuiltins), top) || g.exists(path.Join(path.Dir(file), top+".py"))
	}
	if slices.Contains([]string{".", "..", "@", "~"}, top) || strings.HasPrefix(name, "node:") || strings.HasPrefix(name, "#") ||
		slices.Contains(strings.Fields(nodeBuiltins), top) {
		return true
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		manifest, _ := os.ReadFile(filepath.Join(g.root, dir, "package.json"))
		if slices.ContainsFunc(dependencies(manifest), func(d string) bool { return strings.HasPrefix(name+"/", d+"/") }) {
			return true
		}
		if dir == "." {
			return false
		}
	}
}

// dependencies lists the packages that a package.json names; none if it is not valid.
func dependencies(manifest []byte) (names []string) {
	var p struct{ Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string }
	_ = json.Unmarshal(bytes.TrimPrefix(manifest, []byte("\uFEFF")), &p)
	for _, group := range []map[string]string{p.Dependencies, p.DevDependencies, p.PeerDependencies, p.OptionalDependencies} {
		names = slices.AppendSeq(names, maps.Keys(group))
	}
	return names
}
