package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func (b *bench) start() {
	dir := b.commit(b.project(files{"a.js": "run(1);\n"}))
	b.race(31, side{name: "git status", try: b.process(dir, 0, "git", "status")},
		side{name: "--version", try: b.mechanic(dir, 0, "mechanic", "--version")},
		side{name: "check, one file", try: b.mechanic(dir, 0, "no findings", "check")})
}

const (
	jsFile = "0/webpack@5.97.1/lib/Compiler.js"
	tsFile = "0/rxjs@7.8.1/src/internal/Observable.ts"
)

func (b *bench) check() {
	for _, s := range sizes {
		dir := b.repository(s.copies)
		check := b.mechanic(dir, 0, "no findings", "check")
		first := side{"check " + s.name + " files, first", check.after(b.forget), "1"}
		b.race(s.rounds, side{name: "oxlint -A all", try: b.process(dir, 0, b.peer("oxlint"), "-A", "all", ".")},
			first,
			side{"  in a second clone", check.after(b.forgetProjects), "0.5"},
			side{"  after a JS edit", check.after(editor(dir, jsFile)), "0.25"},
			side{"  after a TS edit", check.after(editor(dir, tsFile)), "0.25"})
		if s.copies == 1 {
			save(dir, files{"biome.json": `{"linter": {"rules": {"recommended": false}}}`})
			first.name = "  first"
			b.race(5, side{name: "biome lint, no rules", try: b.process(dir, 0, b.peer("biome"), "lint", ".")}, first)
		}
	}
}

// forgetProjects deletes each project's own state and keeps what they share, which is what a new clone finds.
func (b *bench) forgetProjects(int) {
	for _, db := range need(filepath.Glob(filepath.Join(b.stateDir(), "*", "state.db"))) {
		must(os.RemoveAll(filepath.Dir(db)))
	}
}

// editor returns a function that changes a file's last line.
func editor(dir, name string) func(n int) {
	content := read(dir, name)
	return func(n int) { save(dir, files{name: fmt.Sprintf("%sconst edit%d = 1;\n", content, n)}) }
}

// A liquidCard is repeated to make a section of a theme.
const liquidCard = `{%%- for product in collection.products limit: %d -%%}
  <li class="card{%% if product.available %%} card--in-stock{%% endif %%}">
    {%% liquid
      assign price = product.price | money
      if product.compare_at_price > product.price
        render 'badge', text: 'Sale'
      endif
    %%}
    <a href="{{ product.url }}">{{ product.title | escape }}</a> {{ price }}
  </li>
{%%- endfor -%%}
`

func (b *bench) liquid() {
	const parse = `const {toLiquidAST} = require(process.argv[1]), fs = require("fs");
		for (const name of fs.readdirSync("sections")) toLiquidAST(fs.readFileSync("sections/" + name, "utf8"));`
	for _, count := range []int{100, 1000} {
		theme := files{}
		for i := range count {
			theme[fmt.Sprintf("sections/s%d.liquid", i)] = strings.Repeat(fmt.Sprintf(liquidCard, i), 10) + "{% schema %}\n{\"name\": \"Cards\"}\n{% endschema %}\n"
		}
		dir := b.commit(b.project(theme))
		b.race(3, side{name: "liquid-html-parser", try: b.process(dir, 0, "node", "-e", parse, filepath.Join(b.peers(), "@shopify/liquid-html-parser"))},
			side{name: "check " + comma(count) + " Liquid files, first", try: b.mechanic(dir, 0, "no findings", "check").after(b.forget)})
	}
}

// fix repairs three files, which is all that one unattended run may.
func (b *bench) fix() {
	for _, count := range []int{3, 2000} {
		broken := files{}
		for i := range count {
			broken[fmt.Sprintf("src/%d/f%d.js", i/50, i)] = fmt.Sprintf("exports.total = (items) => {\n  return sum(items, %d;\n};\n", i)
		}
		dir := b.commit(b.project(broken))
		reset := func(n int) {
			b.forget(n)
			b.process(dir, 0, "git", "checkout", "-q", ".")(n)
		}
		b.race(3, side{name: "mechanic check", try: b.mechanic(dir, 1, "syntax", "check").after(reset)},
			side{name: "fix 3 of " + comma(count) + " broken files", try: b.mechanic(dir, min(count-3, 1), "applied", "fix", "--yes").after(reset)})
	}
}
