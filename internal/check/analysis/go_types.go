package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// goCode is the Code of Go's errors, for which the compiler has none.
const goCode = "compiler"

// goChecker type-checks the packages that go did not compile. The compiler never reaches a package
// that imports a broken one, so one old error would hide others, and its repair would seem to cause them.
type goChecker struct {
	*request
	packages map[string]*goPackage
	fset     *token.FileSet
	compiled types.Importer
	// checked is nil for a package that is being checked.
	checked map[*goPackage]*goChecked
	// outdated means that the project's Go is too new for go/types, so only the compiler can be believed.
	outdated bool
}

type goChecked struct {
	*types.Package
	errors []finding
}

func newGoChecker(r *request, packages []*goPackage) *goChecker {
	c := &goChecker{request: r, packages: map[string]*goPackage{}, fset: token.NewFileSet(), checked: map[*goPackage]*goChecked{}}
	for _, p := range packages {
		c.packages[p.ImportPath] = p
	}
	c.compiled = importer.ForCompiler(c.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(c.packages[path].Export) })
	return c
}

func (c *goChecker) errorsIn(p *goPackage) []finding {
	isTestMain := p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
	if isTestMain || len(p.CgoFiles) > 0 {
		return nil
	}
	if checked := c.check(p); !c.outdated {
		return checked.errors
	}
	return nil
}

func (c *goChecker) check(p *goPackage) *goChecked {
	if known, started := c.checked[p]; started {
		return known
	}
	c.checked[p] = nil
	files, syntaxErrors := c.parse(p)
	checked := &goChecked{}
	config := types.Config{
		Importer:         goImporter{c, p},
		FakeImportC:      true,
		IgnoreFuncBodies: p.DepOnly || c.ctx.Err() != nil,
		Error: func(err error) {
			var e types.Error
			// A message that starts with a tab only points at a second place.
			if errors.As(err, &e) && !strings.HasPrefix(e.Msg, "\t") && !strings.HasPrefix(e.Msg, "could not import") {
				checked.errors = append(checked.errors, c.finding(c.fset.PositionFor(e.Pos, false), e.Msg))
				c.outdated = c.outdated || strings.Contains(e.Msg, "requires newer Go version")
			}
		},
	}
	if p.Module != nil {
		config.GoVersion = "go" + cmp.Or(p.Module.GoVersion, "1.16")
	}
	checked.Package, _ = config.Check(p.path(), c.fset, files, nil) // config.Error has seen them all
	checked.errors = append(checked.errors, c.lostImports(p, files)...)
	if syntaxErrors != nil {
		checked.errors = syntaxErrors
	}
	c.checked[p] = checked
	return checked
}

func (c *goChecker) parse(p *goPackage) (files []*ast.File, syntaxErrors []finding) {
	for _, base := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file := filepath.Join(p.Dir, base)
		var source any // nil has the parser read the file
		if content, ok := c.unsaved[c.name(file)]; ok {
			source = content
		}
		tree, err := parser.ParseFile(c.fset, file, source, parser.SkipObjectResolution)
		var list scanner.ErrorList
		if errors.As(err, &list) {
			syntaxErrors = append(syntaxErrors, c.finding(list[0].Pos, "syntax error: "+list[0].Msg))
		}
		if tree != nil {
			files = append(files, tree)
		}
	}
	return files, syntaxErrors
}

// lostImports reports every import of a package that is not there. go/types reports only the first of each.
func (c *goChecker) lostImports(p *goPackage, files []*ast.File) (found []finding) {
	for _, file := range files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has reported a bad one
			if _, err := (goImporter{c, p}).Import(path); err != nil && path != "C" {
				found = append(found, c.finding(c.fset.PositionFor(spec.Path.Pos(), false), fmt.Sprintf("could not import %s (%v)", path, err)))
			}
		}
	}
	return found
}

func (c *goChecker) finding(at token.Position, message string) finding {
	return finding{Diagnostic: diagnostic.Diagnostic{File: c.name(at.Filename), Line: at.Line, Column: at.Column, Code: goCode, Message: message}}
}

// goImporter finds the imports of one package.
type goImporter struct {
	*goChecker
	from *goPackage
}

func (i goImporter) Import(path string) (*types.Package, error) {
	p := i.packages[cmp.Or(i.from.ImportMap[path], path)]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case p == nil || p.Name == "":
		return nil, fmt.Errorf("no required module provides package %q", path)
	// A package that is built for a test has the path of the plain one, and the two would be confused if both were loaded compiled.
	case p.Export != "" && p.ForTest == "":
		compiled, err := i.compiled.Import(p.ImportPath)
		i.outdated = i.outdated || err != nil
		return compiled, err
	}
	if checked := i.check(p); checked != nil {
		return checked.Package, nil
	}
	return nil, errors.New("import cycle not allowed")
}
