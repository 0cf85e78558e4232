package analysis

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// serverLanguage is how to write the same small programs in each language.
type serverLanguage struct {
	settings map[string]string
	// file is the path of a module, which may be in a folder.
	file func(module string) string
	// defines is a module with one exported name, and uses is one that needs that name.
	defines, uses func(module, name string) string
	// misplaced has one error, at "nowhere", after wide characters on its line.
	misplaced, code string
	// lostImport lacks only the import that restored matches.
	lostImport, restored string
}

var typeScriptLanguage = serverLanguage{
	settings: map[string]string{"tsconfig.json": `{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}, "include": ["src"]}`},
	file:     func(module string) string { return "src/" + module + ".ts" },
	defines:  func(_, name string) string { return "export const " + name + " = 1;\n" },
	uses: func(module, name string) string {
		return fmt.Sprintf("import { %s } from './%s';\nexport const used = %[1]s;\n", name, module)
	},
	misplaced: "export const s = ['é😀', nowhere];\n", code: "TS2304",
	lostImport: "export const used = Value;\n", restored: `import { Value } from "./lib";`,
}

var goLanguage = serverLanguage{
	settings: map[string]string{"go.mod": "module example.com/m\n\ngo 1.22\n"},
	file:     func(module string) string { return module + "/" + path.Base(module) + ".go" },
	defines: func(module, name string) string {
		return "package " + path.Base(module) + "\n\nconst " + name + " = 1\n"
	},
	uses: func(module, name string) string {
		return fmt.Sprintf("package app\n\nimport \"example.com/m/%s\"\n\nconst Used = %s.%s\n", module, path.Base(module), name)
	},
	misplaced: "package app; var S = []string{\"é😀\", nowhere}\n", code: "UndeclaredName",
	lostImport: "package app\n\nconst Used = lib.Value\n", restored: `"example.com/m/lib"`,
}

var pythonLanguage = serverLanguage{
	file:    func(module string) string { return module + ".py" },
	defines: func(_, name string) string { return name + " = 1\n" },
	uses: func(module, name string) string {
		return fmt.Sprintf("from %s import %s\nused = %[2]s\n", strings.ReplaceAll(module, "/", "."), name)
	},
	misplaced:  "s = ['é😀', nowhere]\n",
	lostImport: "used = Value\n", restored: "from lib import Value",
}

// realServer is an installed server, and how a project comes to have it.
type realServer struct {
	name string
	serverLanguage
	install func(t *testing.T, root string)
}

func linkTypeScript(pkg string) func(*testing.T, string) {
	return func(t *testing.T, root string) {
		linkInto(t, filepath.Join(testenv.NodeModules(t), pkg), root, "node_modules/typescript")
	}
}

var typeScriptServers = []realServer{
	{"TypeScript 7", typeScriptLanguage, linkTypeScript("typescript-7")},
	{"TypeScript 5", typeScriptLanguage, linkTypeScript("typescript")},
}

var goServer = realServer{"gopls", goLanguage, func(t *testing.T, _ string) {
	bin := t.TempDir()
	linkInto(t, testenv.Tool(t, "gopls"), bin, "gopls")
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}}

// pythonServer is installed in a virtual environment, beside a package that only that has.
func pythonServer(name, program string) realServer {
	language := pythonLanguage
	language.settings = map[string]string{"pyproject.toml": "[tool." + name + "]\n"}
	language.code = map[string]string{"ty": "unresolved-reference", "pyrefly": "unknown-name", "basedpyright": "reportUndefinedVariable"}[name]
	return realServer{name, language, func(t *testing.T, root string) {
		if out, err := exec.Command(testenv.Tool(t, "python3"), "-m", "venv", "--without-pip", filepath.Join(root, "venv")).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
		lib, _ := os.ReadDir(filepath.Join(root, "venv/lib"))
		testenv.Write(t, filepath.Join(root, "venv/lib", lib[0].Name()), map[string]string{"site-packages/installed.py": "Value = 1\n"})
		linkInto(t, testenv.Tool(t, program), root, "venv/bin/"+program)
	}}
}

