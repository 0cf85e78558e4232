package syntax

import (
	"context"
	"fmt"
	"sync"

	"mechanic/internal/lang"
)

// maxSharedSize holds about a quarter of a million verdicts.
const maxSharedSize = 8 << 20

// sharedVerdicts lets one clone, work tree or branch use what another has parsed. It is worth
// loading only when many files are new to a project. A nil one holds nothing.
type sharedVerdicts struct {
	*cache
	versions map[string]func() string // by interpreter
}

func (c *Checker) loadShared(ctx context.Context) *sharedVerdicts {
	s := &sharedVerdicts{loadCache(c.sharedDir, maxSharedSize), map[string]func() string{}}
	for _, l := range lang.Table {
		if l.Consults != "" {
			s.versions[l.Consults] = sync.OnceValue(func() string { return c.interpreters.Version(ctx, l.Consults) })
		}
	}
	return s
}

// verdict returns a file's known state, or else the one that parse gives.
func (s *sharedVerdicts) verdict(path string, src []byte, content uint64, thorough bool, parse func() state) state {
	if s == nil {
		return parse()
	}
	interpreter := ""
	if version := s.versions[lang.Detect(path, src).Consults]; version != nil {
		interpreter = version()
	}
	// This is all that a verdict depends on, but for mechanic's build, which the cache itself checks.
	key := fmt.Sprintf("%s\x00%x\x00%s\x00%t", path, content, interpreter, thorough)
	if known := s.get(key); known.state != unseen {
		return known.state
	}
	now := parse()
	if now != recheck {
		s.put(key, record{state: now})
	}
	return now
}
