package issue_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// plainHub has only the obvious routes, the obvious fields, no ETags and no filters.
type plainHub struct {
	sync.Mutex
	pulls, comments []settings
}

func (h *plainHub) start(t *testing.T) string {
	issue := settings{"number": 1, "state": "open", "title": "slug keeps the last dash", "labels": []settings{{"name": "BUG"}}}
	h.pulls = []settings{{"number": 2, "state": "closed", "head": settings{"ref": branch, "label": "sample-stranger:" + branch}}}
	h.comments = []settings{{"id": 1, "body": fixIt + "\r\n", "user": settings{"login": "sample-one"}, "created_at": "2999-01-01T00:00:00Z"}}
	mux := http.NewServeMux()
	for route, answer := range map[string]func(sent settings) any{
		"GET /issues":            func(settings) any { return []settings{issue} },
		"GET /issues/1":          func(settings) any { return issue },
		"GET /issues/1/comments": func(settings) any { return h.comments },
		"GET /pulls":             func(settings) any { return h.pulls },
		"GET /collaborators/sample-one/permission": func(settings) any { return settings{"permission": "admin"} },
		"POST /issues/1/comments": func(sent settings) any {
			h.comments = append(h.comments, sent)
			return sent
		},
		"POST /pulls": func(sent settings) any {
			pull := settings{"number": len(h.pulls) + 2, "state": "open", "body": sent["body"], "head": settings{"ref": sent["head"]}, "base": settings{"ref": sent["base"]}}
			h.pulls = append(h.pulls, pull)
			return pull
		},
	} {
		mux.HandleFunc(strings.Replace(route, " ", " /api/v3/repos/sample/slugs", 1), func(w http.ResponseWriter, req *http.Request) {
			h.Lock()
			defer h.Unlock()
			var sent settings
			_ = json.NewDecoder(req.Body).Decode(&sent) // a GET has none
			_ = json.NewEncoder(w).Encode(answer(sent))
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/api/v3"
}

// The project is in a subfolder, has CRLF files, and before its tests runs a build that works only once.
func TestPlainServerAndUntidyModel(t *testing.T) {
	t.Parallel()
	const line, fixed = `  return text.replace(/\W+/g, "-");`, `  return text.replace(/\W+/g, "-").replace(/-$/, "");`
	source := "export function slug(text) {\r\n" + line + "\r\n}\r\n"
	project := testenv.Repository(t, files{
		"the tool/package.json": `{"type": "module", "scripts": {"pretest": "mkdir dist && cp lib/* dist", "test": "node --test"}}`,
		"the tool/lib/slug.js":  source,
	})
	testenv.Git(t, project.Origin, "branch", "-m", "main", "trunk")
	testenv.Git(t, project.Dir, "remote", "set-url", "origin", "git@work-alias:sample/slugs.git")
	testenv.Git(t, project.Dir, "config", "url."+project.Origin+".insteadOf", "git@work-alias:sample/slugs.git")
	hub, p := &plainHub{}, In(t, filepath.Join(project.Dir, "the tool"))
	p.Env = append(p.Env, "GITHUB_TOKEN=sample-plain-token")
	p.Save("contracts.config.json", fmt.Sprintf(`{"probes": [], "notify": {"desktop": false}, "issues": {"api": %q}}`, hub.start(t)))
	test := "import { equal } from 'node:assert';\nimport { slug } from '../dist/slug.js';\nequal(slug('a!'), 'a');"
	p.Model.Say(
		"<think>A {dash}.</think>Sure:\n```json\n{\n \"cause\": \"The last dash stays.\", // mostly\n \"complexity\": \"Simple.\",\n \"files\": \"`./lib/slug.js:2`\",\n}\n```",
		"A test:\n```js\n"+create("test/slug.test.js", test)+"```",
		create("__mocks__/slug.js", "export const slug = () => 'a';"),
		"I changed `lib/slug.js`:\n```js"+Block("", line, fixed)+"```\nHope that helps!",
	)
	serve := p.Serve()
	serve.Await(`"state":"applied"`)
	serve.Kill()
	again := p.Tasks(1, "issue", "1", "--yes")
	Ended(t, again, task.Skipped)
	Contains(t, again[0].Reason, "#3 is open already")

	hub.Lock()
	defer hub.Unlock()
	if len(hub.pulls) != 2 || len(hub.comments) != 2 {
		t.Fatalf("the server has %v and %v", hub.pulls, hub.comments)
	}
	Contains(t, fmt.Sprint(hub.pulls[1]), "ref:trunk", "The last dash stays.", "'a-' == 'a'", "Confidence: high")
	lacks(t, fmt.Sprint(hub.pulls[1]), p.State)
	if got := testenv.Git(t, project.Origin, "show", branch+":the tool/lib/slug.js"); got+"\r\n" != strings.Replace(source, line, fixed, 1) {
		t.Errorf("the branch holds %q", got)
	}
	lacks(t, testenv.Git(t, project.Origin, "ls-tree", "-r", "--name-only", branch), "dist", "__mocks__")
}
