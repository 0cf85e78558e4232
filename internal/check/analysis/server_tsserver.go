package analysis

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// tsserverWire is for TypeScript 5 and 6. It stands in for the server's file watchers,
// so that a change is known before the next question, and nothing polls.
type tsserverWire struct {
	*lsp.Conn
	root string

	mu       sync.Mutex
	watchers map[int]tsserverWatcher
	broken   map[string]error // by settings file
}

type tsserverWatcher struct {
	Path      string
	Recursive bool
}

func (w tsserverWatcher) sees(file string) bool {
	return file == w.Path || filepath.Dir(file) == w.Path || w.Recursive && strings.HasPrefix(file, w.Path+"/")
}

// tsserverPosition counts from 1.
type tsserverPosition struct{ Line, Offset int }

type tsserverSpan struct{ Start, End tsserverPosition }

func (s tsserverSpan) asRange() lsp.Range {
	return lsp.Range{
		Start: lsp.Position{Line: s.Start.Line - 1, Character: s.Start.Offset - 1},
		End:   lsp.Position{Line: s.End.Line - 1, Character: s.End.Offset - 1},
	}
}

type tsserverDiagnostic struct {
	tsserverSpan
	Code                   json.RawMessage
	Text, Category, Source string
}

func connectTSServer(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error) {
	w := &tsserverWire{root: root, watchers: map[int]tsserverWatcher{}, broken: map[string]error{}}
	args := slices.Concat(tool.Args, []string{"--disableAutomaticTypingAcquisition", "--canUseWatchEvents", "--noGetErrOnBackgroundUpdate", "--useSingleInferredProject"})
	conn, err := lsp.Start(shell.Command{Args: args, Dir: filepath.Join(root, tool.Dir)}, lsp.TSServer, w.onEvent)
	if err != nil {
		return nil, err
	}
	w.Conn = conn
	// Nothing is asked of a file that is in no project, so its imports and the standard library need not be read.
	options := lsp.Object{"noLib": true, "noResolve": true, "allowJs": true, "types": []string{}}
	w.Notify("compilerOptionsForInferredProjects", lsp.Object{"options": options})
	var status struct{ Version string }
	if err := w.Call(ctx, "status", nil, &status); err != nil {
		w.Close()
		return nil, err
	}
	if semver.Compare("v"+status.Version, "v5.6") < 0 {
		kind.buffers = buffersOfFiles
	}
	return w, nil
}

func (w *tsserverWire) onEvent(event string, body json.RawMessage) any {
	var e struct {
		tsserverWatcher
		ID          int
		ConfigFile  string
		Diagnostics []tsserverDiagnostic
	}
	if json.Unmarshal(body, &e) != nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch event {
	case "createFileWatcher", "createDirectoryWatcher":
		w.watchers[e.ID] = e.tsserverWatcher
	case "closeFileWatcher":
		delete(w.watchers, e.ID)
	case "configFileDiag":
		delete(w.broken, e.ConfigFile)
		for _, d := range e.Diagnostics {
			if d.Category == "error" && w.broken[e.ConfigFile] == nil {
				message, _, _ := strings.Cut(d.Text, "\n")
				w.broken[e.ConfigFile] = tsconfigError(w.root, e.ConfigFile, string(d.Code), message)
			}
		}
	}
	return nil
}

func (w *tsserverWire) update(u serverUpdate) {
	var opened []lsp.Object
	maps.Copy(u.opened, u.edited) // opening a file again replaces its text
	for file, text := range u.opened {
		opened = append(opened, lsp.Object{"file": file, "fileContent": text})
	}
	// News of a file that is open is ignored, so it goes before the opening and after the closing.
	w.report(u.disk)
	w.report(u.unwritten)
	if len(opened)+len(u.closed) > 0 {
		w.Notify("updateOpen", lsp.Object{"openFiles": opened, "closedFiles": u.closed})
	}
	w.report(u.unwritten)
	if slices.ContainsFunc(u.disk, func(e lsp.FileEvent) bool { return w.misses(e, u.opened) }) {
		w.Notify("reloadProjects", nil)
	}
}

