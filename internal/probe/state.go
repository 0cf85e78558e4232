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

func (s *Set) load() {
	var stored map[string]memory
	if s.deps.Load != nil && json.Unmarshal(s.deps.Load(), &stored) != nil {
		stored = nil // the first run, or a memory not worth stopping for
	}
	for _, p := range s.probes {
		p.memory = stored[p.settings.Name]
		// An incident outlasts a change of settings, so that correcting them is announced as the recovery.
		if sum := crc32.ChecksumIEEE(fmt.Append(nil, p.settings)); p.Settings != sum {
			p.memory = memory{Settings: sum, Last: task.Probe{State: task.Unknown}, Open: p.Open, BadSince: p.BadSince}
		}
		p.Last.Name, p.Last.Kind, p.Last.Every = p.settings.Name, p.settings.Kind, p.every
	}
}

func (s *Set) save() {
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
		s.deps.Save(text)
	}
}
