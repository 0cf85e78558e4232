package toolchain

import "mechanic/internal/shell"

func goLinters(p Project) (tools []Tool) {
	for _, dir := range p.foldersHolding("go.mod") {
		tools = append(tools, goTool(Tool{Name: "go vet", Check: Lint, Dir: dir, Scope: Importers}))
	}
	return tools
}

func goTool(t Tool) Tool {
	t.Protocol, t.Args, t.Extensions, t.Settings = t.Name, []string{"go"}, []string{".go"}, []string{"go.mod", "go.sum", "go.work"}
	if _, err := shell.LookPath("go"); err != nil {
		t.Missing = err.Error()
	}
	return t
}
