package gate

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

const themeLayout = "<html><head>{{ content_for_header }}</head><body>{{ content_for_layout }}</body></html>\n"

func TestThemesAreDetected(t *testing.T) {
	for files, want := range map[string]string{
		"layout/theme.liquid package.json":                "npm run lint; mechanic-theme-check",
		".theme-check.yml dist/layout/theme.liquid":       "mechanic-theme-check",
		"shop/layout/theme.liquid":                        "(in shop) mechanic-theme-check",
		"test/fixtures/layout/theme.liquid _a/b.liquid":   "",
		"../other/layout/theme.liquid mylayout/theme.liq": "",
	} {
		blobs := map[string]string{}
		for name := range strings.FieldsSeq(files) {
			blobs[name] = "id"
		}
		read := func(name string) []byte {
			return map[bool][]byte{true: []byte(`{"scripts": {"lint": "eslint ."}}`)}[name == "package.json" && blobs[name] != ""]
		}
		if got := describe(planFor(config.Gates{}, blobs, read).Gates[Lint]); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func TestThemeCheckBlamesOnlyNewOffenses(t *testing.T) {
	const cart, unused = "sections/cart.liquid", "{% assign old = 1 %}\n"
	p := testenv.Repository(t, map[string]string{
		"layout/theme.liquid": themeLayout, cart: unused, ".theme-check.yml": "UndefinedObject:\n  enabled: false\n",
	})
	f := open(t, p.Dir, config.Gates{Lint: "true"})
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	want(t, f.judge(Lint, nil), task.Skip, "run `mechanic tools install`")

	testenv.UseTools(t)
	want(t, f.judge(Lint, map[string]string{cart: "{{ undefined_but_allowed }}\n" + unused}), task.Pass, "the base has 1")
	want(t, f.judge(Lint, map[string]string{cart: unused + "{% assign fresh = 1 %}\n"}), task.Fail,
		"sections/cart.liquid:2:1: theme-check warning UnusedAssign: The variable 'fresh'")
}

func TestThemeCheckContactsNothingWithTheSandboxOff(t *testing.T) {
	assets := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("it asked for %s", r.URL) }))
	defer assets.Close()
	p := testenv.Repository(t, map[string]string{
		".theme-check.yml":    "extends: theme-check:nothing\nAssetSizeCSS:\n  enabled: true\nUnknownFilter:\n  enabled: true\n",
		"layout/theme.liquid": `<link rel="stylesheet" href="` + assets.URL + `/a.css">{{ 1 | money }}{{ 1 | monney }}`,
	})
	testenv.UseTools(t)
	// It can tell the two filters apart only with Shopify's docs, which it must not have downloaded.
	lint := open(t, p.Dir, config.Gates{Sandbox: "off"}).baseline()[1]
	if want(t, lint, task.Fail, "'monney'"); !strings.Contains(lint.Output, "theme-check: 1 offenses") {
		t.Errorf("got %s", lint.Output)
	}
}