// pythonServers has ty, which `make tools` installs, and any other that is on PATH.
var pythonServers = func() []realServer {
	servers := []realServer{pythonServer("ty", "ty")}
	for name, program := range map[string]string{"pyrefly": "pyrefly", "basedpyright": "basedpyright-langserver"} {
		if _, err := exec.LookPath(program); err == nil {
			servers = append(servers, pythonServer(name, program))
		}
	}
	return servers
}()

var realServers = slices.Concat(typeScriptServers, []realServer{goServer}, pythonServers)

func linkInto(t *testing.T, target, root, name string) {
	t.Helper()
	link := filepath.Join(root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
}

// servedProject is a project with its server running.
type servedProject struct {
	*server
	t   *testing.T
	dir string
}

// serve starts the server that is found for a new project, whose path is awkward and goes through a link.
func (r realServer) serve(t *testing.T, files map[string]string) servedProject {
	t.Helper()
	top := t.TempDir()
	folder, root := filepath.Join(top, "my 100%25 café #1"), filepath.Join(top, "link")
	testenv.Write(t, folder, r.settings)
	testenv.Write(t, folder, files)
	linkInto(t, folder, top, "link")
	project := toolchain.In(root)
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			project.Files = append(project.Files, name)
		}
		return nil
	})
	r.install(t, root)
	tools := project.Tools(toolchain.Types)
	if len(tools) != 1 || tools[0].Missing != "" {
		t.Fatalf("found %+v, want one tool", tools)
	}
	analyzer, err := Protocols[tools[0].Protocol](t.Context(), root, tools[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(analyzer.Close)
	return servedProject{analyzer.(*server), t, folder}
}

func eachServer(t *testing.T, servers []realServer, test func(*testing.T, realServer)) {
	for _, r := range servers {
		t.Run(r.name, func(t *testing.T) { test(t, r) })
	}
}

func (p servedProject) save(name, content string) {
	testenv.Write(p.t, p.dir, map[string]string{name: content})
	p.Changed([]string{name})
}

// remove takes the folder too, if that is left empty.
func (p servedProject) remove(name string) {
	if err := os.Remove(filepath.Join(p.dir, name)); err != nil {
		p.t.Fatal(err)
	}
	_ = os.Remove(filepath.Dir(filepath.Join(p.dir, name)))
	p.Changed([]string{name})
}

func (p servedProject) errors(unsaved Buffers, files ...string) []diagnostic.Diagnostic {
	p.t.Helper()
	found, err := p.Diagnose(p.t.Context(), files, unsaved)
	if err != nil {
		p.t.Fatal(err)
	}
	return found
}

// codes lists the file and code of each error in those of some files that the tool covers.
func (p servedProject) codes(files map[string]string) (all []string) {
	p.t.Helper()
	names := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return !p.tool.Covers(name) })
	for _, d := range p.errors(nil, names...) {
		all = append(all, d.File+" "+d.Code)
	}
	return all
}

func (p servedProject) expect(when string, broken bool, file string, unsaved Buffers) {
	p.t.Helper()
	if found := p.errors(unsaved, file); len(found) > 0 != broken {
		p.t.Errorf("%s: %s has %+v, want errors: %v", when, file, found, broken)
	}
}

// expectIf wants a refusal, and not a wrong answer, from a server that lacks some support for buffers.
func (p servedProject) expectIf(needs bufferSupport, when string, broken bool, file string, unsaved Buffers) {
	p.t.Helper()
	if p.kind.buffers >= needs {
		p.expect(when, broken, file, unsaved)
	} else if _, err := p.Diagnose(p.t.Context(), []string{file}, unsaved); !errors.Is(err, ErrNoBuffers) {
		p.t.Errorf("%s: got %v, want a refusal", when, err)
	}
}

