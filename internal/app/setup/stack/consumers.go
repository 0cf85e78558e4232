package stack

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/text/lazy"
)

// source is what matters here of a file of code.
type source struct {
	imports   []string
	generated bool
}

// code reads every file of code, once.
func (p *Project) code(ctx context.Context) map[string]source {
	if p.sources != nil {
		return p.sources
	}
	p.sources = map[string]source{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range p.files {
		if ctx.Err() != nil || lang.Of(name).Kind != lang.Program && lang.Of(name).Scripts == nil {
			continue
		}
		group.Go(func() error {
			s := p.readSource(name)
			mu.Lock()
			defer mu.Unlock()
			p.sources[name] = s
			return nil
		})
	}
	_ = group.Wait() // none fails
	return p.sources
}

// readSource reads only as far as imports go, since the rest is most of a large tree.
func (p *Project) readSource(name string) source {
	const importsEnd, longestImport = 8 << 10, 200
	if lang.Of(name).Scripts != nil { // a component's script may come last
		return source{imports: lang.Summarize(name, p.read(name)).Imports}
	}
	text := Head(filepath.Join(p.root, name), importsEnd)
	end := len(text)
	if isScript(name) {
		last := func(word string) int { return bytes.LastIndex(text, []byte(word)) }
		end = min(end, max(last("import"), last("from "), last("require("))+longestImport)
	}
	return source{lang.Summarize(name, text[:end]).Imports, isGenerated(name, text)}
}

var (
	// handsOn matches a script through which others use generated code: it holds the client, or exports what it imports.
	handsOn  = lazy.Regexp(`(new|extends) PrismaClient\b|\bcreate\w*Client<|(?m:^export (type )?(\*|\{[^}]*\})[^;\n]*\bfrom\b)`)
	hasQuery = lazy.Regexp("\\b(gql|graphql)\\(?\\s*`")
)

// consumers returns the hand-written files that use what a generator writes, tests included.
func (p *Project) consumers(ctx context.Context, g *generator, reserved config.Paths) []string {
	found := map[string]bool{}
	for _, glob := range g.queries {
		for _, name := range p.matching(glob) {
			if _, isCode := p.code(ctx)[name]; !reserved.Match(name) && (!isCode || hasQuery().Match(p.read(name))) {
				found[name] = true
			}
		}
	}
	for used := p.target(g.provides(), g.module); used.paths != nil || used.modules != nil; {
		var relays []string
		for name, s := range p.code(ctx) {
			if found[name] || s.generated || !p.uses(name, s, used) || reserved.Match(name) {
				continue
			}
			found[name] = true
			if isScript(name) && !guard.IsTest(name) && handsOn().Match(p.read(name)) {
				relays = append(relays, name)
			}
		}
		used = p.target(relays, "")
	}
	return slices.Sorted(maps.Keys(found))
}

// ownable returns patterns for the consumers that a node may edit unattended.
func (p *Project) ownable(ctx context.Context, consumers []string, reserved config.Paths) []string {
	avoid := func(name string) bool { return p.code(ctx)[name].generated || reserved.Match(name) }
	files := slices.Clone(consumers)
	for _, name := range filter(consumers, isScript) {
		// A helper beside a consumer is often handed its records, with no import to show it.
		for _, imported := range p.code(ctx)[name].imports {
			if path.Dir(imported) == "." && strings.HasPrefix(imported, "./") {
				files = append(files, filter(p.imported(name, imported, p.has), isScript)...)
			}
		}
	}
	files = filter(sortedSet(files), func(name string) bool { return !avoid(name) && !guard.IsTest(name) && !guard.IsCheckSetting(name) })
	return p.cover(files, path.Ext, avoid, reserved...)
}

func isScript(name string) bool { return lang.Related(name, "a.ts") }
