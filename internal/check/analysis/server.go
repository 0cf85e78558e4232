package analysis

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
)

// server is the Analyzer, Fixer and Navigator for a tool that stays running. The tool watches nothing:
// before each question it is told what has changed, so its answer cannot be stale.
type server struct {
	root string // with its links resolved, as servers name files
	tool toolchain.Tool
	kind serverKind
	wire serverWire

	changed map[string]bool // since the server was last told
	known   map[string]bool // files that the server knows to be on disk
	open    Buffers         // the documents that it holds, as they were sent
	// anchors has a file of each TypeScript project to keep open, since a project with none is unloaded.
	anchors map[string]string
}

// serverWire is what differs between the Language Server Protocol and tsserver's. Its paths are absolute.
type serverWire interface {
	// update delivers its news even if ctx has ended.
	update(ctx context.Context, u serverUpdate) error
	// leavesOut reports whether the tool's command would skip a file that its server would check.
	leavesOut(file string, content []byte) bool
	// project returns the settings file that includes a file, or "". It fails if those settings are broken.
	project(ctx context.Context, file string) (string, error)
	diagnostics(ctx context.Context, file string) ([]lsp.Diagnostic, error)
	fixes(ctx context.Context, file string, d lsp.Diagnostic) ([]serverFix, error)
	definition(ctx context.Context, file string, at lsp.Position) ([]lsp.Location, error)
	Close()
}

// serverUpdate is how the disk and the open documents differ from what the server was last told.
type serverUpdate struct {
	disk           []lsp.FileEvent
	opened, edited map[string]string
	closed         []string
	// unwritten are the files that begin or cease to exist only as buffers.
	unwritten []lsp.FileEvent
}

type serverFix struct {
	title, name string
	edits       map[lsp.URI][]lsp.TextEdit
}

func (k serverKind) start(ctx context.Context, root string, tool toolchain.Tool) (Analyzer, error) {
	root = pathname.Real(root)
	wire, err := k.connect(ctx, root, tool, k)
	if err != nil {
		return nil, err
	}
	return &server{
		root: root, tool: tool, kind: k, wire: wire,
		changed: map[string]bool{}, known: map[string]bool{}, anchors: map[string]string{},
	}, nil
}

func (s *server) Close() { s.wire.Close() }

func (s *server) Changed(paths []string) {
	for _, name := range paths {
		s.changed[name] = true
	}
}

