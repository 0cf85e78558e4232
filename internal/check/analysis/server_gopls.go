package analysis

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// goplsWire checks what `go build ./...` and `go test ./...` would compile. gopls itself checks any file that it is shown.
type goplsWire struct {
	*lspWire
	root string
}

func connectGopls(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error) {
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

// diagnostics asks the go command about what gopls cannot tell apart: faults in the code, and in its set-up.
func (w *goplsWire) diagnostics(ctx context.Context, file string) ([]lsp.Diagnostic, error) {
	found, err := w.lspWire.diagnostics(ctx, file)
	if err != nil {
		if complaint := goListComplaint(ctx, file, "-m"); complaint != "" {
			return nil, errors.New(complaint)
		}
		return nil, err
	}
	for _, d := range found {
		if rest, is := strings.CutPrefix(d.Message, "could not import "); is {
			imported, _, _ := strings.Cut(rest, " ")
			if w.notDownloaded(ctx, file, imported) {
				return nil, fmt.Errorf("%s has not been downloaded: run `go mod download`", imported)
			}
		}
	}
	return found, nil
}

func (w *goplsWire) notDownloaded(ctx context.Context, file, imported string) bool {
	manifest, _ := os.ReadFile(settingsAbove(w.root, file, "go.mod")) // unreadable, it requires nothing
	module, err := modfile.ParseLax("go.mod", manifest, nil)
	provides := func(r *modfile.Require) bool { return strings.HasPrefix(imported+"/", r.Mod.Path+"/") }
	return err == nil && slices.ContainsFunc(module.Require, provides) &&
		strings.Contains(goListComplaint(ctx, file, "-find", "--", imported), "GOPROXY=off")
}

// goListComplaint returns what `go list` says when it fails beside a file, or "".
func goListComplaint(ctx context.Context, file string, args ...string) string {
	list := shell.Command{Args: append([]string{"go", "list"}, args...), Dir: filepath.Dir(file), Env: append(os.Environ(), goOffline...), Stdout: io.Discard}
	if result, err := shell.Run(ctx, list); err != nil {
		return strings.Join(strings.Fields(result.Output), " ")
	}
	return ""
}
