package setup

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/lang"
	"mechanic/internal/lang/npm"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/text/lazy"
	"mechanic/internal/tree/files"
)

// detected is what Init finds in a project.
type detected struct {
	root       string
	sources    []string
	contracts  []contract
	workspaces []string
	scripts    map[string]string // a gate's name to the command that runs it
	ecosystems []string
	apps       []string
	logs       []string
	database   bool
	model      llm.Info // the zero value if no server answered
	pinModel   bool
}

func detect(ctx context.Context, cfg *config.Config) (*detected, error) {
	sources, err := files.Set{Root: cfg.Root}.List(ctx)
	if err != nil {
		return nil, err
	}
	s := &detected{root: cfg.Root, sources: slices.DeleteFunc(sources, isSample), database: cfg.Lookup("DATABASE_URL") != ""}
	s.findContracts()
	s.readPackage()
	s.findApps(ctx)
	for _, pattern := range []string{"logs/*.log", "log/*.log"} {
		if logs, _ := files.Glob(s.root, []string{pattern}); logs != nil {
			s.logs = append(s.logs, pattern)
		}
	}
	if info, err := askModel(ctx, cfg.Model); err == nil {
		// A project's config is shared. It must not send a colleague's code to a service, or override the user's own file.
		usersOwn := cfg.Sets("model.endpoint") && !cfg.FromEnvironment("model.endpoint") || cfg.Model.Command != nil
		s.model, s.pinModel = info, !usersOwn && config.Private(info.Endpoint) && cfg.Masker().Mask(info.Endpoint) == info.Endpoint
	}
	return s, ctx.Err()
}

func askModel(ctx context.Context, model config.Model) (llm.Info, error) {
	const limit = 5 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the model server gave no answer within %s", limit))
	defer cancel()
	return llm.New(model).Probe(ctx)
}

// isSample spots files that are not the project's own.
func isSample(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "vendor", "third_party"}, part)
	})
}

// head returns the start of a file, or nothing if it cannot be read.
func head(path string, size int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, size))
	return bytes.TrimPrefix(text, []byte("\uFEFF"))
}

func (s *detected) read(name string) []byte { return head(filepath.Join(s.root, name), 256<<10) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readPackage takes what it can from package.json. `mechanic check` is what reports a broken one.
func (s *detected) readPackage() {
	project := npm.In(s.root)
	s.workspaces, s.scripts = project.Workspaces(), map[string]string{}
	for _, check := range toolchain.Checks {
		s.scripts[check] = project.Command(check, ".")
	}
}

// findApps asks PM2 which apps run from here. Failing that it reads names out of
// ecosystem files, which are programs and are not run.
func (s *detected) findApps(ctx context.Context) {
	processes, _ := pm2.List(ctx, nil)
	for _, p := range processes {
		if p.In(s.root) {
			s.apps = append(s.apps, p.Name)
		}
	}
	running := s.apps != nil
	isEcosystem := regexp.MustCompile(`^(ecosystem|pm2)\b.*\.(c?js|mjs|json|ya?ml)$`)
	appName := regexp.MustCompile(`(?m)(?:^[\s-]*|[{,]\s*)["']?name["']?\s*:\s*["']?([\w.@/:-]+)(?:["']|\s*$)`)
	comment := regexp.MustCompile(`(?m)^\s*(//|#).*|(?s:^\s*/\*.*?\*/)`)
	for _, name := range s.sources {
		if !isEcosystem.MatchString(path.Base(name)) {
			continue
		}
		if text := comment.ReplaceAll(s.read(name), nil); bytes.Contains(text, []byte("script")) {
			s.ecosystems = append(s.ecosystems, name)
			for _, match := range appName.FindAllSubmatch(text, -1) {
				if !running {
					s.apps = append(s.apps, string(match[1]))
				}
			}
		}
	}
	slices.Sort(s.apps)
	s.apps = slices.Compact(s.apps)
}

func (s *detected) found() (lines []string) {
	add := func(label string, values ...string) {
		if values = slices.DeleteFunc(values, func(v string) bool { return v == "" }); len(values) > 0 {
			lines = append(lines, label+": "+strings.Join(values, ", "))
		}
	}
	for _, c := range s.contracts {
		add(c.kind+" contract", c.path)
	}
	add("workspaces", s.workspaces...)
	add("scripts", s.scripts["types"], s.scripts["lint"], s.scripts["tests"])
	add("PM2 ecosystem files", s.ecosystems...)
	add("PM2 apps", s.apps...)
	add("logs", s.logs...)
	add("model server", s.model.Endpoint, s.model.Name)
	return lines
}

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

func (s *detected) findContracts() {
	for _, name := range s.sources {
		if kind := s.contractKind(name); kind != "" {
			s.contracts = append(s.contracts, contract{path: name, kind: kind})
		}
	}
	if s.contracts == nil {
		return
	}
	slices.SortStableFunc(s.contracts, func(a, b contract) int { return strings.Count(a.path, "/") - strings.Count(b.path, "/") })
	s.contracts = s.contracts[:min(len(s.contracts), mostContracts)]
	for _, name := range s.sources {
		if !isCode(name) {
			continue
		}
		text := s.read(name)
		for i, c := range s.contracts {
			if len(c.users) < mostUsers && bytes.Contains(text, []byte(path.Base(c.path))) {
				s.contracts[i].users = append(s.contracts[i].users, name)
			}
		}
	}
}

func (s *detected) contractKind(name string) string {
	base := strings.ToLower(path.Base(name))
	start := func() []byte { return head(filepath.Join(s.root, name), 8<<10) }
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

// isCode leaves out tests, which a node may not edit.
func isCode(name string) bool {
	isTest := slices.ContainsFunc(strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune("/._-", c) }),
		func(word string) bool { return word == "test" || word == "tests" || word == "spec" })
	return !isTest && lang.Of(name).Tests != ""
}
