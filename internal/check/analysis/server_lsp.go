package analysis

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// lspWire speaks the Language Server Protocol.
type lspWire struct {
	*lsp.Conn
	version int // of the last document sent
}

func connectPlainLSP(ctx context.Context, root string, tool toolchain.Tool, kind serverKind) (serverWire, error) {
	return connectLSP(ctx, root, tool, kind)
}

func connectLSP(ctx context.Context, root string, tool toolchain.Tool, kind serverKind) (*lspWire, error) {
	dir := filepath.Join(root, tool.Dir)
	conn, err := lsp.Start(shell.Command{Args: tool.Args, Dir: dir, Env: append(os.Environ(), tool.Env...)}, lsp.Standard, kind.answer)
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
	return &lspWire{Conn: conn}, nil
}

// answer gives a server its settings, and agrees to whatever else it asks.
func (k serverKind) answer(method string, params json.RawMessage) any {
	var request struct{ Items []struct{ Section string } }
	if method != "workspace/configuration" || json.Unmarshal(params, &request) != nil {
		return nil
	}
	sections := make([]any, len(request.Items))
	for i, item := range request.Items {
		sections[i] = k.settings[item.Section]
	}
	return sections
}

func lspDocument(file string) lsp.Object { return lsp.Object{"uri": lsp.FileURI(file)} }

func (w *lspWire) update(_ context.Context, u serverUpdate) error {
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
	return nil
}

func (w *lspWire) leavesOut(string, []byte) bool { return false }

func (w *lspWire) project(context.Context, string) (string, error) { return "", nil }

func (w *lspWire) diagnostics(ctx context.Context, file string) ([]lsp.Diagnostic, error) {
	var report *struct{ Items []lsp.Diagnostic }
	if err := w.Call(ctx, "textDocument/diagnostic", lsp.Object{"textDocument": lspDocument(file)}, &report); err != nil {
		return nil, err
	}
	if report == nil {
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
