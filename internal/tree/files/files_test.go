package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mechanic/internal/dev/testenv"
)

// project makes a folder of empty files, away from the settings of whoever runs the tests.
func project(t testing.TB, names string) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	root := filepath.Join(t.TempDir(), "my [project]")
	for name := range strings.FieldsSeq(names) {
		testenv.Write(t, root, map[string]string{name: ""})
	}
	return root
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

// wantFiles checks List, and that Keep picks the same from everything on disk.
func wantFiles(t *testing.T, s Set, names string) {
	t.Helper()
	want := strings.Fields(names)
	slices.Sort(want)
	if got, err := s.List(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Errorf("List gave %q, %v\nwant      %q", got, err, want)
	}
	var all []string
	_ = filepath.WalkDir(s.Root+"/", func(name string, _ os.DirEntry, err error) error {
		all = append(all, name)
		return err
	})
	if got := slices.Sorted(slices.Values(s.Keep(t.Context(), all))); !slices.Equal(got, want) {
		t.Errorf("Keep gave %q\nwant      %q", got, want)
	}
}

func TestListAgreesWithGit(t *testing.T) {
	const names = `a.js -dash.js é.js A.LOG a.log keep.log build/x.js src/build/x.js src/build.js dist/a.js dist/b.js dist/sub/c.js
		src/lib/a.js src/lib/b.js src/gen/a.js src/deep/gen/a.js src/a.log docs/a/b/c.md docs/x.txt {a,b}.js private.js t1.js tx.js later.log`
	for name, setup := range map[string][]string{
		"plain":       {"init"},
		"sha256":      {"init --object-format=sha256"},
		"index v4":    {"init", "config index.version 4"},
		"ignore case": {"init", "config core.ignorecase true"},
	} {
		t.Run(name, func(t *testing.T) {
			root := project(t, names)
			for _, command := range setup {
				testenv.Git(t, root, strings.Fields(command)...)
			}
			testenv.Write(t, root, map[string]string{
				".gitignore":        "\uFEFF*.log\r\n!keep.log\r\n# comment\r\n/build/\r\ndist  \r\nlib/\r\ndocs/**/*.md\r\n{a,b}.js\r\n./a.js\r\n[oops\r\nt[0-9].js",
				"src/.gitignore":    "/gen\n!a.log\n",
				".git/info/exclude": "private.js\n",
			})
			testenv.Git(t, root, "add", "-f", "a.js", "dist/a.js", "dist/sub/c.js", "src/lib/a.js")
			testenv.Git(t, root, "add", "-f", "--intent-to-add", "later.log")
			for _, dir := range []string{root, root + "/src", root + "/dist"} {
				wantFiles(t, Set{Root: dir}, testenv.Git(t, dir, "-c", "core.quotepath=off", "ls-files", "-co", "--exclude-standard"))
			}
		})
	}
}

func TestUsersOwnIgnoreFileCounts(t *testing.T) {
	root := project(t, "a.js b.js c.js")
	testenv.Git(t, root, "init")
	testenv.Write(t, os.Getenv("HOME"), map[string]string{".config/git/ignore": "a.js", "mine": "b.js"})
	wantFiles(t, Set{Root: root}, "b.js c.js")
	testenv.Write(t, os.Getenv("HOME"), map[string]string{".gitconfig": "[core]\n\texcludesFile = \"~/mine\"\n"})
	wantFiles(t, Set{Root: root}, "a.js c.js")
}

func TestNestedRepositoriesAndWorkTreesKeepTheirOwnRules(t *testing.T) {
	root := project(t, "a.js a.gen inner/b.gen inner/c.js")
	testenv.Git(t, root, "init")
	testenv.Git(t, root+"/inner", "init", "--separate-git-dir", t.TempDir())
	testenv.Write(t, root, map[string]string{".git/info/exclude": "*.gen", "inner/.gitignore": "c.js"})
	wantFiles(t, Set{Root: root}, "a.js inner/.gitignore inner/b.gen")

	tree := t.TempDir()
	testenv.Git(t, root, "add", "-f", "a.gen")
	testenv.Git(t, root, "commit", "-m", "first")
	testenv.Git(t, root, "worktree", "add", tree)
	testenv.Write(t, tree, map[string]string{"new.gen": ""})
	wantFiles(t, Set{Root: tree}, "a.gen")
}

