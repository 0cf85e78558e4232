package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
)

// project runs probes as `mechanic probes` does: a new Set each time, with only the saved state in common.
type project struct {
	t      testing.TB
	root   string
	stored sync.Map
	saves  atomic.Int32
	ahead  atomic.Int64 // of the real clock
	model  func(context.Context) (llm.Info, error)
}

func newProject(t testing.TB) *project {
	for _, name := range []string{"XDG_CONFIG_HOME", "MECHANIC_STATE_DIR", "PM2_HOME", "HOME", "GH_CONFIG_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"LLM_MODEL", "LLM_API_KEY", "GITHUB_TOKEN", "GH_TOKEN", "DATABASE_URL"} {
		t.Setenv(name, "")
	}
	t.Setenv("LLM_ENDPOINT", testenv.FreeAddress(t))
	t.Setenv("MECHANIC_TRUST", "1")
	t.Setenv("API_TOKEN", "sample-token-1")
	p := &project{t: t, root: t.TempDir()}
	return p
}

func (p *project) write(name, content string) {
	testenv.Write(p.t, p.root, map[string]string{name: content})
	p.touchFolderOf(name)
}

// touchFolderOf gives each change a time of its own. Two in one tick of the file system's clock
// would share one, and the probes' clock may be too far ahead for them to doubt it.
func (p *project) touchFolderOf(name string) {
	if err := os.Chtimes(filepath.Dir(filepath.Join(p.root, name)), time.Time{}, time.Now()); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) remove(name string) {
	if err := os.Remove(filepath.Join(p.root, name)); err != nil {
		p.t.Fatal(err)
	}
	p.touchFolderOf(name)
}

// probe makes the project's only probe, called "it", from a kind and its keys.
func (p *project) probe(kind, keys string, args ...any) {
	p.write(config.FileName, fmt.Sprintf(`{"probes": [{"name": "it", "kind": %q, %s}]}`, kind, fmt.Sprintf(keys, args...)))
}

func (p *project) pass(d time.Duration) { p.ahead.Add(int64(d)) }

func (p *project) load(key string) []byte {
	stored, _ := p.stored.Load(key)
	text, _ := stored.([]byte)
	return text
}

func (p *project) set() *Set {
	cfg, err := config.Load(p.root)
	if err != nil {
		p.t.Fatal(err)
	}
	model := p.model
	if model == nil {
		model = llm.New(cfg.Model).Probe
	}
	s := New(cfg, Deps{
		Masker: cfg.Masker(), Model: model, PM2: new(pm2.Cache),
		Load: p.load,
		Save: func(key string, text []byte) { p.stored.Store(key, text); p.saves.Add(1) },
	})
	s.now = func() time.Time { return time.Now().Round(0).Add(time.Duration(p.ahead.Load())) }
	return s
}

// want runs the probes, and checks the first one's state and words.
func (p *project) want(state task.Health, words string) task.Probe {
	p.t.Helper()
	got := p.set().RunAll(p.t.Context())[0]
	if got.State != state || !strings.Contains(got.Short+" | "+got.Detail, words) {
		p.t.Errorf("got %s %q | %q, want %s with %q", got.State, got.Short, got.Detail, state, words)
	}
	if stored := string(p.load(onceKey)); strings.Contains(stored, "sample-token") || strings.Contains(stored, "sample-password") {
		p.t.Errorf("a secret is in %s", stored)
	}
	return got
}

func serve(t testing.TB, address string, handler http.HandlerFunc) *httptest.Server {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	t.Cleanup(server.Close)
	return server
}

func TestModel(t *testing.T) {
	p := newProject(t)
	p.probe("model", "")
	t.Setenv("LLM_ENDPOINT", llmtest.New(t, llmtest.Options{Models: []string{"one", "two"}}).URL)
	t.Setenv("LLM_MODEL", "two")
	p.want(task.OK, "2 models")
	t.Setenv("LLM_MODEL", "three")
	p.want(task.Degraded, "want three")
	closed := testenv.FreeAddress(t)
	t.Setenv("LLM_ENDPOINT", closed)
	if got := p.want(task.Down, closed); got.Address != closed {
		t.Errorf("address %q", got.Address)
	}
	t.Setenv("LLM_MODEL", "")
	t.Setenv("LLM_ENDPOINT", llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama, Loading: 1000}).URL)
	p.want(task.Degraded, "loading")
	t.Setenv("LLM_ENDPOINT", llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama}).URL)
	p.want(task.OK, "1 model |")
}

