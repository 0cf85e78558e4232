package rank

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

func project(t testing.TB, files map[string]string) Source {
	t.Helper()
	source := Source{Dir: t.TempDir(), Paths: slices.Sorted(maps.Keys(files))}
	testenv.Write(t, source.Dir, files)
	return source
}

var shop = map[string]string{
	"README.md":                      "# Shop\nInstall it, then chekout a cart with a coupon.\n",
	"package-lock.json":              `{"name": "applyCoupon"}`,
	".env":                           "COUPON=applyCoupon",
	"logo.bin":                       "\x00applyCoupon",
	"packages/app/src/index.ts":      "export * from './cart';\n",
	"packages/app/src/cart.ts":       "import { lookUp } from './rates.js';\nexport const total = (c) => applyCoupon(lookUp(c));\n",
	"packages/app/src/cart.test.ts":  "test('applyCoupon', () => applyCoupon(applyCoupon()));\n",
	"packages/app/src/rates.ts":      "export const lookUp = () => 1;\n",
	"packages/app/src/[id]/café.tsx": "export default 1;\n",
	"packages/core/src/index.ts":     "export const version = 1;\n",
	"packages/core/src/offers.ts":    "\ufeff// Offers.\r\nexport function applyCoupon(price) {\r\n  return price;\r\n}",
	"packages/core/src/net.ts":       "throw new Error('socket timed out while retrying');\n",
	"packages/core/src/mailer.ts":    "export default 2;\n",
	"jobs/main.py":                   "import sync\n",
	"jobs/sync.py":                   "def merge_rows(rows):\n    return rows\n",
	"jobs/sync.js":                   "function mergeRows(rows) {\n  return rows\n}\n",
}

func TestEachSignFindsItsFile(t *testing.T) {
	source := project(t, shop)
	for _, c := range []struct {
		issue Text
		first string
		line  int
	}{
		{Text{"applyCoupon rounds down", ""}, "packages/core/src/offers.ts", 2},
		{Text{"It retries for ever", "The log says: Socket timed out"}, "packages/core/src/net.ts", 1},
		{Text{"The mailer is silent", ""}, "packages/core/src/mailer.ts", 0},
		{Text{"Typo in the docs: chekout", ""}, "README.md", 2},
		{Text{"merge rows", "```python\nprint(1)\n```"}, "jobs/sync.py", 1},
		{Text{"merge rows", "```ts\nprint(1)\n```"}, "jobs/sync.js", 1},
		{Text{"Crash", "TypeError\r\n    at x (/srv/node_modules/express/lib/index.js:9:1)\r\n    at f (/srv/shop/packages/core/src/index.ts:41:7)\r\n    at g (/srv/shop/packages/app/src/cart.ts:2:1)"}, "packages/core/src/index.ts", 41},
		{Text{"Crash", `at f (C:\shop\packages\app\src\[id]\café.tsx:7:1)`}, "packages/app/src/[id]/café.tsx", 7},
		{Text{"Crash", "at f (file:///srv/packages/core/dist/index.js:90:1)"}, "packages/core/src/index.ts", 0},
		{Text{"Crash", `Traceback (most recent call last): File "/srv/jobs/main.py", line 3 File "/srv/jobs/sync.py", line 12`}, "jobs/sync.py", 12},
		{Text{"Wrong", "https://example.com/o/r/blob/main/packages/app/src/rates.ts#L5"}, "packages/app/src/rates.ts", 5},
	} {
		ranked := Files(t.Context(), c.issue, source)
		if len(ranked) == 0 || ranked[0].Path != c.first || c.line > 0 && !slices.Contains(ranked[0].Lines, c.line) || slices.Contains(ranked[0].Lines, 90) {
			t.Errorf("%q: got %+v, want %s:%d first", c.issue, ranked, c.first, c.line)
		}
	}
}

func TestANamedFileBringsWhatItImports(t *testing.T) {
	ranked := Files(t.Context(), Text{Body: "at cart.ts:2:1"}, project(t, shop))
	if !slices.ContainsFunc(ranked[:3], func(r Ranked) bool { return r.Path == "packages/app/src/rates.ts" }) {
		t.Errorf("got %+v", ranked)
	}
}

