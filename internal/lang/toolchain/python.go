package toolchain

import "mechanic/internal/lang/diagnostic"

var python = Toolchain{
	Name:        "Python",
	Manifests:   []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt"},
	Installed:   []string{".venv/lib/*/site-packages", "venv/lib/*/site-packages"},
	Programs:    []string{"python", "python3"},
	Plan:        pinnedBy("requirements.txt"),
	Tools:       map[Check]func(Project) []Tool{Types: pythonTypeCheckers, Lint: pythonLinters},
	Readers:     []diagnostic.Reader{readMypy, readTy, readRuff, readPytest},
	TestRunners: []TestRunner{pytest, unittest},
	Suites:      pythonSuites,
	Lacks:       pythonLacks,
	Formatters:  pythonFormatters,
}