func TestServerAnswersAreNeverStale(t *testing.T) {
	eachServer(t, realServers, func(t *testing.T, r realServer) {
		lib, first, app := r.file("lib"), r.file("aaa"), r.file("app")
		p := r.serve(t, map[string]string{first: r.defines("aaa", "A"), lib: r.defines("lib", "Value"), app: r.uses("lib", "Value")})
		p.expect("at first", false, first, nil)
		for round := range 3 {
			// The first file that was asked about may be kept open, so it is changed too.
			for _, module := range []string{"lib", "aaa"} {
				name := fmt.Sprint("Name", round)
				p.save(app, r.uses(module, name))
				p.expect("after a save", true, app, nil)
				p.save(r.file(module), r.defines(module, name))
				p.expect("after a save of its import", false, app, nil)
				p.expectIf(buffersOfFiles, "with a buffer", true, app, Buffers{r.file(module): []byte(r.defines(module, "Other"))})
				p.expect("after a buffer", false, app, nil)
				p.expectIf(buffersOfFiles, "with a deletion in a buffer", true, app, Buffers{r.file(module): nil})
				p.expect("with a buffer of its own", true, app, Buffers{app: []byte(r.uses(module, "Other"))})
				p.expect("after a buffer of its own", false, app, nil)
			}
			for _, module := range []string{fmt.Sprint("new", round/2), fmt.Sprintf("folder%d/moved", round/2)} {
				file, content := r.file(module), r.defines(module, "Value")
				p.save(app, r.uses(module, "Value"))
				p.expect("before "+file, true, app, nil)
				needs := buffersInFolders
				if !p.onDisk(path.Dir(file)) {
					needs = anyBuffer
				}
				p.expectIf(needs, "with a buffer for "+file, false, app, Buffers{file: []byte(content)})
				p.expect("after a buffer for "+file, true, app, nil)
				p.save(file, content)
				p.expect("after the creation of "+file, false, app, nil)
				if round >= 1 {
					p.save(file, r.uses("absent", "Value"))
					p.expect("in the new file", true, file, nil)
					p.save(file, content)
				}
				p.remove(file)
				p.expect("after the deletion of "+file, true, app, nil)
				p.expect("once deleted", false, file, nil)
			}
		}
	})
}

func TestServerPlacesErrorsInBytes(t *testing.T) {
	eachServer(t, realServers, func(t *testing.T, r realServer) {
		file := r.file("app")
		p := r.serve(t, map[string]string{file: r.defines("app", "A"), r.file("aaa"): r.defines("aaa", "A")})
		p.errors(nil, r.file("aaa"))
		for _, content := range []string{r.misplaced, "\ufeff" + r.misplaced, strings.ReplaceAll("\n\n"+r.misplaced, "\n", "\r\n")} {
			before, _, _ := strings.Cut(content, "nowhere")
			line, column := strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")
			buffered := p.errors(Buffers{file: []byte(content)}, file)
			p.save(file, content)
			for _, found := range [][]diagnostic.Diagnostic{buffered, p.errors(nil, file)} {
				if len(found) != 1 || !strings.Contains(found[0].Message, "nowhere") {
					t.Fatalf("%q has %+v", content, found)
				}
				want := diagnostic.Diagnostic{File: file, Line: line, Column: column, EndLine: line, EndColumn: column + len("nowhere"), Code: r.code, Message: found[0].Message}
				if !reflect.DeepEqual(found[0], want) {
					t.Errorf("%q has %+v, want %+v", content, found[0], want)
				}
			}
		}
	})
}

