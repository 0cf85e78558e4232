package e2e_test

import (
	"flag"
	"fmt"
	"maps"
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

var kills = flag.Int("kills", 8, "how many times each test of kill -9 kills mechanic")

// victim is a project whose one step edits several files and produces another.
type victim struct {
	*Project
	before, after files
}

const victimFiles = 6

func newVictim(t *testing.T, verify string) *victim {
	v := &victim{before: files{
		"schema.json": "[1]", "spec.json": "[1]",
		configFile: `{"nodes": [{"id": "all", "consumes": "schema.json", "owns": ["*.js"], "maxReconcileAttempts": 1,
			"verify": "touch \"$HOME/verifying\"; sleep 0.004; rm \"$HOME/verifying\"; ` + verify + `", "produces": "spec.json",
			"producer": "touch \"$HOME/producing\"; printf [ > spec.json; sleep 0.004; printf 2] >> spec.json; rm \"$HOME/producing\""}]}`,
	}}
	var reply string
	for i := range victimFiles {
		v.before[fmt.Sprint(i, ".js")], reply = codeBefore, reply+fmt.Sprint(i, ".js")+addAge
	}
	v.Project = New(t, v.before)
	v.UseModel(llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: reply} }})
	v.Run(0, "check")
	v.before["schema.json"] = "[2]"
	v.Write(v.before)
	v.after = maps.Clone(v.before)
	for i := range victimFiles {
		v.after[fmt.Sprint(i, ".js")] = codeAfter
	}
	v.after["spec.json"] = "[2]"
	return v
}

// written returns a test of whether mechanic has replaced a file since this call.
func (v *victim) written() func() bool {
	first, _ := os.Stat(v.Dir)
	return func() bool {
		now, _ := os.Stat(v.Dir)
		return !now.ModTime().Equal(first.ModTime())
	}
}

// killOnce runs a command, and kills it a seeded moment after it has first written, or after its verify has ended.
func (v *victim) killOnce(random *rand.Rand, late bool, args ...string) {
	exists := func(name string) bool { _, err := os.Stat(filepath.Join(v.Home, name)); return err == nil }
	written := v.written()
	run := v.Start(args...)
	await := func(holds func() bool) {
		for !holds() && !run.Ended() {
			time.Sleep(50 * time.Microsecond)
		}
	}
	await(written)
	if late {
		await(func() bool { return exists("verifying") })
		await(func() bool { return !exists("verifying") })
	}
	time.Sleep(time.Duration(random.Float64() * random.Float64() * float64(20*time.Millisecond)))
	run.Kill()
}

// phase says what a kill interrupted, by what it left behind.
func (v *victim) phase(doing string) string {
	for _, marker := range []string{"verifying", "producing"} {
		if os.Remove(filepath.Join(v.Home, marker)) == nil {
			return marker
		}
	}
	edited := 0
	for i := range victimFiles {
		edited += strings.Count(v.Read(fmt.Sprint(i, ".js")), "'age'")
	}
	if edited%victimFiles != 0 {
		return doing + ", some files done"
	}
	return "between those"
}

// saver adds numbered lines to a file as an editor does, by reading it and renaming a new one over it.
func (v *victim) saver(name string, underWay func() bool) (stop func() (saved string)) {
	quit, done := make(chan struct{}), make(chan string)
	go func() {
		var saved string
		for n := 0; ; n++ {
			select {
			case <-quit:
				done <- saved
				return
			case <-time.After(time.Millisecond):
			}
			if saved == "" && !underWay() {
				continue
			}
			content, _ := os.ReadFile(filepath.Join(v.Dir, name))
			line := fmt.Sprintf("// save %d\n", n)
			if os.WriteFile(filepath.Join(v.Home, "buffer"), append(content, line...), 0o644) == nil &&
				os.Rename(filepath.Join(v.Home, "buffer"), filepath.Join(v.Dir, name)) == nil {
				saved += line
			}
		}
	}()
	return func() string { close(quit); return <-done }
}

func TestKillAtAnyMomentLeavesAStepWhollyDoneOrWhollyUndone(t *testing.T) {
	t.Parallel()
	for _, saving := range []bool{false, true} {
		phases := map[string]int{}
		for seed := range *kills {
			t.Run(fmt.Sprintf("saving=%t/seed=%d", saving, seed), func(t *testing.T) {
				phases[killAndRecover(t, seed, saving)]++
			})
		}
		for _, phase := range slices.Sorted(maps.Keys(phases)) {
			t.Logf("saving=%t: %3d kills while %s", saving, phases[phase], phase)
		}
	}
}