func (s *server) Diagnose(ctx context.Context, files []string, unsaved Buffers) ([]diagnostic.Diagnostic, error) {
	// A batch is open at once. Only a few requests are out at once, so that little is left to do after a cancellation.
	const batchSize, inFlight = 200, 8
	var all []diagnostic.Diagnostic
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(files))), batchSize) {
		contents, err := s.contents(batch, unsaved)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(contents, func(name string, content []byte) bool { return s.wire.leavesOut(s.abs(name), content) })
		batch = slices.Sorted(maps.Keys(contents))
		toOpen := contents
		if s.kind.checksClosedFiles {
			toOpen = nil
		}
		if err := s.sync(ctx, toOpen, unsaved); err != nil {
			return nil, err
		}
		projects, found := make([]string, len(batch)), make([][]lsp.Diagnostic, len(batch))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(inFlight)
		for i, name := range batch {
			group.Go(func() (err error) {
				if err = context.Cause(ctx); err == nil {
					projects[i], found[i], err = s.errorsIn(ctx, name)
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for i, name := range batch {
			if _, buffered := unsaved[name]; projects[i] != "" && !buffered {
				s.known[name] = true
				s.anchors[projects[i]] = cmp.Or(s.anchors[projects[i]], name)
			}
			if s.kind.listsDisk && projects[i] == "" && !s.onDisk(name) {
				return nil, fmt.Errorf("%w that are new and that nothing imports", ErrNoBuffers)
			}
			all = append(all, s.convert(name, contents[name], found[i])...)
		}
	}
	return all, nil
}

// errorsIn also returns the file's project, if the server has projects.
func (s *server) errorsIn(ctx context.Context, name string) (project string, found []lsp.Diagnostic, err error) {
	if s.kind.hasProjects {
		if project, err = s.wire.project(ctx, s.abs(name)); project == "" || err != nil {
			return "", nil, err
		}
	}
	found, err = s.wire.diagnostics(ctx, s.abs(name))
	return project, slices.DeleteFunc(found, func(d lsp.Diagnostic) bool { return d.Severity > lsp.SeverityError }), err
}

func (s *server) convert(name string, content []byte, found []lsp.Diagnostic) (all []diagnostic.Diagnostic) {
	if len(found) == 0 {
		return nil
	}
	text := lsp.NewText(content, s.kind.lineEnds)
	for _, f := range found {
		d := diagnostic.Diagnostic{File: name, Code: s.kind.codePrefix + cmp.Or(f.CodeText(), f.Source), Message: f.Message}
		d.Line, d.Column = text.LineColumn(f.Range.Start)
		d.EndLine, d.EndColumn = text.LineColumn(f.Range.End)
		all = append(all, d)
	}
	slices.SortStableFunc(all, func(a, b diagnostic.Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return all
}

func (s *server) Fixes(ctx context.Context, d diagnostic.Diagnostic, unsaved Buffers) (fixes []Fix, err error) {
	content, err := s.show(ctx, d.File, unsaved)
	if content == nil || err != nil {
		return nil, err
	}
	// A server wants its own diagnostic back, with whatever it attached.
	_, found, err := s.errorsIn(ctx, d.File)
	at := slices.IndexFunc(found, func(f lsp.Diagnostic) bool {
		c := s.convert(d.File, content, []lsp.Diagnostic{f})[0]
		return c.Line == d.Line && c.Column == d.Column && c.Code == d.Code
	})
	if at < 0 || err != nil {
		return nil, err
	}
	offers, err := s.wire.fixes(ctx, s.abs(d.File), found[at])
	for _, offer := range offers {
		if files := s.edited(offer.edits, unsaved); files != nil {
			fixes = append(fixes, Fix{Title: offer.title, Name: cmp.Or(offer.name, d.Code), Files: files})
		}
	}
	return fixes, err
}

// edited returns nil unless every edit can be made, to a file that the project has.
func (s *server) edited(edits map[lsp.URI][]lsp.TextEdit, unsaved Buffers) (files []diff.File) {
	for _, uri := range slices.Sorted(maps.Keys(edits)) {
		name, before := s.ownFile(uri, unsaved)
		after, err := lsp.NewText(before, s.kind.lineEnds).Apply(edits[uri])
		if before == nil || err != nil {
			return nil
		}
		files = append(files, diff.File{Path: name, Before: before, After: after})
	}
	return files
}

func (s *server) Definition(ctx context.Context, at Place) (places []Place, err error) {
	content, err := s.show(ctx, at.File, nil)
	if content == nil || err != nil {
		return nil, err
	}
	locations, err := s.wire.definition(ctx, s.abs(at.File), lsp.NewText(content, s.kind.lineEnds).Position(at.Line, at.Column))
	for _, location := range locations {
		if name, content := s.ownFile(location.URI, nil); content != nil {
			line, column := lsp.NewText(content, s.kind.lineEnds).LineColumn(location.Range.Start)
			places = append(places, Place{name, line, column})
		}
	}
	return places, err
}

// ownFile returns no content for a file that is outside the project, installed in it, or unreadable.
func (s *server) ownFile(uri lsp.URI, unsaved Buffers) (name string, content []byte) {
	name, err := filepath.Rel(s.root, uri.Path())
	if err != nil || !filepath.IsLocal(name) || installedFile().MatchString(name) {
		return "", nil
	}
	contents, _ := s.contents([]string{name}, unsaved)
	return name, contents[name]
}

// show opens one file, and returns its content if it has any.
func (s *server) show(ctx context.Context, name string, unsaved Buffers) ([]byte, error) {
	contents, err := s.contents([]string{name}, unsaved)
	if err != nil {
		return nil, err
	}
	return contents[name], s.sync(ctx, contents, unsaved)
}

// contents leaves out the files that do not exist.
func (s *server) contents(names []string, unsaved Buffers) (Buffers, error) {
	contents := Buffers{}
	for _, name := range names {
		content, buffered := unsaved[name]
		if !buffered {
			var err error
			content, err = os.ReadFile(s.abs(name))
			if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
				return nil, fmt.Errorf("read %s: %w", name, err)
			}
		}
		if content != nil {
			contents[name] = content
		}
	}
	return contents, nil
}

// sync tells the server of changes on disk, and leaves it with only some files, the buffers and the anchors open.
func (s *server) sync(ctx context.Context, files, unsaved Buffers) error {
	for name, content := range unsaved {
		if s.kind.listsDisk && content != nil && !s.onDisk(filepath.Dir(name)) {
			return fmt.Errorf("%w in a folder that does not exist", ErrNoBuffers)
		}
	}
	want, err := s.contents(slices.Collect(maps.Values(s.anchors)), nil)
	if err != nil {
		clear(s.anchors)
		want = Buffers{}
	}
	maps.DeleteFunc(s.anchors, func(_, name string) bool { return want[name] == nil })
	maps.Copy(want, files)
	for name, content := range unsaved {
		switch {
		case !slices.Contains(s.tool.Extensions, filepath.Ext(name)):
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
			u.opened[s.abs(name)] = string(lsp.WithoutBOM(content))
			if unsaved[name] != nil && !s.onDisk(name) {
				u.unwritten = append(u.unwritten, s.event(name, lsp.Created))
			}
		case !bytes.Equal(old, content):
			u.edited[s.abs(name)] = string(lsp.WithoutBOM(content))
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
	return s.wire.update(ctx, u)
}

// takeChanges tells a save from a creation where it can, because a creation makes a server load much more.
func (s *server) takeChanges() (events []lsp.FileEvent) {
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		exists := s.onDisk(name)
		switch {
		case !exists:
			events = append(events, s.event(name, lsp.Deleted))
		case s.known[name]:
			events = append(events, s.event(name, lsp.Changed))
		default:
			events = append(events, s.event(name, lsp.Created), s.event(name, lsp.Changed))
		}
		s.known[name] = exists
	}
	clear(s.changed)
	return events
}

func (s *server) event(name string, change lsp.ChangeType) lsp.FileEvent {
	return lsp.FileEvent{URI: lsp.FileURI(s.abs(name)), Type: change}
}

func (s *server) onDisk(name string) bool {
	_, err := os.Stat(s.abs(name))
	return err == nil
}

// settingsAbove returns the nearest file of some name that is beside or above a file, within root, or "".
func settingsAbove(root, file, name string) string {
	for dir := filepath.Dir(file); len(dir) >= len(root) && dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func (s *server) abs(name string) string { return filepath.Join(s.root, name) }
