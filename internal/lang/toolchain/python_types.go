package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"mechanic/internal/text/pathname"
)

// pythonServer is a type checker that is a language server.
type pythonServer struct {
	name, protocol string
	args           []string
	config         string // its own settings file
}

// pythonServers has the quickest first.
var pythonServers = []pythonServer{
	{"ty", "ty", []string{"ty", "server"}, "ty.toml"},
	{"pyrefly", "pyrefly", []string{"pyrefly", "lsp"}, "pyrefly.toml"},
	{"basedpyright", "pyright", []string{"basedpyright-langserver", "--stdio"}, ""},
	{"pyright", "pyright", []string{"pyright-langserver", "--stdio"}, "pyrightconfig.json"},
}

// pythonTypeCheckers has one checker for each folder: one that the project uses there,
// or else any that is installed. One that is used and missing is reported, and not replaced.
func pythonTypeCheckers(p Project) (tools []Tool) {
	var used []Tool
	for _, server := range pythonServers {
		for _, dir := range pythonFoldersUsing(p, server.name, server.config) {
			tool := server.tool(p, dir)
			// basedpyright reads pyright's settings.
			if based := pythonServers[2].tool(p, dir); server.name == "pyright" && tool.Missing != "" && based.Missing == "" {
				tool = based
			}
			used = append(used, tool)
		}
	}
	for _, tool := range append(used, pythonWithoutServer(p)...) {
		switch at := slices.IndexFunc(tools, func(t Tool) bool { return t.Dir == tool.Dir }); {
		case at < 0:
			tools = append(tools, tool)
		case tools[at].Missing != "" && tool.Missing == "":
			tools[at] = tool
		}
	}
	for _, dir := range pythonRoots(p) {
		if slices.ContainsFunc(tools, func(t Tool) bool {
			return pathname.CommonFolder(t.Dir, dir) == dir || pathname.CommonFolder(t.Dir, dir) == t.Dir
		}) {
			continue
		}
		for _, server := range pythonServers {
			if tool := server.tool(p, dir); tool.Missing == "" {
				tools = append(tools, tool)
				break
			}
		}
	}
	return tools
}

// pythonRoots lists the folders of the Python projects. Scripts in another language's project are not one.
func pythonRoots(p Project) []string {
	dirs := p.foldersHolding("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile")
	isPython := func(name string) bool { return path.Ext(name) == ".py" }
	if len(dirs) == 0 && !p.Has("package.json") && !p.Has("go.mod") && slices.ContainsFunc(p.Files, isPython) {
		return []string{"."}
	}
	return outermost(dirs)
}

func (s pythonServer) tool(p Project, dir string) Tool {
	tool := Tool{
		Name: s.name, Check: Types, Dir: dir, Scope: Importers, Protocol: s.protocol, Extensions: pythonSources,
		Settings: []string{"pyproject.toml", "ty.toml", "pyrefly.toml", "pyrightconfig.json", "*requirements*.txt", "uv.lock", "poetry.lock", "Pipfile.lock"},
		// Without this, pyright's launcher asks PyPI for a newer version.
		Env: []string{"PYRIGHT_PYTHON_IGNORE_WARNINGS=1"},
	}
	tool = p.withPythonProgram(tool, s.args, "node_modules/.bin")
	// Each finds the project's packages as it would in a shell where the environment was activated.
	if settings := p.nearest(dir, ".venv/pyvenv.cfg", "venv/pyvenv.cfg"); settings != "" {
		venv := filepath.Dir(settings)
		tool.Env = append(tool.Env, "VIRTUAL_ENV="+venv, "PATH="+filepath.Join(venv, "bin")+":"+os.Getenv("PATH"))
	}
	return tool
}
