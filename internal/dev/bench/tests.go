package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// tests times each save until its failing test is on screen, beside the runner's own command.
// Each project is a repository whose tests pass at HEAD, and fail with its one uncommitted file.
func (b *bench) tests() {
	for _, repo := range need(filepath.Glob(filepath.Join(cmp.Or(b.broken, os.DevNull), "*", ".git"))) {
		b.raceRunner(filepath.Base(filepath.Dir(repo)), filepath.Dir(repo))
	}
	if b.broken != "" {
		return
	}
	js := b.project(files{
		"package.json": `{"type": "module", "scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "3"}}`,
		"sum.js":       "export const sum = (a, b) => a + b;\n",
		"sum.test.js":  "import {expect, test} from 'vitest';\nimport {sum} from './sum.js';\ntest('sum', () => expect(sum(2, 3)).toBe(5));\n",
	})
	must(os.Symlink(b.peers(), filepath.Join(js, "node_modules")))
	save(b.commit(js), files{"sum.js": "export const sum = (a, b) => a;\n"})
	b.raceRunner("JS", js)

	const sum = "package sum\n\nfunc Sum(a, b int) int { return a + b }\n"
	module := b.commit(b.project(files{
		"go.mod": "module sum\n", "sum.go": sum,
		"sum_test.go": "package sum\n\nimport \"testing\"\n\nfunc TestSum(t *testing.T) {\n\tif Sum(2, 3) != 5 {\n\t\tt.Fail()\n\t}\n}\n",
	}))
	save(module, files{"sum.go": strings.Replace(sum, "a + b", "a", 1)})
	b.raceRunner("Go", module)
}

func (b *bench) raceRunner(name, project string) {
	const passes, fails = "● tests", "✕ tests"
	file := need(output(project, "git", "diff", "--name-only"))
	if len(strings.Fields(file)) != 1 {
		must(errors.New(project + " must have one changed file"))
	}
	broken, mended := read(project, file), need(output(project, "git", "show", "HEAD:"+file))+"\n" // output trims it
	copyMended := func() string {
		dir := b.project(nil)
		need(output(dir, "cp", "-a", project+"/.", dir))
		save(dir, files{file: mended, configFile: `{"probes": []}`})
		return dir
	}
	peer, command := "vitest related", []string{"node_modules/.bin/vitest", "related", "--run", file}
	if _, err := os.Stat(filepath.Join(project, "go.mod")); err == nil {
		peer, command = "go test ./...", []string{"go", "test", "./..."}
	}
	alone, console := copyMended(), b.open(copyMended(), passes, b.binary)
	defer console.close()
	moved := func(n int, text string) string { return strings.Repeat("\n", n) + text } // so that no cache has its result
	b.race(5, side{name: peer, try: b.process(alone, 1, command...).after(func(n int) { save(alone, files{file: moved(n, broken)}) })},
		side{"save to failing test, " + name, func(n int) cost {
			return console.timeSave(n, file, moved(n, broken), fails, moved(n, mended), passes)
		}, "1.2"})
}
