package probe

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func rateLimit(remaining int32) string {
	return fmt.Sprintf(`{"resources": {"core": {"limit": 5000, "remaining": %d, "reset": 1800000000}}}`, remaining)
}

func TestGitHub(t *testing.T) {
	p := newProject(t)
	var remaining atomic.Int32
	remaining.Store(4870)
	own := serve(t, "127.0.0.1:0", func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer sample-token-3" {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"message": "Bad credentials %s"}`, got)
			return
		}
		fmt.Fprint(w, rateLimit(remaining.Load()))
	})
	other := serve(t, "127.0.0.1:0", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.URL.Path != "/rate_limit" {
			t.Errorf("another server got %s with %v", r.URL, r.Header)
		}
		fmt.Fprint(w, rateLimit(4000))
	})
	configure := func(keys string) {
		p.write(config.FileName, fmt.Sprintf(`{"issues": {"api": %q}, "probes": [{"name": "it", "kind": "github", %s}]}`, own.URL, keys))
	}

	configure("")
	t.Setenv("GITHUB_TOKEN", "sample-token-3")
	p.want(task.OK, "4,870 | 4,870 of 5,000 requests left")
	remaining.Store(12)
	p.want(task.Degraded, "want at least 500")
	t.Setenv("GITHUB_TOKEN", "sample-token-4")
	p.want(task.Down, "401")
	t.Setenv("GITHUB_TOKEN", "sample-token-3")
	configure(`"minRemaining": 10`)
	p.want(task.OK, "want at least 10")

	configure(fmt.Sprintf(`"url": "%s/rate_limit"`, other.URL))
	p.want(task.OK, "without a token")
	configure(fmt.Sprintf(`"url": "http://%s/?key=sample-token-5"`, testenv.FreeAddress(t)))
	p.want(task.Down, "connection refused")
	configure(`"url": "${SAMPLE_UNSET}"`)
	p.want(task.Off, "SAMPLE_UNSET is not set")

	p.write(config.FileName, fmt.Sprintf(`{"issues": {"api": %q}}`, own.URL))
	if got := p.set().RunAll(t.Context())[6]; got.Name != "github" || got.Short != "12" {
		t.Errorf("issues.api should switch on the usual probe: %+v", got)
	}
}
