// Package setup helps a project get started: it drafts a config from what it finds,
// and says what is missing. It runs none of the project's code, since it is the first
// thing anyone tries in a checkout they do not yet know.
package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/app/setup/stack"
	"mechanic/internal/config"
	"mechanic/internal/lang/toolchain"
)

// ErrExists is Init's error for a project that has a config.
var ErrExists = errors.New("is there already, and was left as it is")

// Init writes a config for the project at root and trusts it, and returns a line for each thing it found.
func Init(ctx context.Context, root string) (found []string, err error) {
	path := filepath.Join(root, config.FileName)
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s %w", path, ErrExists)
	}
	cfg, err := config.Load(root) // the user's layer and the environment
	if err != nil {
		return nil, err
	}
	s, err := detect(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if err := create(path, s.draft()); err != nil {
		return nil, err
	}
	return s.found(), trustDraft(root)
}

// trustDraft trusts what Init wrote, which leaves out whatever .env asks for.
func trustDraft(root string) error {
	cfg, err := config.Load(root)
	if err != nil {
		return err
	}
	return cfg.Trust(slices.DeleteFunc(cfg.Permissions(), func(p config.Permission) bool { return p.Dotenv }))
}

func create(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s %w", path, ErrExists)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a config would stop every command, this one too.
		return errors.Join(fmt.Errorf("write %s: %w", path, err), os.Remove(path))
	}
	return nil
}

// draftWriter is a config being written. Every setting ends in a comma, so that
// removing the // before one is all it takes to switch it on.
type draftWriter struct{ bytes.Buffer }

func (p *draftWriter) line(depth int, format string, args ...any) {
	fmt.Fprintf(p, strings.Repeat("  ", depth)+format+"\n", args...)
}

// setting writes a line that is in force, or else an example of it.
func (p *draftWriter) setting(depth int, on bool, format string, args ...any) {
	if !on {
		format = "// " + format
	}
	p.line(depth, format, args...)
}

// quote also keeps a name with a line break in it from escaping a comment.
func quote(values ...string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a string always encodes
		quoted[i] = strings.TrimSpace(text.String())
	}
	return strings.Join(quoted, ", ")
}

func (s *detected) draft() []byte {
	p := new(draftWriter)
	p.line(0, "// Settings for mechanic. Every key is optional, and `mechanic doctor` checks them.")
	p.line(0, "{")
	for i, section := range []func(*draftWriter){s.draftNodes, s.draftModel, s.draftRepair, s.draftProbes, s.draftRest} {
		if i > 0 {
			p.line(0, "")
		}
		section(p)
	}
	p.line(0, "}")
	return p.Bytes()
}

// someCheck stands for a command that the project has yet to name.
const someCheck = "./path/to/check"

func (s *detected) draftNodes(p *draftWriter) {
	p.line(1, `// A node keeps the files it owns true to a contract. Check its "owns" and "verify", and then uncomment it if need be.`)
	p.line(1, `"nodes": [`)
	taken := map[string]bool{}
	for _, n := range s.nodes {
		taken[n.ID] = true
		p.generatorNode(n)
	}
	contracts := s.contracts
	if contracts == nil && s.nodes == nil {
		contracts = []contract{{path: "api/openapi.json", kind: "OpenAPI"}}
	}
	// These are commented out, because a guess at "owns" must not allow edits.
	for i, c := range contracts {
		id := strings.ToLower(strings.ReplaceAll(c.kind, " ", "-"))
		if taken[id] {
			id = fmt.Sprint(id, "-", len(s.nodes)+i+1)
		}
		taken[id] = true
		if c.users == nil {
			c.users = []string{"path/to/consumer"}
		}
		p.line(2, `// {"id": %s, "consumes": %s, "owns": [%s],`, quote(id), quote(c.path), quote(c.users...))
		p.line(2, `//  "goal": %s, "verify": %s},`, quote("The code matches "+path.Base(c.path)+"."), quote(cmp.Or(s.verify, s.typeCheck, someCheck)))
	}
	p.line(1, `],`)
}

