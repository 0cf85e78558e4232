package improve

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestLiquidGoesThroughThemeCheckAndTheReviewersToAPerson(t *testing.T) {
	t.Parallel()
	const section = "{{ cart.item_count | times: 1 }}\n{% schema %}\n{ \"name\": \"Cart\" }\n{% endschema %}\n"
	ideas := texts{
		"good":     idea("efficiency", " | times: 1 }}", " }}"),
		"unclosed": idea("resilience", "{{ cart", "{% if cart %}{{ cart"),
		"schema":   idea("dry", `"Cart"`, `"Bag"`),
		"silenced": idea("dry", "{{ cart", "{% # theme-check-disable %}{{ cart"),
		"unknown":  idea("efficiency", "times: 1", "tiems: 1"),
	}
	files := texts{"layout/theme.liquid": "{{ content_for_header }}{{ content_for_layout }}\n"}
	for name := range ideas {
		files["sections/"+name+".liquid"] = "<p>" + name + "</p>\n" + section
	}
	repo := testenv.Repository(t, files)
	p := &project{Project: e2e.In(t, repo.Dir), repo: repo}
	p.Save(config.FileName, `{"probes": [], `+approving(t)+`}`)
	p.UseModel(llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Text: ideas[regexp.MustCompile(`<p>(\w+)`).FindStringSubmatch(r.Prompt)[1]]}
	}})
	p.Run(0, "improve", "--yes").Says("Liquid files, which need `mechanic tools install` (5)")

	p.Env = append(p.Env, "XDG_CACHE_HOME="+testenv.ToolsCache(t))
	var waiting e2e.Task
	fates := texts{}
	for _, found := range p.Run(0, "improve", "--yes", "--json").Tasks() {
		for _, v := range verdictsOf(t, found) {
			fates[strings.TrimSuffix(strings.TrimPrefix(v.File, "sections/"), ".liquid")] = v.fate()
		}
		if found.State == task.Waiting {
			waiting = found
		}
	}
	if want := (texts{"good": "passed", "unclosed": "form", "schema": "form", "silenced": "form", "unknown": "lint"}); !maps.Equal(fates, want) {
		t.Errorf("got %v, want %v", fates, want)
	}
	e2e.Contains(t, waiting.Reason, "the reviewers approve, but a person decides")
	p.pushed()

	// The passage moves, and so loses its name, before it is approved.
	repo.Push(texts{"sections/good.liquid": "<hr>\n\n" + files["sections/good.liquid"]})
	p.Run(0, "approve", waiting.ID.String())
	p.pushed("Improve lines 1-2 in sections/good.liquid")
}

func TestReviewersSeeLiquidWithoutItsHosts(t *testing.T) {
	const src = `<a href="https://shop.example/a">{{ product.title | append: 'db.internal' }}</a> me@shop.example {% # see wiki.corp %}`
	const want = `<a href="URL_1">{{ product.title | append: 'HOST_3' }}</a> EMAIL_5 {% # see HOST_6 %}`
	if got := string(newAnonymizer(strings.Clone).code("a.liquid", []byte(src))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