func TestFolderOutsideGit(t *testing.T) {
	outer := project(t, `p/a.js p/secret.js p/dist/a.js p/build/a.js p/x/node_modules/m/a.js p/py/pyvenv.cfg p/py/lib/a.py
		p/a.js~ p/.a.js.swp p/4913 p/.#a.js p/#a.js# p/a.js___jb_tmp___ p/._a.js p/.DS_Store`)
	root := outer + "/p"
	testenv.Write(t, root, map[string]string{".gitignore": "secret.js\n!build/\n"})
	link(t, ".", root+"/loop")
	link(t, "a.js", root+"/link.js")
	link(t, "nowhere", root+"/broken.js")
	if err := syscall.Mkfifo(root+"/pipe.js", 0o600); err != nil {
		t.Fatal(err)
	}
	const want = ".gitignore a.js build/a.js link.js"
	wantFiles(t, Set{Root: root}, want)

	testenv.Git(t, outer, "init")
	testenv.Write(t, outer, map[string]string{".gitignore": "*\n"})
	wantFiles(t, Set{Root: root}, want)
}

func TestRootsAndIgnore(t *testing.T) {
	root := project(t, "top.js other.js apps/x.js apps/api/a.js apps/api/gen/a.js apps/api2/a.js dist/a.js dist/jobs/a.js")
	s := Set{Root: root, Roots: []string{"./apps/api/", "apps/api", root + "/top.js", "dist/jobs"}, Ignore: compile(t, "gen/")}
	wantFiles(t, s, "apps/api/a.js dist/jobs/a.js top.js")
	got := s.Keep(t.Context(), []string{"apps/api/new/b.js", "apps/api/gen/b.js", "apps/api/node_modules/b.js", "../b.js"})
	if !slices.Equal(got, []string{"apps/api/new/b.js"}) {
		t.Errorf("of files that do not exist, kept %q", got)
	}
	for name, want := range map[string]string{"aps": "does not exist", "..": "outside the project"} {
		if _, err := (Set{Root: root, Roots: []string{name}}).List(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("root %q: got %v", name, err)
		}
	}
}

func TestGlob(t *testing.T) {
	root := project(t, "a.js app/[id]/page.tsx app/i/page.tsx src/b.js src/b.ts src/node_modules/m/c.js .git/d.js")
	home := os.Getenv("HOME")
	testenv.Write(t, home, map[string]string{"logs/app.log": ""})
	link(t, "..", root+"/src/loop")
	for pattern, want := range map[string]string{
		"**/*.js":                 "a.js src/b.js",
		"./src/*.{js,ts}":         "src/b.js src/b.ts",
		"app/[id]/page.tsx":       "app/[id]/page.tsx",
		"app/[id]/*.tsx":          "app/[id]/page.tsx",
		"src/node_modules/*/*.js": "src/node_modules/m/c.js",
		"~/logs/*.log":            home + "/logs/app.log",
		root + "/a.js":            "a.js",
		"src":                     "",
		"missing/*.js":            "",
	} {
		if got, err := Glob(root, []string{pattern, pattern}); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v, want %q", pattern, got, err, want)
		}
	}
}

func BenchmarkList(b *testing.B) {
	for _, size := range []int{3_000, 30_000} {
		root := project(b, "dist/a.js")
		tree := map[string]string{".gitignore": "dist/\n*.log\n.env*\ncoverage\n/tmp\n**/gen/*.js\n"}
		for i := range size {
			tree[fmt.Sprintf("p%d/d%d/f%d.js", i/300, i/15, i)] = ""
		}
		testenv.Write(b, root, tree)
		testenv.Git(b, root, "init")
		testenv.Git(b, root, "add", ".")
		b.Run(fmt.Sprint("walk/", size), func(b *testing.B) {
			for b.Loop() {
				if got, err := (Set{Root: root}).List(b.Context()); len(got) != len(tree) {
					b.Fatal(len(got), err)
				}
			}
		})
		b.Run(fmt.Sprint("git/", size), func(b *testing.B) {
			for b.Loop() {
				testenv.Git(b, root, "ls-files", "-coz", "--exclude-standard")
			}
		})
		b.Run(fmt.Sprint("keep/", size), func(b *testing.B) {
			for b.Loop() {
				Set{Root: root}.Keep(b.Context(), []string{"p0/d0/f0.js"})
			}
		})
	}
}
