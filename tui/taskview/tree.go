package taskview

import (
	"iter"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// treeNode is a row of the task tree: a task, or a step of a cascade that has yet to become one.
type treeNode struct {
	key      any // the task's ID, or nil
	Title    string
	Badge    layout.Badge
	breaking bool
	children []treeNode
}

// Tree lists the board's tasks under their headings, the newest heading first.
// A dense tree has no blank rows, and a heading with one task shares that task's row.
func Tree(b *Board, matches func(...string) bool, dense bool) []layout.Row {
	var order []string
	groups := map[string][]treeNode{}
	for _, t := range eligibleLast(slices.Backward(b.Children[0])) {
		name := b.Group(t)
		if _, seen := groups[name]; !seen {
			order, groups[name] = append(order, name), nil
		}
	}
	for _, t := range eligibleLast(slices.All(b.Children[0])) {
		if root, ok := nodeOf(b, t, matches); ok {
			groups[b.Group(t)] = append(groups[b.Group(t)], root)
		}
	}
	order = slices.DeleteFunc(order, func(name string) bool { return groups[name] == nil })
	var rows []layout.Row
	for i, name := range order {
		if only := groups[name][0]; dense && len(groups[name]) == 1 && len(only.children) == 0 {
			rows = append(rows, layout.Row{Key: only.key, Draw: func(width int) styled.Line {
				return only.draw(nil, heading(name, width*2/5), width)
			}})
			continue
		}
		if i > 0 && !dense {
			rows = append(rows, layout.Row{Draw: func(int) styled.Line { return nil }})
		}
		rows = append(rows, layout.Row{Draw: func(width int) styled.Line { return heading(name, width) }})
		rows = appendNodes(rows, groups[name], "")
	}
	return rows
}

// eligibleLast keeps a hundred open issues from burying the work in hand.
func eligibleLast(tasks iter.Seq2[int, *task.Task]) []*task.Task {
	var started, eligible []*task.Task
	for _, t := range tasks {
		if Eligible(t) {
			eligible = append(eligible, t)
		} else {
			started = append(started, t)
		}
	}
	return append(started, eligible...)
}

// nodeOf reports false if neither the task nor any below it matches the filter.
func nodeOf(b *Board, t *task.Task, matches func(...string) bool) (treeNode, bool) {
	node := treeNode{key: t.ID, Title: TitleOf(t), Badge: TaskBadge(t), breaking: t.Breaking != nil && *t.Breaking && t.Current()}
	if _, marked := b.Marked[t.ID]; marked {
		node.Badge = layout.NewBadge("■", "marked", themes.Accent)
	}
	for _, child := range b.Children[t.ID] {
		if below, ok := nodeOf(b, child, matches); ok {
			node.children = append(node.children, below)
		}
	}
	if !matches(b.Group(t), node.Title, t.Message, t.File, string(t.Kind), node.Badge.Word) {
		return node, len(node.children) > 0
	}
	// After a success, each next step is already a task or is not needed.
	if t.Current() {
		node.children = append(node.children, followerNodes(b, t.Then, !t.State.Open())...)
	}
	return node, true
}

// followerNodes leaves out a node that has a task, and so a row, of its own.
func followerNodes(b *Board, then []task.Follower, stopped bool) []treeNode {
	var nodes []treeNode
	for _, f := range then {
		if b.currentNodes[f.Node] {
			continue
		}
		node := treeNode{Title: f.Node, Badge: layout.Pending("next"), children: followerNodes(b, f.Then, stopped)}
		if stopped {
			node.Badge = layout.Pending("stopped")
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func appendNodes(rows []layout.Row, nodes []treeNode, indent string) []layout.Row {
	for i, node := range nodes {
		connector, childIndent := "├─ ", "│  "
		if i == len(nodes)-1 {
			connector, childIndent = "└─ ", "   "
		}
		rows = append(rows, layout.Row{Key: node.key, Draw: func(width int) styled.Line {
			// A long cascade would otherwise indent its titles out of sight.
			return node.draw(styled.As(themes.Border, indent+connector).CutLeft(max(6, width/3)), nil, width)
		}})
		rows = appendNodes(rows, node.children, indent+childIndent)
	}
	return rows
}

func (node treeNode) draw(indent, group styled.Line, width int) styled.Line {
	title := styled.Text(node.Title)
	if node.key == nil {
		title = styled.Muted(node.Title)
	}
	left, label := styled.Cat(indent, node.Badge.Glyph(), styled.Space(1), styled.Join("  ", group, title)), node.Badge.Label()
	if flagged := styled.Join("  ", left, styled.As(themes.Warn, "breaking")); node.breaking && flagged.Width()+label.Width() < width {
		left = flagged
	}
	return styled.Spread(left, label, width)
}

// heading shortens a group's path from the left, since the file's name says the most.
func heading(group string, width int) styled.Line {
	path, rest, _ := strings.Cut(layout.OneLine(group), "  ")
	name, note := styled.Bold(themes.Text, path), styled.Muted(rest)
	if strings.Contains(path, "/") {
		name = name.CutLeft(width)
	}
	return styled.Join("  ", name, note).Cut(width)
}
