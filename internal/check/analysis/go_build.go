package analysis

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// goBuilder checks a module and its tests. go says what the packages are and compiles other people's,
// and the developer's own are type-checked here: after a change to one that many import, that is many times quicker.
type goBuilder struct {
	// exports has the compiled form of each of other people's packages, by its folder.
	exports map[string]string
	memory  *goMemory
}

func (b *goBuilder) check(r *request) ([]finding, error) {
	flags, err := goFlags(r)
	if err != nil {
		return nil, err
	}
	packages, err := goPackages(r, flags)
	if err == nil {
		err = b.compileDependencies(r, flags, packages)
	}
	if err != nil {
		return nil, err
	}
	// C and assembly are beyond go/types.
	if !slices.ContainsFunc(packages, func(p *goPackage) bool { return !p.DepOnly && len(p.CgoFiles)+len(p.SFiles) > 0 }) {
		checker := newGoChecker(r, packages, b.memory)
		if found, err := goErrors(checker, packages); !checker.outdated && !checker.sawBodiless {
			return found, err
		}
		b.memory = nil
	}
	if packages, err = goList(r, append(flags, "-test", "-deps", "-export", "./...")...); err != nil {
		return nil, err
	}
	return goErrors(newGoChecker(r, packages, newGoMemory()), packages)
}

// compileDependencies sets Export in the packages that cannot change while go.mod stays the same.
func (b *goBuilder) compileDependencies(r *request, flags []string, packages []*goPackage) error {
	if b.memory == nil {
		b.exports, b.memory = map[string]string{}, newGoMemory()
	}
	fixed := map[string]*goPackage{}
	var lacking []string
	for _, p := range packages { // each comes after its imports
		released := p.Standard || p.Module != nil && p.Module.Version != "" && (p.Module.Replace == nil || p.Module.Replace.Version != "")
		if !released || p.ForTest != "" || slices.ContainsFunc(p.Imports, func(path string) bool { return fixed[path] == nil && path != "C" }) {
			continue
		}
		fixed[p.ImportPath], p.Export = p, b.exports[p.Dir]
		if p.Export == "" && p.ImportPath != "unsafe" {
			lacking = append(lacking, p.ImportPath)
		}
	}
	if lacking == nil {
		return nil
	}
	// With the developer's usual flags, most are in go's cache already.
	compiled, err := goList(r, slices.Concat(slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return flag == goCompilerFlags }), []string{"-export"}, lacking)...)
	for _, c := range compiled {
		if p := fixed[c.ImportPath]; p != nil {
			p.Export, p.Error, b.exports[p.Dir] = c.Export, c.Error, c.Export
		}
	}
	return err
}

// goErrors returns the errors in the packages that go has not compiled.
func goErrors(checker *goChecker, packages []*goPackage) ([]finding, error) {
	r := checker.request
	var found []finding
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
