package analysis

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/text/bom"
)

// serverUpdate is how the disk and the open documents differ from what the server was last told.
type serverUpdate struct {
	disk           []lsp.FileEvent
	opened, edited map[string]string
	closed         []string
	// unwritten are the files that begin or cease to exist only as buffers.
	unwritten []lsp.FileEvent
}

// sync tells the server of changes on disk, and leaves it with only some files, the buffers and the anchors open.
func (s *server) sync(ctx context.Context, files, unsaved Buffers) error {
	if s.kind.restartsOnChange && len(s.changed) > 0 {
		wire, err := s.kind.connect(ctx, s.root, s.tool, &s.kind)
		if err != nil {
			return err
		}
		s.wire.Close()
		s.wire, s.open = wire, nil
		clear(s.changed)
	}
	want, err := s.contents(slices.Collect(maps.Values(s.anchors)), nil)
	if err != nil {
		clear(s.anchors) // An unreadable file fails only the questions about itself.
		want = Buffers{}
	}
	maps.DeleteFunc(s.anchors, func(_, name string) bool { return want[name] == nil })
	maps.Copy(want, files)
	for name, content := range unsaved {
		switch {
		case !s.reads(name):
		case content != nil:
			want[name] = content
		case s.onDisk(name): // No protocol can hide a file, so it is emptied.
			want[name] = []byte(s.kind.emptyFile)
		}
	}

	u := serverUpdate{disk: s.takeChanges(), opened: map[string]string{}, edited: map[string]string{}}
	for name, content := range want {
		switch old, isOpen := s.open[name]; {
		case !isOpen:
			u.opened[s.abs(name)] = string(bom.Trim(content))
			if unsaved[name] != nil && !s.onDisk(name) {
				u.unwritten = append(u.unwritten, s.event(name, lsp.Created))
			}
		case !bytes.Equal(old, content):
			u.edited[s.abs(name)] = string(bom.Trim(content))
		}
		want[name] = bytes.Clone(content) // the caller may reuse its buffer
	}
	for name := range s.open {
		if want[name] == nil {
			u.closed = append(u.closed, s.abs(name))
			if !s.onDisk(name) {
				u.unwritten = append(u.unwritten, s.event(name, lsp.Deleted))
			}
		}
	}
	s.open = want
	s.wire.update(u)
	return nil
}

// takeChanges tells a save from a creation where it can, because a creation makes a server load much more.
func (s *server) takeChanges() (events []lsp.FileEvent) {
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		if s.known[name] && s.onDisk(name) {
			events = append(events, s.event(name, lsp.Changed))
			continue
		}
		// Its folders may have come or gone with it.
		for i := range name {
			if name[i] == '/' {
				events = append(events, s.appearance(name[:i])...)
			}
		}
		events = append(events, s.appearance(name)...)
		if s.known[name] { // It may have been there all along.
			events = append(events, s.event(name, lsp.Changed))
		}
	}
	clear(s.changed)
	return events
}

// appearance returns the news that a file or a folder has come or gone, if it may have.
func (s *server) appearance(name string) []lsp.FileEvent {
	existed := s.known[name]
	s.known[name] = s.onDisk(name)
	switch {
	case !s.known[name]:
		return []lsp.FileEvent{s.event(name, lsp.Deleted)}
	case existed:
		return nil
	}
	return []lsp.FileEvent{s.event(name, lsp.Created)}
}

func (s *server) event(name string, change lsp.ChangeType) lsp.FileEvent {
	return lsp.FileEvent{URI: lsp.FileURI(s.abs(name)), Type: change}
}
