package contract

import (
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
)

// parseCache saves parsing a large contract for every node and every move. It keeps only what the last two searches used.
type parseCache struct{ recent, older map[versionKey]version }

type versionKey struct {
	path string
	hash task.Hash
}

type version struct {
	contract *shape.Contract
	problem  *syntax.Problem
}

func (c *parseCache) rotate() { c.older, c.recent = c.recent, map[versionKey]version{} }

func (c *parseCache) find(path string, hash task.Hash) (version, bool) {
	key := versionKey{path, hash}
	if found, ok := c.older[key]; ok {
		c.recent[key] = found
	}
	found, ok := c.recent[key]
	return found, ok
}

// valid returns a contract, or nil if it does not parse.
func (c *parseCache) valid(path string, content []byte) *shape.Contract {
	contract, _ := c.get(path, task.HashOf(content), content)
	return contract
}

func (c *parseCache) get(path string, hash task.Hash, content []byte) (*shape.Contract, *syntax.Problem) {
	found, ok := c.find(path, hash)
	if !ok {
		found.contract, found.problem = shape.Parse(path, content)
		c.recent[versionKey{path, hash}] = found
	}
	return found.contract, found.problem
}
