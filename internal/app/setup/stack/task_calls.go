package stack

import (
	"cmp"
	"maps"
	"slices"
)

// callsOf counts each task once, since tasks may start each other.
func (p *Project) callsOf(t *task, seen map[*task]bool) (all []call) {
	if seen[t] {
		return nil
	}
	seen[t] = true
	for _, c := range t.own {
		started := p.startedBy(c)
		if started == nil {
			all = append(all, c)
		}
		for _, inner := range started {
			all = append(all, p.callsOf(inner, seen)...)
		}
	}
	return all
}

// startedBy returns the tasks that a call starts.
func (p *Project) startedBy(c call) []*task {
	switch program := c.program(); {
	case program == "make":
		dirs := p.resolve(c.dir, cmp.Or(c.flag("-C --directory"), "."))
		return p.find(makeTarget, dirs, c.operands("-C --directory"))
	case among("npm pnpm yarn bun turbo lerna", program):
		const selectors = "--filter -F --workspace -w --prefix --cwd --dir -C"
		words := slices.DeleteFunc(c.operands(selectors), func(word string) bool { return among("run run-script", word) })
		selected := c.flags(selectors)
		if len(words) > 2 && words[0] == "workspace" {
			selected, words = words[1:2], words[2:]
		}
		// As in "pnpm with-env prisma generate", a script may be only a launcher.
		if len(words) > 1 && slices.ContainsFunc(table, func(s *stack) bool { return among(s.programs, words[1]) }) {
			return nil
		}
		everywhere := among("turbo lerna", program) || c.hasFlag("-r --recursive --workspaces -ws")
		return p.find(packageScript, p.workspaces(c.dir, selected, everywhere), words[:min(1, len(words))])
	case among("run-s run-p npm-run-all", program):
		return p.find(packageScript, []string{c.dir}, c.operands(""))
	case among("sh bash *.sh", program):
		scripts := p.resolve(c.dir, c.args[:min(2, len(c.args))]...)
		return filter(p.tasks, func(t *task) bool { return t.kind == shellScript && slices.Contains(scripts, t.name) })
	}
	return nil
}

// workspaces returns the folders of the packages that a package manager in dir is told to run a script in.
func (p *Project) workspaces(dir string, selected []string, everywhere bool) []string {
	if selected == nil && !everywhere {
		return []string{dir}
	}
	folders := p.resolve(dir, selected...)
	return filter(slices.Collect(maps.Keys(p.packages)), func(other string) bool {
		return selected == nil || slices.Contains(selected, "*") || matchesAny(selected, p.packages[other].Name) || matchesAny(folders, other)
	})
}

func (p *Project) find(kind taskKind, dirs, names []string) (found []*task) {
	for _, dir := range sortedSet(dirs) {
		for _, name := range names {
			found = append(found, filter(p.tasksIn[dir], func(t *task) bool { return t.kind == kind && matchesAny([]string{name}, t.name) })...)
		}
	}
	return found
}
