package analysis

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// goplsWire checks what `go build ./...` and `go test ./...` would compile. gopls itself checks any file that it is shown.
type goplsWire struct {
	*lspWire
	root string
}

func connectGopls(ctx context.Context, root string, tool toolchain.Tool, kind serverKind) (serverWire, error) {
	// Analyzers take most of an answer's time, and can only be turned off by name.
	var listing bytes.Buffer
	if result, err := shell.Run(ctx, shell.Command{Args: []string{tool.Args[0], "api-json"}, Stdout: &listing}); err != nil {
		return nil, fmt.Errorf("list the analyzers of gopls: %w %s", err, shell.LastLine(result.Output))
	}
	var api struct{ Analyzers []struct{ Name string } }
	if err := json.Unmarshal(listing.Bytes(), &api); err != nil {
		return nil, fmt.Errorf("list the analyzers of gopls: %w", err)
	}
	analyses := lsp.Object{}
	for _, analyzer := range api.Analyzers {
		// These only add fixes to the compiler's errors.
		analyses[analyzer.Name] = slices.Contains([]string{"fillreturns", "nonewvars", "noresultvalues", "unusedvariable"}, analyzer.Name)
	}
	// The delay puts off the check of every package that would follow each change.
	kind.options = lsp.Object{"pullDiagnostics": true, "analyses": analyses, "diagnosticsTrigger": "Save", "diagnosticsDelay": "1000h"}
	tool.Env = slices.Concat(tool.Env, goOffline)
	wire, err := connectLSP(ctx, root, tool, kind)
	return &goplsWire{wire, root}, err
}

func (w *goplsWire) leavesOut(file string, content []byte) bool {
	module := settingsAbove(w.root, file, "go.mod")
	if module == "" {
		return true
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(file, filepath.Dir(module)+"/"), "/") {
		if part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") || strings.HasPrefix(part, ".") {
			return true
		}
	}
	target := build.Default
	target.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	matches, err := target.MatchFile(filepath.Split(file))
	return !matches && err == nil
}

func (w *goplsWire) project(_ context.Context, file string) (string, error) {
	return settingsAbove(w.root, file, "go.mod"), nil
}
