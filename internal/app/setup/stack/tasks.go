package stack

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/npm"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// task is a command that the project has given a name.
type task struct {
	kind taskKind
	name string // of a script or a target, or else the file's path
	dir  string // where it is started
	line string // what starts it there, or "" if it is not for starting by hand
	own  []call
	// calls is all that it runs, through the tasks that it starts.
	calls []call
}

type taskKind int

const (
	packageScript taskKind = iota
	makeTarget
	shellScript
	goDirective
)

func (p *Project) packageScripts() (tasks []*task) {
	for _, dir := range slices.Sorted(maps.Keys(p.packages)) {
		scripts, manager := p.packages[dir].Scripts, p.manager(dir)
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			t := &task{kind: packageScript, name: name, dir: dir}
			if !among("prepare {pre,post}{install,build,dev,start,test} -*", name) {
				t.line = manager + " run " + shell.Word(name)
			}
			for _, step := range []string{"pre" + name, name, "post" + name} {
				t.own = append(t.own, p.parse(dir, "", scripts[step])...)
			}
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// manager names the package manager of a folder, which may be one workspace of many.
func (p *Project) manager(dir string) string {
	return npm.Project{
		Has:  func(name string) bool { return p.npm.Has(path.Join(dir, name)) },
		Read: func(name string) []byte { return p.npm.Read(path.Join(dir, name)) },
	}.Manager().Name
}

// shellScripts takes a script to be started from the folder that holds it, or that holds its folder of scripts.
func (p *Project) shellScripts() (tasks []*task) {
	for _, name := range p.named("*.sh") {
		dir := path.Dir(name)
		for above := range pathname.FoldersAbove(name) {
			if among("script scripts bin hack tools", path.Base(above)) {
				dir = path.Dir(above)
				break
			}
		}
		line := "bash " + shell.Word(relative(dir, name))
		tasks = append(tasks, &task{kind: shellScript, name: name, dir: dir, line: line, own: p.parse(dir, name, string(p.read(name)))})
	}
	return tasks
}

func (p *Project) goDirectives() (tasks []*task) {
	const directive = "//go:generate "
	for _, name := range p.named("*.go") {
		text := p.read(name)
		if !bytes.Contains(text, []byte(directive)) {
			continue
		}
		t := &task{kind: goDirective, name: name, dir: path.Dir(name), line: "go generate " + shell.Word("./"+path.Base(name))}
		for line := range strings.Lines(string(text)) {
			if command, ok := strings.CutPrefix(line, directive); ok {
				t.own = append(t.own, p.parse(t.dir, "", strings.ReplaceAll(command, "$GOFILE", shell.Word(path.Base(name))))...)
			}
		}
		tasks = append(tasks, t)
	}
	return tasks
}
