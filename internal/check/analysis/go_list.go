package analysis

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

// goOffline stops go from downloading. A private module would otherwise go round the proxy.
var goOffline = []string{"GOPROXY=off", "GONOPROXY=none"}

// goCompilerFlags lift the limit of ten errors, and skip work that finds none. They also give the
// results their own entries in go's cache, so the developer's go vet never names a staged buffer.
const goCompilerFlags = "-gcflags=-e -N -l -dwarf=false"

// goPackage is a package as `go list` describes it. Built for a test, its ImportPath is like "a [a.test]".
type goPackage struct {
	ImportPath, Name, Dir, ForTest     string
	GoFiles, CgoFiles, SFiles, Imports []string
	ImportMap                          map[string]string
	// Export is the compiled package. It is empty if the package, or one that it imports, is broken.
	Export            string
	Standard, DepOnly bool
	Incomplete        bool
	Module            *goModule
	Error             *struct{ Pos, Err string }
}

type goModule struct {
	Path, Version, GoVersion string
	Replace                  *goModule
}

// Unless it is asked for EmbedFiles, go does not notice that they are missing.
const goPackageFields = "EmbedFiles,ImportPath,Name,Dir,ForTest,GoFiles,CgoFiles,SFiles,Imports,ImportMap,Export,Standard,DepOnly,Incomplete,Module,Error"

func (p *goPackage) path() string {
	plain, _, _ := strings.Cut(p.ImportPath, " ")
	return plain
}

func (p *goPackage) missing() bool { return p.Error != nil && p.Name == "" && p.Dir == "" }

// goFlags returns the flags that lay the buffers over the disk, and keep go from writing go.mod.
func goFlags(r *request) ([]string, error) {
	replace := map[string]string{}
	for name, content := range r.unsaved {
		var err error
		if replace[r.abs(name)] = ""; content != nil {
			replace[r.abs(name)], err = r.stage(path.Join(buffersDir, name), content)
		}
		if err != nil {
			return nil, err
		}
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always encode
	file, err := r.stage("overlay.json", overlay)
	if err != nil {
		return nil, err
	}
	flags := []string{"-overlay=" + file, "-buildvcs=false", goCompilerFlags}
	settings, err := r.run(nil, "env", "GOFLAGS")
	if bytes.Contains(settings.stdout, []byte("-mod=mod")) {
		flags = append(flags, "-mod=readonly")
	}
	return flags, err
}

func goList(r *request, args ...string) (packages []*goPackage, err error) {
	out, err := r.run(nil, append([]string{"list", "-e", "-json=" + goPackageFields}, args...)...)
	if err != nil {
		return nil, err
	}
	if out.status != 0 {
		return nil, oneLineError(out.stderr)
	}
	for list := json.NewDecoder(bytes.NewReader(out.stdout)); list.More(); {
		var p goPackage
		if err := list.Decode(&p); err != nil {
			return nil, fmt.Errorf("read the list of packages: %w", err)
		}
		packages = append(packages, &p)
	}
	return packages, nil
}

// goPackages lists the module's packages, their tests and all that those import.
func goPackages(r *request, flags []string) ([]*goPackage, error) {
	packages, err := goList(r, append(flags, "-test", "-deps", "./...")...)
	if err == nil {
		err = missingDependency(r, packages)
	}
	return packages, err
}

// missingDependency returns an error if a package of someone else's is not there. One of the project's own is a fault of the import.
func missingDependency(r *request, packages []*goPackage) error {
	if !slices.ContainsFunc(packages, (*goPackage).missing) {
		return nil
	}
	isOwn, err := goModules(r)
	if err != nil {
		return err
	}
	for _, p := range packages {
		if !p.missing() {
			continue
		}
		module := p.path()
		for _, known := isOwn[module]; !known && strings.Contains(module, "/"); _, known = isOwn[module] {
			module = path.Dir(module)
		}
		// A path that starts with no host name cannot be downloaded, so it is misspelt.
		if !isOwn[module] && strings.Contains(module, ".") {
			return fmt.Errorf("%s is not installed: run `go mod tidy`", p.path())
		}
	}
	return nil
}

// goModules tells, of each module that go.mod or go.work names, whether its source is a folder of the developer's.
func goModules(r *request) (map[string]bool, error) {
	var file struct {
		Require []goModule
		Replace []struct{ Old, New goModule }
	}
	out, err := r.run(nil, "mod", "edit", "-json")
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(out.stdout, &file) != nil {
		return nil, out.failure()
	}
	isOwn := map[string]bool{}
	for _, m := range file.Require {
		isOwn[m.Path] = false
	}
	for _, m := range file.Replace {
		isOwn[m.Old.Path] = m.New.Version == ""
	}
	out, err = r.run(nil, "list", "-m", "-mod=readonly")
	for _, main := range strings.Fields(string(out.stdout)) {
		isOwn[main] = true
	}
	return isOwn, err
}
