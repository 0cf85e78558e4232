package stack

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"mechanic/internal/dev/testenv"
)

// Each archive is a project. Its comment says what is special about it and then, after a blank line, gives its nodes.
func TestNodes(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		_, want, _ := strings.Cut(string(archive.Comment), "\n\n")
		for saved, save := range map[string]func(string) string{
			"plain": func(text string) string { return text },
			"BOM and CRLF": func(text string) string {
				return "\uFEFF" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")
			},
		} {
			t.Run(filepath.Base(name)+"/"+saved, func(t *testing.T) {
				content := map[string]string{}
				for _, file := range archive.Files {
					content[file.Name] = save(string(file.Data))
				}
				p := open(t, content)
				if got := describe(p.Nodes(t.Context())); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
				if _, err := os.Stat(filepath.Join(p.root, "ran")); err == nil {
					t.Error("the project's code was run")
				}
			})
		}
	}
}

func open(t *testing.T, content map[string]string) *Project {
	root := t.TempDir()
	testenv.Write(t, root, content)
	return Open(root, slices.Sorted(maps.Keys(content)))
}

func describe(nodes []Node) string {
	var text strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&text, "%s (%s)\n", n.ID, n.Stack)
		for _, key := range [][2]string{
			{"consumes", strings.Join(n.Consumes, " ")}, {"generate", n.Generate}, {"generates", strings.Join(n.Generates, " ")},
			{"owns", strings.Join(n.Owns, " ")}, {"verify", n.Verify}, {"doubt", n.Doubt},
		} {
			if key[1] != "" {
				fmt.Fprintf(&text, "  %s: %s\n", key[0], key[1])
			}
		}
	}
	return text.String()
}

func TestTestsNeedServices(t *testing.T) {
	for script, want := range map[string]bool{
		"vitest run":                       false,
		"npm run test":                     false,
		"bun run --filter web test":        true,
		"turbo run test":                   true,
		"yarn workspace web test":          true,
		"docker compose up -d && jest":     true,
		"prisma migrate reset -f && mocha": true,
	} {
		p := open(t, map[string]string{
			"package.json":     fmt.Sprintf(`{"scripts": {"test": %q}}`, script),
			"app/package.json": `{"name": "web", "scripts": {"test": "bunx playwright test"}}`,
		})
		if got := p.TestsNeedServices(); got != want {
			t.Errorf("%s: got %v", script, got)
		}
	}
}

func TestManyConsumersMakeFewGlobs(t *testing.T) {
	content := map[string]string{
		"package.json":         `{"scripts": {"api": "openapi-typescript api.yaml -o src/lib/api.d.ts"}}`,
		"api.yaml":             "",
		"src/lib/client.ts":    `import type {paths} from "./api"`,
		"src/lib/api.d.ts":     "",
		"src/pages/[id]/up.ts": `import type {paths} from "../../lib/api"`,
	}
	for i := range 20 {
		content[fmt.Sprintf("src/pages/p%d/page.ts", i)] = `import type {paths} from "../../lib/api"`
	}
	got := open(t, content).Nodes(t.Context())[0].Owns
	if want := []string{"src/lib/client.ts", "src/pages/**/*.ts"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
