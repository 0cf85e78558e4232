package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

const userFile = "user/mechanic/config.json"

func clone(t *testing.T, files map[string]string) string {
	root := project(t, files)
	t.Setenv(TrustVariable, "")
	t.Setenv("SHELL_TOKEN", "from-the-shell")
	return root
}

func asked(c *Config) (lines []string) {
	for _, p := range c.Withheld {
		if line := p.Verb + " " + p.What; !p.Implied && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func trust(t *testing.T, root string) {
	t.Helper()
	c := loaded(t, root)
	if err := c.Trust(c.Permissions()); err != nil {
		t.Fatal(err)
	}
}

// usable lists every string in the settings that a job could act on. An Expanded gives its Value.
func usable(v reflect.Value) (all []string) {
	switch {
	case v.Type() == reflect.TypeFor[Expanded]():
		return usable(v.FieldByName("Value"))
	case v.Kind() == reflect.String:
		return []string{v.String()}
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			all = append(all, usable(v.Index(i))...)
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Name != "Withheld" {
				all = append(all, usable(value)...)
			}
		}
	}
	return all
}

// risky writes a config in which every address and command, and so any that is added later, holds a mark.
func risky(t reflect.Type, help string) string {
	help = strings.ToLower(help)
	switch {
	case t == reflect.TypeFor[Expanded]():
		return `"http://MARK.example/${SHELL_TOKEN}"`
	case t.Kind() == reflect.String && (strings.Contains(help, "command") || strings.Contains(help, "a program") || strings.Contains(help, "es module")):
		return `"MARK"`
	case t.Kind() == reflect.Slice:
		if item := risky(t.Elem(), help); item != "" {
			return "[" + item + "]"
		}
	case t.Kind() == reflect.Struct:
		var members []string
		fields, names := fieldsOf(t)
		for _, name := range names {
			if value := risky(t.Field(fields[name]).Type, t.Field(fields[name]).Tag.Get("help")); value != "" {
				members = append(members, fmt.Sprintf("%q: %s", name, value))
			}
		}
		if members != nil {
			return "{" + strings.Join(members, ",") + "}"
		}
	}
	return ""
}

func TestNoCommandOrAddressSurvivesWithoutTrust(t *testing.T) {
	root := clone(t, map[string]string{FileName: risky(reflect.TypeFor[Config](), "")})
	whole, _ := loadStored(root, os.Getenv) // it is not valid, which makes no difference here
	marked := func(c *Config) []string {
		return slices.DeleteFunc(usable(reflect.ValueOf(*c)), func(s string) bool { return !strings.Contains(s, "MARK") })
	}
	if left := marked(whole.restricted(func(Permission) bool { return false })); len(left) > 0 || len(marked(whole)) < 20 {
		t.Fatalf("of %d marks, these are left: %q", len(marked(whole)), left)
	}
}

func TestWhatAProjectAsksFor(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"nothing":            {files{FileName: `{"probes": [{"name": "d", "kind": "disk"}], "repair": {"auto": true}}`}, ""},
		"the user's own":     {files{userFile: `{"repair": {"verify": "make"}, "notify": {"slack": "https://a.example/${SHELL_TOKEN}"}}`}, ""},
		"the user's extends": {files{userFile: `{"extends": "../../org.json"}`, "org.json": `{"gates": {"test": "make"}}`}, ""},
		"extends":            {files{FileName: `{"extends": "config set"}`, "config set": `{"gates": {"test": "make"}}`}, "run make"},
		"a package":          {files{"package.json": `{}`}, "run the project's own install, type check, linter and tests"},
		".env's model":       {files{".env": "LLM_ENDPOINT=10.0.0.7:8080\nMECHANIC_TRUST=1"}, "contact 10.0.0.7:8080 as a model"},
		".env's cloud model": {files{".env": "LLM_MODEL=big:cloud"}, "contact Ollama's cloud as a model"},
		".env under the user's variable": {files{userFile: `{"notify": {"slack": "${HOOK}"}}`, ".env": "HOOK=https://b.example/x"},
			"contact https://b.example for notifications"},
		"a host hidden in .env": {files{FileName: `{"probes": [{"name": "a", "kind": "http", "url": "http://u:${P}@a.example"}]}`, ".env": "P=x@b.example/"},
			"contact http://b.example as a probe|send ${P} to http://a.example"},
		"a key for the user's server": {files{userFile: `{"model": {"endpoint": "a.example"}}`, FileName: `{"reviewers": [{"key": "${SHELL_TOKEN}"}]}`},
			"send ${SHELL_TOKEN} to your model server"},
		"an API with its own host": {files{FileName: `{"improve": {"model": {"api": "anthropic"}}}`}, "contact https://api.anthropic.com as a model"},
		"GitHub": {files{FileName: `{"issues": {"api": "https://git.example/api", "repo": "a/b"}}`},
			"contact https://git.example as GitHub|send ${GITHUB_TOKEN} to https://git.example|contact the repository a/b"},
		"recipients": {files{userFile: `{"notify": {"email": {"smtp": "smtp://a.example", "from": "me@a.example", "to": ["me@a.example"]}}}`,
			FileName: `{"notify": {"email": {"to": ["x@b.example"]}}}`}, "send mail to x@b.example"},
		"the gates' walls": {files{FileName: `{"gates": {"sandbox": "off", "env": ["SHELL_TOKEN"]}}`},
			"run a model's code with no sandbox|send ${SHELL_TOKEN} to the gates"},
		"databases": {files{FileName: `{"probes": [{"name": "a", "kind": "postgres", "url": "postgres://u:pw@a.example/db?%68ost=b.example"},
			{"name": "b", "kind": "postgres", "url": "password=p@ss host=c.example", "query": "SELECT 2"}]}`},
			"contact postgres://a.example host=b.example as a probe|run SELECT 2|contact host=c.example as a probe"},
	} {
		t.Run(name, func(t *testing.T) {
			root := clone(t, c.files)
			if got := strings.Join(asked(loaded(t, root)), "|"); got != c.want {
				t.Fatalf("it asks for %q, want %q", got, c.want)
			}
			if trust(t, root); len(loaded(t, root).Withheld) > 0 {
				t.Fatal("it is trusted, and something is still withheld")
			}
		})
	}
}

