package analysis

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// tscWire is for TypeScript 7, whose server gives no errors of a tsconfig.json on request.
// The compiler is asked for those, once for each project.
type tscWire struct {
	*lspWire
	root, program string

	mu     sync.Mutex
	faults map[string]error // by settings file; nil for a sound one
}

func connectTSC(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error) {
	wire, err := connectLSP(ctx, root, tool, kind)
	return &tscWire{lspWire: wire, root: root, program: tool.Args[0], faults: map[string]error{}}, err
}

func (w *tscWire) update(u serverUpdate) {
	if slices.ContainsFunc(u.disk, func(e lsp.FileEvent) bool { return filepath.Ext(e.URI.Path()) == ".json" }) {
		clear(w.faults)
	}
	w.lspWire.update(u)
}

func (w *tscWire) project(ctx context.Context, file string) (string, error) {
	var info struct{ ConfigFilePath string }
	if err := w.Call(ctx, "custom/projectInfo", lsp.Object{"textDocument": lspDocument(file)}, &info); err != nil {
		return "", err
	}
	return info.ConfigFilePath, w.checkSettings(ctx, tsconfigToTrust(info.ConfigFilePath, w.root, file))
}

func (w *tscWire) checkSettings(ctx context.Context, config string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if fault, known := w.faults[config]; known || config == "" {
		return fault
	}
	result, err := shell.Run(ctx, shell.Command{Dir: w.root, Args: []string{w.program, "--project", config, "--listFilesOnly", "--noEmit", "--pretty", "false"}})
	if result.Status < 0 {
		return errors.Join(errors.New("tsc could not read the project's settings"), err)
	}
	// An error with no place is of the settings too.
	for _, match := range regexp.MustCompile(`(?m)^(?:.*\.json\(\d+,\d+\): )?error TS(\d+): (.*)`).FindAllStringSubmatch(result.Output, -1) {
		if err := tsconfigError(w.root, config, match[1], match[2]); err != nil {
			w.faults[config] = err
			return err
		}
	}
	w.faults[config] = nil
	return nil
}

// tsconfigToTrust returns the settings that the verdict on a file rests on. For a file in no
// project those are the nearest, which may leave it out only because they are broken.
func tsconfigToTrust(project, root, file string) string {
	if project != "" {
		return project
	}
	return settingsAbove(root, file, "tsconfig.json")
}

// tsconfigError returns nil for an error in a project's settings that has no bearing on its types.
func tsconfigError(root, config, code, message string) error {
	switch code {
	case "18002", "18003": // It has no files.
	case "5055", "5056", "5096", "6059", "6305", "6310": // These are about output, which the command line may turn off.
	default:
		return settingsError{fmt.Errorf("%s: TS%s: %s", pathname.Rel(root, config), code, message)}
	}
	return nil
}
