package config

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
)

// project writes files into a scratch project. The user's folder is its "user".
func project(t testing.TB, files map[string]string) string {
	root := t.TempDir()
	testenv.Write(t, root, files)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(root, "user"))
	t.Setenv("MECHANIC_STATE_DIR", t.TempDir())
	t.Setenv("MECHANIC_TRUST", "1")
	for _, name := range []string{"LLM_ENDPOINT", "LLM_MODEL", "LLM_API_KEY"} {
		t.Setenv(name, "")
	}
	return root
}

func loaded(t *testing.T, root string) *Config {
	t.Helper()
	c, err := Load(root)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestLaterLayersWinAndSayWhereTheyAre(t *testing.T) {
	root := project(t, map[string]string{
		"user/mechanic/config.json": `{"repair": {"auto": true, "maxAttempts": 3, "maxFixesPerRun": 3}, "protected": ["a", "b"]}`,
		"org.json":                  `{"repair": {"maxAttempts": 4, "maxFixesPerRun": 4, "interval": "1d"}}`,
		FileName:                    "\uFEFF{\r\n// ours\r\n\"extends\": \"org.json\", \"protected\": [\"c\",], \"repair\": {\"maxFixesPerRun\": 5}, \"model\": {\"name\": \"p\"},} // end",
	})
	t.Setenv("LLM_MODEL", "from-env")
	if err := Set(root, "repair.verify", "true"); err != nil {
		t.Fatal(err)
	}
	c := loaded(t, root)
	for key, want := range map[string]string{
		"repair.auto": "true config.json", "repair.maxAttempts": "4 org.json", "repair.interval": `"24h" org.json`, "repair.maxFixesPerRun": "5 " + FileName,
		"protected": `["c"] ` + FileName, "repair.verify": `"true" config set`, "model.name": `"from-env" LLM_MODEL`, "repair.fileCooldown": `"6h" default`,
		"issues.model.name": `"from-env" as model`,
	} {
		found, err := c.Get(key)
		if err != nil || string(found[0].Value)+" "+filepath.Base(found[0].Layer) != want {
			t.Errorf("%s is %s, %v; want %s", key, found, err, want)
		}
	}
	if err := Set(root, "repair.interval", "soon"); err == nil || loaded(t, root).Repair.Interval.Duration != 24*time.Hour {
		t.Errorf("a bad value was stored: %v", err)
	}
	if err := Set(root, "repair.verify", "null"); err != nil || loaded(t, root).Repair.Verify != "" {
		t.Errorf("the override stays: %v", err)
	}
}

func TestAnExtendsThatWouldBeIgnoredIsAnError(t *testing.T) {
	root := project(t, map[string]string{FileName: `{"extends": "team.json"}`, "team.json": `{"extends": "org.json"}`, "org.json": "{}"})
	if _, err := Load(root); err == nil || !strings.Contains(err.Error(), "team.json:1:13: extends") {
		t.Error(err)
	}
	if err := Set(project(t, nil), "extends", "org.json"); err == nil {
		t.Error("it was stored")
	}
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	node := func(id, more string) string { return `{"id": "` + id + `", "owns": ["x"], ` + more + `}` }
	for text, want := range map[string]string{
		"{\n  \"repair\": {\"autoo\": true}}":                     `:2:14: repair.autoo: unknown key; did you mean "auto"?`,
		`{"repair": {"interval": 10}}`:                            `:1:25: repair.interval: must be a length of time`,
		`{"repair": {"maxAttempts": 0}}`:                          `repair.maxAttempts: must be 1 or more`,
		`{"protected": "core.js"}`:                                `protected: must be a list`,
		"{\n\"model\": {\"name\" \"x\"}}":                         `:2:18: not valid JSON`,
		`{"model": {}, "model": {}}`:                              `model: set twice`,
		`{"improve": {"at": "10pm"}}`:                             `not a time of day`,
		`{"extends": "gone.json"}`:                                `extends: cannot read`,
		`{"probes": [{"name": "a", "kind": "htp"}]}`:              `did you mean "http"?`,
		`{"probes": [{"name": "a", "kind": "disk", "url": "x"}]}`: `probes[0].url: is not a key of a disk probe`,
		`{"nodes": [` + node("a", `"consumes": "s"`) + `,` + node("a", `"consumes": "s"`) + `]}`:                                     `nodes[1].id: "a" is already the id of nodes[0]`,
		`{"nodes": [` + node("a", `"consumes": "s", "produces": "./t"`) + `,` + node("b", `"consumes": "t", "produces": "s"`) + `]}`: `cycle: a → b → a`,
		`{"nodes": [` + node("a", `"consumes": "s", "producer": "make"`) + `]}`:                                                      `needs "produces"`,
		`{"probes": [{"name": "a"}]}`:         `probes[0]: needs a "kind"`,
		"\n[]":                                ":2:1: the settings must be an object",
		`{"extends": "."}`:                    `:1:13: extends: cannot read`,
		`{"repair": {"settle": "1h2d"}}`:      `not a length of time`,
		`{"repair": {"settle": "300000d"}}`:   `not a length of time`,
		`{"model": {"key": "${KEY:-none}"}}`:  `model.key: a variable is written`,
		`{"model": {"endpoint": "$LLM_URL"}}`: `model.endpoint: a variable is written`,
		`{"probes": [{"name": "a", "kind": "queue", "path": "q", "command": "true"}]}`: `probes[0].path: cannot go with "command"`,
		"\xff\xfe{\x00}\x00": "UTF-16",
	} {
		if _, err := Load(project(t, map[string]string{FileName: text})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestDotenvFillsWhatIsUnsetAndNeverNamesARemoteServer(t *testing.T) {
	for endpoint, used := range map[string]bool{
		"localhost:1234": true, "http://192.168.1.9:8080/v1": true, "studio.local": true, "[::1]:80": true,
		"https://api.example.com/v1": false, "8.8.8.8": false, "http://134744072": false, "http://localhost@example.com": false,
	} {
		c := loaded(t, project(t, map[string]string{".env": "LLM_ENDPOINT=" + endpoint + "\nLLM_API_KEY=k\nLLM_MODEL=theirs", FileName: `{"model": {"name": "ours"}}`}))
		if (c.Model.Endpoint.Value == endpoint) != used || (c.Model.Key.Value == "k") != used || c.Model.Name != "ours" || (len(c.Notes) == 0) != used {
			t.Errorf("%s: %+v", endpoint, c.Model)
		}
	}
}

func TestVariablesAndInheritedModels(t *testing.T) {
	c := loaded(t, project(t, map[string]string{".env": "HOST=db", FileName: `{
		"model": {"endpoint": "localhost:1", "key": "pa$$"}, "improve": {"model": {"name": "big"}},
		"reviewers": [{"api": "anthropic", "name": "r"}],
		"probes": [{"name": "a", "kind": "http", "url": "http://${HOST}/x"}, {"name": "b", "kind": "http", "url": "${NOT_SET_ANYWHERE}/x"}]}`}))
	if c.Probes[0].URL.Value != "http://db/x" || c.Probes[1].URL.Value != "" || c.Probes[1].URL.Unset != "NOT_SET_ANYWHERE" {
		t.Errorf("%+v", c.Probes)
	}
	if m := c.Improve.Model; m.Name != "big" || m.Endpoint.Value != "localhost:1" || m.Key.Value != "pa$$" {
		t.Errorf("%+v", m)
	}
	if r := c.Reviewers[0]; r.Key.Value != "" || r.Endpoint.Value != "" || r.Timeout.Duration != 2*time.Minute {
		t.Errorf("another service was given the main model's settings: %+v", r)
	}
}

func TestReviewersMustDiffer(t *testing.T) {
	for pair, same := range map[string]bool{
		`{"api": "anthropic", "name": "a"}, {"api": "anthropic", "name": "a", "temperature": 1}`:               true,
		`{"endpoint": "localhost:1", "name": "a"}, {"endpoint": "http://127.0.0.1:1/v1/", "name": "a:latest"}`: true,
		`{"endpoint": "localhost:1"}, {"endpoint": "localhost:1", "name": "default"}`:                          true,
		`{"name": "a", "command": ["ask"]}, {"name": "a", "command": ["ask"]}`:                                 true,
		`{"name": "a", "command": ["ask"]}, {"name": "b", "command": ["ask"]}`:                                 false,
		`{}, {"name": "main"}`:  true,
		`{}, {"name": "other"}`: false,
		`{"api": "anthropic", "name": "a"}, {"api": "anthropic", "name": "b"}`: false,
		`{"endpoint": "localhost:1"}, {"endpoint": "localhost:2"}`:             false,
		`{"endpoint": "${NOT_SET_ONE}"}, {"endpoint": "${NOT_SET_TWO}"}`:       false,
		`{"command": ["ask", "a"]}, {"command": ["ask", "b"]}`:                 false,
	} {
		_, err := Load(project(t, map[string]string{FileName: `{"model": {"name": "main"},` + "\n" + `"reviewers": [` + pair + `]}`}))
		if wrong, ok := errors.AsType[*Error](err); ok != same || ok && (wrong.At != "reviewers[1]" || wrong.Place.Line != 2 || wrong.Hint == "") {
			t.Errorf("%s: %v", pair, err)
		}
	}
}

func TestAModelInheritsOnlyFromItsOwnServer(t *testing.T) {
	with := func(main, other string) Model {
		return loaded(t, project(t, map[string]string{FileName: `{"model": ` + main + `, "improve": {"model": ` + other + `}}`})).Improve.Model
	}
	if m := with(`{"timeout": "9m", "temperature": 1}`, `{"name": "big", "temperature": 0}`); m.Timeout != minutes(9) || m.Temperature != 0 {
		t.Errorf("%+v", m)
	}
	for _, main := range []string{`{"api": "anthropic", "name": "hosted", "key": "sample-key-1"}`, `{"name": "hosted", "command": ["ask"]}`} {
		if m := with(main, `{"api": "ollama"}`); m.Command != nil || m.Key.Value != "" || m.Name != "" {
			t.Errorf("a local model was given %+v", m)
		}
	}
}

func TestALaterEndpointWinsOverACommand(t *testing.T) {
	root := project(t, map[string]string{"user/mechanic/config.json": `{"model": {"command": ["ask"]}}`, ".env": "LLM_ENDPOINT=localhost:1"})
	if m := loaded(t, root).Model; m.Command == nil || m.Endpoint.Raw != "" {
		t.Errorf(".env changed the server: %+v", m)
	}
	testenv.Write(t, root, map[string]string{FileName: `{"model": {"endpoint": "localhost:3"}}`})
	if m := loaded(t, root).Model; m.Command != nil {
		t.Errorf("the project lost: %+v", m)
	}
	testenv.Write(t, root, map[string]string{FileName: `{}`})
	t.Setenv("LLM_ENDPOINT", "localhost:4")
	if m := loaded(t, root).Model; m.Command != nil {
		t.Errorf("the environment lost: %+v", m)
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	root := project(t, nil)
	testenv.Write(t, root, map[string]string{FileName: `{"protected": ["` + root + `/core.js"], "repair": {"roots": ["` + root + `/src"], "interval": "1d12h", "logs": ["./", "a.log"]}}`})
	if c := loaded(t, root); !slices.Contains(c.Protected, "/core.js") || c.Repair.Roots[0] != "src" || c.Repair.Interval != minutes(36*60) ||
		!slices.Equal(c.Repair.Logs, []string{"*.log", "a.log"}) {
		t.Errorf("%v and %+v", c.Protected, c.Repair)
	}
}

func TestOverridesSetAtOnceAllStayAndLeaveNoTrace(t *testing.T) {
	root := project(t, nil)
	keys := []string{"repair.verify", "gates.setup", "gates.types", "gates.lint", "gates.test", "gates.format", "issues.model.name", "theme"}
	for _, value := range []string{"x", "null"} {
		var setting sync.WaitGroup
		for _, key := range keys {
			setting.Go(func() {
				if err := Set(root, key, value); err != nil {
					t.Error(err)
				}
			})
		}
		setting.Wait()
		c := loaded(t, root)
		for _, key := range append(keys, "repair", "issues.model") {
			if c.Sets(key) != (value == "x") {
				t.Errorf("after %s, %s is set: %t", value, key, c.Sets(key))
			}
		}
	}
}

// Any file loads, or is refused with its place; and what loads can be shown and sent to another machine.
func FuzzLoad(f *testing.F) {
	f.Add(testenv.Read(f, testenv.Root(), FileName))
	f.Add("\uFEFF{\r\n// a\r\n" + `"reviewers": [{"command": ["./a"]}, {"endpoint": "${A}:1/v1"}], "improve": {"at": "1:05", "model": {"name": null}},}`)
	f.Add(`{"issues": {"every": "1.5d", "labels": ["\u00e9"]}, "gates": {"env": []}, "notify": {"email": {"smtp": "smtp://a:b@c", "from": "a", "to": ["b"]}}}`)
	root := project(f, nil)
	none, _ := parseLayer("", overridesName, []byte("{}"))
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := parseLayer("", FileName, []byte(text)); err == nil {
			if path, _ := l.extends(); path != "" {
				return // It could name any file on this machine.
			}
		}
		if err := os.WriteFile(filepath.Join(root, FileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := load(root, none, os.Getenv)
		if err != nil {
			if wrong, ok := errors.AsType[*Error](err); !ok || wrong.Place.Source != FileName || wrong.Text == "" {
				t.Fatalf("refused with no place: %v", err)
			}
			return
		}
		portable, err := parseLayer("", overridesName, c.Portable())
		if err == nil {
			_, err = load(root, portable, os.Getenv)
		}
		if _, getErr := c.Get(""); err != nil || getErr != nil {
			t.Fatal(err, getErr)
		}
	})
}

func TestWhatGetShowsCanBeSet(t *testing.T) {
	root := project(t, map[string]string{FileName: testenv.Read(t, testenv.Root(), FileName)})
	settings, _ := loaded(t, root).Get("")
	for _, s := range settings {
		if err := Set(root, s.Key, string(s.Value)); err != nil {
			t.Errorf("%s: %v", s.Key, err)
		}
	}
}
