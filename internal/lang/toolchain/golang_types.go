package toolchain

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
)

// goTypeCheckers has one gopls for all the modules, or else the go command for each.
func goTypeCheckers(p Project) (tools []Tool) {
	modules := p.foldersWith(func(name string) bool { return named(name, "go.mod") })
	if len(modules) == 0 {
		return nil
	}
	gopls := findGopls()
	if gopls == "" {
		for _, dir := range modules {
			tools = append(tools, goWithoutServer(p, dir))
		}
		return tools
	}
	tool := goTool(Tool{Name: "gopls", Check: Types, Dir: commonFolder(modules...), Scope: Importers})
	tool.Args = []string{gopls}
	return []Tool{tool}
}

// findGopls also looks where `go install` puts it, which is often not on PATH.
func findGopls() string {
	home, _ := os.UserHomeDir() // "" if there is none
	gopath := filepath.SplitList(cmp.Or(os.Getenv("GOPATH"), filepath.Join(home, "go")))[0]
	for _, place := range []string{"gopls", filepath.Join(cmp.Or(os.Getenv("GOBIN"), filepath.Join(gopath, "bin")), "gopls")} {
		if program, err := exec.LookPath(place); err == nil && filepath.IsAbs(program) {
			return program
		}
	}
	return ""
}
