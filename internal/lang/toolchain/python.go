package toolchain

import "mechanic/internal/lang/diagnostic"

var python = Toolchain{
	Name:        "Python",
	Manifests:   []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt"},
	Installed:   []string{".venv/lib/*/site-packages", "venv/lib/*/site-packages"},
	Programs:    []string{"python", "python3"},
	Plan:        planPython,
	Withheld:    []string{"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "UV_PROJECT_ENVIRONMENT", "UV_NO_DEV", "UV_NO_EDITABLE", "PIP_USER", "PIP_TARGET", "PIP_PREFIX", "PIP_PYTHON"},
	Narrow:      narrowPython,
	Tools:       map[Check]func(Project) []Tool{Types: pythonTypeCheckers, Lint: pythonLinters},
	Readers:     []diagnostic.Reader{readMypy, readTy, readRuff, readPytest, readUnittest},
	TestRunners: []TestRunner{pytest, unittest},
	Suites:      pythonSuites,
	Lacks:       pythonLacks,
	Formatters:  pythonFormatters,
}
