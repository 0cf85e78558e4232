package rank

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

// Content is scored by BM25, and the other signs are weighed against it.
const (
	nameWeight, folderWeight = 1.0, 0.5
	clusterWeight            = 0.5
	definitionWeight         = 0.7
)

// clusterSpan is how many bytes apart two terms may be and still be about one thing.
const clusterSpan = 600

// weigh makes a term count for more the fewer files have it.
func (q *query) weigh(docs []*doc) {
	inContent, inPath := make([]float64, len(q.Terms)), make([]float64, len(q.Terms))
	total := float64(len(docs))
	for _, d := range docs {
		q.meanLength += float64(d.words+1) / total
		for _, h := range d.hits {
			inContent[h.term]++
		}
		for _, id := range slices.Concat(d.name, d.folder) {
			inPath[id]++
		}
	}
	for id, t := range q.Terms {
		q.inContent = append(q.inContent, t.Weight*words.Rarity(inContent[id], total))
		q.inPath = append(q.inPath, t.Weight*words.Rarity(inPath[id], total))
	}
}

func (q *query) contentScore(d *doc) (score float64) {
	for _, h := range d.hits {
		score += q.inContent[h.term] * words.Prominence(float64(h.count), float64(d.words)/q.meanLength)
	}
	return score
}

// pathScore is highest when the issue has every word of the file's name.
func (q *query) pathScore(d *doc) (score float64) {
	for _, id := range d.name {
		score += q.inPath[id] * nameWeight * (0.5 + d.covered)
	}
	for _, id := range d.folder {
		score += q.inPath[id] * folderWeight
	}
	return score
}

// occurrence is a term at a byte offset.
type occurrence struct {
	term int32
	at   int
}

// rescore reads a file again. It raises the score if the file defines a name from the issue,
// or has the words close together.
func (q *query) rescore(d *doc, dir string) {
	text := read(dir, d.Path, make([]byte, maxRead))
	var all []occurrence
	defined := map[int32]bool{}
	q.Match(text, func(id int32, start, end int) {
		t := q.Terms[id]
		if t.Weight == 0 {
			return
		}
		all = append(all, occurrence{id, start})
		if t.Identifier && !defined[id] && defines(text, end, len(t.Text)) {
			defined[id] = true
			d.Score += d.prior * definitionWeight * q.inContent[id]
		}
	})
	if score, at := q.cluster(all); score > 0 {
		d.Score += d.prior * clusterWeight * score
		if line := loose.LineAt(text, at); !slices.Contains(d.Lines, line) {
			d.Lines = append(d.Lines, line)
		}
	}

	const maxTerms = 8
	slices.SortStableFunc(d.hits, func(a, b hit) int { return cmp.Compare(q.inContent[b.term], q.inContent[a.term]) })
	for _, h := range d.hits {
		if t := q.Terms[h.term]; t.Text != "" && len(d.Terms) < maxTerms {
			d.Terms = append(d.Terms, t.Text)
		}
	}
}

// definition matches a line in which the name that "§" stands for is given its meaning.
var definition = lazy.Regexp(`\b(function\*?|class|def|func|fn|interface|type|enum|struct) +(\(.*\) )?§|` +
	`§ *[=:] *(async +)?(function|\(.*=>|\($)|^\s*((async|static|public|private|protected|get|set) +)*§ *\(.*\{\s*$|^export +const +§`)

func defines(text []byte, end, length int) bool {
	const near = 120
	start := max(end-length, 0)
	before, after := text[max(start-near, 0):start], text[end:min(end+near, len(text))]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	return definition().Match(slices.Concat(before[bytes.LastIndexByte(before, '\n')+1:], []byte("§"), after))
}

// cluster finds the stretch of a file whose distinct terms weigh the most.
func (q *query) cluster(all []occurrence) (best float64, at int) {
	inside, score, first := make([]int, len(q.Terms)), 0.0, 0
	for _, o := range all {
		if inside[o.term] == 0 {
			score += q.inContent[o.term]
		}
		inside[o.term]++
		for ; o.at-all[first].at > clusterSpan; first++ {
			gone := all[first].term
			inside[gone]--
			if inside[gone] == 0 {
				score -= q.inContent[gone]
			}
		}
		if score > best+1e-9 { // sums drift, and the first of equals is wanted
			best, at = score, o.at
		}
	}
	return best, at
}

func inList(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// searchable rules out, by name alone, the files that a fix never changes.
func searchable(name string) bool {
	const (
		extensions = " .lock .lockb .mo .sum .map .snap .png .jpg .jpeg .gif .webp .ico .svg .pdf .woff .woff2 .ttf .zip .gz .tgz .mp3 .mp4 .wasm .pem .key "
		names      = " package-lock.json npm-shrinkwrap.json pnpm-lock.yaml "
	)
	base := path.Base(name)
	return !inList(extensions, strings.ToLower(path.Ext(name))) && !inList(names, base) && !strings.HasPrefix(base, ".env")
}

// family groups the languages of one program, such as TypeScript and JavaScript. It is nil for data, markup and glue.
func family(l *lang.Language) *lang.Language {
	if l.Kind != lang.Program {
		return nil
	}
	return cmp.Or(l.Family, l)
}

var translation = lazy.Regexp(`(^|/)(locales?|i18n|l10n|translations?|lang)/|\.pot?$`)

// prior is how likely a file of this sort is to be where a fix goes.
func (q *query) prior(name string, text []byte) float64 {
	const likely, less, unlikely, remote = 1, 0.7, 0.45, 0.2
	prior := 1.0
	switch l := lang.Of(name); {
	case inList(" .md .mdx .rst .txt .adoc ", strings.ToLower(path.Ext(name))) && q.aboutDocs:
		return likely / less
	case strings.HasSuffix(name, ".d.ts"), l.Kind == lang.Glue, l.Kind == lang.Markup:
		prior = less
	case l.Kind == lang.Data:
		prior = unlikely
	case q.languages[family(l)]:
		prior = likely / less
	}
	if guard.IsTest(name) || translation().MatchString(name) {
		prior *= unlikely
	}
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if inList(" dist build vendor third_party generated examples example fixtures __fixtures__ testdata benchmarks node_modules ", folder) {
			return prior * unlikely
		}
	}
	const longLine = 300
	if strings.Contains(name, ".min.") || len(text) > longLine*(bytes.Count(text, []byte("\n"))+10) {
		return prior * remote
	}
	return prior
}
