package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/bom"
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
	known   map[string]bool // files and folders that the server knows to be on disk
	open    Buffers         // the documents that it holds, as they were sent
	// anchors has a file of each project to keep open, since a project with none is unloaded.
	anchors map[string]string
}

// serverWire is what differs between the Language Server Protocol and tsserver's. Its paths are absolute.
type serverWire interface {
	// update does not wait. The server reads it before any later question.
	update(u serverUpdate)
	// leavesOut reports whether the tool's command would skip a file that its server would check.
	leavesOut(file string, content []byte) bool
	// project returns the settings file that includes a file, or "". It fails with a settingsError if those are broken.
	project(ctx context.Context, file string) (string, error)
	diagnostics(ctx context.Context, file string) ([]lsp.Diagnostic, error)
	fixes(ctx context.Context, file string, d lsp.Diagnostic) ([]serverFix, error)
	definition(ctx context.Context, file string, at lsp.Position) ([]lsp.Location, error)
	Close()
}

// settingsError is a fault in the settings of one of a server's projects.
type settingsError struct{ error }

type serverFix struct {
	title, name string
	edits       map[lsp.URI][]lsp.TextEdit
}

func (k serverKind) start(ctx context.Context, root string, tool toolchain.Tool) (Analyzer, error) {
	root = pathname.Real(root)
	wire, err := k.connect(ctx, root, tool, &k)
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

func (s *server) Diagnose(ctx context.Context, files []string, unsaved Buffers) (all []diagnostic.Diagnostic, err error) {
	const batchSize = 200 // files that may be open at once
	unjudged := Unjudged{}
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(files))), batchSize) {
		contents, err := s.contents(batch, unsaved)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(contents, func(name string, content []byte) bool { return s.wire.leavesOut(s.abs(name), content) })
		// Servers differ on whether a byte order mark on disk counts as a character. None is sent one.
		toOpen := maps.Clone(contents)
		maps.DeleteFunc(toOpen, func(_ string, content []byte) bool {
			return s.kind.checksClosedFiles && bom.Len(content) == 0
		})
		if batch, err = s.prepare(ctx, slices.Sorted(maps.Keys(contents)), toOpen, unsaved, unjudged); err != nil {
			return nil, err
		}
		found, err := askOfEach(ctx, s.kind, batch, s.errorsIn)
		if err != nil {
			return nil, err
		}
		for i, name := range batch {
			all = append(all, s.convert(name, contents[name], found[i])...)
		}
	}
	return all, unjudged.orNil()
}

// prepare makes the server ready for questions on some files, and returns those that it is to check.
// It adds to unjudged those whose settings are broken.
func (s *server) prepare(ctx context.Context, names []string, toOpen, unsaved Buffers, unjudged Unjudged) (included []string, err error) {
	for name, content := range unsaved {
		if s.tool.ReadsSettings(name) || s.reads(name) && !s.canBuffer(name, content, names) {
			return nil, ErrNoBuffers
		}
	}
	if err := s.sync(ctx, toOpen, unsaved); err != nil || !s.kind.hasProjects {
		return names, err
	}
	projects, err := askOfEach(ctx, s.kind, names, s.projectOf)
	if err != nil {
		return nil, err
	}
	anchored := len(s.anchors)
	for i, name := range names {
		_, buffered := unsaved[name]
		switch {
		case projects[i].broken != "":
			unjudged[name] = projects[i].broken
			continue
		case projects[i].settings == "" && s.kind.buffers < anyBuffer && !s.onDisk(name):
			return nil, ErrNoBuffers // Its project may lack it only because nothing imports it.
		case projects[i].settings == "":
			continue
		case !buffered:
			for known := name; known != "."; known = path.Dir(known) {
				s.known[known] = true
			}
			s.anchors[projects[i].settings] = cmp.Or(s.anchors[projects[i].settings], name)
		}
		included = append(included, name)
	}
	if len(s.anchors) > anchored {
		err = s.sync(ctx, toOpen, unsaved)
	}
	return included, err
}

// serverProject is the settings file that includes a file, or else what is wrong with the one that might.
type serverProject struct{ settings, broken string }

func (s *server) projectOf(ctx context.Context, name string) (serverProject, error) {
	settings, err := s.wire.project(ctx, s.abs(name))
	if errors.As(err, new(settingsError)) {
		return serverProject{broken: err.Error()}, nil
	}
	return serverProject{settings: settings}, err
}

// canBuffer reports whether the answers on some files would take account of a buffer.
func (s *server) canBuffer(name string, content []byte, asked []string) bool {
	switch s.kind.buffers {
	case ownBuffer:
		return !slices.ContainsFunc(asked, func(other string) bool { return other != name })
	case buffersOfFiles:
		return content == nil || s.onDisk(name)
	case buffersInFolders:
		return content == nil || s.onDisk(path.Dir(name))
	}
	return true
}

// askOfEach has only a few requests out at once, so that a cancellation leaves the server little to finish.
func askOfEach[T any](ctx context.Context, kind serverKind, names []string, ask func(context.Context, string) (T, error)) ([]T, error) {
	answers := make([]T, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(kind.inFlight, 8))
	for i, name := range names {
		group.Go(func() (err error) {
			if err = context.Cause(ctx); err == nil {
				answers[i], err = ask(ctx, name)
			}
			return err
		})
	}
	return answers, group.Wait()
}

func (s *server) errorsIn(ctx context.Context, name string) ([]lsp.Diagnostic, error) {
	found, err := s.wire.diagnostics(ctx, s.abs(name))
	return slices.DeleteFunc(found, func(d lsp.Diagnostic) bool { return d.Severity > lsp.SeverityError }), err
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
	found, err := s.errorsIn(ctx, d.File)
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

// show opens one file, and returns its content if the tool checks it.
func (s *server) show(ctx context.Context, name string, unsaved Buffers) ([]byte, error) {
	contents, err := s.contents([]string{name}, unsaved)
	if err != nil || s.wire.leavesOut(s.abs(name), contents[name]) {
		return nil, err
	}
	unjudged := Unjudged{}
	included, err := s.prepare(ctx, slices.Collect(maps.Keys(contents)), contents, unsaved, unjudged)
	if len(included) == 0 {
		return nil, errors.Join(err, unjudged.orNil())
	}
	return contents[name], err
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

// reads is true of files outside the tool's folder too, since they may be imported.
func (s *server) reads(name string) bool { return slices.Contains(s.tool.Extensions, path.Ext(name)) }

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
