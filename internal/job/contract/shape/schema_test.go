package shape

import (
	"fmt"
	"strings"
	"testing"
)

var verdicts = map[Verdict]string{Compatible: "safe", Unjudged: "unjudged", Breaking: "breaking"}

const (
	prisma = `model User {
  id    Int     @id @default(autoincrement())
  name  String  @db.VarChar(40)
  email String?
  role  Role    @default(USER)
  @@unique([name])
}
enum Role {
  USER
  ADMIN
}
`
	graphQL = `type User { id: ID!  name: String!  email: String  posts(first: Int): [Post!]! }
input NewUser { title: String!  nick: String }
enum Role { USER ADMIN }
`
	protobuf = `syntax = "proto3";
package pb;
message User { int64 id = 1; string name = 2; string email = 3; }
enum Role { USER = 0; ADMIN = 1; }
service Users { rpc Get(User) returns (User) { option (http) = { get: "/v1" }; } }
`
	sql = `CREATE TYPE role AS ENUM ('user', 'admin');
CREATE TABLE "users" ("id" bigserial PRIMARY KEY, "name" varchar(40) NOT NULL, "email" text DEFAULT 'none', key text);
`
	python = `from sqlmodel import Field, SQLModel

@final
class User(SQLModel):
    """Someone."""
    name: str = Field(min_length=1, max_length=40)
    email: str | None = None

    def greet(self):
        if self.email:
            send(self)
        log(self)
`
)

var schemas = map[string]string{"py": python, "prisma": prisma, "graphql": graphQL, "proto": protobuf, "sql": sql}

// edited compares a schema with itself after an edit. With nothing to replace, the text is appended.
func edited(t *testing.T, format, old, now string, path ...string) Difference {
	t.Helper()
	text := schemas[format] + now
	if old != "" {
		text = strings.ReplaceAll(schemas[format], old, now)
	}
	if text == schemas[format] {
		t.Fatalf("the %s schema has no %q", format, old)
	}
	before, after := parsed(t, "s."+format, schemas[format]), parsed(t, "s."+format, text)
	d := Compare(before, after, path)
	if (len(d.Lines) == 0) != (before.Fingerprint() == after.Fingerprint()) {
		t.Errorf("with %q the fingerprint disagrees with %q", now, d.Lines)
	}
	return d
}

