package tui

import (
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// branch is a row of the task tree: a task, or a step of a cascade that has yet to become one.
type branch struct {
	key, title string
	mark       mark
	below      []branch
}

// tree lists the board's tasks under their headings, the newest heading first.
func tree(b *board, matches func(...string) bool) []entry {
	var order []string
	groups := map[string][]branch{}
	for _, t := range slices.Backward(b.children[0]) {
		if root, ok := branchOf(b, t, matches); ok {
			name := b.group(t)
			if groups[name] == nil {
				order = append(order, name)
			}
			groups[name] = append(groups[name], root)
		}
	}
	var entries []entry
	for i, name := range order {
		if i > 0 {
			entries = append(entries, entry{draw: func(int) styled.Line { return nil }})
		}
		entries = append(entries, entry{draw: func(width int) styled.Line { return heading(name, width) }})
		slices.Reverse(groups[name])
		entries = appendBranches(entries, groups[name], "")
	}
	return entries
}

// branchOf reports false if neither the task nor any below it matches the filter.
func branchOf(b *board, t *task.Task, matches func(...string) bool) (branch, bool) {
	br := branch{key: keyOf(t.ID), title: titleOf(t), mark: taskMark(t)}
	if bygone(t) {
		br.mark = passed(br.mark.word)
	}
	for _, child := range b.children[t.ID] {
		if below, ok := branchOf(b, child, matches); ok {
			br.below = append(br.below, below)
		}
	}
	if !matches(b.group(t), br.title, t.Message, t.File, string(t.Kind), br.mark.word) {
		return br, len(br.below) > 0
	}
	// Once a task has succeeded, what follows from it is either a task already or not needed.
	if !t.State.Succeeded() {
		br.below = append(br.below, toFollow(t.Then, b.children[t.ID], !t.State.Open())...)
	}
	return br, true
}

func toFollow(then []task.Follower, begun []*task.Task, stopped bool) []branch {
	var branches []branch
	for _, f := range then {
		if slices.ContainsFunc(begun, func(t *task.Task) bool { return t.Node == f.Node }) {
			continue
		}
		br := branch{title: f.Node, mark: ahead("next"), below: toFollow(f.Then, nil, stopped)}
		if stopped {
			br.mark = ahead("stopped")
		}
		branches = append(branches, br)
	}
	return branches
}

func appendBranches(entries []entry, branches []branch, indent string) []entry {
	for i, br := range branches {
		twig, trunk := "├─ ", "│  "
		if i == len(branches)-1 {
			twig, trunk = "└─ ", "   "
		}
		entries = append(entries, entry{br.key, func(width int) styled.Line { return br.draw(indent+twig, width) }})
		entries = appendBranches(entries, br.below, indent+trunk)
	}
	return entries
}

func (br branch) draw(indent string, width int) styled.Line {
	title := styled.Text(br.title)
	if br.key == "" {
		title = styled.Muted(br.title)
	}
	// A long cascade would otherwise indent its titles out of sight.
	lines := styled.As(themes.Border, indent).CutLeft(max(6, width/3))
	return styled.Spread(styled.Cat(lines, br.mark.glyph(), styled.Space(1), title), br.mark.label(), width)
}

// heading shortens a group's path from the left, since the file's name says the most.
func heading(group string, width int) styled.Line {
	path, rest, _ := strings.Cut(oneLine(group), "  ")
	name, note := styled.Bold(themes.Text, path), styled.Muted(rest)
	if strings.Contains(path, "/") {
		name = name.CutLeft(width)
	}
	return styled.Join("  ", name, note).Cut(width)
}
