package toolchain

import "mechanic/internal/lang/diagnostic"

var golang = Toolchain{
	Name:      "Go",
	Manifests: []string{"go.mod"},
	Programs:  []string{"go"},
	Script: func(_ Project, check Check) Command {
		return map[Check]Command{Tests: {Dir: ".", Line: "go test ./..."}}[check]
	},
	Plan:        planGo,
	Narrow:      narrowGo,
	Readers:     []diagnostic.Reader{readGo, readGoTest},
	Tools:       map[Check]func(Project) []Tool{Types: goTypeCheckers, Lint: goLinters},
	TestRunners: []TestRunner{goTest},
	Suites:      goSuites,
	Lacks:       goLacks,
	Formatters:  goFormatters,
}
