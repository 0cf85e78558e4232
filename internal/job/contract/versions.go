package contract

import (
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
)

// versions spares a large contract from being parsed for every node and every move.
// It keeps only what the current search or the one before it used.
type versions struct{ recent, older map[versionKey]version }

type versionKey struct {
	path string
	hash task.Hash
}

type version struct {
	contract *shape.Contract
	problem  *syntax.Problem
}

func (v *versions) age() { v.older, v.recent = v.recent, nil }

func (v *versions) find(path string, hash task.Hash) (version, bool) {
	key := versionKey{path, hash}
	found, ok := v.recent[key]
	if !ok {
		if found, ok = v.older[key]; ok {
			v.put(key, found)
		}
	}
	return found, ok
}

func (v *versions) get(path string, hash task.Hash, content []byte) (*shape.Contract, *syntax.Problem) {
	found, ok := v.find(path, hash)
	if !ok {
		found.contract, found.problem = shape.Parse(path, content)
		v.put(versionKey{path, hash}, found)
	}
	return found.contract, found.problem
}

func (v *versions) put(key versionKey, found version) {
	if v.recent == nil {
		v.recent = map[versionKey]version{}
	}
	v.recent[key] = found
}
