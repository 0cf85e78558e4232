package gate

import (
	"strings"
	"testing"

	"mechanic/internal/config"
)

func TestCommandsAreDetected(t *testing.T) {
	const scripts = `{"scripts": {"typecheck": "tsc", "lint": "eslint .", "test": "jest"}}`
	for want, files := range map[string]map[string]string{
		" |  |  | ": {"main.go": "", "docs/package.json": scripts},
		"npm ci | npm run typecheck | npm run lint | npm run test": {"package.json": scripts, "package-lock.json": ""},
		"npm install | tsc --build | eslint . | jest": {
			"package.json":  `{"devDependencies": {"jest": "*"}, "scripts": {"lint": "eslint --fix .", "test": "jest --watch"}}`,
			"tsconfig.json": `{"references": []}`, ".eslintrc.json": "",
		},
		"yarn install --frozen-lockfile |  |  | ":                            {"package.json": `{"scripts": {"test": "echo no test specified"}}`, "yarn.lock": ""},
		"yarn install --immutable | yarn run --top-level tsc --noEmit |  | ": {"package.json": "{}", "yarn.lock": "", ".yarnrc.yml": "", "tsconfig.json": ""},
		"(in ../..) npm ci |  |  | vitest run":                               {"package.json": "{}", "../../package-lock.json": "", "vitest.config.ts": ""},
		"pnpm install --frozen-lockfile | (in p/a) pnpm run typecheck; (in p/b) tsc --noEmit | eslint . | (in p/a) pnpm run test": {
			"package.json": "{}", "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages: ['p/*', '!p/c']", "tsconfig.json": "", "eslint.config.mjs": "",
			"p/a/package.json": scripts, "p/b/package.json": "{}", "p/b/tsconfig.json": "", "p/c/package.json": scripts,
		},
	} {
		blobs := map[string]string{}
		for name := range files {
			blobs[name] = "id"
		}
		p := newSurvey(blobs, func(name string) []byte { return []byte(files[name]) }).plan(config.Gates{})
		if got := strings.Join([]string{p.Setup.String(), describe(p.Gates[Types]), describe(p.Gates[Lint]), describe(p.Gates[Tests])}, " | "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestATestCommandIsNarrowedOnlyWhenThatIsSafe(t *testing.T) {
	for script, want := range map[string]string{
		"vitest --coverage src":              "vitest run './a $b.js'",
		"TZ=UTC jest -c j.json --ci":         "TZ=UTC jest --runTestsByPath -c j.json --ci './a $b.js'",
		"node --import tsx --test test/*.ts": "node --import tsx --test './a $b.js'",
		"jest --testPathPattern unit":        "npm test",
		"tsc && vitest run":                  "npm test",
		"node run-tests.js":                  "npm test",
	} {
		if got, _ := (part{Line: "npm test", Script: script}).narrow([]string{"./a $b.js"}); got.Line != want {
			t.Errorf("%s became %s", script, got.Line)
		}
	}
}