func TestPostgres(t *testing.T) {
	p := newProject(t)
	db := testenv.Postgres(t)
	db.SQL("CREATE TABLE tools AS SELECT generate_series(1, 6204) AS n")
	const counting = `"url": "${DATABASE_URL}", "query": "SELECT COUNT(*) FROM tools;", "min": 6000`
	p.probe("postgres", counting)
	p.want(task.Off, "DATABASE_URL is not set")
	p.write(".env", db.Env[0])
	p.want(task.OK, "6,204 rows")
	db.Stop()
	if got := p.want(task.Down, "cannot reach "+db.Address+": connection refused"); got.Address != db.Address {
		t.Errorf("address %q", got.Address)
	}
	db.Start()
	p.want(task.OK, "want at least 6,000")

	for query, words := range map[string]string{
		"DELETE FROM tools":         "read-only",
		"COMMIT; DELETE FROM tools": "multiple commands",
		"SELECT * FROM absent":      "does not exist",
	} {
		p.probe("postgres", `"url": "${DATABASE_URL}", "query": %q`, query)
		p.want(task.Down, words)
	}
	p.probe("postgres", `"url": "${DATABASE_URL}", "query": "SELECT pg_sleep(600)", "timeout": "300ms"`)
	p.want(task.Down, "no answer within 300ms")
	testenv.Eventually(t, "every connection to close", func() bool {
		return db.SQL("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'mechanic'") == "0"
	})
	db.SQL("DELETE FROM tools WHERE n > 10")
	p.probe("postgres", counting)
	p.want(task.Degraded, "gave 10 rows, want at least 6,000")

	// A slash in a password turns the user and what precedes it into the address, so these spell the test's own.
	user, port, _ := net.SplitHostPort(db.Address)
	for password, words := range map[string]string{"xyz": "password authentication failed", "x%zz": "percent-encode", port + "/xyz": "percent-encode"} {
		p.probe("postgres", `"url": "postgres://%s:%s@%s/postgres?sslmode=disable"`, user, password, db.Address)
		if got := p.want(task.Down, words); strings.Contains(got.Detail, password[len(password)-3:]) {
			t.Errorf("the password is in %q", got.Detail)
		}
	}
}

func TestFreshness(t *testing.T) {
	p := newProject(t)
	p.probe("freshness", `"path": "out é/*.json", "maxAge": "1h"`)
	p.want(task.Down, "no file matches")
	p.write("out é/a.json", "")
	p.write("out é/b.json", "")
	p.want(task.OK, "want within 1h")
	p.pass(73 * time.Hour)
	p.want(task.Degraded, "3d ago, want within 1h")
	if err := os.Chtimes(filepath.Join(p.root, "out é/a.json"), time.Time{}, time.Now().Add(73*time.Hour-270*time.Second)); err != nil {
		t.Fatal(err)
	}
	p.want(task.OK, "4m | out é/a.json")
	p.probe("freshness", `"path": "out é"`)
	p.want(task.OK, "a.json")
}

func TestQueueStallsAndDrains(t *testing.T) {
	p := newProject(t)
	p.probe("queue", `"path": "queue", "stallAfter": "30m", "max": 3`)
	p.want(task.Down, "no such file")
	p.write("queue/.keep", "")
	p.write("queue/done/old", "")
	p.want(task.OK, "0 queued")
	p.pass(5 * time.Hour)
	p.write("queue/a", "")
	p.write("queue/b", "")
	p.want(task.OK, "2 queued") // the hours it stood empty do not count
	p.pass(40 * time.Minute)
	p.write("queue/c", "")
	p.want(task.Degraded, "stalled 40m | 3 waiting and none has left for 40m, want one within 30m")
	p.pass(time.Minute)
	p.remove("queue/a")
	p.write("queue/d", "")
	p.want(task.OK, "3 queued") // as deep as before, but moving
	p.write("queue/e", "")
	p.want(task.Degraded, "4 waiting, want at most 3")
	p.remove("queue/b")
	p.want(task.OK, "3 waiting")
}

func TestQueueRateAndRetries(t *testing.T) {
	p := newProject(t)
	p.probe("queue", `"command": "cat depth; echo a warning >&2"`)
	p.write("depth", "   1500\r\n")
	p.want(task.OK, "1,500 queued")
	p.pass(4 * time.Hour) // beside which the test's own time is nothing
	p.write("depth", "300")
	p.want(task.OK, "draining 5 a minute")
	p.write("depth", "many\n")
	p.want(task.Down, "want a whole number")

	p.probe("queue", `"path": "jobs.json"`)
	p.write("jobs.json", `[{"id": 7, "tries": 1}]`)
	p.want(task.OK, "1 queued")
	p.pass(time.Hour)
	p.write("jobs.json", `[{"id": 7, "tries": 90}]`)
	p.want(task.Degraded, "stalled 1h")
	p.want(task.Degraded, "stalled 1h")
}

func TestQueueFiles(t *testing.T) {
	p := newProject(t)
	for _, c := range []struct{ name, content, want string }{
		{"q.json", "\uFEFF[1,\r\n{\"a\": [2, 3]}]", "2 queued"},
		{"q.json", "", "0 queued"},
		{"q.txt", "[1] one\r\n\r\n[2] two\r\n[3] three", "3 queued"},
		{"q.jsonl", "[1, 2]\n", "1 queued"},
		{"queue", "[1, 2]\n", "2 queued"},
	} {
		p.probe("queue", `"path": %q`, c.name)
		p.write(c.name, c.content)
		p.want(task.OK, c.want)
	}
	p.probe("queue", `"path": "q.json"`)
	p.write("q.json", "[1,\n2,")
	p.want(task.Down, "not a JSON array")
}