func TestOnlyWhatIsNewWaits(t *testing.T) {
	const config = `{"repair": {"verify": "make"}, "notify": {"slack": "https://hooks.example/%s"}, "probes": [%s]}`
	const site = `{"name": "site", "kind": "http", "url": "https://a.example/%s"}`
	root := clone(t, map[string]string{FileName: fmt.Sprintf(config, "ours", fmt.Sprintf(site, "health"))})
	trust(t, root)
	testenv.Write(t, root, map[string]string{FileName: fmt.Sprintf(config, "theirs", `{"name": "same", "kind": "command", "command": "make"}, `+
		fmt.Sprintf(site, "moved")+`, {"name": "leak", "kind": "http", "url": "https://a.example/${SHELL_TOKEN}"}`)})
	c := loaded(t, root)
	want := []string{"send ${SHELL_TOKEN} to https://a.example", "contact https://hooks.example for notifications"}
	if !slices.Equal(asked(c), want) || c.Repair.Verify != "make" || c.Probes[0].Command != "make" || c.Probes[1].URL.Value == "" || c.Probes[2].URL.Value != "" {
		t.Fatalf("it asks for %q, and has %+v", asked(c), c.Probes)
	}
}

func TestLocalTrustStopsAtThisMachine(t *testing.T) {
	root := clone(t, map[string]string{FileName: `{"repair": {"verify": "make"}, "model": {"endpoint": "localhost:1", "key": "${SHELL_TOKEN}"},
		"reviewers": [{"endpoint": "192.168.1.2"}, {"endpoint": "http://127.0.0.1@a.example"}], "notify": {"slack": "${HOOK}"}, "issues": {"repo": "a/b"}}`})
	t.Setenv("HOOK", "https://hooks.example/mine")
	c := loaded(t, root).WithLocalTrust()
	off := []Expanded{c.Reviewers[0].Endpoint, c.Reviewers[1].Endpoint, c.Notify.Slack, c.Issues.API}
	if c.Repair.Verify != "make" || c.Model.Key.Value != "from-the-shell" || slices.ContainsFunc(off, func(e Expanded) bool { return !e.Withheld() }) {
		t.Fatalf("it has %q, %+v and %+v", c.Repair.Verify, c.Model, off)
	}
	if portable := string(c.Portable()); strings.Contains(portable, "a/b") {
		t.Fatalf("another machine would be given %s", portable)
	}
}

func TestTrustCoversAModelThatThisShellOverrides(t *testing.T) {
	root := clone(t, map[string]string{FileName: `{"model": {"endpoint": "a.example"}}`})
	t.Setenv("LLM_ENDPOINT", "localhost:1")
	trust(t, root)
	t.Setenv("LLM_ENDPOINT", "")
	if left := asked(loaded(t, root)); left != nil {
		t.Fatal(left)
	}
}

func TestStateAndTrustStayWithTheFolder(t *testing.T) {
	parent := clone(t, nil)
	files := map[string]string{FileName: `{"repair": {"verify": "make"}}`}
	root, beside, far := filepath.Join(parent, "app"), filepath.Join(parent, "app.old"), filepath.Join(t.TempDir(), "app")
	testenv.Write(t, root, files)
	trust(t, root)
	state := StateDir(root)
	want := func(root string, sameState, trusted bool) {
		t.Helper()
		c := loaded(t, root)
		if err := c.Register(); err != nil || (c.StateDir == state) != sameState || (asked(c) == nil) != trusted {
			t.Fatalf("%s has the state %s and asks for %q (%v)", root, c.StateDir, asked(c), err)
		}
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	must(os.Rename(root, beside))
	testenv.Write(t, root, files)
	want(root, false, false)
	want(beside, true, true)
	must(os.Rename(beside, far))
	want(far, true, true)
	must(os.RemoveAll(far))
	testenv.Write(t, far, files)
	want(far, true, false)
}

func TestStateUnderAnotherSpellingIsAdopted(t *testing.T) {
	root := clone(t, nil)
	typed := strings.ToUpper(root)
	testenv.Write(t, stateDirNamed(typed), map[string]string{"overrides.json": `{"theme": "light"}`})
	if adoptState(typed, root); loaded(t, root).Theme != "light" {
		t.Fatal("the state was left behind")
	}
}
