package config

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/testenv"
)

// project writes files into a scratch project. The user's folder is its "user".
func project(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	testenv.Write(t, root, files)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(root, "user"))
	t.Setenv("MECHANIC_STATE_DIR", t.TempDir())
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
