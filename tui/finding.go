package tui

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/tui/styled"
)

// finding says what was found, and where.
func (s *story) finding() {
	t := s.task
	detail, place := t.Detail, fmt.Sprint(t.File, ":", t.Line)
	if t.Kind == task.Log && s.full == nil {
		detail = shortTrace(detail, s.board.status.Root)
	}
	if t.File != "" && t.Line > 0 && !strings.Contains(detail, "\n"+place+"\n") { // Node's trace opens with it.
		if t.Column > 0 {
			place += fmt.Sprint(":", t.Column)
		}
		s.say(styled.Muted(place))
	}
	s.add(s.canvas.markdown(detail, s.width)...)
	// A probe can explain an outage. Beside a fault in the code it would mislead.
	if t.Kind == task.Log && t.InView() && t.Blocked != "" {
		s.space()
		writeTrouble(s.page, explaining(s.board.status.Probes, t.Address))
	}
	s.space()
}

// explaining returns the bad probes of an address, else all the bad ones.
func explaining(probes []task.Probe, address string) []task.Probe {
	bad := badProbes(probes)
	same := slices.DeleteFunc(slices.Clone(bad), func(p task.Probe) bool { return address == "" || p.Address != address })
	if len(same) > 0 {
		return same
	}
	return bad
}

// shortTrace leaves Node's own frames and the project's folder to the full record.
// In a pane's width they would push the error itself out of sight.
func shortTrace(trace, root string) string {
	const folded = "    … inside Node\n"
	var lines []string
	for line := range strings.Lines(trace) {
		frame := strings.TrimSpace(line)
		if strings.HasPrefix(frame, "at node:") || strings.HasPrefix(frame, "at ") && strings.Contains(frame, " (node:") {
			line = folded
		} else if len(root) > 1 {
			line = strings.ReplaceAll(strings.ReplaceAll(line, "file://"+root+"/", ""), root+"/", "")
		}
		lines = append(lines, line)
	}
	return strings.Join(slices.CompactFunc(lines, func(a, b string) bool { return a == folded && b == folded }), "")
}
