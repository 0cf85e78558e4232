package equiv

import (
	"embed"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed harness/*.mjs
var sources embed.FS

// harness is the search as one script. It goes to Node's standard input, so that
// nothing has to be written where the sandbox can read it.
var harness = sync.OnceValue(func() string {
	embedded := api.Plugin{Name: "embedded", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if strings.HasPrefix(args.Path, "node:") {
				return api.OnResolveResult{Path: args.Path, External: true}, nil
			}
			return api.OnResolveResult{Path: path.Join("harness", args.Path), Namespace: "embedded"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, err := sources.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(source))}, err
		})
	}}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"main.mjs"}, Bundle: true, Plugins: []api.Plugin{embedded},
		Platform: api.PlatformNode, Format: api.FormatIIFE, GlobalName: "harness",
	})
	if len(result.Errors) > 0 {
		panic("equiv: the harness does not compile: " + result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents)
})
