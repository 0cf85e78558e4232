package rank

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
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

// family is what a language has in common with those that it is compiled or linked with. It is nil for one that is not for programs.
func family(l *lang.Language) *lang.Language {
	if l.Kind != lang.Program {
		return nil
	}
	return cmp.Or(l.Family, l)
}

// prior is how likely a file of this sort is to be where a fix goes.
func (q *query) prior(name string, text []byte) float64 {
	const likely, less, unlikely, remote = 1, 0.7, 0.45, 0.2
	prior := 1.0
	switch l := lang.Of(name); {
	case among(" md mdx rst txt adoc ", extension(name)) && q.aboutDocs:
		return likely / less
	case strings.HasSuffix(name, ".d.ts"), l.Kind == lang.Glue, l.Kind == lang.Markup:
		prior = less
	case l.Kind == lang.Data:
		prior = unlikely
	case q.languages[family(l)]:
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
