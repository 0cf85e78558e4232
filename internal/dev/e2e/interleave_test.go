package e2e_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

var seeds = flag.Int("seeds", 24, "how many interleavings of a step with a user's work are tried")

// A step stops at each of these until the user has had a turn.
var stops = []string{"proposing", "verifying", "producing", "produced"}

func stopAt(name string) string {
	return fmt.Sprintf(`touch "$HOME/%s"; until [ -e "$HOME/%[1]s.go" ]; do sleep 0.005; done; `, name)
}

const generated = "spec.yaml"

var worked = []string{"a.js", "b.js", generated}

// user works in a project at random, and remembers what must therefore be true of it.
type user struct {
	*Project
	random *rand.Rand
	run    *Process
	branch string
	// otherIsFixed means that the branch "other" has the step's edit as its own.
	otherIsFixed bool
	// For the first calm turns, the user only saves and commits.
	turns, calm int

	// saves are the lines that were saved and not discarded since. The value is true
	// where a producer had the file at the time, so that a copy set aside will do.
	saves     map[string]bool
	producing bool
	stashes   []string // the branch of each
	tookEdit  bool     // a commit or a stash has the step's edit, verified or not
}

func newUser(t *testing.T, seed int) *user {
	u := &user{random: rand.New(rand.NewPCG(uint64(seed), 0)), branch: "main", saves: map[string]bool{}}
	u.calm = pick(u, 0, 1, 1, 1, 2, 3, 4, 4, 4)
	verify := "grep -q age a.js || exit 1; " + stopAt("verifying") + pick(u, "true", "true", "true", "false")
	producer := stopAt("producing") + `sed 's/fields: 1/fields: 2/' spec.yaml > "$HOME/out"; cat "$HOME/out" > spec.yaml; ` + stopAt("produced") + pick(u, "true", "true", "true", "false")
	main := files{"schema.json": "[1]", "a.js": codeBefore, "b.js": codeBefore, generated: "fields: 1\n\ntitle: people\n",
		configFile: fmt.Sprintf(`{"notify": {"desktop": false}, "nodes": [{"id": "all", "consumes": "schema.json", "owns": ["a.js", "b.js", "c.js"],
			"maxReconcileAttempts": 1, "verify": %q, "producer": %q, "produces": %q}]}`, verify, producer, generated)}
	other := files{"other.txt": ""}
	if u.otherIsFixed = pick(u, true, false, false); u.otherIsFixed {
		other["a.js"], other["b.js"] = codeAfter, codeAfter
	}
	for _, name := range worked {
		if pick(u, true, false) {
			if other[name] == "" {
				other[name] = main[name]
			}
			main[name], other[name] = main[name]+comment(name, "only on main"), other[name]+comment(name, "only on other")
		}
	}
	u.Project = New(t, nil)
	u.Write(main)
	u.Commit()
	branch(u.Project, "other", other)
	u.Save("schema.json", "[2]")
	u.UseModel(llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply {
		stop := exec.CommandContext(t.Context(), "sh", "-c", stopAt("proposing"))
		stop.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.Home}
		_ = stop.Run() // it is cut short if mechanic is killed first
		return llmtest.Reply{Text: "a.js" + addAge + "b.js" + addAge}
	}})
	return u
}

func pick[T any](u *user, choices ...T) T { return choices[u.random.IntN(len(choices))] }

func comment(file, text string) string {
	if file == generated {
		return "# " + text + "\n"
	}
	return "// " + text + "\n"
}

// try runs git, which may refuse.
func (u *user) try(args ...string) bool {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = u.Dir, u.Env
	err := cmd.Run()
	u.T.Logf("  git %s: %v", strings.Join(args, " "), err)
	return err == nil
}

func (u *user) save() {
	name := pick(u, worked...)
	line := comment(name, fmt.Sprintf("save %x", u.random.Uint32()))
	u.T.Logf("  save to %s: %q", name, line)
	u.Save(name, u.Read(name)+line)
	u.saves[line] = name == generated && u.producing
}

func (u *user) checkout(flags ...string) {
	to := map[string]string{"main": "other", "other": "main"}[u.branch]
	if u.try(append(append([]string{"checkout"}, flags...), to)...) {
		u.branch = to
	}
}

func (u *user) discardAndCheckout() {
	for line := range u.saves {
		if strings.Contains(u.tree(), line) {
			delete(u.saves, line)
		}
	}
	u.checkout("-f")
}

