package analysis

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// goOffline stops go from downloading. A private module would otherwise go round the proxy.
var goOffline = []string{"GOPROXY=off", "GONOPROXY=none"}

// goPackage is a package as `go list` describes it. Built for a test, its ImportPath is like "a [a.test]".
type goPackage struct {
	ImportPath, Name, Dir, ForTest string
	GoFiles, CgoFiles              []string
	ImportMap                      map[string]string
	// Export is the compiled package. It is empty if the package, or one that it imports, is broken.
	Export     string
	DepOnly    bool
	Incomplete bool
	Module     *struct{ GoVersion string }
	Error      *struct{ Pos, Err string }
}

const goPackageFields = "ImportPath,Name,Dir,ForTest,GoFiles,CgoFiles,ImportMap,Export,DepOnly,Incomplete,Module,Error"

func (p *goPackage) path() string {
	plain, _, _ := strings.Cut(p.ImportPath, " ")
	return plain
}

func (p *goPackage) missing() bool { return p.Error != nil && p.Name == "" && p.Dir == "" }

// goBuild compiles a module and its tests, and links nothing.
func goBuild(r *request) ([]finding, error) {
	flags, err := goFlags(r)
	if err != nil {
		return nil, err
	}
	packages, err := goList(r, append(flags, "-deps", "-export", "./...")...)
	if err != nil {
		return nil, err
	}
	if err := missingDependency(r, packages); err != nil {
		return nil, err
	}
	var found []finding
	checker := newGoChecker(r, packages)
	for _, p := range packages {
		if p.DepOnly || p.Export != "" {
			continue
		}
		errs := checker.errorsIn(p)
		if len(errs) == 0 && p.Error != nil {
			errs = goRefusal(r, p)
		}
		found = append(found, errs...)
	}
	if len(found) > 0 {
		return found, nil
	}
	// What is broken is outside the module, or go refused an import that the type checker accepts.
	for _, p := range packages {
		if p.Error == nil {
			continue
		}
		if found = append(found, goRefusal(r, p)...); !r.tool.Covers(found[len(found)-1].File) {
			return nil, fmt.Errorf("%s does not build: %s", p.path(), found[len(found)-1].Message)
		}
	}
	return found, nil
}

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
	// -e lifts the limit of ten errors, and the rest skips work that finds none. These flags also give
	// the results their own entries in go's cache, so the developer's go vet never names a staged buffer.
	flags := []string{"-overlay=" + file, "-buildvcs=false", "-gcflags=-e -N -l -dwarf=false"}
	settings, err := r.run(nil, "env", "GOFLAGS")
	if bytes.Contains(settings.stdout, []byte("-mod=mod")) {
		flags = append(flags, "-mod=readonly")
	}
	return flags, err
}

func goList(r *request, args ...string) (packages []*goPackage, err error) {
	out, err := r.run(nil, append([]string{"list", "-e", "-test", "-json=" + goPackageFields}, args...)...)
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
	type module struct{ Path, Version string }
	var file struct {
		Require []module
		Replace []struct{ Old, New module }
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

// goRefusal is what go itself said of a package. It returns at least one finding.
func goRefusal(r *request, p *goPackage) (found []finding) {
	said := p.Error.Err
	if p.Error.Pos != "" {
		said = p.Error.Pos + ": " + said
	}
	for _, d := range toolchain.Read(diagnostic.Lines(said)).Failures {
		d.File, d.Code = r.name(d.File), goCode
		found = append(found, finding{Diagnostic: d})
	}
	if found != nil {
		return found
	}
	d := diagnostic.Diagnostic{Line: 1, Column: 1, Code: goCode, Message: strings.ReplaceAll(strings.TrimSpace(said), r.root+"/", "")}
	if files := slices.Concat(p.GoFiles, p.CgoFiles); len(files) > 0 {
		d.File = r.name(path.Join(p.Dir, files[0]))
	}
	return []finding{{Diagnostic: d}}
}