func TestServerOffersAnImportAndFindsADefinition(t *testing.T) {
	eachServer(t, realServers, func(t *testing.T, r realServer) {
		lib, app, uses := r.file("lib"), r.file("app"), r.uses("lib", "Value")
		p := r.serve(t, map[string]string{lib: r.defines("lib", "Value"), app: uses})
		written := testenv.Fingerprint(t, p.dir)

		before := uses[:strings.LastIndex(uses, "Value")]
		places, err := p.Definition(t.Context(), Place{app, strings.Count(before, "\n") + 1, len(before) - strings.LastIndex(before, "\n")})
		if err != nil || len(places) != 1 || places[0].File != lib {
			t.Fatalf("Value is defined at %v (%v)", places, err)
		}
		if line := strings.Split(r.defines("lib", "Value"), "\n")[places[0].Line-1]; !strings.HasPrefix(line[places[0].Column-1:], "Value") {
			t.Errorf("Value is not at %v", places[0])
		}

		unsaved := Buffers{app: []byte("\ufeff" + strings.ReplaceAll(r.lostImport, "\n", "\r\n"))}
		fixes, err := p.Fixes(t.Context(), p.errors(unsaved, app)[0], unsaved)
		at := slices.IndexFunc(fixes, func(f Fix) bool { return f.Name == "import" && strings.Contains(string(f.Files[0].After), r.restored) })
		if err != nil || at < 0 {
			t.Fatalf("no import among %s (%v)", fmt.Sprint(fixes), err)
		}
		fixed := fixes[at].Files[0]
		after := string(fixed.After)
		if fixed.Path != app || !slices.Equal(fixed.Before, unsaved[app]) || !strings.HasPrefix(after, "\ufeff") || strings.Count(after, "\n") != strings.Count(after, "\r\n") {
			t.Errorf("the fix makes %q of %q in %s", after, fixed.Before, fixed.Path)
		}
		p.expect("with the fix", false, app, Buffers{app: fixed.After})
		if testenv.Fingerprint(t, p.dir) != written {
			t.Error("the server wrote in the project")
		}
	})
}

func TestServerChecksManyFilesAndSurvivesCancellation(t *testing.T) {
	eachServer(t, realServers, func(t *testing.T, r realServer) {
		files := map[string]string{}
		for i := range 210 {
			files[strings.Replace(r.file("app"), "app.", fmt.Sprintf("app%d.", i), 1)] = r.misplaced
		}
		p, names := r.serve(t, files), slices.Collect(maps.Keys(files))
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := p.Diagnose(ended, names, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v after a cancellation", err)
		}
		found := slices.DeleteFunc(p.errors(nil, names...), func(d diagnostic.Diagnostic) bool { return d.Code != r.code })
		if len(found) != len(files) || len(p.open) > 20 {
			t.Errorf("%d errors in %d files, of which %d are left open", len(found), len(files), len(p.open))
		}
	})
}

