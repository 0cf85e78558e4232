package e2e_test

import (
	"testing"

	. "mechanic/internal/dev/e2e"
)

// The referred file is ignored and the migration is new, so the watcher knows of neither when it starts.
func TestTheConsoleSeesANewMigrationAndAFileReachedByRef(t *testing.T) {
	t.Parallel()
	p := New(t, files{
		".gitignore":   "gen/\n",
		"api.json":     `{"properties": {"pet": {"$ref": "gen/pet.json"}}}`,
		"gen/pet.json": `{"properties": {"name": {}, "kind": {}}}`,
		"db/1/up.sql":  "CREATE TABLE users (id int, email text, city text);",
		"users.js":     "exports.columns = ['id', 'email', 'city'];\n",
		"pets.js":      "exports.fields = ['name', 'kind'];\n",
		configFile:     `{"nodes": [{"id": "users", "consumes": "db", "owns": ["users.js"]}, {"id": "pets", "consumes": "api.json", "owns": ["pets.js"]}]}`,
	})
	term := p.Terminal()
	term.Await("2 contracts")
	p.Write(files{"db/2/up.sql": "ALTER TABLE users RENAME email TO contact;"})
	term.Await("users  breaking", "users.email is renamed to contact", "'contact'")
	p.Save("gen/pet.json", `{"properties": {"name": {}, "kind": {}, "age": {}}}`)
	term.Await("api.json  +age")
	p.Run(1, "check").Says("db/2/up.sql: contract users: db changed: −email +contact [breaking]", "+age [not breaking]")
	p.Run(1, "check", "--json").Says(`"breaking": true`, `"breaking": false`)
}
