package contract

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

const (
	api = "openapi: 3.0.3\ncomponents:\n  schemas:\n    Pet: {$ref: 'parts/all.yaml#/Pet'}\n    Far: {$ref: 'https://example.com/far.json'}\n"
	all = "Pet: {$ref: './pet.yaml'}\nUnused: {$ref: gone.yaml}\n"
	pet = "properties:\n  mother: {$ref: '../api.yaml#/components/schemas/Pet'}\n  name: {type: string}\n"
	age = "  age: {type: integer}\n"
)

var splitAPI = map[string]string{"api.yaml": api, "parts/all.yaml": all, "parts/pet.yaml": pet}

func consuming(paths ...string) config.Node {
	return config.Node{ID: "page", Consumes: paths, Owns: []string{"page.js"}}
}

func (p project) commit() {
	testenv.Git(p.T, p.cfg.Root, "init", "--quiet")
	testenv.Git(p.T, p.cfg.Root, "add", ".")
	testenv.Git(p.T, p.cfg.Root, "commit", "--quiet", "--message=more")
}

func (p project) remove(name string) {
	if err := os.RemoveAll(filepath.Join(p.cfg.Root, name)); err != nil {
		p.Fatal(err)
	}
}

// says wants one finding, whose place, message and grade read as given.
func (p project) says(key, want string) task.Finding {
	p.Helper()
	f := p.find(key)[0]
	if got := strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Message, f.Grade())); got != want {
		p.Errorf(" got %s\nwant %s", got, want)
	}
	return f
}

func TestWhatARefReachesCounts(t *testing.T) {
	p := projectOf(t, splitAPI, consuming("api.yaml"))
	p.find()
	p.save("parts/all.yaml", all+"Other: 1\n")
	p.find()
	p.save("parts/all.yaml", all)
	p.save("parts/pet.yaml", pet+age)
	f := p.says("node:page", "parts/pet.yaml:0 api.yaml changed: +age not breaking")
	if f.Origin != task.HashOf([]byte(pet+age)) || !strings.Contains(f.Detail, "not breaking  parts/pet.yaml#properties.age is added") {
		t.Errorf("found %+v", f)
	}
	if !p.Touches([]string{"parts/pet.yaml"}) || !p.Touches([]string{"parts/gone.yaml"}) || p.Touches([]string{"parts/other.yaml"}) {
		t.Errorf("it watches %s", p.Watched())
	}
	p.save("parts/pet.yaml", pet+"  - x\n")
	if f := p.find("file:api.yaml")[0]; f.File != "parts/pet.yaml" || f.Line < 2 {
		t.Errorf("found %+v", f)
	}
	p.remove("parts/pet.yaml")
	p.says("file:api.yaml", `parts/all.yaml:1 the contract is invalid: the $ref "./pet.yaml" leads nowhere: parts/pet.yaml is missing`)
	p.save("parts/all.yaml", "Dog: {}\n")
	p.says("file:api.yaml", `api.yaml:4 the contract is invalid: the $ref "parts/all.yaml#/Pet" leads nowhere: parts/all.yaml has no Pet`)
}

func TestARefOutOfTheProjectIsNotFollowed(t *testing.T) {
	p := projectOf(t, map[string]string{"../private.json": `{"a": 1}`, "a.json": `{"b": {"$ref": "../private.json"}}`}, consuming("a.json"))
	p.find()
	p.save("../private.json", `{"a": 2}`)
	p.find()
}

func TestAFolderOfMigrations(t *testing.T) {
	for _, consumes := range []string{"db", "db/*", "db/**/*.sql"} {
		p := projectOf(t, map[string]string{"db/1.sql": "CREATE TABLE t (a int, z int);", "db/2.sql": "ALTER TABLE t RENAME a TO b;", ".gitignore": "copy/"}, consuming(consumes))
		p.commit()
		for _, name := range []string{"README.md", "migration_lock.toml", ".DS_Store", "2.down.sql", "U2__undo.sql", "meta/_journal.json", "copy/1.sql"} {
			p.save("db/"+name, "DROP TABLE t;")
		}
		p.save("db/10.sql", "")
		p.find()
		p.save("db/10.sql", "ALTER TABLE t RENAME b TO c;")
		p.says("node:page", "db/10.sql:0 "+consumes+" changed: −b +c breaking")
		p.save("db/10.sql", "\nALTER TABLE t ADD (")
		p.says("file:"+consumes, `db/10.sql:2 the contract is invalid: this "(" is never closed`)
		p.remove("db/10.sql")
		p.remove("db/2.sql")
		p.says("node:page", consumes+":0 "+consumes+" changed: −b +a breaking")
		p.remove("db/1.sql")
		p.remove("db/copy")
		p.says("file:"+consumes, consumes+":0 the contract is missing: it has no files")
	}
}

func TestSinceReadsEveryFileFromTheCommit(t *testing.T) {
	p := projectOf(t, splitAPI, consuming("api.yaml", "schema"))
	p.save("schema/a.prisma", "model A {\n}")
	p.save("schema/b.prisma", "model B {\n}")
	p.commit()
	p.save("parts/pet.yaml", pet+age)
	p.remove("schema/b.prisma")
	p.commit()
	if err := p.Since(t.Context(), "HEAD~"); err != nil {
		t.Fatal(err)
	}
	p.says("node:page", "parts/pet.yaml:0 api.yaml, schema changed: +age −B breaking")
}

// rememberAlone stores a baseline that is one file, whatever that refers to.
func (p project) rememberAlone(name, content string) {
	memo := store.Memo{Key: "contract/page/" + name, Value: []byte(`{"hash":"` + task.HashOf([]byte(content)) + `"}`), Content: []byte(content)}
	if err := p.store.Commit(store.Change{Memos: []store.Memo{memo}}); err != nil {
		p.Fatal(err)
	}
}

func TestABaselineStoredWithoutWhatItRefersTo(t *testing.T) {
	const drifted = "parts/pet.yaml:0 api.yaml changed: +age not breaking"
	p := projectOf(t, splitAPI, consuming("api.yaml"))
	p.rememberAlone("api.yaml", api)
	p.find()
	p.save("parts/pet.yaml", pet+age)
	p.says("node:page", drifted)

	p = projectOf(t, splitAPI, consuming("api.yaml"))
	p.rememberAlone("api.yaml", api)
	p.commit()
	p.save("parts/pet.yaml", pet+age)
	p.says("node:page", drifted)
	p.commit()
	p.says("node:page", drifted)
}

func TestABaselineStoredAsTextIsReadAsASchema(t *testing.T) {
	p := projectOf(t, map[string]string{"s.prisma": "model A {\n  id   Int // key\n}\n"}, consuming("s.prisma"))
	p.rememberAlone("s.prisma", "model A {\n  id Int\n}\n")
	p.find()
	p.save("s.prisma", "model A {\n  id String\n}\n")
	p.says("node:page", "s.prisma:0 s.prisma changed: ~id breaking")
}
