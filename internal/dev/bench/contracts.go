package main

import (
	"fmt"
	"strings"
)

func (b *bench) contracts() {
	spec := read(need(b.top("@octokit/openapi@24.0.0")), "generated/api.github.com.json")
	dir := b.commit(b.project(files{"spec.json": spec, "api.js": "", configFile: `{"probes": [], "nodes": [{"id": "api", "consumes": "spec.json", "owns": ["api.js"]}]}`}))
	head, tail, _ := strings.Cut(spec, `"simple-user": {`)
	addField := func(n int) {
		save(dir, files{"spec.json": head + `"simple-user": {` + strings.Replace(tail, `"properties": {`, fmt.Sprintf(`"properties": {"age%d": {"type": "number"},`, n), 1)})
	}
	b.race(3, side{name: "node, JSON.parse", try: b.process(dir, 0, "node", "-e", `require("./spec.json")`)},
		side{"check a new field in a 13 MB contract", b.mechanic(dir, 1, "+age", "check").after(addField), "1 s"})
	b.cascade(5)
	b.cascade(50)
}

// cascade carries a new field down a chain of nodes by rule. Its floor is one run of each node's commands.
func (b *bench) cascade(nodes int) {
	const schema = `{"name": "string", "email": "string"}`
	chain := files{"0.json": schema}
	var list []string
	script := []string{"sh", "-ec", ""}
	for i := range nodes {
		chain[fmt.Sprint(i, ".js")], chain[fmt.Sprint(i+1, ".json")] = "exports.fields = [\n  'name',\n  'email',\n];\n", schema
		verify, producer := fmt.Sprintf("! grep -q age %d.json || grep -q age %[1]d.js", i), fmt.Sprintf("cp %d.json %d.json", i, i+1)
		list = append(list, fmt.Sprintf(`{"id": "n%d", "consumes": "%[1]d.json", "owns": ["%[1]d.js"], "verify": %q, "producer": %q, "produces": "%d.json"}`, i, verify, producer, i+1))
		script[2] += fmt.Sprintf("sh -c '%s'; sh -c '%s'; ", verify, producer)
	}
	chain[configFile] = `{"probes": [], "nodes": [` + strings.Join(list, ",") + `]}`
	dir := b.commit(b.project(chain))
	reset := func(int) { save(dir, chain) }
	addField := func(n int) {
		reset(n)
		b.forget(n)
		b.mechanic(dir, 0, "nothing to fix", "fix", "--yes")(n)
		save(dir, files{"0.json": strings.Replace(schema, "}", `, "age": "number"}`, 1)})
	}
	b.race(3, side{name: "its commands, in sh", try: b.process(dir, 0, script...).after(reset)},
		side{name: fmt.Sprintf("cascade through %d nodes", nodes), try: b.mechanic(dir, 0, fmt.Sprint("applied n", nodes-1), "fix", "--yes", "--no-model").after(addField)})
}
