package quickfix

import (
	"path"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/text/pathname"
)

// language is all that the rules need to know of one.
type language struct {
	name string
	// read fills in a source's imports and declarations.
	read func(*source)
	// unit is what an import of a file names: the file, or in Go its folder.
	unit func(file string) string
	// stem is the last part of the modules that name a unit, and lastPart is that of a module.
	stem, lastPart func(string) string
	resolve        func(t *tree, from, module string) (unit string)
	// spell writes a unit as a file would import it. like is a module to take the style from, or "".
	spell func(t *tree, from, unit, like string) (module string)
	// addImport brings a name into scope, in the file's own style.
	addImport func(t *tree, s *source, module string, b binding) edit
	// retarget edits an import to follow a move. target gives a module's new unit, or "".
	retarget func(t *tree, s *source, st statement, target func(module string) string) []edit
	// isKey reports whether a word may be a field's or an argument's name, and so no variable's.
	isKey func(s *source, i int) bool
	// standard lists the standard library: a module on each line, then any names that are often imported from it.
	standard string
	builtins string
}

var script, golang, python, unknown = new(language), new(language), new(language), new(language)

// The entries are filled in here because their functions lead back to languageOf.
func init() {
	same := func(name string) string { return name }
	*script = language{
		name: "script", read: readScript,
		unit: same, stem: scriptStem, lastPart: scriptStem, resolve: resolveScript, spell: spellScript,
		addImport: addScriptImport, retarget: respell, isKey: isScriptKey,
		standard: nodeModules, builtins: scriptBuiltins,
	}
	*golang = language{
		name: "go", read: readGo,
		unit: path.Dir, stem: path.Base, lastPart: path.Base, resolve: resolveGo, spell: spellGo,
		addImport: addGoImport, retarget: retargetGo, isKey: isGoKey,
		standard: goPackages, builtins: goBuiltins,
	}
	*python = language{
		name: "python", read: readPython,
		unit: same, stem: pythonStem, lastPart: pythonLastPart, resolve: resolvePython, spell: spellPython,
		addImport: addPythonImport, retarget: retargetPython, isKey: isPythonKey,
		standard: pythonModules, builtins: pythonBuiltins,
	}
	// With no imports to be found, only spelling and the tool's own fixes apply.
	*unknown = language{
		name: "text", read: func(*source) {}, unit: same, stem: same, lastPart: same,
		isKey: func(*source, int) bool { return false },
	}
}

func languageOf(file string) *language {
	switch l := lang.Of(file); {
	case l.IsScript():
		return script
	case l.Dialect == lex.Go:
		return golang
	case l.Dialect == lex.Python:
		return python
	}
	return unknown
}

// respell is the retarget of an import that only needs its module written anew.
func respell(t *tree, s *source, st statement, target func(string) string) []edit {
	unit := target(st.module)
	if unit == "" {
		return nil
	}
	return []edit{{s.path, st.spec.Start, st.spec.End, t.lang.spell(t, s.path, unit, st.module)}}
}

// relative is the path from a folder to a file: "../a/b", or "a/b" for one below it.
func relative(dir, file string) string {
	up := ""
	for !pathname.IsUnder(file, dir) {
		dir, up = path.Dir(dir), up+"../"
	}
	return up + strings.TrimPrefix(file, dir+"/")
}

// steps counts the folders to go through from one file to another.
func steps(from, to string) int { return strings.Count(relative(path.Dir(from), to), "/") }
