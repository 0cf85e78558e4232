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
		p := planFor(config.Gates{}, blobs, func(name string) []byte { return []byte(files[name]) })
		if got := strings.Join([]string{p.Setup.String(), describe(p.Gates[Types]), describe(p.Gates[Lint]), describe(p.Gates[Tests])}, " | "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