func TestALargeFileComesWithWhereToRead(t *testing.T) {
	padding := strings.Repeat("const price = 1;\n", 3000)
	ranked := Files(t.Context(), Text{Title: "`roundPrice` drops cents"}, project(t, map[string]string{
		"big.js": padding + "function roundPrice(cents) {}\n" + padding, "small.js": "const price = 2;\n",
	}))
	if got := ranked[0]; !slices.Equal(got.Lines, []int{3001}) || !slices.Contains(got.Terms[:3], "roundPrice") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsNotSourceIsNeverOffered(t *testing.T) {
	source := project(t, shop)
	if err := os.Symlink(".env", filepath.Join(source.Dir, "link.js")); err != nil {
		t.Fatal(err)
	}
	source.Paths = append(source.Paths, "link.js", "gone.js", "jobs")
	for _, r := range Files(t.Context(), Text{"applyCoupon", "see .env, link.js, gone.js, jobs, logo.bin and package-lock.json"}, source) {
		if slices.Contains([]string{".env", "jobs", "link.js", "gone.js", "logo.bin", "package-lock.json"}, r.Path) {
			t.Errorf("offered %s", r.Path)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if got := slices.Concat(Files(t.Context(), Text{}, source), Files(t.Context(), Text{Title: "cart"}, Source{}), Files(ended, Text{Title: "cart"}, source)); len(got) > 0 {
		t.Errorf("got %+v from nothing", got)
	}
}

func TestFillerAndATemplatesCommentsFindNothing(t *testing.T) {
	const filler = "Hello, this does not work as it should. Could you please fix the problem? Thanks. "
	source := project(t, map[string]string{"a.js": filler + "coupon"})
	if got := Files(t.Context(), Text{Body: filler + "<!-- coupon\n-->" + strings.Repeat("<!-- #1 <img #1 ", 20_000)}, source); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

// Whatever else an issue says, the ranking is in order and repeatable, and a frame at the top of it is read.
func FuzzAnyIssue(f *testing.F) {
	source := project(f, shop)
	f.Add("_a __b_ A_ HTTPServer2x \xff\xfe 日本語", "```\n`a.b:99999999999999999999` ../../x.js:0 /.js [.a")
	f.Add("applyCoupon <!-- a -->", "Traceback (most recent call last):\r\n File \"jobs/sync.py\", line 2\n at cart.ts:99999999999999999999")
	f.Fuzz(func(t *testing.T, title, body string) {
		issue := Text{"at f (/srv/packages/core/src/mailer.ts:77:1)\n" + title, body}
		ranked, found := Files(t.Context(), issue, source), false
		for i, r := range ranked {
			if !(r.Score > 0) || math.IsInf(r.Score, 0) || i > 0 && r.Score > ranked[i-1].Score || shop[r.Path] == "" || !searchable(r.Path) ||
				slices.ContainsFunc(r.Lines, func(line int) bool { return line < 1 || line > math.MaxInt32 }) {
				t.Errorf("got %+v", r)
			}
			found = found || r.Path == "packages/core/src/mailer.ts" && slices.Contains(r.Lines, 77)
		}
		if again := Files(t.Context(), issue, source); !found || !reflect.DeepEqual(ranked, again) {
			t.Errorf("got %+v, then %+v", ranked, again)
		}
	})
}

// BenchmarkThirtyThousandFiles ranks ESLint's rules, copied until there are that many.
func BenchmarkThirtyThousandFiles(b *testing.B) {
	rules, _ := filepath.Glob(filepath.Join(testenv.NodeModules(b), "eslint", "lib", "rules", "*.js"))
	files, size := map[string]string{}, 0
	for i := range 30000 {
		rule := rules[i%len(rules)]
		name := fmt.Sprintf("packages/p%d/src/%s", i/len(rules), filepath.Base(rule))
		files[name] = testenv.Read(b, "", rule)
		size += len(files[name])
	}
	source := project(b, files)
	issue := Text{"no-unused-vars reports a rest sibling", "With `ignoreRestSiblings` set, a destructured parameter of an arrow function is still " +
		"reported as assigned a value but never used.\n    at checkNode (/app/packages/p3/src/no-unused-vars.js:212:9)"}
	b.SetBytes(int64(size))
	for b.Loop() {
		if first := Files(b.Context(), issue, source)[0].Path; first != "packages/p3/src/no-unused-vars.js" {
			b.Fatal(first)
		}
	}
}

func TestFunctionsComeBeforeProseAndWithWhatTheyCall(t *testing.T) {
	filler := strings.Repeat("\nfunc other() int {\n\treturn 1\n}\n", 40)
	source := project(t, map[string]string{
		"README.md":          strings.Repeat("NewRange reads a range such as 1 - 2, or reports an improper range.\n", 5),
		"locale/fr/range.po": "msgid \"improper range\"\n",
		"range.go":           "package r\n\n// NewRange reads a range.\nfunc NewRange(s string) error {\n\treturn check(tidy(s))\n}\n" + filler + "\nfunc tidy(s string) string {\n\treturn s[1:]\n}\n",
	})
	issue := Text{"NewRange says: improper range", "It does for `1 - 2`."}
	ranked := Files(t.Context(), issue, source)
	blocks := Blocks(issue, source.Dir, ranked, 1000)
	if ranked[0].Path != "range.go" || len(blocks) != 2 || blocks[0].To != 6 || blocks[1].To != 170 {
		t.Errorf("the files are %+v, and the functions %+v", ranked, blocks)
	}
}
