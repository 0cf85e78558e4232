package toolchain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/shell"
)

// sideFolders hold what goes with a project and is no part of it. ".*" matches ".." too.
const sideFolders = ".* doc docs documentation website site example examples sample samples demo demos bench benchmark benchmarks " +
	"script scripts tools hack ci third_party vendor node_modules testdata *fixture*"

func isAside(name string) bool { return inFolder("x/"+name, sideFolders) }

// core is the project without its side folders.
func (p Project) core() Project {
	p.Files = slices.DeleteFunc(slices.Clone(p.Files), isAside)
	return p
}

// Plan joins the toolchains' plans. One that is there only for docs or tooling is left out, if another checks the code.
func (p Project) Plan() Plan {
	var plans []Plan
	for _, t := range Table {
		if t.Plan != nil {
			plans = append(plans, t.Plan(p))
		}
	}
	if main := slices.DeleteFunc(slices.Clone(plans), func(plan Plan) bool { return !plan.checksCode() }); len(main) > 0 {
		plans = main
	}
	return join(plans)
}

func (plan Plan) checksCode() bool {
	return plan.HasCode && slices.ContainsFunc(Checks, func(check Check) bool { return len(plan.Checks[check]) > 0 })
}

// add leaves out a command that the check has already.
func (plan Plan) add(check Check, c Command) {
	same := func(other Command) bool {
		return other.Dir == c.Dir && cmp.Or(other.Script, other.Line) == cmp.Or(c.Script, c.Line)
	}
	if !slices.ContainsFunc(plan.Checks[check], same) {
		plan.Checks[check] = append(plan.Checks[check], c)
	}
}

func join(plans []Plan) Plan {
	all := Plan{Checks: map[Check][]Command{}}
	for _, plan := range plans {
		all.Install = both(all.Install, plan.Install)
		all.OpaqueScripts, all.HasCode = all.OpaqueScripts || plan.OpaqueScripts, all.HasCode || plan.HasCode
		for check, commands := range plan.Checks {
			all.Checks[check] = append(all.Checks[check], commands...)
		}
	}
	all.Pins = func(name string) bool {
		return path.Ext(name) == ".lock" || slices.ContainsFunc(plans, func(plan Plan) bool { return plan.Pins != nil && plan.Pins(name) })
	}
	return all
}

// both is one command and then another. Either may be empty.
func both(first, second Command) Command {
	switch {
	case second.Line == "" && first.Dir != "":
		return first
	case first.Line == "":
		return second
	}
	return Command{Dir: ".", Line: first.fromTop() + " && " + second.fromTop()}
}

func (c Command) fromTop() string {
	if c.Dir == "." {
		return c.Line
	}
	return "(cd " + shell.Quoted("./"+c.Dir) + " && " + c.Line + ")"
}

// Withheld reports whether a variable is kept from every install.
func Withheld(name string) bool {
	return slices.ContainsFunc(Table, func(t Toolchain) bool { return slices.Contains(t.Withheld, name) })
}

// Share gives each command the test files that are its to run, as it would name them.
// A file goes to the command with the closest claim on it, or else to all that claim nothing.
func Share(commands []Command, paths []string) [][]string {
	shares := make([][]string, len(commands))
	for _, name := range paths {
		name, closest := path.Clean(name), 0
		for _, c := range commands {
			closest = max(closest, c.claimOn(name))
		}
		for i, c := range commands {
			if c.claimOn(name) == closest {
				shares[i] = append(shares[i], "./"+strings.TrimPrefix(name, c.Dir+"/")) // so that none is taken for a flag
			}
		}
	}
	return shares
}

// claimOn is larger for a closer claim, 0 for none, and negative for a file that the command cannot run.
func (c Command) claimOn(name string) int {
	inside, found := strings.CutPrefix(name, c.Dir+"/")
	switch {
	case !found && c.Dir != ".":
		return -1
	case c.Claims == "":
		return 0
	case doublestar.MatchUnvalidated(c.Claims, inside):
		return len(path.Join(c.Dir, c.Claims))
	}
	return -1
}

// Command is the suite's call as one line.
func (s Suite) Command() Command {
	return Command{Dir: s.Dir, Line: strings.Join(slices.Concat(s.Env, s.Program, s.Flags, s.Paths), " ")}
}

// narrowed is the command's one call of a runner, changed by edit, which may refuse.
func (r TestRunner) narrowed(c Command, edit func(*Suite) bool) (Command, bool) {
	steps := stepsOf(c.Line)
	// A launcher in front may be what finds the runner.
	if len(steps) != 1 || among(launchers, steps[0][0]) {
		return c, false
	}
	r.Dropped = ""
	suites, _ := callFinder{dir: c.Dir, runners: []TestRunner{r}}.inLine(c.Line, nil)
	if len(suites) != 1 || !edit(&suites[0]) {
		return c, false
	}
	c.Line = suites[0].Command().Line
	return c, true
}
