package gate

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/outage"
)

// Obstacle is why a gate fails on the base when the code is not to blame. It is an error if no change can be judged past it.
type Obstacle struct {
	Gate string `json:"gate"`
	// Cause names it, with the line of output that shows it. Remedy is the way on.
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
	// Blocks is false if the gate still tells old failures from new.
	Blocks bool `json:"blocks,omitempty"`
	// Reinstall means that another setup may remove it.
	Reinstall bool `json:"reinstall,omitempty"`
}

func (o *Obstacle) Error() string {
	return fmt.Sprintf("the %s gate cannot run on the base: %s; %s", o.Gate, o.Cause, o.Remedy)
}

// symptom is how programs word one kind of obstacle. In remedy, KEY stands for the gate's setting.
type symptom struct {
	cause, remedy string
	shows         func(line string) bool
	reinstall     bool
}

const remedyInstall = "add it to the project's development dependencies, or install it with gates.setup"

// symptoms lists those that can apply, the most telling first.
func symptoms(sandboxed bool, p plan) []symptom {
	matching := func(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }
	missing := matching(`(?i)no such file|ENOENT|not found|cannot find|could not find|does not exist`)
	all := []symptom{
		{"a submodule is empty in the copy", "run `git submodule update --init --recursive` in an up-to-date checkout", func(line string) bool {
			// A path may be relative to any folder, so only the submodule's last name is sure to be in it.
			inside := func(folder string) bool {
				return matching(`(^|[\s/'"])` + regexp.QuoteMeta(path.Base(folder)) + `/`)(line)
			}
			return len(p.Submodules) > 0 && missing(line) && slices.ContainsFunc(p.Submodules, inside)
		}, false},
		{"a tool is not installed", "install it, or set KEY to a command that does without it", matching(
			`: (command )?not found$|executable file not found|C compiler .* not found|spawn \S+ ENOENT|go\.mod requires go >=|Executable doesn't exist`), true},
		// A module of the project's own that is missing is the code's fault: its name is relative, or in Python has a dot.
		{"a module is not installed", remedyInstall, matching(
			`No module named '?\w+'?$|PackageNotFoundError|Cannot find (module|package) ['"](\w|@\w)|module lookup disabled by GOPROXY=off|` +
				`Cannot find implementation or library stub|pytest.*: error: unrecognized arguments|Missing required plugins|Error importing plugin|couldn't find the (plugin|config)`), true},
		{"something has not been built", "build it in gates.setup or KEY, or admit it with gates.copy", matching(
			`Cannot find module ['"][./][^'"]*\b(dist|build)\b|Failed to resolve entry for package`), false},
	}
	if sandboxed {
		all = append(all,
			symptom{"the sandbox refused a write", "do that step in gates.setup, or have it write in the project or under TMPDIR", matching(
				`\bEROFS\b|(?i:read-only file system)|EPERM: operation not permitted|\[Errno 1\] Operation not permitted`), false},
			symptom{"the sandbox has no network and no servers", "download in gates.setup, or set KEY to a command that works offline", func(line string) bool {
				return outage.Unreachable(line) || strings.Contains(line, "ENOTCACHED")
			}, false})
	}
	if p.HasTests {
		all = append(all, symptom{"no test was collected", "set KEY to the command that runs the project's tests", matching(
			`\bno tests ran in |^NO TESTS RAN|^No tests? (files )?found, exiting|^Error: No test files found|Couldn.t find any files to test`), false})
	}
	return all
}

// obstacleIn says why a run on the base failed, or returns nil if it passed or the code may be to blame.
func obstacleIn(gate string, o check.Outcome, known []symptom) *Obstacle {
	if o.OK {
		return nil
	}
	lines := strings.Split(ansi.Strip(o.Check.Output+"\n"+diagnostic.Details(o.Report.Failures)), "\n")
	// A comparison needs every failure listed and, of tests, one that passes.
	blocks := !o.Report.Complete || o.Report.OfTests && o.Report.Passed == 0
	for _, s := range known {
		for _, line := range lines {
			if line = strings.TrimSpace(line); s.shows(line) {
				cause, remedy := fmt.Sprintf("%s (%s)", s.cause, clip.Words(line, 200)), strings.ReplaceAll(s.remedy, "KEY", config.GateKey(gate))
				return &Obstacle{Gate: gate, Cause: cause, Remedy: remedy, Blocks: blocks, Reinstall: s.reinstall && blocks}
			}
		}
	}
	return nil
}