// generatorNode writes a node with a line for each key. It is in force unless there is a doubt about it.
func (p *draftWriter) generatorNode(n stack.Node) {
	on := n.Doubt == ""
	if !on {
		p.line(2, "// %s.", n.Doubt)
	}
	p.setting(2, on, "{")
	for _, key := range [][3]string{
		{"id", "%s", quote(n.ID)},
		{"consumes", "[%s]", quote(n.Consumes...)},
		{"generate", "%s", quote(n.Generate)},
		{"generates", "[%s]", quote(n.Generates...)},
		{"owns", "[%s]", quote(n.Owns...)},
		{"verify", "%s", quote(n.Verify)},
	} {
		if value := key[2]; value != "" && value != `""` {
			p.setting(2, on, `  "%s": `+key[1]+",", key[0], value)
		}
	}
	p.setting(2, on, "},")
}

func (s *detected) draftModel(p *draftWriter) {
	p.line(1, "// With no endpoint, the usual local ports are tried. With no name, the loaded model is used.")
	endpoint, name := "http://127.0.0.1:11434", ""
	if s.pinModel {
		endpoint = s.model.Endpoint
		// Other servers name their model by a file's path, or have only the one.
		if s.model.Present && s.model.API == "ollama" {
			name = s.model.Name
		}
	}
	if name == "" {
		p.setting(1, s.pinModel, `"model": {"endpoint": %s},`, quote(endpoint))
	} else {
		p.line(1, `"model": {"endpoint": %s, "name": %s},`, quote(endpoint), quote(name))
	}
}

func (s *detected) draftRepair(p *draftWriter) {
	p.line(1, "// Syntax errors, and failures in logs. PM2's error logs are followed without being listed.")
	p.line(1, `"repair": {`)
	var roots []string
	for _, pattern := range s.workspaces {
		top, _, _ := strings.Cut(path.Clean(pattern), "/")
		if filepath.IsLocal(top) && exists(filepath.Join(s.root, top)) && !slices.Contains(roots, top) {
			roots = append(roots, top)
		}
	}
	if roots != nil {
		p.line(2, `// "roots": [%s], // only the workspaces, not the whole project`, quote(roots...))
	}
	p.setting(2, s.verify != "", `"verify": %s, // a fix is kept only if this passes`, quote(cmp.Or(s.verify, s.typeCheck, someCheck)))
	if s.logs != nil {
		p.line(2, `"logs": [%s],`, quote(s.logs...))
	}
	p.line(2, `// "auto": true, // apply sure fixes without asking`)
	p.line(1, `},`)
	p.line(1, `// "protected": ["migrations/"], // reported, and never edited`)
}

func (s *detected) draftProbes(p *draftWriter) {
	p.line(1, `"probes": [`)
	p.setting(2, s.model.API != "", `{"name": "model", "kind": "model"},`)
	if s.apps != nil {
		p.line(2, `{"name": "pm2", "kind": "pm2", "apps": [%s]},`, quote(s.apps...))
	}
	p.line(2, `{"name": "disk", "kind": "disk"},`)
	p.line(2, `{"name": "memory", "kind": "memory"},`)
	if s.database { // It may be remote, and that is the user's choice to make.
		p.line(2, `// {"name": "database", "kind": "postgres", "url": "${DATABASE_URL}"},`)
	}
	p.line(2, `// {"name": "api", "kind": "http", "url": "http://127.0.0.1:3000/health"},`)
	p.line(2, `// {"name": "nightly", "kind": "freshness", "path": "out/*.json", "maxAge": "1d"},`)
	p.line(1, `],`)
}

func (s *detected) draftRest(p *draftWriter) {
	var gates []string
	for _, gate := range toolchain.Checks {
		if command := s.scripts[gate]; command != "" {
			gates = append(gates, quote(strings.TrimPrefix(config.GateKey(gate), "gates."))+": "+quote(command))
		}
	}
	if gates != nil {
		p.line(1, `// "gates": {%s}, // for work on a branch; detected when absent`, strings.Join(gates, ", "))
	}
	p.line(1, `// "notify": {"slack": "${SLACK_WEBHOOK}"},`)
}
