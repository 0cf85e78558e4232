package analysis

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// lspWire speaks the Language Server Protocol.
type lspWire struct {
	*lsp.Conn
	kind      serverKind
	version   int                    // of the last document sent
	complaint atomic.Pointer[string] // the last error that the server wanted shown
}

func connectLSP(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (*lspWire, error) {
	dir := filepath.Join(root, tool.Dir)
	w := &lspWire{kind: *kind}
	conn, err := lsp.Start(shell.Command{Args: tool.Args, Dir: dir, Env: append(os.Environ(), tool.Env...)}, lsp.Standard, w.answer)
	if err != nil {
		return nil, err
	}
	err = conn.Call(ctx, "initialize", lsp.Object{
		"processId":             nil,
		"rootUri":               lsp.FileURI(dir),
		"workspaceFolders":      []lsp.Object{{"uri": lsp.FileURI(dir), "name": filepath.Base(dir)}},
		"initializationOptions": kind.options,
		"capabilities": lsp.Object{
			// A server that can leave watching to its client starts no watcher of its own.
			"workspace": lsp.Object{
				"configuration": true, "workspaceFolders": true,
				"didChangeWatchedFiles": lsp.Object{"dynamicRegistration": true, "relativePatternSupport": true},
			},
			"textDocument": lsp.Object{
				"diagnostic":         lsp.Object{"dynamicRegistration": true},
				"publishDiagnostics": lsp.Object{"dataSupport": true},
				"codeAction": lsp.Object{
					"isPreferredSupport":       true,
					"codeActionLiteralSupport": lsp.Object{"codeActionKind": lsp.Object{"valueSet": []string{"quickfix"}}},
				},
			},
		},
	}, nil)
	if err != nil {
		conn.Close()
		return nil, err
	}
	conn.Notify("initialized", lsp.Object{})
	w.Conn = conn
	return w, nil
}

// answer gives a server its settings, and agrees to whatever else it asks.
func (w *lspWire) answer(method string, params json.RawMessage) any {
	var m struct {
		Items   []struct{ Section string }
		Type    int
		Message string
	}
	switch err := json.Unmarshal(params, &m); {
	case err != nil:
	case method == "window/showMessage" && m.Type == lsp.SeverityError:
		w.complaint.Store(new(strings.Join(strings.Fields(m.Message), " ")))
	case method == "workspace/configuration":
		sections := make([]any, len(m.Items))
		for i, item := range m.Items {
			sections[i] = w.kind.settings[item.Section]
		}
		return sections
	}
	return nil
}

func lspDocument(file string) lsp.Object { return lsp.Object{"uri": lsp.FileURI(file)} }

func (w *lspWire) update(u serverUpdate) {
	for _, file := range u.closed {
		w.Notify("textDocument/didClose", lsp.Object{"textDocument": lspDocument(file)})
	}
	if len(u.disk) > 0 {
		w.Notify("workspace/didChangeWatchedFiles", lsp.Object{"changes": u.disk})
	}
	w.version++
	for file, text := range u.edited {
		w.Notify("textDocument/didChange", lsp.Object{
			"textDocument":   lsp.Object{"uri": lsp.FileURI(file), "version": w.version},
			"contentChanges": []lsp.Object{{"text": text}},
		})
	}
	for file, text := range u.opened {
		w.Notify("textDocument/didOpen", lsp.Object{
			"textDocument": lsp.Object{"uri": lsp.FileURI(file), "version": w.version, "languageId": languageIDs[filepath.Ext(file)], "text": text},
		})
	}
}

func (w *lspWire) leavesOut(string, []byte) bool { return false }

func (w *lspWire) project(context.Context, string) (string, error) { return "", nil }

func (w *lspWire) diagnostics(ctx context.Context, file string) ([]lsp.Diagnostic, error) {
	var report *struct{ Items []lsp.Diagnostic }
	err := w.Call(ctx, "textDocument/diagnostic", lsp.Object{"textDocument": lspDocument(file)}, &report)
	switch complaint := w.complaint.Load(); {
	case complaint != nil && err != nil:
		return nil, fmt.Errorf("%s: %w", *complaint, err)
	case complaint != nil && w.kind.complainsOfSettings:
		return nil, errors.New(*complaint)
	case err != nil:
		return nil, err
	case report == nil:
		return nil, fmt.Errorf("the server had no report on %s", filepath.Base(file))
	}
	return report.Items, nil
}

func (w *lspWire) fixes(ctx context.Context, file string, d lsp.Diagnostic) (fixes []serverFix, err error) {
	var actions []lsp.CodeAction
	err = w.Call(ctx, "textDocument/codeAction", lsp.Object{
		"textDocument": lspDocument(file), "range": d.Range,
		"context": lsp.Object{"diagnostics": []lsp.Diagnostic{d}, "only": []string{"quickfix"}},
	}, &actions)
	// The protocol has no names for fixes, so those that add an import get tsserver's by their titles.
	addsImport := regexp.MustCompile("^((Add|Update|Insert) import|[Ii]mport |Add `?(from \\S+ )?import|from \\S+ import )")
	preferred := 0
	for _, action := range actions {
		fix := serverFix{title: action.Title, edits: action.Edit.ByFile()}
		if addsImport.MatchString(action.Title) {
			fix.name = "import"
		}
		if action.IsPreferred {
			fixes = slices.Insert(fixes, preferred, fix)
			preferred++
		} else {
			fixes = append(fixes, fix)
		}
	}
	return fixes, err
}

func (w *lspWire) definition(ctx context.Context, file string, at lsp.Position) (locations []lsp.Location, err error) {
	var answer json.RawMessage
	if err := w.Call(ctx, "textDocument/definition", lsp.Object{"textDocument": lspDocument(file), "position": at}, &answer); err != nil {
		return nil, err
	}
	if answer[0] == '{' { // one location needs no list
		answer = slices.Concat([]byte("["), answer, []byte("]"))
	}
	err = json.Unmarshal(answer, &locations)
	return locations, err
}