func TestSchemasGiveTypedAndGradedChanges(t *testing.T) {
	for _, c := range [][4]string{
		{"prisma", "@id @default(autoincrement())", "@default( autoincrement() )\t@id // the key", ""},
		{"prisma", "  USER\n  ADMIN\n", "  ADMIN\r\n  /// anyone\r\n  USER\r\n", ""},
		{"prisma", "name", "title", "breaking: rename User.name>title"},
		{"prisma", "email String?", `contact String? @map("email")`, "breaking: rename User.email>contact"},
		{"prisma", "  @@", "  age Int?\n  @@", "safe: add User.>age"},
		{"prisma", "  @@", "  age Int\n  @@", "breaking: add User.>age"},
		{"prisma", "  @@", "  @@index([email])\n  @@", "safe:"},
		{"prisma", "  email String?\n", "", "breaking: remove User.email>"},
		{"prisma", "email String?", "email Int?", "breaking: retype User.email>email"},
		{"prisma", "email String?", "email String", "breaking: other User.email>email"},
		{"prisma", "(40)", "(80)", "safe: revalue User.name>name"},
		{"prisma", "  ADMIN\n", "  ADMIN\n  GUEST\n", "safe: add Role.>GUEST"},
		{"prisma", "", "macro X {\n}\n", "unjudged:"},

		{"py", "Field(min_length=1, max_length=40)", "Field(  # short\n        max_length=40,\n        min_length=1,\n    )", ""},
		{"py", "    ", "\t", ""},
		{"py", "name:", "title:", "breaking: rename User.name>title"},
		{"py", "None = None\n", "None = None\n    age: int = 0\n", "safe: add User.>age"},
		{"py", "    email: str | None = None\n", "", "breaking: remove User.email>"},
		{"py", "        log", "            log", "unjudged: other .User>User, other .User>User"},

		{"graphql", "type User {", "# people\n\"\"\"A \\\"\"\" user's { page\"\"\"\ntype User {\n", ""},
		{"graphql", "  nick: String }", "} extend input NewUser { nick: String }", ""},
		{"graphql", "name:", "fullName:", "breaking: rename User.name>fullName"},
		{"graphql", "email: String", "email: String!", "safe: other User.email>email"},
		{"graphql", "email: String", "email: String @deprecated", "safe:"},
		{"graphql", "name: String!", "name: String", "breaking: other User.name>name"},
		{"graphql", "title: String!", "title: String", "safe: other NewUser.title>title"},
		{"graphql", "", "extend type User { age: Int! }", "safe: add User.>age"},
		{"graphql", "", "extend input NewUser { age: Int! }", "breaking: add NewUser.>age"},
		{"graphql", "first: Int", "first: Int, after: ID!", "breaking: add posts.>after"},
		{"graphql", " ADMIN", "", "breaking: remove Role.ADMIN>"},
		{"graphql", "", "query { me }", "unjudged:"},

		{"proto", "int64 id = 1; string name = 2;", "string /* a */ name = 2; // b\n int64 id=1;", ""},
		{"proto", "name = 2", "zzz = 2", "breaking: rename User.name>zzz"},
		{"proto", "string name = 2", "bytes zzz = 2", "breaking: rename User.name>zzz, retype User.zzz>zzz"},
		{"proto", "string name = 2;", "reserved 2; string full_name = 4;", "breaking: remove User.name>, add User.>full_name"},
		{"proto", "name = 2", "name = 4", "breaking: other User.name>name"},
		{"proto", "= 3;", "= 3; repeated int32 ages = 4;", "safe: add User.>ages"},
		{"proto", "ADMIN", "OWNER", "breaking: rename Role.ADMIN>OWNER"},
		{"proto", "returns (User)", "returns (stream User)", "breaking: other Users.Get>Get"},
		{"proto", "= 3;", "= 3; extensions to max;", "unjudged:"},
		{"proto", "/v1", "/v2", "unjudged: other Users.Get>Get"},

		{"sql", `TABLE "users" ("id" bigserial PRIMARY KEY,`, "table public.users ( -- it's; (\n id BIGSERIAL primary key,", ""},
		{"sql", "", "-- name: the user's own", ""},
		{"sql", "", "-- name: GetUser :one", "unjudged: other .>"},
		{"sql", "", "-- +goose Down\nDROP TABLE users;", ""},
		{"sql", "", "-- migrate:down\nDROP TABLE users;\n-- migrate:up\nALTER TABLE users ADD age int", "safe: add users.>age"},
		{"sql", "", "ALTER TABLE users RENAME email TO zzz;", "breaking: rename users.email>zzz"},
		{"sql", "", "ALTER TABLE users RENAME TO people;", "breaking: rename .users>people"},
		{"sql", "", "ALTER TABLE `users` CHANGE `name` `zzz` varchar(40) NOT NULL;", "breaking: rename users.name>zzz"},
		{"sql", `"email"`, `"contact"`, "breaking: rename users.email>contact"},
		{"sql", "", "ALTER TABLE users DROP key, ADD keys text;", "breaking: remove users.key>, add users.>keys"},
		{"sql", "", "ALTER TABLE users ADD COLUMN age int NOT NULL;", "breaking: add users.>age"},
		{"sql", "", "ALTER TABLE users ADD boss int REFERENCES users ON DELETE SET NULL NOT NULL DEFAULT 0;", "safe: add users.>boss"},
		{"sql", "", "ALTER TABLE users ALTER COLUMN email TYPE int USING email::int;", "breaking: retype users.email>email"},
		{"sql", "", "ALTER TABLE users ALTER email SET DEFAULT 'n/a';", "safe: revalue users.email>email"},
		{"sql", "", "ALTER TABLE users ALTER name TYPE character varying(10);", "breaking: revalue users.name>name"},
		{"sql", "", "ALTER TYPE role ADD VALUE 'guest';", "safe: add role.>guest"},
		{"sql", "", "CREATE INDEX ON users (name);", "safe:"},
		{"sql", "", "ALTER TABLE users ADD CHECK (id > 0);", "unjudged: other .users>users"},
		{"sql", "", "ALTER TABLE users DROP COLUMN nothing;", "unjudged: other .users>users"},
		{"sql", "", "DO $$ BEGIN DROP TABLE users; END $$;", "unjudged: other .>"},
		{"sql", "", "INSERT INTO users VALUES ('it\\'s');", "unjudged: other .>"},
		{"sql", "", "COPY users FROM stdin;\nO'Hara\n\\.", "unjudged:"},
	} {
		d := edited(t, c[0], c[1], c[2])
		var each []string
		for _, change := range d.Changes {
			each = append(each, fmt.Sprintf(" %s %s.%s>%s", kinds[change.Kind], change.Record, change.Old.Name, change.New.Name))
		}
		got := ""
		if len(d.Lines) > 0 {
			got = verdicts[d.Verdict()] + ":" + strings.Join(each, ",")
		}
		if got != c[3] {
			t.Errorf("%s, %q to %q:\n got %s\nwant %s\n%q", c[0], c[1], c[2], got, c[3], d.Lines)
		}
	}
}

func TestASchemasDiffIsInItsOwnWords(t *testing.T) {
	for _, c := range [][4]string{
		{"prisma", "email", "mail", "  model User|-   email String?|+   mail String?"},
		{"graphql", "first", "last", "  type User|-   posts(first: Int): [Post!]!|+   posts(last: Int): [Post!]!"},
		{"proto", "", "message Empty { bool ok = 1; }", "+ message Empty {|+   bool ok = 1;|+ }"},
		{"sql", "", `ALTER TABLE users ALTER email SET NOT NULL`, "  TABLE users|-   email text DEFAULT 'none'|+   email text NOT NULL DEFAULT 'none'"},
	} {
		if got := strings.Join(edited(t, c[0], c[1], c[2]).Lines, "|"); got != c[3] {
			t.Errorf("got %s\nwant %s", got, c[3])
		}
	}
}

func TestAPathIntoASchemaTakesInTheTypesThatItUses(t *testing.T) {
	if d := edited(t, "prisma", "ADMIN", "OWNER", "User"); d.Outside {
		t.Error("a change to the enum of its field is outside the model")
	}
	if d := edited(t, "prisma", "email", "mail", "Role"); !d.Outside || d.Verdict() != Unjudged {
		t.Errorf("a change to another model is %+v", d)
	}
}

func TestAHalfSavedSchemaIsInvalid(t *testing.T) {
	for name, text := range map[string]string{"s.prisma": "\nmodel U {\n id Int", "s.graphql": "\ntype U { a: ID", "s.proto": "\nmessage U { int32", "s.sql": "\nCREATE TABLE u (a int,"} {
		if _, problem := Parse(name, []byte(text)); problem == nil || problem.Line != 2 || !strings.Contains(problem.Message, "never closed") {
			t.Errorf("%s: %v", name, problem)
		}
	}
}
