package module

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"

	"mechanic/internal/lang/parse"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/pathname"
)

// Project is the tree in which an import is looked up.
type Project struct {
	Root   string
	Exists func(path string) bool
	// Sources lists its source files.
	Sources func() []string
}

// read returns nil for a file that cannot be read.
func (p Project) read(parts ...string) []byte {
	content, _ := os.ReadFile(filepath.Join(p.Root, path.Join(parts...)))
	return content
}

// GoHas looks in the standard library, go.mod and go.work.
func GoHas(p Project, file, name string) bool {
	if host, _, _ := strings.Cut(name, "/"); !strings.Contains(host, ".") {
		return true
	}
	var modules []string
	for dir := range pathname.FoldersAbove(file) {
		// Only the nearest go.mod counts.
		if mod, err := modfile.ParseLax("go.mod", p.read(dir, "go.mod"), nil); err == nil && mod.Module != nil && modules == nil {
			modules = append(modules, mod.Module.Mod.Path)
			for _, required := range mod.Require {
				modules = append(modules, required.Mod.Path)
			}
		}
		if work, err := modfile.ParseWork("go.work", p.read(dir, "go.work"), nil); err == nil {
			for _, used := range work.Use {
				modules = append(modules, modfile.ModulePath(p.read(dir, used.Path, "go.mod")))
			}
		}
	}
	return inAny(modules, name)
}

// PythonHas looks in the standard library, the project's modules and manifests, and its other imports.
func PythonHas(p Project, file, name string) bool {
	top, _, _ := strings.Cut(name, ".")
	if top == "" || slices.Contains(strings.Fields(PythonStandard), top) {
		return true
	}
	required := regexp.MustCompile(`(?im)(^|["'])` + strings.ReplaceAll(regexp.QuoteMeta(top), "_", "[-_.]") + `\s*($|["'\[=<>~!;@#])`)
	for dir := range pathname.FoldersAbove(file) {
		for _, own := range []string{top, top + ".py", "src/" + top, "src/" + top + ".py"} {
			if p.Exists(path.Join(dir, own)) {
				return true
			}
		}
		for _, manifest := range []string{"requirements.txt", "pyproject.toml", "Pipfile"} {
			if required.Match(p.read(dir, manifest)) {
				return true
			}
		}
	}
	// A distribution's name need not be its module's: PyYAML is yaml. So the project's other imports count too.
	return slices.ContainsFunc(p.Sources(), func(source string) bool {
		if path.Ext(source) != ".py" {
			return false
		}
		src := p.read(source)
		return bytes.Contains(src, []byte(top)) &&
			slices.ContainsFunc(Python(parse.File{Src: src}).Imports, func(other string) bool { return strings.HasPrefix(other+".", top+".") })
	})
}

// NodeHas looks in Node's own modules, each package.json above the file, and the compiler's aliases.
func NodeHas(p Project, file, name string) bool {
	// No package's name starts with one of these: they are paths, aliases and built-in modules.
	for _, prefix := range []string{".", "@/", "~", "#", "$", "node:", "bun:", "astro:"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	if inAny(strings.Fields(NodeStandard), name) {
		return true
	}
	for dir := range pathname.FoldersAbove(file) {
		manifest := p.read(dir, "package.json")
		var own struct{ Name string }
		_ = json.Unmarshal(bom.Trim(manifest), &own) // Without it, the package cannot import itself.
		if inAny(append(dependencies(manifest), own.Name), name) || p.isAlias(dir, name) {
			return true
		}
	}
	return false
}

// CompilerOptions are the settings that turn an import into a path.
type CompilerOptions struct {
	BaseURL string
	Paths   map[string][]string
}

// ReadCompilerOptions reads each of the compiler's settings files in dir.
func ReadCompilerOptions(dir string, read func(path string) []byte) (all []CompilerOptions) {
	for _, settings := range []string{"tsconfig.json", "tsconfig.base.json", "tsconfig.app.json", "jsconfig.json"} {
		var config struct{ CompilerOptions CompilerOptions }
		// hujson writes over its input, and refuses a last comment that no line break ends.
		plain, _ := hujson.Standardize(slices.Concat(bom.Trim(read(path.Join(dir, settings))), []byte("\n")))
		_ = json.Unmarshal(plain, &config) // One that is missing or broken has no aliases.
		all = append(all, config.CompilerOptions)
	}
	return all
}

func (p Project) compilerOptions(dir string) []CompilerOptions {
	return ReadCompilerOptions(dir, func(name string) []byte { return p.read(name) })
}

// isAlias reports whether the compiler's settings in dir lead name to the project's own code.
func (p Project) isAlias(dir, name string) bool {
	for _, options := range p.compilerOptions(dir) {
		for alias := range options.Paths {
			if prefix, wild := strings.CutSuffix(alias, "*"); alias == name || wild && prefix != "" && strings.HasPrefix(name, prefix) {
				return true
			}
		}
		top, _, _ := strings.Cut(name, "/")
		isOwn := func(ext string) bool { return p.Exists(path.Join(dir, options.BaseURL, top+ext)) }
		if options.BaseURL != "" && slices.ContainsFunc([]string{"", ".ts", ".tsx", ".js", ".jsx"}, isOwn) {
			return true
		}
	}
	return false
}

// Manifest lists the dependencies of a package.json as its imports. Other JSON has none.
func Manifest(f parse.File) (s Summary) {
	if path.Base(f.Path) == "package.json" {
		s.Imports = dependencies(f.Src)
	}
	return s
}

// dependencies lists the packages that a package.json names; none if it is not valid.
func dependencies(manifest []byte) (names []string) {
	var p struct{ Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string }
	_ = json.Unmarshal(bom.Trim(manifest), &p)
	for _, group := range []map[string]string{p.Dependencies, p.DevDependencies, p.PeerDependencies, p.OptionalDependencies} {
		names = slices.AppendSeq(names, maps.Keys(group))
	}
	return names
}

// inAny reports whether name is one of packages, or a path inside one.
func inAny(packages []string, name string) bool {
	return slices.ContainsFunc(packages, func(p string) bool { return p != "" && strings.HasPrefix(name+"/", p+"/") })
}

// The names in Node's module.builtinModules and in Python's sys.stdlib_module_names, over their supported versions.
const (
	NodeStandard = `assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2
		https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
		trace_events tty url util v8 vm wasi worker_threads zlib`
	PythonStandard = `__future__ __main__ _thread abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64
		bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
		compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal
		difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib
		functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp
		importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes
		mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os
		ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile profiling pstats
		pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched
		secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
		sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny
		tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc
		tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound
		wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`
)
