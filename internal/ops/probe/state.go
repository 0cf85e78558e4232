package probe

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"time"

	"mechanic/internal/task"
)

// memory is what a probe keeps across restarts.
type memory struct {
	// Settings is a checksum, to tell when the past is that of some other target.
	Settings uint32     `json:"settings"`
	Last     task.Probe `json:"last"`
	// Streak counts the results in a row that were bad, or good, as the last was.
	Streak int `json:"streak"`
	// Open means that an incident was announced, and no recovery yet.
	Open     bool      `json:"open,omitempty"`
	BadSince time.Time `json:"badSince,omitzero"`
	Notes    notes     `json:"notes,omitzero"`
}

// notes are what a kind needs to see a trend. A check replaces them and never alters them in place.
type notes struct {
	Queue    queueNotes           `json:"queue,omitzero"`
	Restarts map[int]restartNotes `json:"restarts,omitempty"` // by PM2's id
}

// Watch and RunAll each write a memory of their own, since two processes may run them at once.
const watchKey, onceKey = "probes", "probes once"

// MemoryKeys are all the keys that Deps.Save is given.
var MemoryKeys = []string{watchKey, onceKey}

// load takes the later of the two memories, but streaks and incidents only from Watch, which announces them.
func (s *Set) load() {
	watched, once := s.recall(watchKey), s.recall(onceKey)
	for _, p := range s.probes {
		w, o := watched[p.settings.Name], once[p.settings.Name]
		p.memory = memory{Settings: crc32.ChecksumIEEE(fmt.Append(nil, p.settings)), Last: task.Probe{State: task.Unknown}}
		for _, m := range []memory{w, o} {
			if m.Settings == p.Settings && m.Last.At.After(p.Last.At) {
				p.memory = m
			}
		}
		p.Streak = 0
		if w.Settings == p.Settings && w.Last.State.Bad() == p.Last.State.Bad() {
			p.Streak = w.Streak
		}
		// An incident outlasts a change of settings, so that correcting them is announced as the recovery.
		p.Open, p.BadSince = w.Open, w.BadSince
		p.Last.Name, p.Last.Kind, p.Last.Every = p.settings.Name, p.settings.Kind, p.every
	}
}

func (s *Set) recall(key string) (stored map[string]memory) {
	if s.deps.Load == nil || json.Unmarshal(s.deps.Load(key), &stored) != nil {
		return nil // the first run, or a memory not worth stopping for
	}
	return stored
}

func (s *Set) save(key string) {
	if s.deps.Save == nil {
		return
	}
	stored := map[string]memory{}
	s.mu.Lock()
	for _, p := range s.probes {
		stored[p.settings.Name] = p.memory
	}
	s.mu.Unlock()
	if text, err := json.Marshal(stored); err == nil {
		s.deps.Save(key, text)
	}
}