func TestTypeScriptChecksWhatEachProjectIncludes(t *testing.T) {
	const wrong, implicitAny = "export const s: string = 1;\n", "export function f(x) { return x; }\n"
	options := func(more, rest string) string {
		return `{"compilerOptions": {"composite": true, "lib": ["es5"], "types": [], ` + more + `}, ` + rest + `}`
	}
	files := map[string]string{
		"tsconfig.json":           `{"files": [], "references": [{"path": "tsconfig.app.json"}, {"path": "core"}]}`,
		"tsconfig.app.json":       options(`"strict": true, "noUnusedLocals": true, "allowJs": true`, `"include": ["src"], "references": [{"path": "core"}]`),
		"src/strict.ts":           implicitAny,
		"src/unused.ts":           "const unused = 1;\nexport {};\n",
		"src/uses.ts":             "import { n } from '../core/n';\nexport const m: number = n;\n",
		"src/unchecked.js":        "export const s = nowhere;\n",
		"core/tsconfig.json":      options(`"strict": false`, `"include": ["."]`),
		"core/n.ts":               "export const n = 1;\n",
		"core/loose.ts":           implicitAny,
		"scripts/outside.ts":      wrong,
		"checked/tsconfig.json":   options(`"allowJs": true, "checkJs": true`, `"include": ["."]`),
		"checked/checked file.js": "export const s = nowhere;\n",
	}
	eachServer(t, typeScriptServers, func(t *testing.T, r realServer) {
		p := r.serve(t, files)
		if got, want := p.codes(files), []string{"checked/checked file.js TS2304", "src/strict.ts TS7006", "src/unused.ts TS6133"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		p.save("core/n.ts", "export const n = '';\n")
		p.expect("after a save in a project that it refers to", true, "src/uses.ts", nil)
	})
}

func TestBrokenTSConfigIsNoVerdict(t *testing.T) {
	eachServer(t, typeScriptServers, func(t *testing.T, r realServer) {
		for _, config := range []string{
			`{"compilerOptions": {"lib": ["es5"], `,
			`{"compilerOptions": {"lib": ["es5"], "strictt": true}}`,
			`{"extends": "./absent.json", "compilerOptions": {"lib": ["es5"]}}`,
			`{"compilerOptions": {"lib": ["es5"], "types": ["absent"]}}`,
			`{"include": ["elsewhere" "src2"], "compilerOptions": 1}`,
		} {
			p := r.serve(t, map[string]string{"tsconfig.json": config, "src/a.ts": "export {};\n"})
			if found, err := p.Diagnose(t.Context(), []string{"src/a.ts"}, nil); err == nil || !strings.HasPrefix(err.Error(), "tsconfig.json: TS") {
				t.Errorf("%s gave %v, %v", config, found, err)
			}
			p.Close()
		}
	})
}

func TestBrokenTSConfigTakesOnlyItsOwnFilesVerdict(t *testing.T) {
	eachServer(t, typeScriptServers, func(t *testing.T, r realServer) {
		const wrong = "export const n: number = '';\n"
		p := r.serve(t, map[string]string{
			"a/tsconfig.json": `{"compilerOptions": {"lib": ["es5"], "types": [], "strictt": true}}`, "a/a.ts": wrong,
			"b/tsconfig.json": `{"compilerOptions": {"lib": ["es5"], "types": []}}`, "b/b.ts": wrong,
		})
		for range 2 { // the second answer comes from what the first found out
			found, err := p.Diagnose(t.Context(), []string{"a/a.ts", "b/b.ts"}, nil)
			unjudged, _ := errors.AsType[Unjudged](err)
			if len(found) != 1 || found[0].File != "b/b.ts" || len(unjudged) != 1 || !strings.HasPrefix(unjudged["a/a.ts"], "a/tsconfig.json: TS") {
				t.Errorf("got %v, %v", found, err)
			}
		}
	})
}

func TestGoplsChecksWhatGoWouldCompile(t *testing.T) {
	const wrong = "var _ = nowhere\n"
	files := map[string]string{
		"a/a.go":          "package a\n\nfunc f() { x := 1; x = x }\n", // only vet minds
		"a/a_test.go":     "package a\n" + wrong,
		"a/x_test.go":     "package a_test\n" + wrong,
		"a/a_plan9.go":    "package a\n" + wrong,
		"a/generate.go":   "//go:build ignore\n\npackage main\n" + wrong,
		"a/testdata/t.go": "package t\n" + wrong,
		"inner/go.mod":    "module example.com/inner\n\ngo 1.22\n",
		"inner/b/b.go":    "package b\n\nconst B = 1\n",
		"inner/c/c.go":    "package c\n\nimport \"example.com/inner/b\"\n\nconst C string = b.B\n",
	}
	p := goServer.serve(t, files)
	if got, want := p.codes(files), []string{"a/a_test.go UndeclaredName", "a/x_test.go UndeclaredName", "inner/c/c.go IncompatibleAssign"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	p.save("inner/b/b.go", "package b\n\nconst B = \"\"\n")
	p.expect("after a save in the inner module", false, "inner/c/c.go", nil)
}

func TestGoplsPlacesEveryKindOfCompileError(t *testing.T) {
	const sound = "package a\n"
	p := goServer.serve(t, map[string]string{"a/a.go": sound, "a/other.go": sound, "b/b.go": "package b\n\nimport _ \"example.com/m/a\"\n"})
	for _, content := range []string{
		"", "func f() {}\n", "package wrong\n", "package a\nfunc f( {\n", "package a\nimport \"errors\"\n", "package a\nfunc f() { x := 1 }\n",
		"package a\nimport _ \"example.com/m/b\"\n", "package a\nimport \"example.com/absent\"\nvar _ = absent.A\n",
	} {
		p.save("a/other.go", content)
		if found, err := p.Diagnose(t.Context(), []string{"a/a.go", "a/other.go"}, nil); len(found) == 0 {
			t.Errorf("%q has no errors (%v)", content, err)
		}
		p.save("a/other.go", sound)
		p.expect("after "+content, false, "a/other.go", nil)
	}
}

func TestGoplsGivesNoVerdictWithoutItsModules(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("it asked for %s", r.URL) }))
	defer proxy.Close()
	t.Setenv("GOPROXY", proxy.URL)
	t.Setenv("GOMODCACHE", t.TempDir())
	const sum = " h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\n"
	for want, manifest := range map[string]string{
		"unknown directive": "modul m\n",
		"go mod download":   "module m\n\ngo 1.22\n\nrequire example.com/dep v1.0.0\n",
	} {
		p := goServer.serve(t, map[string]string{
			"go.mod": manifest, "go.sum": "example.com/dep v1.0.0" + sum + "example.com/dep v1.0.0/go.mod" + sum,
			"a.go": "package a\n\nimport \"example.com/dep\"\n\nconst A = dep.A\n",
		})
		if found, err := p.Diagnose(t.Context(), []string{"a.go"}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %+v, %v", manifest, found, err)
		}
	}
}

