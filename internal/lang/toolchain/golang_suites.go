package toolchain

import (
	"os/exec"
	"path"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

var goTest = TestRunner{
	Name: "go test", Command: ` go test `,
	Protocol: "go", Verbs: "test",
	Switches: "-v -race -short -cover -failfast -json -trimpath -benchmem -fullpath -a -x",
	Dropped:  "-v -cover* -failfast -json -vet -bench* -fullpath -*profile",
}

// goSuites has one for each module that has tests of its own.
func goSuites(p Project) (suites []Suite) {
	var modules []string
	for _, name := range p.Files {
		if !strings.HasSuffix(name, "_test.go") || GoIgnores(name) {
			continue
		}
		for dir := range pathname.FoldersAbove(name) {
			if p.Has(path.Join(dir, "go.mod")) {
				modules = append(modules, dir)
				break
			}
		}
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(modules))) {
		s := goTest.suite(dir, "go", "test")
		s.Paths = []string{"./..."}
		suites = append(suites, s)
	}
	return suites
}

// GoIgnores reports whether "./..." passes over a file.
func GoIgnores(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return among("testdata vendor _* .*", part) })
}

func goLacks(Project, Suite) string {
	if _, err := exec.LookPath("go"); err != nil {
		return "go is not installed: put it on PATH"
	}
	return ""
}
