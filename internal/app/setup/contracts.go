package setup

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/app/setup/stack"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/text/lazy"
)

// A draft is there to be read, so it shows only the likeliest.
const mostContracts, mostUsers = 4, 3

type contract struct {
	path, kind string
	users      []string // source files that mention it by name
}

var (
	openAPI    = lazy.Regexp(`(?m)(^|")(openapi|swagger)"?\s*:\s*["']?[23]\.\d`)
	jsonSchema = lazy.Regexp(`\$schema"?\s*:\s*["']?https?://json-schema\.org`)
	graphQL    = lazy.Regexp(`(?m)^\s*(extend )?(type|schema|input|interface)\b.*\{`)
)

// findContracts finds those for which no generator is known.
func (s *detected) findContracts() {
	for _, name := range s.sources {
		if kind := s.contractKind(name); kind != "" && !s.isSpokenFor(name, kind) {
			s.contracts = append(s.contracts, contract{path: name, kind: kind})
		}
	}
	if s.contracts == nil {
		return
	}
	slices.SortStableFunc(s.contracts, func(a, b contract) int { return strings.Count(a.path, "/") - strings.Count(b.path, "/") })
	s.contracts = s.contracts[:min(len(s.contracts), mostContracts)]
	for _, name := range s.sources {
		if !isCode(name) || s.isSpokenFor(name, "") {
			continue
		}
		text := s.read(name)
		for i, c := range s.contracts {
			if len(c.users) < mostUsers && bytes.Contains(text, []byte(path.Base(c.path))) && !lang.IsGenerated(name, text) {
				s.contracts[i].users = append(s.contracts[i].users, name)
			}
		}
	}
}

// isSpokenFor reports whether a generator's node consumes or writes a file. The other .proto files are then what those import.
func (s *detected) isSpokenFor(name, kind string) bool {
	return slices.ContainsFunc(s.nodes, func(n stack.Node) bool {
		return n.Consumes.Match(name) || n.Generates.Match(name) || kind == "protobuf" && path.Ext(n.Consumes[0]) == ".proto"
	})
}

func (s *detected) contractKind(name string) string {
	base := strings.ToLower(path.Base(name))
	start := func() []byte { return stack.Head(filepath.Join(s.root, name), 8<<10) }
	switch ext := path.Ext(base); ext {
	case ".prisma":
		return "Prisma"
	case ".proto":
		return "protobuf"
	case ".sql":
		if base == "schema.sql" {
			return "SQL"
		}
	case ".graphql", ".graphqls", ".gql":
		if graphQL().Match(start()) {
			return "GraphQL"
		}
	case ".json", ".yaml", ".yml":
		stem := strings.TrimSuffix(base, ext)
		word := cmp.Or(strings.TrimPrefix(path.Ext(stem), "."), stem) // "schema" of person.schema.json
		if text := start(); word == "openapi" || word == "swagger" || openAPI().Match(text) {
			return "OpenAPI"
		} else if word == "schema" || jsonSchema().Match(text) {
			return "JSON Schema"
		}
	}
	return ""
}

// isCode leaves out tests, which a node never edits unattended.
func isCode(name string) bool { return !guard.IsTest(name) && lang.Of(name).Tests != "" }