func killAndRecover(t *testing.T, seed int, saving bool) (phase string) {
	doing := []string{"writing", "finishing", "reverting", "undoing"}[seed%4]
	v := newVictim(t, map[bool]string{true: "false", false: "true"}[doing == "reverting"])
	args := []string{"fix", "--yes"}
	if doing == "undoing" {
		v.Run(0, args...)
		args = []string{"undo"}
	}
	const savedFile = "3.js"
	stop := func() string { return "" }
	// Saves that began sooner would only make the step stale before it got that far.
	if saving && (doing == "writing" || doing == "undoing") {
		stop = v.saver(savedFile, v.written())
	} else if saving {
		stop = v.saver(savedFile, func() bool { return v.Read(savedFile) == codeAfter })
	}
	v.killOnce(rand.New(rand.NewPCG(uint64(seed), 0)), doing == "finishing" || doing == "reverting", args...)
	saves := stop()
	phase = v.phase(doing)

	v.Run(1, "approve", "99") // any command that may write recovers first
	want := v.before
	if v.Tasks(0, "show", "1")[0].State == task.Applied {
		want = v.after
	}
	if saving {
		// An editor that read the file before mechanic wrote it saves that version back, as is its right.
		got := v.Read(savedFile)
		if code, kept := strings.CutSuffix(got, saves); !kept || code != codeBefore && code != codeAfter {
			t.Fatalf("%s holds\n%s\nand these were saved:\n%s", savedFile, got, saves)
		}
		want[savedFile] = got
	}
	v.Unchanged(want)
	return phase
}

func TestFullDiskIsAClearErrorAndLosesNothing(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("bwrap"); err != nil {
		t.Skip("a small disk is made with bubblewrap, which only Linux has")
	}
	for disk, says := range map[string]string{"project": "no space left on device", "state": "disk"} {
		p := New(t, files{"sum.js": brokenSum})
		p.Model.Say(sumFix)
		small := t.TempDir()
		script := map[string]string{
			"project": `cp sum.js "$1"; cd "$1"; cat /dev/zero > filler; "$0" fix --yes`,
			"state":   `export MECHANIC_STATE_DIR="$1"; "$0" fix --dry-run; cat /dev/zero > "$1/filler"; "$0" approve 1`,
		}[disk] + ` 2>&1; echo "status $?"; cat sum.js; ls -A | grep -c mechanic; true`
		out := p.StartProgram(testenv.Tool(t, "bwrap"), "--dev-bind", "/", "/", "--size", "1048576", "--tmpfs", small, "sh", "-c", script, Binary(t), small).Wait(0).Stdout()
		Contains(t, out, says, "status 1\n"+brokenSum+"0\n")
	}
}

func TestEachLimitIsTriedOnBothSides(t *testing.T) {
	t.Parallel()
	const megabyte = 1 << 20
	padded := func(size int, text string) string {
		return text + strings.Repeat("// filler\n", size/10)[:size-len(text)]
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	contract := func(size int) string { return `["` + strings.Repeat("x", size-4) + `"]` }
	const node = `{"nodes": [{"id": "n", "consumes": "c.json", "owns": ["a.js"]}]}`
	for name, c := range map[string]struct {
		files  func() files
		status int
		says   string
	}{
		"source within":   {func() files { return files{"a.js": padded(5*megabyte, "f(1));\n")} }, 1, "a.js:1:5"},
		"source past":     {func() files { return files{"a.js": padded(5*megabyte+1, "f(1));\n")} }, 0, "5 MB"},
		"nesting within":  {func() files { return files{"a.js": nested(1000), "c.json": nested(1000), configFile: node} }, 0, "no findings"},
		"nesting past":    {func() files { return files{"a.js": nested(1_000_000), "c.json": nested(1001), configFile: node} }, 1, "1,000"},
		"contract within": {func() files { return files{"c.json": contract(64 * megabyte), configFile: node} }, 0, "no findings"},
		"contract past":   {func() files { return files{"c.json": contract(64*megabyte + 1), configFile: node} }, 1, "64 MB"},
	} {
		t.Run(name, func(t *testing.T) { capped(New(t, c.files()), "check").Wait(c.status).Says(c.says) })
	}
	for size, says := range map[int]string{2*megabyte - 1000: "applied", 2*megabyte + 1000: "2 MB"} {
		p := New(t, files{"sum.js": brokenSum, configFile: `{"repair": {"maxAttempts": 1}}`})
		testenv.Write(t, p.Home, files{"reply": sumFix + strings.Repeat(" ", size)})
		p.Env = append(p.Env, "LLM_ENDPOINT=")
		p.Run(0, "config", "set", "model.command", `["cat", "`+filepath.Join(p.Home, "reply")+`"]`)
		capped(p, "fix", "--yes").Await(says)
	}
}

// capped runs mechanic with at most 30 seconds of processor time and 1.5 GB of memory.
func capped(p *Project, args ...string) *Process {
	return p.StartProgram("sh", append([]string{"-c", `ulimit -t 30; ulimit -d 1500000; exec "$0" "$@"`, Binary(p.T)}, args...)...)
}
