package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"go/version"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// goTypeCheckers has one gopls for all the modules, or else the go command for each.
func goTypeCheckers(p Project) (tools []Tool) {
	modules := p.foldersHolding("go.mod")
	if len(modules) == 0 {
		return nil
	}
	gopls := findGopls()
	if gopls == "" || !goplsCanCheck(p, gopls, modules) {
		for _, dir := range modules {
			tools = append(tools, goTool(Tool{Name: "go build", Check: Types, Dir: dir, Scope: Whole}))
		}
		return tools
	}
	tool := goTool(Tool{Name: "gopls", Check: Types, Dir: pathname.CommonFolder(modules...), Scope: Importers})
	tool.Args = []string{gopls}
	return []Tool{tool}
}

// goplsCanCheck is false of a gopls that does not run or cannot be asked for diagnostics,
// and of one built with an older Go than a module's, which would take new syntax for errors.
func goplsCanCheck(p Project, gopls string, modules []string) bool {
	var answer bytes.Buffer
	var build debug.BuildInfo
	_, err := shell.Run(context.Background(), shell.Command{Args: []string{gopls, "version", "-json"}, Stdout: &answer, Timeout: 10 * time.Second})
	if err != nil || json.Unmarshal(answer.Bytes(), &build) != nil || semver.IsValid(build.Main.Version) && semver.Compare(build.Main.Version, "v0.17") < 0 {
		return false
	}
	return !slices.ContainsFunc(modules, func(dir string) bool {
		module, err := modfile.ParseLax("go.mod", p.Read(path.Join(dir, "go.mod")), nil)
		return err == nil && module.Go != nil && version.Compare(version.Lang("go"+module.Go.Version), version.Lang(build.GoVersion)) > 0
	})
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
