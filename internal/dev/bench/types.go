package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// types times each save until its type error is on screen, in the console and in `tsc --watch`.
func (b *bench) types() {
	for _, version := range []string{"7.1.2", "5.9.3"} {
		for _, s := range sizes {
			b.raceTSC(version, s.copies)
		}
	}
}

func (b *bench) raceTSC(version string, copies int) {
	const passes, tscPasses = "● types", "Found 0 errors"
	console := b.open(b.typeScriptProject(version, copies), passes, b.binary)
	defer console.close()
	tsc := b.open(b.typeScriptProject(version, copies), tscPasses, "node_modules/.bin/tsc", "--watch", "--pretty", "false")
	defer tsc.close()
	names := need(filesIn(tsc.dir, ".ts"))
	typeError := func(p pane, clean string) try {
		random := newRandom() // the same files for both
		return func(n int) cost {
			name, marker := pick(random, names), fmt.Sprintf(`"w%d"`, n)
			content := read(p.dir, name)
			return p.timeSave(n, name, content+"const wrong: "+marker+" = 1;\n", marker, content, clean)
		}
	}
	b.race(11, side{name: "tsc --watch " + version[:3], try: typeError(tsc, tscPasses)},
		side{"save to type error, " + comma(len(names)) + " files", typeError(console, passes), "0.5"})
}

// typeScriptProject makes a repository of some copies of RxJS's source.
func (b *bench) typeScriptProject(version string, copies int) string {
	dir := b.project(files{"tsconfig.json": `{"include": ["src"], "compilerOptions": {
		"noEmit": true, "strict": true, "target": "es2022", "module": "preserve", "lib": ["es2022", "dom"], "types": []}}`})
	for i := range copies {
		src := filepath.Join(dir, "src", strconv.Itoa(i))
		must(os.CopyFS(src, os.DirFS(need(b.fetch(rxjs)))))
		for _, settings := range need(filepath.Glob(filepath.Join(src, "tsconfig*"))) {
			must(os.Remove(settings))
		}
		const socket = "internal/observable/dom/WebSocketSubject.ts" // This one file has an error under today's DOM types.
		save(src, files{socket: strings.Replace(read(src, socket), "send(serializer!(x!))", "send(serializer!(x!) as string)", 1)})
	}
	must(os.Symlink(b.installed("typescript@"+version), filepath.Join(dir, "node_modules")))
	return b.commit(dir)
}
