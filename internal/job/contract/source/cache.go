package source

import "mechanic/internal/task"

// cache saves parsing a large contract for every node and every move. It keeps only what the last two searches used.
type cache[T any] struct{ recent, older map[cacheKey]T }

type cacheKey struct {
	name string
	hash task.Hash
}

func (c *cache[T]) rotate() { c.older, c.recent = c.recent, nil }

func (c *cache[T]) put(key cacheKey, value T) {
	if c.recent == nil {
		c.recent = map[cacheKey]T{}
	}
	c.recent[key] = value
}

func (c *cache[T]) find(name string, hash task.Hash) (T, bool) {
	key := cacheKey{name, hash}
	if found, ok := c.older[key]; ok {
		c.put(key, found)
	}
	found, ok := c.recent[key]
	return found, ok
}

func (c *cache[T]) get(name string, hash task.Hash, compute func() T) T {
	found, ok := c.find(name, hash)
	if !ok {
		found = compute()
		c.put(cacheKey{name, hash}, found)
	}
	return found
}