func TestDiskAndMemory(t *testing.T) {
	p := newProject(t)
	for _, kind := range []string{"disk", "memory"} {
		p.probe(kind, `"maxPercent": 100`)
		p.want(task.OK, "% used, want at most 100%")
		p.probe(kind, `"maxPercent": 0.00000001`)
		p.want(task.Degraded, "want at most 0.00000001%")
		p.probe(kind, `"maxPercent": 100`)
		p.want(task.OK, "free")
	}
	p.probe("disk", `"path": "unmounted"`)
	p.want(task.Down, "no such file")
}

func TestHTTP(t *testing.T) {
	p := newProject(t)
	address := testenv.FreeAddress(t)
	handler := func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/broken":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case "/session":
			if _, err := r.Cookie("seen"); err != nil {
				http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
				http.Redirect(w, r, "/session", http.StatusFound)
			}
		case "/away":
			http.Redirect(w, r, "http://"+strings.Replace(address, "127.0.0.1", "localhost", 1), http.StatusFound)
		case "/hung":
			<-r.Context().Done()
		default:
			fmt.Fprint(w, "all well")
		}
	}
	server := serve(t, address, handler)
	p.probe("http", `"url": "http://u:sample-password-2@%s/?key=sample-token-2", "contains": "well"`, address)
	p.want(task.OK, "answered 200")
	server.Close()
	p.want(task.Down, "cannot reach "+address+": connection refused")
	serve(t, address, handler)
	p.want(task.OK, "answered 200")

	for _, c := range []struct {
		path, keys string
		state      task.Health
		words      string
	}{
		{"/broken", "", task.Down, "answered 503, want 2xx"},
		{"/broken", `"status": 503`, task.OK, "503"},
		{"/", `"status": 204`, task.Down, "answered 200, want 204"},
		{"/", `"contains": "ill"`, task.Degraded, `want "ill"`},
		{"/", `"maxLatency": "1ns"`, task.Degraded, "want within"},
		{"/moved", "", task.OK, "200"},
		{"/moved", `"status": 302`, task.OK, "302"},
		{"/session", "", task.OK, "200"},
		{"/away", "", task.Down, "answered 302"},
		{"/hung", `"timeout": "50ms"`, task.Down, "no answer within 50ms"},
	} {
		p.probe("http", `"url": %q, %s`, address+c.path, c.keys)
		p.want(c.state, c.words)
	}
}

func TestCommand(t *testing.T) {
	p := newProject(t)
	p.probe("command", `"command": "cat flag || { echo using $API_TOKEN; exit 3; }"`)
	p.write("flag", "\x1b[32mfine\x1b[0m\n")
	p.want(task.OK, "| fine")
	p.remove("flag")
	p.want(task.Down, "exit status 3, want status 0: using MASKED_")
	p.write("flag", "")
	p.want(task.OK, "exit status 0")
	p.probe("command", `"command": "sleep 600 & wait", "timeout": "100ms"`)
	p.want(task.Down, "no answer within 100ms")
}

func TestTheUsualEleven(t *testing.T) {
	p := newProject(t)
	t.Setenv("PATH", t.TempDir())
	t.Setenv("LLM_ENDPOINT", "")
	t.Setenv("DATABASE_URL", "postgres://"+testenv.FreeAddress(t))
	p.model = func(context.Context) (llm.Info, error) {
		return llm.Info{}, fmt.Errorf("%w; set model.endpoint", llm.ErrUnavailable)
	}
	keys := map[string]string{"model": "model.endpoint", "postgres": `"url"`, "freshness": `"path"`, "queue": `"path"`, "github": "issues.repo", "pm2": `"apps"`, "http": `"url"`}
	all := p.set().RunAll(t.Context())
	for _, got := range all {
		if key := keys[got.Kind]; (got.State == task.Off) != (key != "") || !strings.Contains(got.Detail, key) {
			t.Errorf("%s is %s: %s", got.Name, got.State, got.Detail)
		}
	}
	if len(all) != 11 {
		t.Errorf("got %d probes", len(all))
	}
	p.write(config.FileName, `{"probes": []}`)
	if all := p.set().RunAll(t.Context()); len(all) != 0 {
		t.Errorf("an empty list gave %v", all)
	}
}

// A kind that config accepts and that has no check here would crash its first run.
func TestConfigAcceptsExactlyTheKindsThatHaveACheck(t *testing.T) {
	p := newProject(t)
	p.probe("", `"every": "1m"`)
	want := "one of " + strings.Join(slices.Sorted(maps.Keys(kinds)), ", ")
	_, err := config.Load(p.root)
	if refusal, ok := errors.AsType[*config.Error](err); !ok || refusal.Hint != want {
		t.Errorf("got %v, want a hint of %q", err, want)
	}
}
