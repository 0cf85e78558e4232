package equiv

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// These mark the imports that are left out of the bundle. harness/world.mjs reads them.
const (
	pureImport    = "mechanic:pure:"    // one of Node's modules that only computes
	outsideImport = "mechanic:outside:" // one that reaches outside the process, or is missing
	assetImport   = "mechanic:asset"    // a style sheet or a picture
	subjectImport = "mechanic:subject"  // the file under test, imported in a circle
	reactImport   = "mechanic:react:"   // a page has one React, which the harness loads
)

var pureModules = strings.Fields(`assert assert/strict buffer events path path/posix path/win32 punycode querystring
	stream stream/promises string_decoder url util util/types`)

var reactModules = strings.Fields("react react/jsx-runtime react-dom react-dom/client")

// bundleImports returns code that loads each import which cannot reach outside the
// process. The others are left for stand-ins: no generated input may reach a real disk or database.
// It also gives each name the shortest of those that lead to the same file.
func bundleImports(root, file string, names set, inPage bool) (_ string, aliases map[string]string, err error) {
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return "", nil, err
	}
	b := bundler{root: root, subject: filepath.Join(root, file), inPage: inPage}
	code, graph, err := b.build(names)
	if err != nil {
		return "", nil, err
	}
	safe, aliases, first := set{}, map[string]string{}, map[string]string{}
	edges := graph.Inputs["<stdin>"].Imports
	slices.SortStableFunc(edges, func(a, b importEdge) int { return len(a.Original) - len(b.Original) })
	for _, direct := range edges {
		if direct.Path != assetImport && !graph.reachesOutside(direct, set{}) {
			safe[cmp.Or(direct.Original, strings.TrimPrefix(direct.Path, pureImport))] = true
		}
		if _, bundled := graph.Inputs[direct.Path]; bundled {
			first[direct.Path] = cmp.Or(first[direct.Path], direct.Original)
			aliases[direct.Original] = first[direct.Path]
		}
	}
	if len(safe) < len(names) {
		code, _, err = b.build(safe)
	}
	return outline.Insert(code, countIterations(outline.Split(code, lex.TS))), aliases, err
}

type bundler struct {
	root, subject string
	inPage        bool
}

type importGraph struct {
	Inputs map[string]struct{ Imports []importEdge }
}

type importEdge struct{ Path, Original string }

func (g importGraph) reachesOutside(edge importEdge, visited set) bool {
	if visited[edge.Path] {
		return false
	}
	visited[edge.Path] = true
	return strings.HasPrefix(edge.Path, outsideImport) ||
		slices.ContainsFunc(g.Inputs[edge.Path].Imports, func(next importEdge) bool { return g.reachesOutside(next, visited) })
}

func (b bundler) build(names set) (code []byte, graph importGraph, err error) {
	var entry strings.Builder
	for _, name := range slices.Sorted(maps.Keys(names)) {
		fmt.Fprintf(&entry, "exports[%s] = () => require(%[1]s);\n", strconv.Quote(name))
	}
	result := api.Build(api.BuildOptions{
		Stdin:         &api.StdinOptions{Contents: entry.String(), ResolveDir: filepath.Dir(b.subject)},
		AbsWorkingDir: b.root, Bundle: true, Metafile: true, Plugins: []api.Plugin{{Name: "imports", Setup: b.setup}},
		Platform: api.PlatformNode, Format: api.FormatCommonJS, Target: api.ES2022, JSX: api.JSXAutomatic, Supported: compileAway,
		Loader: map[string]api.Loader{".js": api.LoaderJSX}, Define: map[string]string{"process.env.NODE_ENV": `"production"`, "__DEV__": "false"},
	})
	if len(result.Errors) > 0 {
		return nil, graph, errors.New("its imports do not compile: " + result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, graph, json.Unmarshal([]byte(result.Metafile), &graph)
}

func (b bundler) setup(build api.PluginBuild) {
	type again struct{}
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.PluginData == (again{}) {
			return api.OnResolveResult{}, nil
		}
		found := build.Resolve(args.Path, api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: again{}})
		if marked := b.leaveOut(args.Path, found); marked != "" {
			return api.OnResolveResult{Path: marked, External: true}, nil
		}
		return api.OnResolveResult{}, nil
	})
}

// leaveOut returns the mark for an import that is not to be bundled, or "".
func (b bundler) leaveOut(name string, found api.ResolveResult) string {
	_, script := outline.Dialect(found.Path)
	// esbuild is not in the sandbox, so it must not fetch a file from elsewhere for code that is.
	inside := strings.HasPrefix(found.Path, b.root+string(filepath.Separator)) || strings.Contains(found.Path, "/node_modules/")
	switch extension := filepath.Ext(found.Path); {
	case b.inPage && slices.Contains(reactModules, name):
		return reactImport + name
	case found.External && slices.Contains(pureModules, strings.TrimPrefix(name, "node:")):
		return pureImport + name
	case found.External || len(found.Errors) > 0 || !inside || extension == ".node":
		return outsideImport + name
	case found.Path == b.subject:
		return subjectImport
	case !script && extension != ".json":
		return assetImport
	}
	return ""
}
