package contract

import (
	"slices"
	"strings"
	"sync/atomic"

	"mechanic/internal/config"
)

// group is the nodes that make one step: those with the same contract and the
// same verify, since neither could pass alone.
type group struct {
	nodes    []config.Node
	consumes string
	makers   []*group // of its contract
	verified bool     // verifyOnce has dealt with it
	// files are its contract's, when that was last read. The watcher reads them too.
	files atomic.Pointer[contractFiles]
}

func (g *group) name() string {
	var ids []string
	for _, n := range g.nodes {
		ids = append(ids, n.ID)
	}
	return strings.Join(ids, "+")
}

func (g *group) key() string { return "node:" + g.name() }

// group returns the group that has a key, or nil.
func (j *Job) group(key string) *group {
	if i := slices.IndexFunc(j.groups, func(g *group) bool { return g.key() == key }); i >= 0 {
		return j.groups[i]
	}
	return nil
}

// contractNode stands for all the group's nodes in reading their contract, of which nothing that they generate is part.
func (g *group) contractNode() config.Node {
	n := config.Node{Consumes: g.nodes[0].Consumes}
	for _, each := range g.nodes {
		n.Generates = append(n.Generates, each.Generates...)
	}
	return n
}

// groupsOf returns the groups in the config's order, but each after those that make its contract.
func groupsOf(cfg *config.Config) []*group {
	var groups []*group
	of := map[string]*group{}
	var add func(n config.Node) *group
	add = func(n config.Node) *group {
		if of[n.ID] != nil {
			return of[n.ID]
		}
		g := &group{consumes: n.Consumes.String()}
		for _, other := range cfg.Nodes {
			if other.ID == n.ID || n.Verify != "" && other.Verify == n.Verify && slices.Equal(other.Consumes, n.Consumes) {
				g.nodes, of[other.ID] = append(g.nodes, other), g
			}
		}
		for _, i := range cfg.MakersOf(n) {
			if maker := add(cfg.Nodes[i]); !slices.Contains(g.makers, maker) {
				g.makers = append(g.makers, maker)
			}
		}
		groups = append(groups, g)
		return g
	}
	for _, n := range cfg.Nodes {
		add(n)
	}
	return groups
}
