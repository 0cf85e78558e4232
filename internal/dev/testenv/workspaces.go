package testenv

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"testing"
)

// Project is a checkout on the branch main, and the bare repository that is its origin.
type Project struct {
	Dir, Origin string

	t testing.TB
}

// WorkspacesSetup is the gates.setup that Workspaces commits in its config. Without
// it, the `npm ci` that is detected does the same, also offline, and a second slower.
const WorkspacesSetup = "sh link.sh"

// Workspaces is a TypeScript project in npm workspaces that passes the real tsc, ESLint
// and Vitest. packages/app imports packages/core as "@m/core", by a workspace link.
func Workspaces(t testing.TB) *Project {
	t.Helper()
	return Repository(t, map[string]string{
		".gitignore":            "node_modules\n.env\n",
		".npmrc":                "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
		"contracts.config.json": fmt.Sprintf(`{"gates": {"setup": %q}}`+"\n", WorkspacesSetup),
		"link.sh":               fmt.Sprintf(linkScript, NodeModules(t)),
		"package.json": `{"name": "m", "private": true, "type": "module", "workspaces": ["packages/*"],
 "scripts": {"postinstall": "sh link.sh", "test": "vitest run"}}
`,
		"package-lock.json": workspacesLock,
		"tsconfig.json": `{"compilerOptions": {"strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2022", "lib": ["es2022"],
  "types": [], "module": "esnext", "moduleResolution": "bundler", "jsx": "react-jsx"},
 "include": ["packages"], "exclude": ["**/*.test.ts"]}
`,
		"eslint.config.js":           eslintConfig,
		"packages/core/package.json": `{"name": "@m/core", "version": "1.0.0", "type": "module", "main": "src/index.ts"}` + "\n",
		"packages/core/src/index.ts": `export function sum(values: number[]): number {
  let total = 0;
  for (const value of values) {
    total += value;
  }
  return total;
}
`,
		"packages/app/package.json": `{"name": "@m/app", "version": "1.0.0", "type": "module", "dependencies": {"@m/core": "*"}}` + "\n",
		"packages/app/src/cart.ts": `import { sum } from "@m/core";

export function average(prices: number[]): number {
  return sum(prices) / prices.length;
}
`,
		"packages/app/src/cart.test.ts": `import { expect, test } from "vitest";
import { average } from "./cart";

test("averages prices", () => {
  expect(average([2, 4])).toBe(3);
});
`,
	})
}

// Repository is a project with one commit of files, pushed to its origin.
func Repository(t testing.TB, files map[string]string) *Project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{Dir: filepath.Join(dir, "project"), Origin: filepath.Join(dir, "origin.git"), t: t}
	Git(t, dir, "init", "--quiet", "--bare", "--initial-branch=main", p.Origin)
	Git(t, dir, "init", "--quiet", "--initial-branch=main", p.Dir)
	Git(t, p.Dir, "remote", "add", "origin", p.Origin)
	p.Push(files)
	return p
}

// Push writes files, commits all that has changed, pushes it to main and returns the commit.
func (p *Project) Push(files map[string]string) string {
	p.t.Helper()
	Write(p.t, p.Dir, files)
	Git(p.t, p.Dir, "add", "--all")
	Git(p.t, p.Dir, "commit", "--quiet", "--allow-empty", "--message=Change the project")
	Git(p.t, p.Dir, "push", "--quiet", "origin", "HEAD:main")
	return Git(p.t, p.Dir, "rev-parse", "HEAD")
}

const linkScript = `set -e
tools='%s'
mkdir -p node_modules/.bin node_modules/@m
for name in typescript eslint vitest esbuild react react-dom @types .bin/tsc .bin/eslint .bin/vitest; do
  ln -sfn "$tools/$name" "node_modules/$name"
done
for name in app core; do
  ln -sfn "../../packages/$name" "node_modules/@m/$name"
done
`

const workspacesLock = `{"name": "m", "lockfileVersion": 3, "requires": true, "packages": {
 "": {"name": "m", "hasInstallScript": true, "workspaces": ["packages/*"]},
 "node_modules/@m/app": {"resolved": "packages/app", "link": true},
 "node_modules/@m/core": {"resolved": "packages/core", "link": true},
 "packages/app": {"name": "@m/app", "version": "1.0.0", "dependencies": {"@m/core": "*"}},
 "packages/core": {"name": "@m/core", "version": "1.0.0"}}}
`

// ESLint cannot parse TypeScript alone, so a processor strips the types first.
const eslintConfig = `import { transformSync } from "esbuild";

const stripTypes = {
  preprocess: (text) => [transformSync(text, { loader: "tsx", jsx: "automatic" }).code],
  postprocess: (messages) => messages.flat(),
};

export default [
  { files: ["**/*.ts", "**/*.tsx"], processor: stripTypes },
  { rules: { eqeqeq: "error", "no-var": "error", "no-debugger": "error" } },
];
`

// Fingerprint stands for every name, mode and byte under dir, its .git included.
func Fingerprint(t testing.TB, dir string) string {
	t.Helper()
	sum := sha256.New()
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		fmt.Fprintln(sum, path, info.Mode())
		if info.Mode().IsRegular() {
			fmt.Fprintln(sum, Read(t, "", path))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
