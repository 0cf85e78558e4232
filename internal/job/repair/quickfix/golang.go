package quickfix

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"mechanic/internal/lang/loose"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

func readGo(s *source) {
	file, _ := parser.ParseFile(token.NewFileSet(), s.path, s.Src, parser.SkipObjectResolution)
	if file == nil {
		return
	}
	index := func(pos token.Pos) int { return s.Index(int(pos - file.FileStart)) }
	declare := func(d declaration, names ...*ast.Ident) {
		for _, name := range names {
			d.name, d.at, d.exported = name.Name, index(name.Pos()), d.top && name.IsExported()
			s.declarations = append(s.declarations, d)
		}
	}
	define := func(operator token.Token, targets ...ast.Expr) {
		for _, target := range targets {
			if name, ok := target.(*ast.Ident); ok && operator == token.DEFINE {
				declare(declaration{}, name)
			}
		}
	}
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		const specDepth = 2 // the file, then "var" or "type"
		switch n := node.(type) {
		case *ast.ImportSpec:
			first, last := index(n.Pos()), index(n.Path.Pos())
			st := s.statementAt(first-score(s.Is(first-1, "import")), last, last)
			st.bindings = []binding{{local: goLocal(st.module), first: first, last: last}}
			if n.Name != nil {
				st.bindings[0].local = n.Name.Name
			}
			s.imports = append(s.imports, st)
		case *ast.FuncDecl:
			if n.Recv.NumFields() > 0 {
				receiver := index(n.Recv.List[0].Type.Pos())
				declare(declaration{owner: s.Text(receiver + score(s.Is(receiver, "*")))}, n.Name)
			} else {
				declare(declaration{top: true}, n.Name)
			}
		case *ast.TypeSpec:
			declare(declaration{top: len(stack) == specDepth}, n.Name)
		case *ast.ValueSpec:
			declare(declaration{top: len(stack) == specDepth}, n.Names...)
		case *ast.Field:
			declare(declaration{owner: goOwner(stack)}, n.Names...)
		case *ast.AssignStmt:
			define(n.Tok, n.Lhs...)
		case *ast.RangeStmt:
			define(n.Tok, n.Key, n.Value)
		}
		return true
	})
}

// goOwner names the type of a field, given the nodes that it is in. A parameter has none.
func goOwner(stack []ast.Node) string {
	switch stack[len(stack)-2].(type) {
	case *ast.StructType, *ast.InterfaceType:
		if spec, ok := stack[len(stack)-3].(*ast.TypeSpec); ok {
			return spec.Name.Name
		}
		return "struct"
	}
	return ""
}

var goDecoration = lazy.Regexp(`[/.]v\d+$|\bgo-|[-.]go$`)

// goLocal is the name that a package probably has, going by its path.
func goLocal(module string) string { return path.Base(goDecoration().ReplaceAllString(module, "")) }

// goPackage is the name of the package in a folder.
func goPackage(t *tree, dir string) string {
	name := ""
	for _, file := range t.filesOf(dir) {
		if found := t.source(file).Text(1); name == "" || name == "main" || strings.HasSuffix(name, "_test") {
			name = found
		}
	}
	return name
}

// goModule returns the folder and the path of the module that a file is in.
func goModule(t *tree, file string) (dir, module string) {
	for dir := range pathname.FoldersAbove(file) {
		if content := t.read(path.Join(dir, "go.mod")); content != nil {
			return dir, modfile.ModulePath(content)
		}
	}
	return "", ""
}

func resolveGo(t *tree, from, module string) string {
	dir, own := goModule(t, from)
	if rest, ok := strings.CutPrefix(module+"/", own+"/"); ok && t.filesOf(path.Join(dir, rest)) != nil {
		return path.Join(dir, rest)
	}
	return ""
}

func spellGo(t *tree, _, unit, _ string) string {
	dir, module := goModule(t, path.Join(unit, "go.mod"))
	return path.Join(module, relative(dir, unit+"/"))
}

func addGoImport(t *tree, s *source, module string, b binding) edit {
	spec := strconv.Quote(module)
	if b.local != goLocal(module) || b.local != cmp.Or(goPackage(t, t.resolve(s.path, module)), b.local) {
		spec = b.local + " " + spec
	}
	_, own := goModule(t, s.path)
	group := func(module string) int {
		isOwn := strings.HasPrefix(module+"/", own+"/")
		return score(isOwn || strings.Contains(strings.Split(module, "/")[0], "."), isOwn)
	}
	newline := s.newline()
	among := slices.DeleteFunc(slices.Clone(s.imports), func(st statement) bool { return s.Around(st.first) < 0 })
	switch {
	case len(among) > 0:
		e := s.insertImport(among, module, "\t"+spec, group)
		if !slices.ContainsFunc(among, func(st statement) bool { return (group(st.module) == 0) == (group(module) == 0) }) {
			e.text = []string{e.text + newline, newline + e.text}[score(group(module) > 0)]
		}
		return e
	case len(s.imports) == 1 && s.imports[0].module != "C":
		only := s.imports[0]
		specs, gap := []string{s.Between(only.first+1, only.last), spec}, newline
		if cmp.Or(group(module)-group(only.module), strings.Compare(module, only.module)) < 0 {
			slices.Reverse(specs)
		}
		if group(module) != group(only.module) {
			gap += newline
		}
		return s.replace(only.first+1, only.last, "("+newline+"\t"+specs[0]+gap+"\t"+specs[1]+newline+")")
	case s.Is(2, "import") && s.Is(3, "(") && s.At(4).First:
		return s.insertLine(loose.LineStart(s.Src, s.At(4).Start), "\t"+spec)
	}
	return s.insertLine(loose.LineEnd(s.Src, s.At(1).End), newline+"import "+spec)
}

// retargetGo also follows a package whose name changed with its folder.
func retargetGo(t *tree, s *source, st statement, target func(string) string) []edit {
	edits := respell(t, s, st, target)
	b := st.bindings[0]
	if len(edits) == 0 || b.first != b.last {
		return edits
	}
	switch name := goPackage(t, target(st.module)); {
	case name == b.local || len(s.selections(b.local)) == 0:
	case s.isTaken(name) || s.variables(b.local) > 0:
		edits = append(edits, s.insert(s.At(b.first).Start, b.local+" "))
	default:
		for _, i := range s.selections(b.local) {
			edits = append(edits, s.replace(i-2, i-2, name))
		}
	}
	return edits
}

func isGoKey(s *source, i int) bool {
	return s.Is(i+1, ":") && s.Is(s.Around(i), "{") && !s.Is(i-1, "case")
}
