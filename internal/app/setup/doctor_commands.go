package setup

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mechanic/internal/lang/npm"
	"mechanic/internal/text/pathname"
)

var (
	builtins = strings.Fields(": [ break continue echo exec exit false kill printf pwd read return set shift test trap true type ulimit umask unset wait")
	// After one of these, a name may resolve differently, so the rest of the line is not checked.
	scopeChangers = strings.Fields(". cd command eval export pushd source which")
)

// examineCommand reads a command line, without running it, for a program or script that is not there.
func examineCommand(root, name, key, line string) (problems []Item) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(line), key)
	if err != nil {
		return []Item{item(Missing, name, "%v", err).fix("correct %s", key)}
	}
	sure, first := true, true
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DeclClause, *syntax.FuncDecl:
			sure = false
		case *syntax.Assign:
			sure = sure && (node.Name == nil || node.Name.Value != "PATH")
		case *syntax.CallExpr:
			var words []string
			for _, word := range node.Args {
				words = append(words, word.Lit()) // empty unless it is a plain word
			}
			setsPath := slices.ContainsFunc(node.Assigns, func(a *syntax.Assign) bool { return a.Name.Value == "PATH" })
			sure = sure && !setsPath && (words == nil || !slices.Contains(scopeChangers, words[0]))
			if sure && words != nil {
				if lack := lacks(root, words, first); lack != "" {
					problems = append(problems, item(Missing, name, "%s runs %s", key, lack).fix("add it, or correct %s", key))
				}
				first = first && slices.Contains(builtins, words[0])
			}
		}
		return sure && problems == nil
	})
	return problems
}

// lacks describes what a call needs and does not have, or returns "". Only the first program's
// files must be there already: a later one's may be built on the way.
func lacks(root string, words []string, first bool) string {
	program := words[0]
	if program == "" || slices.Contains(builtins, program) || strings.ContainsAny(program, `*?\`) {
		return ""
	}
	if strings.Contains(program, "/") {
		if _, err := exec.LookPath(pathname.Abs(root, program)); err != nil && first {
			return program + ", which is not an executable file"
		}
		return ""
	}
	if _, err := exec.LookPath(program); err != nil {
		if exists(filepath.Join(root, "node_modules", ".bin", program)) {
			return program + ", which is not on PATH (npx " + program + " would find it)"
		}
		return program + ", which is not on PATH"
	}
	switch last := words[len(words)-1]; {
	case last == "" || last[0] == '-':
	case program == "npm" && (slices.Equal(words[1:], []string{"test"}) || slices.Equal(words[1:], []string{"run", last})) && npm.In(root).Manifest(".").Scripts[last] == "":
		return "the script " + last + ", which package.json does not have"
	case first && len(words) == 2 && slices.Contains([]string{"node", "sh", "bash", "python3"}, program) && !moduleExists(pathname.Abs(root, last)):
		return last + ", which is not there"
	}
	return ""
}