func (u *user) commit() { u.tookEdit = u.try("commit", "-am", "Work") || u.tookEdit }

func (u *user) stash() {
	if u.Git("status", "--porcelain", "-uno") != "" && u.try("stash") {
		u.stashes = append(u.stashes, u.branch)
	}
}

func (u *user) pop() {
	if n := len(u.stashes); n > 0 && u.stashes[n-1] == u.branch && u.Git("status", "--porcelain", "-uno") == "" {
		if u.tookEdit = true; u.try("stash", "pop") {
			u.stashes = u.stashes[:n-1]
		} else {
			u.try("reset", "--hard")
		}
	}
}

func (u *user) rename() {
	u.T.Log("  rename")
	rename(u.Project, u.Dir+"+")
}

func (u *user) kill() {
	u.T.Log("  kill")
	u.run.Kill()
}

func (u *user) takeTurn(at string) {
	u.T.Log(at)
	defer func() { u.turns++ }()
	if u.turns == 0 && u.calm > 0 { // any save now makes the diff stale
		return
	}
	for range pick(u, 0, 1, 1, 2, 3) {
		moves := []func(){u.save, u.save, u.save, u.save, u.commit, u.stash, u.pop, u.rename, u.kill, u.discardAndCheckout,
			func() { u.checkout() }, func() { u.stash(); u.checkout() }}
		if u.turns < u.calm { // or few steps would get far
			moves = []func(){u.save, u.commit}
		}
		pick(u, moves...)()
	}
}

// await waits until the step stops at a place, and reports false if it ends first.
func (u *user) await(stop string) bool {
	for !u.run.Ended() {
		if _, err := os.Stat(filepath.Join(u.Home, stop)); err == nil {
			return true
		}
		time.Sleep(2 * time.Millisecond)
	}
	return false
}

func (u *user) tree() (all string) {
	for _, name := range worked {
		all += u.Read(name)
	}
	return all
}

func (u *user) setAside() (all string) {
	must(u.T, fs.WalkDir(os.DirFS(u.State), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == generated {
			all += testenv.Read(u.T, u.State, name)
		}
		return err
	}))
	return all
}

// inspect fails the test if a save is gone, or a file has another branch's content.
func (u *user) inspect(when string) {
	tree := u.tree()
	kept := tree + u.Git("log", "--all", "--reflog", "-m", "-p") + "\n"
	for line, asideWillDo := range u.saves {
		if !strings.Contains(kept, line) && (!asideWillDo || !strings.Contains(u.setAside(), line)) {
			u.T.Fatalf("%s, %q is lost:\n%s", when, line, tree)
		}
	}
	if strings.Count(tree, "only on") != strings.Count(tree, "only on "+u.branch) {
		u.T.Fatalf("%s, %s has another branch's content:\n%s", when, u.branch, tree)
	}
	if u.branch == "other" && u.otherIsFixed && strings.Count(tree, "'age'") != 2 {
		u.T.Fatalf("%s, the branch has lost its own fix:\n%s", when, tree)
	}
	if spares, _ := filepath.Glob(filepath.Join(u.Dir, ".mechanic-*")); spares != nil {
		u.T.Fatalf("%s, %s is left", when, spares)
	}
}

func TestNoInterleavingLosesASaveOrMixesBranches(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			u := newUser(t, seed)
			if pick(u, true, false) {
				u.save()
			}
			u.run = u.Start("fix", "--yes", "--no-rules")
			for _, stop := range stops {
				if u.await(stop) {
					u.producing = strings.HasPrefix(stop, "produc")
					u.takeTurn(stop)
				}
				testenv.Write(t, u.Home, files{stop + ".go": ""})
			}
			u.await("the end")
			u.takeTurn("before the next run")
			u.Run(1, "approve", "99") // any command that may write rolls back first
			u.producing = false
			u.inspect("after the step")

			history := u.Tasks(0, "history")
			applied := slices.ContainsFunc(history, func(t Task) bool { return t.State == task.Applied })
			if left := strings.Contains(u.Git("diff", "HEAD"), "+  'age'"); left && !applied && !u.tookEdit {
				t.Fatalf("an edit that was not kept is still there: %+v\n%s", history, u.tree())
			}
			if applied {
				u.takeTurn("before undo")
				u.run = u.Start("undo")
				u.await("the end")
				t.Log(u.run.Stdout(), u.run.Stderr())
				u.inspect("after undo")
			}
			t.Log("ended ", history[len(history)-1].State)
		})
	}
}
