package probe

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"time"

	"mechanic/internal/task"
)

// savedState is what a probe keeps across restarts.
type savedState struct {
	// Settings is a checksum, to discard the state when the settings change.
	Settings uint32     `json:"settings"`
	Last     task.Probe `json:"last"`
	// Streak counts consecutive results like the last: all bad or all good.
	Streak int `json:"streak"`
	// Open means that an incident was announced, and no recovery yet.
	Open     bool      `json:"open,omitempty"`
	BadSince time.Time `json:"badSince,omitzero"`
	Trend    trend     `json:"notes,omitzero"`
}

// trend is what a check remembers between runs. A check replaces it and never changes it in place.
type trend struct {
	Queue    queueTrend           `json:"queue,omitzero"`
	Restarts map[int]restartTrend `json:"restarts,omitempty"` // by PM2's id
}

// Watch and RunAll each save under their own key, since two processes may run them at once.
const watchKey, onceKey = "probes", "probes once"

// StateKeys are all the keys that Deps.Save is given.
var StateKeys = []string{watchKey, onceKey}

// load takes the newer of the two saved states, but streaks and incidents only from Watch, which announces them.
func (s *Set) load() {
	watched, once := s.loadKey(watchKey), s.loadKey(onceKey)
	for _, p := range s.probes {
		w, o := watched[p.settings.Name], once[p.settings.Name]
		p.savedState = savedState{Settings: crc32.ChecksumIEEE(fmt.Append(nil, p.settings)), Last: task.Probe{State: task.Unknown}}
		for _, m := range []savedState{w, o} {
			if m.Settings == p.Settings && m.Last.At.After(p.Last.At) {
				p.savedState = m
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

func (s *Set) loadKey(key string) (stored map[string]savedState) {
	if json.Unmarshal(s.deps.Load(key), &stored) != nil {
		return nil // the first run, or unreadable state, which is safe to drop
	}
	return stored
}

func (s *Set) save(key string) {
	stored := map[string]savedState{}
	s.mu.Lock()
	for _, p := range s.probes {
		stored[p.settings.Name] = p.savedState
	}
	s.mu.Unlock()
	if text, err := json.Marshal(stored); err == nil {
		s.deps.Save(key, text)
	}
}
