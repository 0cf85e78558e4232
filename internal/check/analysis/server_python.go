package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"mechanic/internal/lang/toolchain"
)

func connectTy(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error) {
	return connectLSP(ctx, root, tool, kind)
}

// connectPyrefly reads the settings first, because pyrefly goes on without broken ones and says nothing.
func connectPyrefly(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error) {
	for _, name := range []string{"pyrefly.toml", "pyproject.toml"} {
		content, _ := os.ReadFile(filepath.Join(root, tool.Dir, name)) // either may be absent
		if err := toml.Unmarshal(content, new(any)); err != nil {
			return nil, fmt.Errorf("%s: %w", path.Join(tool.Dir, name), err)
		}
	}
	return connectLSP(ctx, root, tool, kind)
}

// pyrightWire keeps to the files that the settings name. pyright itself checks any file that it is shown.
type pyrightWire struct {
	*lspWire
	dir   string
	files pyrightFiles
}

type pyrightFiles struct{ Include, Exclude []string }

func connectPyright(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error) {
	wire, err := connectLSP(ctx, root, tool, kind)
	dir := filepath.Join(root, tool.Dir)
	return &pyrightWire{wire, dir, readPyrightFiles(dir)}, err
}

// readPyrightFiles leaves broken settings for the server to complain of.
func readPyrightFiles(dir string) (files pyrightFiles) {
	if content, err := os.ReadFile(filepath.Join(dir, "pyrightconfig.json")); err == nil {
		content, _ = hujson.Standardize(content)
		_ = json.Unmarshal(content, &files)
		return files
	}
	var project struct {
		Tool struct{ Pyright, Basedpyright *pyrightFiles }
	}
	content, _ := os.ReadFile(filepath.Join(dir, "pyproject.toml"))
	_ = toml.Unmarshal(content, &project)
	return *cmp.Or(project.Tool.Basedpyright, project.Tool.Pyright, &files)
}

// update sends a buffer again as an edit, because pyright takes a file that is only opened to be unchanged.
func (w *pyrightWire) update(u serverUpdate) {
	again := serverUpdate{edited: maps.Clone(u.opened)}
	maps.DeleteFunc(again.edited, func(file, text string) bool {
		onDisk, _ := os.ReadFile(file) // if it cannot be read, it differs
		return string(onDisk) == text
	})
	w.lspWire.update(u)
	w.lspWire.update(again)
}

func (w *pyrightWire) leavesOut(file string, _ []byte) bool {
	name, _ := filepath.Rel(w.dir, file) // both are absolute
	matches := func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Clean(pattern), name) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), name)
	}
	return len(w.files.Include) > 0 && !slices.ContainsFunc(w.files.Include, matches) ||
		slices.ContainsFunc(w.files.Exclude, matches) || matches("**/.*") || matches("**/node_modules")
}
