package rank

import (
	"bytes"
	"path"
	"strings"

	"mechanic/internal/engine/guard"
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// searchable leaves out what no fix is made in, before the cost of opening it.
func searchable(name string) bool {
	const (
		kinds = " lock lockb sum map snap png jpg jpeg gif webp ico svg pdf woff woff2 ttf zip gz tgz mp3 mp4 wasm pem key "
		names = " package-lock.json npm-shrinkwrap.json pnpm-lock.yaml "
	)
	base := path.Base(name)
	return !among(kinds, extension(name)) && !among(names, base) && !strings.HasPrefix(base, ".env")
}

// family names the language of an extension or a code fence, or returns "" for one that is not code.
func family(tag string) string {
	for _, tags := range []string{
		" js jsx mjs cjs ts tsx mts cts vue svelte astro javascript typescript ", " py python ", " go golang ", " rb ruby ", " rs rust ",
		" java kt kotlin scala ", " c h cc cpp hpp ", " cs csharp ", " php ", " swift ", " ex exs elixir ", " dart ", " lua ",
	} {
		if among(tags, tag) {
			return tags
		}
	}
	return ""
}

// prior is how likely a file of this sort is to be where a fix goes.
func (q *query) prior(name string, text []byte) float64 {
	const likely, less, unlikely, remote = 1, 0.7, 0.45, 0.2
	prior := 1.0
	switch ext := extension(name); {
	case among(" md mdx rst txt adoc ", ext) && q.aboutDocs:
		return likely / less
	case strings.HasSuffix(name, ".d.ts"), among(" sh sql prisma graphql css scss less html liquid ejs hbs ", ext):
		prior = less
	case family(ext) == "":
		prior = unlikely
	case q.languages[family(ext)]:
		prior = likely / less
	}
	if guard.IsTest(name) {
		prior *= unlikely
	}
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if among(" dist build vendor third_party generated examples example fixtures __fixtures__ testdata benchmarks node_modules ", folder) {
			return prior * unlikely
		}
	}
	const longLine = 300
	if strings.Contains(name, ".min.") || len(text) > longLine*(bytes.Count(text, []byte("\n"))+10) {
		return prior * remote
	}
	return prior
}
