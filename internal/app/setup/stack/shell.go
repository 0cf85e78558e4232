package stack

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"mechanic/internal/shell"
)

const (
	// unknown stands for the part of a word that only running the script would tell.
	unknown = "\uFFFD"
	// top stands for the root's full path, which is another in a colleague's checkout.
	top = "/\uFFFC"
	// longestText bounds what variables may grow to.
	longestText = 16 << 10
)

var errNotRun = errors.New("not run")

// shellReader follows a script's folder and variables from top to bottom, taking every branch.
type shellReader struct {
	*Project
	text, file string
	dir        string
	variables  map[string]string
	calls      []call
}

// parse returns the calls of some shell code that is started in dir. file is where it is kept, if it is a whole file.
func (p *Project) parse(dir, file, text string) []call {
	script, err := syntax.NewParser().Parse(strings.NewReader(text), file)
	if err != nil {
		return []call{{dir: dir, args: []string{unknown}}}
	}
	r := &shellReader{Project: p, text: text, file: file, dir: dir, variables: map[string]string{}}
	syntax.Walk(script, r.visit)
	return r.calls
}

func (r *shellReader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Word:
		return false
	case *syntax.Subshell:
		dir := r.dir
		for _, statement := range node.Stmts {
			syntax.Walk(statement, r.visit)
		}
		r.dir = dir
		return false
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			r.variables[node.Name.Value] = r.expand(node.Value)
		}
	case *syntax.Stmt:
		if command, ok := node.Cmd.(*syntax.CallExpr); ok && command.Args != nil {
			r.add(command, node.Redirs)
			return false
		}
	}
	return true
}

func (r *shellReader) add(command *syntax.CallExpr, redirects []*syntax.Redirect) {
	c := call{dir: r.dir}
	splits := false // some variable may become several words
	for _, assign := range command.Assigns {
		c.env = append(c.env, r.source(assign))
	}
	for _, word := range command.Args {
		value, written := r.expand(word), r.source(word)
		if strings.ContainsAny(written, "$`") {
			written = shell.Word(strings.ReplaceAll(value, top, relative(r.dir, ".")))
			splits = splits || strings.ContainsAny(value, "*? ")
		}
		c.args, c.written = append(c.args, value), append(c.written, written)
	}
	for _, redirect := range redirects {
		if redirect.Op == syntax.RdrOut && redirect.N == nil {
			c.stdout = strings.ReplaceAll(r.expand(redirect.Word), top, relative(r.dir, "."))
		}
	}
	if splits || strings.Contains(strings.Join(c.args, " ")+c.dir+c.stdout, unknown) || strings.ContainsAny(strings.Join(c.env, ""), "$`") {
		c.written = nil
	}
	if !among("cd pushd", c.args[0]) {
		r.calls = append(r.calls, c)
	} else if dirs := r.resolve(r.dir, c.operands("")...); dirs != nil {
		r.dir = dirs[0]
	} else {
		r.dir = unknown
	}
}

func (r *shellReader) source(node syntax.Node) string {
	return r.text[node.Pos().Offset():node.End().Offset()]
}

func (r *shellReader) expand(word *syntax.Word) string {
	settings := &expand.Config{
		NoUnset: true,
		Env: expand.FuncEnviron(func(name string) string {
			if name == "PWD" {
				return path.Join(top, r.dir)
			}
			return r.variables[name]
		}),
		CmdSubst:  r.substitute,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errNotRun },
	}
	var text strings.Builder
	for _, part := range word.Parts {
		value, err := expand.Literal(settings, &syntax.Word{Parts: []syntax.WordPart{part}})
		if err != nil || text.Len()+len(value) > longestText {
			value = unknown
		}
		text.WriteString(value)
	}
	return text.String()
}

// substitute knows the usual ways in which a script finds its own folder, or the project's.
func (r *shellReader) substitute(out io.Writer, command *syntax.CmdSubst) error {
	text, dir := r.source(command), r.dir
	switch {
	case strings.Contains(text, "--show-toplevel"):
		dir = "."
	case strings.Contains(text, "dirname") && slices.ContainsFunc([]string{"$0", "${0}", "BASH_SOURCE"}, func(self string) bool { return strings.Contains(text, self) }):
		dir = path.Join(r.file, strings.Repeat("../", strings.Count(text, "dirname")+strings.Count(text, "/..")))
	case text != "$(pwd)":
		return errNotRun
	}
	_, err := io.WriteString(out, path.Join(top, dir))
	return err
}
