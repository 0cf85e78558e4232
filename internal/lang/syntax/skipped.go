package syntax

import (
	"fmt"
	"strings"
)

// Skipped is a source file with no verdict, or a folder that could not be read.
type Skipped struct {
	Path, Reason string
	// Expected sets a template, say, apart from a file that should have had a verdict.
	Expected bool
}

// Summarize gives one line for each reason, since hundreds of files may share it.
func Summarize(skipped []Skipped) (lines []string) {
	const named = 3
	var reasons []string
	paths := map[string][]string{}
	for _, s := range skipped {
		if paths[s.Reason] == nil {
			reasons = append(reasons, s.Reason)
		}
		paths[s.Reason] = append(paths[s.Reason], s.Path)
	}
	for _, reason := range reasons {
		all := paths[reason]
		names := strings.Join(all[:min(len(all), named)], ", ")
		if len(all) > named {
			names += fmt.Sprintf(" and %d more", len(all)-named)
		}
		lines = append(lines, fmt.Sprintf("skipped %s: %s", names, reason))
	}
	return lines
}
