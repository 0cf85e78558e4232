package analysis

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// goCode is the Code of Go's errors, for which the compiler has none.
const goCode = "compiler"

// goChecker type-checks packages from source. Unlike the compiler, it goes on to those that import a
// broken one. Otherwise one old error would hide others, and its repair would seem to cause them.
type goChecker struct {
	*request
	*goMemory
	packages map[string]*goPackage
	// checked is nil for a package that is being checked.
	checked map[*goPackage]*goChecked
	// outdated means that the project's Go is too new for go/types, so only the compiler can be believed.
	outdated bool
	// sawBodiless means that a function has no body. Only the compiler knows whether it may.
	sawBodiless bool
}

// goMemory is what one check leaves for the next.
type goMemory struct {
	fset     *token.FileSet
	compiled types.Importer
	exports  map[string]string     // by import path
	last     map[string]*goChecked // likewise
}

type goChecked struct {
	*types.Package
	errors []finding
	// It holds for as long as its source and its imports are the same.
	source  [sha256.Size]byte
	imports []*types.Package
	files   []*token.File
}

func newGoMemory() *goMemory {
	m := &goMemory{fset: token.NewFileSet(), exports: map[string]string{}, last: map[string]*goChecked{}}
	m.compiled = importer.ForCompiler(m.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(m.exports[path]) })
	return m
}

func newGoChecker(r *request, packages []*goPackage, memory *goMemory) *goChecker {
	c := &goChecker{request: r, goMemory: memory, packages: map[string]*goPackage{}, checked: map[*goPackage]*goChecked{}}
	for _, p := range packages {
		c.packages[p.ImportPath], c.exports[p.ImportPath] = p, p.Export
	}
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

// check returns the last result for a package if that still holds, and otherwise a new one.
func (c *goChecker) check(p *goPackage) *goChecked {
	if known, started := c.checked[p]; started {
		return known
	}
	c.checked[p] = nil
	checked, sources, hash := &goChecked{}, map[string][]byte{}, sha256.New()
	for _, base := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file := filepath.Join(p.Dir, base)
		content, err := c.read(c.name(file))
		if err == nil { // otherwise it has just been deleted, and another check will follow
			sources[file] = content
			fmt.Fprintf(hash, "%s %d %s", file, len(content), content)
		}
	}
	hash.Sum(checked.source[:0])
	for _, path := range p.Imports {
		path, _, _ = strings.Cut(path, " ")
		imported, _ := goImporter{c, p}.Import(path) // lostImports reports the error
		checked.imports = append(checked.imports, imported)
	}
	last := c.last[p.ImportPath]
	switch {
	case last != nil && last.source == checked.source && slices.Equal(last.imports, checked.imports):
		checked = last
	case c.ctx.Err() != nil:
		checked.Package = types.NewPackage(p.path(), p.Name) // nobody waits for the answer
	default:
		for _, file := range cmp.Or(last, &goChecked{}).files {
			c.fset.RemoveFile(file)
		}
		c.typeCheck(p, sources, checked)
		c.last[p.ImportPath] = checked
	}
	c.checked[p] = checked
	return checked
}

func (c *goChecker) typeCheck(p *goPackage, sources map[string][]byte, checked *goChecked) {
	files, syntaxErrors := c.parse(sources)
	for _, file := range files {
		checked.files = append(checked.files, c.fset.File(file.FileStart))
		c.sawBodiless = c.sawBodiless || !p.DepOnly && syntaxErrors == nil && slices.ContainsFunc(file.Decls, func(d ast.Decl) bool {
			function, ok := d.(*ast.FuncDecl)
			return ok && function.Body == nil
		})
	}
	config := types.Config{
		Importer:         goImporter{c, p},
		FakeImportC:      true,
		IgnoreFuncBodies: p.DepOnly,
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
}

func (c *goChecker) parse(sources map[string][]byte) (files []*ast.File, syntaxErrors []finding) {
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		tree, err := parser.ParseFile(c.fset, file, sources[file], parser.SkipObjectResolution)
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
