package lookup

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
)

func projectOf(t *testing.T, files map[string]string) *Project {
	root, paths := t.TempDir(), slices.Sorted(maps.Keys(files))
	testenv.Write(t, root, files)
	return &Project{Roots: []string{root, "/home/dev/shop"}, Files: func() []string { return paths }, Read: func(path string) []byte {
		if content, ok := files[path]; ok {
			return []byte(content)
		}
		return nil
	}}
}

func (p *Project) textOf(excerpts []prompt.Excerpt) (text string) {
	for _, e := range excerpts {
		s := p.open(e.Path).index()
		e.To = min(e.To, len(s.lines))
		text += string(s.text(e)) + "\n"
	}
	return text
}

func TestDefinitionsLeadToTheShapeOfAValue(t *testing.T) {
	const users = "const unrelated = 1;\nconst rows = [\n  { profile: { SHAPE: 1 } },\n];\nfunction getUser(id) {\n  return rows[id];\n}\nmodule.exports = { getUser };\n"
	const typed = "export const unrelated = 1;\nexport interface User {\n  SHAPE: string;\n}\n"
	for name, files := range map[string]map[string]string{
		"a local from a required function": {"users.js": users, "a.js": "const { getUser } = require('./users');\nfunction f(id) {\n  const user = getUser(id);\n  log(id);\n  return user.account.name; // HERE\n}\n"},
		"a whole module":                   {"lib/index.js": users, "a.js": "const db = require('./lib');\nconst user = db.getUser(1);\nuser.account.name; // HERE\n"},
		"a loop over JSON":                 {"all.json": "[\n  {\"SHAPE\": 1}\n]\n", "a.js": "const all = require('./all.json');\nfor (const user of all) {\n  user.account.name; // HERE\n}\n"},
		"a default export":                 {"u.mjs": "const unrelated = 1;\nexport default {\n  SHAPE: 1,\n};\n", "a.mjs": "import user from './u.mjs';\nuser.account.name; // HERE\n"},
		"a parameter's type, renamed":      {"t.ts": typed, "a.ts": "import {\n  type User as Person,\n} from './t.js';\nfunction f(\n  user: Person,\n) {\n  return user.account.name; // HERE\n}\n"},
		"an alias and a barrel": {
			"tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`, "src/client/index.ts": "export * from './types';\n", "src/client/types.ts": typed,
			"src/a.tsx": "import { User } from '@/client';\nconst F = ({ user }: { user: User }) => {\n  return <b>{user.account.name}</b>; // HERE\n};\n",
		},
		"a Go package": {
			"go.mod": "module shop\n", "db/db.go": "package db\n\nvar unrelated = 1\n\ntype User struct {\n\tSHAPE string\n}\n\nfunc Get() (User, error) {\n\treturn User{}, nil\n}\n",
			"a.go": "package main\n\nimport \"shop/db\"\n\nfunc f() {\n\tuser, _ := db.Get()\n\tprintln(user.Account) // HERE\n}\n",
		},
		"an argument in Go": {"b.go": "package a\n\nvar limit = \"SHAPE\"\n", "a.go": "package a\n\nfunc f() {\n\tn := min(limit, 1) // HERE\n}\n"},
		"a parameter beside a require": {
			"x.js": "module.exports = { unrelated: 1 };\n", "a.js": "function f(user = { SHAPE: 1 }) {\n  const x = require('./x');\n  return user.account; // HERE\n}\n",
		},
		"a Go sibling": {"b.go": "package a\n\nconst (\n\tlimit = \"SHAPE\"\n)\n\nvar unrelated = 1\n", "a.go": "package a\n\nvar n int = limit // HERE\n"},
		"a relative Python import": {
			"app/models.py": "unrelated = 1\n\nclass User:\n    SHAPE: str\n\ndef load():\n    return User()\n",
			"app/a.py":      "from .models import load\n\ndef f():\n    user = load()\n    return user.account.name  # HERE\n",
		},
		"a Python submodule": {
			"src/app/__init__.py": "", "src/app/models.py": "unrelated = 1\n\ndef load():\n    return {'SHAPE': 1}\n",
			"a.py": "from app import models\n\nmodels.load()['account']  # HERE\n",
		},
	} {
		p := projectOf(t, files)
		var lines []prompt.Excerpt
		for path, content := range files {
			if before, _, here := strings.Cut(content, "HERE"); here {
				lines = append(lines, Around(path, strings.Count(before, "\n")+1))
			}
		}
		if text := p.textOf(p.Definitions(lines, nil)); !strings.Contains(text, "SHAPE") || strings.Contains(text, "unrelated") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

var shop = map[string]string{
	"index.js": "a();\n", "Makefile": "all:\n", "web/src/EditItem.tsx": "const save = () => {\n  send(title);\n};\n", "web/app/(my shop)/page.tsx": "", "web/app/page.tsx": "",
	"api/cart.py": "RATE = 2\n\nclass Cart:\n    def total(self):\n        return 1\n", "db/db_test.go": "", "lib/util.js": "", "logo.png": "\x00",
}

func placesOf[T any](all []T, excerpt func(T) prompt.Excerpt) string {
	var places []string
	for _, item := range all {
		if e := excerpt(item); e.Line > 0 {
			places = append(places, fmt.Sprintf("%s:%d", e.Path, e.Line))
		} else {
			places = append(places, fmt.Sprintf("%s:%d-%d", e.Path, e.From, min(e.To, 999)))
		}
	}
	return strings.Join(places, " ")
}

func excerptOf(m Mention) prompt.Excerpt { return m.Excerpt }

func TestOutputNamesLinesInTheProjectOnly(t *testing.T) {
	for output, want := range map[string]string{
		"src/EditItem.tsx(55,19): error TS2339: no title":                              "web/src/EditItem.tsx:55",
		"\x1b[96msrc/EditItem.tsx\x1b[0m:\x1b[93m55\x1b[0m:19 - error TS2339: no":      "web/src/EditItem.tsx:55",
		"/home/dev/shop/index.js\n  3:1  error  no a  no-undef\n\n✖ 1 problem":         "index.js:3",
		"Error: x\n    at f (file:///home/dev/shop/web/app/(my shop)/page.tsx:7:1)":    "web/app/(my shop)/page.tsx:7",
		"(most recent call last):\n  File \"/app/api/cart.py\", line 5, in total":      "api/cart.py:5",
		"--- FAIL: TestA\n    db_test.go:12: got 1\n./db/db_test.go:12:3: again":       "db/db_test.go:12",
		"at /home/dev/shop/node_modules/x/lib/util.js:1:1\nat /usr/share/index.js:2:1": "",
		"myindex.js:1 node_modules/x/index.js:1 other/util.js:1 index.js logo.png:1":   "",
	} {
		if got := placesOf(projectOf(t, shop).InOutput(output), excerptOf); got != want {
			t.Errorf("%q names %q, want %q", output, got, want)
		}
	}
}

func TestHintsNameLinesFunctionsAndFiles(t *testing.T) {
	for hint, want := range map[string]string{
		"see EditItem.tsx(55,19)":        "web/src/EditItem.tsx:55",
		"`api/cart.py` line 5 is wrong":  "api/cart.py:5",
		"line 2 of cart.py":              "api/cart.py:2 api/cart.py:1-999",
		"look at line 1":                 "index.js:1",
		"cart.total() is off by one":     "api/cart.py:4-5",
		"EditItem.tsx still uses title.": "web/src/EditItem.tsx:2 web/src/EditItem.tsx:1-999",
		"try harder, see line 0":         "",
	} {
		if got := placesOf(projectOf(t, shop).InHint(hint, "index.js"), excerptOf); got != want {
			t.Errorf("%q names %q, want %q", hint, got, want)
		}
	}
}

func TestRequestsFindFilesRangesAndNames(t *testing.T) {
	for text, want := range map[string]string{
		"READ Makefile":                                   "Makefile:1-300",
		"I need more.\n- READ `cart.py:2-4`\n":            "api/cart.py:2-4",
		"```\nREAD RATE\nREAD Cart.total()\n```":          "api/cart.py:1-1 api/cart.py:4-5",
		"READ api/cart.py lines 3 to 900":                 "api/cart.py:3-302",
		"READ index.js:9-20\nREAD save.js\nREAD logo.png": "",
		"```sql\nBEGIN\nREAD RATE\n```":                   "",
		"READ RATE\n<<<<<<< SEARCH\na\n=======\nb\n":      "",
	} {
		var found []prompt.Excerpt
		for _, r := range reply.Requests(text) {
			found = append(found, projectOf(t, shop).Requested(r)...)
		}
		if got := placesOf(found, func(e prompt.Excerpt) prompt.Excerpt { return e }); got != want {
			t.Errorf("%q reads %q, want %q", text, got, want)
		}
	}
}
