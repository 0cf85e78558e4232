package setup

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mechanic/internal/app/setup/stack"
	"mechanic/internal/config"
	"mechanic/internal/lang/npm"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/tree/files"
)

// detected is what Init finds in a project.
type detected struct {
	root       string
	sources    []string
	nodes      []stack.Node
	contracts  []contract // those that none of the nodes has
	verify     string     // a command that can judge a repair
	typeCheck  string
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
	project := stack.Open(s.root, s.sources)
	s.nodes, s.typeCheck = project.Nodes(ctx), project.TypeCheck()
	s.findContracts()
	s.readPackage()
	if !project.TestsNeedServices() {
		s.verify = s.scripts[toolchain.Tests]
	}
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

func (s *detected) read(name string) []byte { return stack.Head(filepath.Join(s.root, name), 256<<10) }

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
	for _, n := range s.nodes {
		add(n.Stack, n.Consumes...)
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
