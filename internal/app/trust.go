package app

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/task"
)

// Withheld says what work on a finding needs that the project is not trusted with, or returns nil.
// Those settings are already missing from the config. This stops a job from running without them, or detecting others.
func (p *Project) Withheld(f task.Finding) error { return p.Config.Withholds(p.needs(f)...) }

// needs lists the settings that work on a finding relies on.
func (p *Project) needs(f task.Finding) (keys []string) {
	cfg := p.Config
	switch f.Kind {
	case task.Contract:
		for i, n := range cfg.Nodes {
			if strings.Contains("+"+f.Node+"+", "+"+n.ID+"+") {
				keys = append(keys, fmt.Sprintf("nodes[%d]", i))
			}
		}
		return keys
	case task.Syntax, task.Log:
		if f.Kind == task.Log && cfg.Repair.Verify == "" && !slices.ContainsFunc(cfg.Withheld, implied) {
			return []string{config.Tools}
		}
		return []string{"repair.verify"}
	case task.Issue:
		keys = []string{"issues"}
	case task.Improve:
		keys = []string{"improve", "reviewers"}
	}
	return append(keys, config.Tools, "gates")
}

func implied(p config.Permission) bool { return p.Implied }
