package toolchain

import "mechanic/internal/shell"

// goWithoutServer checks the types of the module in dir with the go command alone.
func goWithoutServer(_ Project, dir string) Tool {
	return goTool(Tool{Name: "go build", Check: Types, Dir: dir, Scope: Whole})
}

func goTool(t Tool) Tool {
	t.Protocol, t.Args, t.Extensions, t.Settings = t.Name, []string{"go"}, []string{".go"}, []string{"go.mod", "go.sum", "go.work"}
	if _, err := shell.LookPath("go"); err != nil {
		t.Missing = err.Error()
	}
	return t
}
