// Package toolchain is the table of ways in which projects are installed, checked and tested.
// It runs none of that: an entry finds the commands, and reads what they print.
package toolchain

import (
	"fmt"
	"regexp"

	"mechanic/internal/lang/diagnostic"
)

// Table has an entry for each toolchain. A project may use several.
var Table = []Toolchain{node, golang, python, shopify}

// Toolchain is one entry. Any of its functions may be nil.
type Toolchain struct {
	Name string
	// Manifests are files at the top of a project that uses it.
	Manifests []string
	// Installed are globs for what changes when packages are installed or built, which git ignores and nothing watches.
	Installed []string
	// Programs are those that its commands may need in the sandbox.
	Programs []string
	// Script returns the command for a check of the whole project, if the project has one.
	Script func(Project, Check) Command
	// Expand returns what a line comes to, if all it does is run one of the project's scripts.
	Expand func(p Project, line string) string
	// Plan returns the commands that install and check a fresh copy of the project.
	Plan func(Project) Plan
	// Withheld are variables that would make an install leave something out, or put it outside the copy.
	Withheld []string
	// Narrow rewrites a test command to run only some files, if it knows how.
	Narrow func(c Command, paths []string) (Command, bool)
	// Builtin returns the commands that mechanic brings itself. They run after the project's own, or those in the config.
	Builtin func(Project, Check) []Command
	// Tools finds the type checkers and the linters that can follow each save.
	Tools       map[Check]func(Project) []Tool
	Readers     []diagnostic.Reader
	TestRunners []TestRunner
	// Formatters are in order of preference.
	Formatters []Formatter
	// Suites finds the tests that can follow each save.
	Suites func(Project) []Suite
	// Lacks says what must be installed before a suite of one of its runners can run, or returns "".
	Lacks func(Project, Suite) string
}

// Check is a kind of command that judges code.
type Check = string

const (
	Types Check = "types"
	Lint  Check = "lint"
	Tests Check = "tests"
)

// Checks lists them, cheapest first.
var Checks = []Check{Types, Lint, Tests}

// Plan is the commands for a fresh copy of a project.
type Plan struct {
	Install Command
	// Pins reports whether a change to a file calls for another install.
	Pins func(name string) bool
	// Checks may have a command for each workspace, so that an old failure in one hides nothing in the next.
	Checks map[Check][]Command
	// OpaqueScripts means that a Command's Script cannot be run by a shell, as under Yarn 2.
	OpaqueScripts bool
	// HasCode means that some of the project itself is in the toolchain's language, and not only its docs or tooling.
	HasCode bool
}

// Command is a line for the shell, and the folder in the project to run it from.
type Command struct {
	Dir  string `json:"dir"`
	Line string `json:"line"`
	// Script is what Line comes to, if it runs one of the project's scripts.
	Script string `json:"script,omitempty"`
	// Builtin means that it runs from mechanic's own tools.
	Builtin bool `json:"builtin,omitempty"`
	// Guessed means that only a settings file speaks of the tool, which may not be installed.
	Guessed bool `json:"guessed,omitempty"`
	// Verbose means that it is asked to list what passes, only so that this can be counted.
	Verbose bool `json:"verbose,omitempty"`
	// Claims is a glob, from Dir, for the test files that are this command's to run and no other's.
	Claims string `json:"claims,omitempty"`
}

func (c Command) String() string {
	if c.Dir == "." {
		return c.Line
	}
	return fmt.Sprintf("(in %s) %s", c.Dir, c.Line)
}

// StopsEarly reports whether a command may give up at its first failure, or hide one tool's verdict behind another's.
func (c Command) StopsEarly() bool {
	return regexp.MustCompile(`&&|;|\|\||--bail\b|\b(turbo|nx|lerna|run-[sp]|npm-run-all|concurrently)\b|\bpnpm\b.* (-r|--recursive)\b|\byarn workspaces\b`).
		MatchString(regexp.MustCompile(`^\(?cd [^&;|]+&&`).ReplaceAllString(c.Line, "") + " " + c.Script)
}

// Narrow returns a test command that runs only some files, or false if no toolchain can make one.
func (c Command) Narrow(paths []string) (Command, bool) {
	for _, t := range Table {
		if t.Narrow == nil {
			continue
		}
		if only, ok := t.Narrow(c, paths); ok {
			return only, true
		}
	}
	return c, false
}

// Read reads a command's output with every toolchain's readers.
func Read(lines []string) diagnostic.Report {
	var readers []diagnostic.Reader
	for _, t := range Table {
		readers = append(readers, t.Readers...)
	}
	return diagnostic.Read(lines, append(readers, readTotals))
}
