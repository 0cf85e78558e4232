package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"mechanic/internal/dev/llmtest"
	"mechanic/internal/job/issue/rank"
	"mechanic/internal/model/reply"
)

// issues times the search for an issue's files, and polling a repository in which nothing happens.
func (b *bench) issues() {
	issue := rank.Text{Title: "debounceTime drops the last value", Body: "When the source completes, `debounceTime` should emit what is pending before the scheduler fires."}
	for _, s := range sizes {
		dir := b.repository(s.copies)
		source := rank.Source{Dir: dir, Paths: need(filesIn(dir))}
		b.race(s.rounds, side{name: "git grep -i, one word", try: b.process(dir, 0, "git", "grep", "-ic", "debounceTime")},
			side{name: "rank " + s.name + " files for an issue", try: call(func() { rank.Files(context.Background(), issue, source) })})
	}

	var unchanged atomic.Int64
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"none"`)
		if r.Header.Get("If-None-Match") != "" {
			unchanged.Add(1)
			w.WriteHeader(http.StatusNotModified)
		} else {
			fmt.Fprint(w, "[]")
		}
	}))
	defer hub.Close()
	dir := b.commit(b.project(files{configFile: fmt.Sprintf(`{"probes": [], "issues": {"repo": "sample/shop", "api": %q, "every": "300ms"}}`, hub.URL)}))
	b.serving(dir, func(server pane) {
		const period = 10 * time.Second
		before := unchanged.Load()
		c := server.busy(func() { time.Sleep(period) })
		if unchanged.Load() == before {
			must(fmt.Errorf("no poll was answered as unchanged:\n%s", strings.TrimSpace(server.tmux("capture-pane", "-p"))))
		}
		c.cpu = c.cpu * (period / time.Second) / time.Duration(unchanged.Load()-before)
		b.printRow(side{name: "an idle poll for issues, each request"}, c, "curl", cost{cpu: b.process(dir, 0, "curl", "-s", hub.URL)(0).cpu})
	})
}

// improve times a night's scan, with a stand-in for the model that suggests nothing at once, so
// that the time is mechanic's own. A later night reads every function and looks for duplicates, but asks nothing.
func (b *bench) improve() {
	model := llmtest.Start(llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: reply.NoChanges} }})
	defer model.Close()
	b.model = model.URL
	defer func() { b.model = "" }()
	small := b.project(nil)
	must(os.CopyFS(filepath.Join(small, "src"), os.DirFS(need(b.fetch(rxjs)))))
	for i, dir := range []string{b.commit(small), b.repository(1)} {
		scan := b.mechanic(dir, 0, "", "improve", "--yes")
		oxlint, asked := b.process(dir, 0, b.peer("oxlint"), "-A", "all", "."), len(model.Requests())
		first := scan(0)
		name := fmt.Sprintf("scan %s files, %s questions", []string{"251", "2,919"}[i], comma(len(model.Requests())-asked))
		b.printRow(side{name: name}, first, "oxlint -A all", oxlint(0))
		b.race(3, side{name: "oxlint -A all", try: oxlint}, side{name: "  a later night", try: scan})
	}
}