// misses reports whether the server has no watcher for a change that may matter.
func (w *tsserverWire) misses(event lsp.FileEvent, opened map[string]string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	file := event.URI.Path()
	_, isOpen := opened[file]
	switch {
	case !strings.Contains(languageIDs[filepath.Ext(file)], "script") && filepath.Ext(file) != ".json":
		return false
	case len(w.watchers) == 0: // Before 5.3 it keeps its watchers to itself.
		return event.Type != lsp.Changed || !isOpen
	}
	// It does not wait for a missing import as near the top of the disk as /app/src/a.ts.
	return event.Type == lsp.Created && strings.Count(file, "/") <= 3
}

// report tells each watcher of the changes that it would have seen.
func (w *tsserverWire) report(events []lsp.FileEvent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, event := range events {
		file := event.URI.Path()
		names := map[lsp.ChangeType][2]string{lsp.Created: {"create", "created"}, lsp.Changed: {"update", "updated"}, lsp.Deleted: {"delete", "deleted"}}[event.Type]
		for id, watcher := range w.watchers {
			if file == watcher.Path || event.Type != lsp.Changed && watcher.sees(file) {
				// The first form is TypeScript 5.3's, and the second has taken its place.
				w.Notify("watchChange", lsp.Object{"id": id, "path": file, "eventType": names[0], names[1]: []string{file}})
			}
		}
	}
}

func (w *tsserverWire) leavesOut(string, []byte) bool { return false }

func (w *tsserverWire) project(ctx context.Context, file string) (string, error) {
	var info struct {
		ConfigFileName          string
		LanguageServiceDisabled bool
	}
	if err := w.Call(ctx, "projectInfo", lsp.Object{"file": file, "needFileNameList": false}, &info); err != nil {
		return "", err
	}
	project := info.ConfigFileName
	if filepath.Ext(project) != ".json" {
		project = ""
	}
	if info.LanguageServiceDisabled {
		return "", settingsError{fmt.Errorf("%s includes more JavaScript than tsserver will read", pathname.Rel(w.root, project))}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return project, w.broken[tsconfigToTrust(project, w.root, file)]
}

func (w *tsserverWire) diagnostics(ctx context.Context, file string) (all []lsp.Diagnostic, err error) {
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		var found []tsserverDiagnostic
		if err := w.Call(ctx, command, lsp.Object{"file": file}, &found); err != nil {
			return nil, err
		}
		for _, d := range found {
			if d.Category == "error" && d.Source == "" { // only a plugin, which tsc would not run, names a source
				all = append(all, lsp.Diagnostic{Range: d.asRange(), Code: d.Code, Message: d.Text})
			}
		}
	}
	return all, nil
}

func (w *tsserverWire) fixes(ctx context.Context, file string, d lsp.Diagnostic) (fixes []serverFix, err error) {
	var actions []struct {
		FixName, Description string
		Changes              []struct {
			FileName    string
			TextChanges []struct {
				tsserverSpan
				NewText string
			}
		}
	}
	err = w.Call(ctx, "getCodeFixes", lsp.Object{
		"file": file, "errorCodes": []json.RawMessage{d.Code},
		"startLine": d.Range.Start.Line + 1, "startOffset": d.Range.Start.Character + 1,
		"endLine": d.Range.End.Line + 1, "endOffset": d.Range.End.Character + 1,
	}, &actions)
	for _, action := range actions {
		edits := map[lsp.URI][]lsp.TextEdit{}
		for _, change := range action.Changes {
			uri := lsp.FileURI(change.FileName)
			for _, edit := range change.TextChanges {
				edits[uri] = append(edits[uri], lsp.TextEdit{Range: edit.asRange(), NewText: edit.NewText})
			}
		}
		fixes = append(fixes, serverFix{action.Description, action.FixName, edits})
	}
	return fixes, err
}

func (w *tsserverWire) definition(ctx context.Context, file string, at lsp.Position) (locations []lsp.Location, err error) {
	var found []struct {
		tsserverSpan
		File string
	}
	err = w.Call(ctx, "definition", lsp.Object{"file": file, "line": at.Line + 1, "offset": at.Character + 1}, &found)
	for _, f := range found {
		locations = append(locations, lsp.Location{URI: lsp.FileURI(f.File), Range: f.asRange()})
	}
	return locations, err
}