func TestPythonServerKeepsToTheProjectsSettings(t *testing.T) {
	eachServer(t, pythonServers, func(t *testing.T, r realServer) {
		exclude := map[string]string{"ty": "src.exclude", "pyrefly": "project-excludes", "basedpyright": "exclude"}[r.name]
		files := map[string]string{
			"pyproject.toml": fmt.Sprintf("[tool.%s]\n%s = ['old']\n", r.name, exclude),
			"app.py":         r.uses("installed", "Value"), "old/a.py": r.misplaced, "new/a.py": r.misplaced,
		}
		if got, want := r.serve(t, files).codes(files), []string{"new/a.py " + r.code}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestBrokenPythonSettingsAreNoVerdict(t *testing.T) {
	eachServer(t, pythonServers, func(t *testing.T, r realServer) {
		p := r.serve(t, map[string]string{"app.py": "a = 1\n"})
		p.save("pyproject.toml", r.settings["pyproject.toml"]+"[[oops")
		restarted, err := p.kind.start(t.Context(), p.root, p.tool)
		if err == nil {
			defer restarted.Close()
			_, err = restarted.Diagnose(t.Context(), []string{"app.py"}, nil)
		}
		if err == nil {
			t.Error("it gave a verdict")
		}
	})
}

func TestTSServerSeesANewFileNearTheTopOfTheDisk(t *testing.T) {
	root, err := os.MkdirTemp("/tmp", "mechanic")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })
	testenv.Write(t, root, map[string]string{"tsconfig.json": `{"compilerOptions": {"lib": ["es5"], "types": []}}`, "app.ts": ""})
	tool := toolchain.Tool{Dir: ".", Args: []string{"node", filepath.Join(testenv.NodeModules(t), "typescript/lib/tsserver.js")}}
	analyzer, err := Protocols["tsserver"](t.Context(), root, tool)
	if err != nil {
		t.Fatal(err)
	}
	defer analyzer.Close()
	p := servedProject{analyzer.(*server), t, root}
	for _, module := range []string{"lib", "src/lib", "src/deep/lib"} {
		p.save("app.ts", typeScriptLanguage.uses(module, "Value"))
		p.expect("before "+module, true, "app.ts", nil)
		p.save(module+".ts", typeScriptLanguage.defines(module, "Value"))
		p.expect("after "+module, false, "app.ts", nil)
	}
}
