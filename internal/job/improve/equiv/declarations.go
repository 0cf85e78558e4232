package equiv

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/pathname"
)

// module is a file in which types are looked up.
type module struct {
	*outline.Tokens
	root, path string
	// known has the imports that have been read, for the whole project.
	known map[[2]string]*module
}

func newModule(root, file string, t *outline.Tokens) *module {
	root = pathname.Real(root)
	return &module{t, root, filepath.Join(root, file), map[[2]string]*module{}}
}

// find returns the file that declares a type, and the token of its name there. It follows imports and re-exports.
func (m *module) find(name string, hops int) (*module, int) {
	const mostHops = 4 // files may export each other
	if m == nil || hops > mostHops {
		return nil, 0
	}
	for i := 0; i < m.Len(); i = m.Next(i) {
		if m.Is(i, "type", "interface") && m.Is(i+1, name) && !m.Is(i-1, "import") {
			return m, i + 1
		}
	}
	for i := 0; i < m.Len(); i = m.Next(i) {
		if !m.Is(i, "from") || m.At(i+1).Kind != lex.String {
			continue
		}
		if original := m.importedAs(name, i); original != "" {
			if found, at := m.imported(strings.Trim(m.Text(i+1), `"'`)).find(original, hops+1); found != nil {
				return found, at
			}
		}
	}
	return nil, 0
}

// importedAs returns what the clause before a "from" calls a name in the other file, or "" if it does not bring it in.
func (m *module) importedAs(name string, from int) string {
	if m.Is(from-1, "*", name) {
		return name
	}
	for i := m.Partner(from - 1); i < from; i++ {
		switch {
		case !m.Is(i, name) || m.Is(i+1, "as"):
		case m.Is(i-1, "as"):
			return m.Text(i - 2)
		default:
			return name
		}
	}
	return ""
}

// imported reads one of the project's own files, found as the project's tsconfig says. It returns nil for any other.
func (m *module) imported(name string) *module {
	key := [2]string{filepath.Dir(m.path), name}
	if known, ok := m.known[key]; ok {
		return known
	}
	m.known[key] = nil
	path := resolve(m.root, key[0], name)
	dialect, script := outline.Dialect(path)
	if !script || !strings.HasPrefix(path, m.root+string(filepath.Separator)) || strings.Contains(path[len(m.root):], "/node_modules/") {
		return nil
	}
	if src, err := os.ReadFile(path); err == nil {
		m.known[key] = &module{outline.Split(src, dialect), m.root, path, m.known}
	}
	return m.known[key]
}

// resolve returns the real path of an import, or "". esbuild resolves only during a build.
func resolve(root, dir, name string) (path string) {
	ask := api.Plugin{Name: "resolve", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			path = build.Resolve(name, api.ResolveOptions{ResolveDir: dir, Kind: api.ResolveJSImportStatement}).Path
			return api.OnStartResult{}, nil
		})
	}}
	api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{}, AbsWorkingDir: root, Bundle: true, Plugins: []api.Plugin{ask},
		ResolveExtensions: []string{".ts", ".tsx", ".d.ts"},
	})
	return path
}
