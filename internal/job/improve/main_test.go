package improve

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/reply"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type texts = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func idea(pass, search, replace string) string {
	return pass + ": it is plainer\n" + e2e.Block("", search, replace)
}

func says(verdict task.Verdict, reason string) llmtest.Reply {
	return llmtest.Reply{Text: fmt.Sprintf(`{"verdict": %q, "reason": %q, "confidence": 0.9}`, verdict, reason)}
}

func reviewerThat(t testing.TB, dialect llmtest.Dialect, reply llmtest.Reply) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Dialect: dialect, Answer: func(llmtest.Request) llmtest.Reply { return reply }})
}

// pair is the config for an approving reviewer and one that gives a reply.
func pair(t testing.TB, second llmtest.Reply) string {
	return fmt.Sprintf(`"reviewers": [{"api": "anthropic", "endpoint": %q, "name": %q, "key": "sample-key-1"}, {"api": "openai", "endpoint": %q}]`,
		reviewerThat(t, llmtest.Anthropic, says(task.Approve, "it is safe")).URL, llmtest.Model, reviewerThat(t, llmtest.Llama, second).URL)
}

func approving(t testing.TB) string { return pair(t, says(task.Approve, "no objection")) }

// project is a repository with an origin, and a model that has one idea for some of its functions.
type project struct {
	*e2e.Project
	repo *testenv.Project

	mu    sync.Mutex
	asked []string
}

var aboutFunction = regexp.MustCompile(`Improve the function (\S+),`)

func open(t testing.TB, repo *testenv.Project, settings string, ideas texts) *project {
	p := &project{Project: e2e.In(t, repo.Dir), repo: repo}
	p.Save(config.FileName, `{"probes": [], `+settings+`}`)
	p.UseModel(llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
		name := aboutFunction.FindStringSubmatch(r.Prompt)[1]
		p.mu.Lock()
		defer p.mu.Unlock()
		p.asked = append(p.asked, name)
		if ideas[name] == "" {
			return llmtest.Reply{Text: reply.NoChanges}
		}
		return llmtest.Reply{Text: ideas[name]}
	}})
	return p
}

// The small project has two functions that the model can improve, and no gates but those a test gives it.
const small = `exports.double = function (n) {
  return n * 2 * 1;
};

exports.triple = function (n) {
  return n * 3 * 1;
};
`

var (
	oneIdea  = texts{"double": idea("efficiency", "n * 2 * 1", "n * 2")}
	twoIdeas = texts{"double": oneIdea["double"], "triple": idea("efficiency", "n * 3 * 1", "n * 3")}
)

func openSmall(t *testing.T, settings string, ideas, more texts) *project {
	t.Parallel()
	files := texts{"math.js": small}
	maps.Copy(files, more)
	return open(t, testenv.Repository(t, files), settings, ideas)
}

// wasAsked checks which functions the model has been asked about since the last check.
func (p *project) wasAsked(want string) {
	p.T.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if got := strings.Join(p.asked, " "); got != want {
		p.T.Errorf("the model was asked about %q, want %q", got, want)
	}
	p.asked = nil
}

// pushed checks the subjects of the commits that origin has beyond main, oldest first.
func (p *project) pushed(want ...string) {
	p.T.Helper()
	got := testenv.Git(p.T, p.repo.Origin, "log", "--reverse", "--topo-order", "--format=%s", "--branches=optimized/*", "^main")
	if got != strings.Join(want, "\n") {
		p.T.Errorf("origin has the commits\n%s\nwant %q", got, want)
	}
}

func today() string { return branchOn(time.Now()) }

// verdictsOf reads a run's verdicts as --json gives them.
func verdictsOf(t testing.TB, run e2e.Task) []verdict {
	var record gateResult
	for _, step := range run.Steps {
		if step.Name == stepGates {
			must(t, json.Unmarshal(step.Data, &record))
		}
	}
	return record.Verdicts
}

// fate is the gate that rejected a suggestion, or else its outcome.
func (v verdict) fate() string {
	if check := v.stoppedAt(task.Fail); check != nil {
		return check.Name
	}
	return string(v.Outcome)
}

// jobIn is the job without a command line around it.
func jobIn(t testing.TB, dir string, set func(*config.Config)) *Job {
	cfg := config.Default()
	cfg.Root, cfg.StateDir = dir, t.TempDir()
	set(cfg)
	s, err := store.Open(cfg.StateDir)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	g, err := guard.New(cfg, syntax.Verdict)
	must(t, err)
	return New(Deps{Config: cfg, Store: s, Masker: cfg.Masker(), Guard: g, Gates: gate.New(cfg, s), Notify: func(string, string) {}})
}

// gatingOf returns the ideas as suggestions on the project's base, and the gates for them.
func gatingOf(t testing.TB, j *Job, ideas texts) (g gating, all []suggestion) {
	base, err := j.Gates.Tree.Fetch(t.Context())
	must(t, err)
	found, err := j.survey(t.Context(), base.Commit)
	must(t, err)
	for _, at := range found.sites {
		if ideas[at.Name] != "" {
			all = append(all, j.suggestionOf(at.unit(), ideas[at.Name]))
		}
	}
	return gating{Job: j, base: base.Commit, engine: runFor(t, j), tell: func(int, []verdict) {}}, all
}
