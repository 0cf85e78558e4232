package syntax

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
)

// errFlowProject is parse.FlowTypes for a reason outside the file, so it is not cached.
var errFlowProject = errors.New(parse.FlowTypes.Error())

// isUnmarkedFlow recognises type annotations in a JS file with no @flow comment. Only the
// project can tell them from a mistake: React Native strips types from every file.
func (c *Checker) isUnmarkedFlow(path string, src []byte, p Problem) bool {
	return lang.Of(path) == lang.JavaScript && stopsAtAnnotation(src, p) && c.stripsFlow(filepath.Dir(path))
}

func stopsAtAnnotation(src []byte, p Problem) bool {
	line, column := parse.LineOf(src, p)
	if !bytes.ContainsAny(line[min(column, len(line)):min(column+1, len(line))], ":?<") && !bytes.Contains(line, []byte("type ")) {
		return false
	}
	depth := 0 // A lost brace also stops the parser at a colon.
	for t := range lex.All(src, lex.JSX) {
		depth += t.Nesting()
	}
	return depth == 0
}

// stripsFlow looks in dir and the folders above it, within the project.
func (c *Checker) stripsFlow(dir string) bool {
	if _, err := os.Stat(filepath.Join(c.root, dir, ".flowconfig")); err == nil {
		return true
	}
	manifest, _ := os.ReadFile(filepath.Join(c.root, dir, "package.json"))
	for _, sign := range []string{`"flow-bin"`, `preset-flow"`, `"react-native"`} {
		if bytes.Contains(manifest, []byte(sign)) {
			return true
		}
	}
	return dir != filepath.Dir(dir) && c.stripsFlow(filepath.Dir(dir))
}
