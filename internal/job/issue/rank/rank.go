// Package rank finds the files that an issue is about, so that a model is shown a
// few of them and never the whole tree. It keeps no index: one pass over the files
// looks for the issue's own words, which is quick and can never be out of date.
package rank

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"mechanic/internal/lang"
	"mechanic/internal/text/lazy"
)

// Text is an issue's words.
type Text struct{ Title, Body string }

// Source is the files to choose from, as slash paths relative to a folder.
type Source struct {
	Dir   string
	Paths []string
}

// Ranked is a file that the issue may be about. Lines and Terms are for a prompt.File.
type Ranked struct {
	Path  string
	Score float64
	Lines []int    // that the issue names, as a stack trace does, then where its words cluster
	Terms []string // the issue's words that the file has, the most telling first
}

// shortlist is how many files are worth a closer look, and are given Lines and Terms.
const shortlist = 50

// Files returns the files that have anything to do with an issue, best first.
// One that cannot be read is left out, and so is everything once ctx has ended.
func Files(ctx context.Context, issue Text, source Source) []Ranked {
	q := newQuery(issue)
	docs := q.scanAll(ctx, source)
	if ctx.Err() != nil || len(docs) == 0 {
		return nil
	}
	q.weigh(docs)
	for _, d := range docs {
		d.Score = d.prior * (q.contentScore(d) + q.pathScore(d))
	}
	sortByScore(docs)
	named := q.promoteNamed(docs)
	sortByScore(docs)
	for _, d := range docs[:min(len(docs), shortlist)] {
		q.rescore(d, source.Dir)
	}
	promoteNeighbours(docs, named, source.Dir)
	sortByScore(docs)
	q.codeFirst(docs, named)

	var ranked []Ranked
	for _, d := range docs {
		if d.Score > 0 {
			ranked = append(ranked, d.Ranked)
		}
	}
	return ranked
}

func sortByScore(docs []*doc) {
	slices.SortFunc(docs, func(a, b *doc) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path)) })
}

// describes reports whether a file only tells of the code, or shows it in use. Such a file has more of a reporter's words than the function at fault.
func (q *query) describes(name string) bool {
	return lang.Of(name).Kind == lang.Data || strings.HasSuffix(name, ".d.ts") && !q.aboutTypes || showcase().MatchString(name)
}

var showcase = lazy.Regexp(`(^|/)_?(bench(marks?)?|examples?|docs?)[./]`)

// codeFirst lowers such files below the first few of code, unless the issue names them or is about the docs.
func (q *query) codeFirst(sorted, named []*doc) {
	const few = 5
	var code, rest []*doc
	for _, d := range sorted {
		if !q.aboutDocs && q.describes(d.Path) && !slices.Contains(named, d) {
			rest = append(rest, d)
		} else if d.Score > 0 && len(code) < few {
			code = append(code, d)
		}
	}
	if code == nil || rest == nil {
		return
	}
	scale := min(1, 0.99*code[len(code)-1].Score/rest[0].Score)
	for _, d := range rest {
		d.Score *= scale
	}
	sortByScore(sorted)
}

// doc is one file's matches with a query.
type doc struct {
	Ranked
	prior float64
	words int
	hits  []hit
	// folder and name are the terms in those parts of the path, and covered the share of the name's words among them.
	folder, name []int32
	covered      float64
}

type hit struct{ term, count int32 }

// maxRead is how much of a file is searched.
const maxRead = 1 << 20

func (q *query) scanAll(ctx context.Context, source Source) []*doc {
	docs := make([]*doc, len(source.Paths))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			buffer, counts := make([]byte, maxRead), make([]int32, len(q.Terms))
			for i := int(next.Add(1)) - 1; i < len(docs) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if name := source.Paths[i]; searchable(name) {
					docs[i] = q.scan(name, read(source.Dir, name, buffer), counts)
				}
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(docs, func(d *doc) bool { return d == nil })
}

// read returns the start of a text file, or nil. A link is not followed, since it may lead anywhere,
// and git lists a submodule's folder among the files.
func read(dir, name string, buffer []byte) []byte {
	fd, err := syscall.Open(filepath.Join(dir, name), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), name) // os.Open would spend four more system calls on each file
	defer file.Close()
	n, err := io.ReadFull(file, buffer)
	if errors.Is(err, syscall.EISDIR) || bytes.IndexByte(buffer[:min(n, 8000)], 0) >= 0 {
		return nil
	}
	return buffer[:n]
}

// scan counts a file's terms. counts is scratch space, which is all zeros before and after.
func (q *query) scan(name string, text []byte, counts []int32) *doc {
	if text == nil {
		return nil
	}
	d := &doc{Ranked: Ranked{Path: name}, prior: q.prior(name, text)}
	d.words = q.Match(text, func(id int32, _, _ int) {
		counts[id]++
		if counts[id] == 1 && q.Terms[id].Weight > 0 {
			d.hits = append(d.hits, hit{term: id})
		}
	})
	for i, h := range d.hits {
		d.hits[i].count = counts[h.term]
	}
	clear(counts)

	folder, own := path.Split(moduleName(name))
	collect := func(into *[]int32) func(int32, int, int) {
		return func(id int32, _, _ int) {
			if !slices.Contains(d.name, id) && !slices.Contains(d.folder, id) {
				*into = append(*into, id)
			}
		}
	}
	q.Match([]byte(own), collect(&d.name))
	q.Match([]byte(folder), collect(&d.folder))
	d.covered = q.Coverage(own)
	return d
}

// moduleName is a path as code refers to it: with no extension, and an index file by its folder.
func moduleName(name string) string {
	name = strings.TrimSuffix(name, path.Ext(name))
	if base := path.Base(name); base != name && (base == "index" || base == "__init__") {
		return path.Dir(name)
	}
	return name
}
