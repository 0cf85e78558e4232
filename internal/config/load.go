package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/pathname"
	"mechanic/internal/text/secret"
)

// Load reads the settings of the project at root. Later layers win: defaults, the
// user's file, the file it extends, the project's, stored overrides, the environment.
// What the project asks for without its user's trust is withheld.
func Load(root string) (*Config, error) {
	c, err := loadStored(root, os.Getenv)
	if err != nil {
		return nil, err
	}
	return c.restricted(func(Permission) bool { return false }), nil
}

func loadStored(root string, getenv func(string) string) (*Config, error) {
	overrides, err := readLayer(overridesOf(root), overridesName)
	if err != nil {
		return nil, err
	}
	return load(root, overrides, getenv)
}

// load withholds nothing. getenv gives the LLM_ variables.
func load(root string, overrides *layer, getenv func(string) string) (*Config, error) {
	c := Default()
	c.Root, c.StateDir, c.folder = root, StateDir(root), identify(root)
	c.dotenv = secret.ReadEnvFile(filepath.Join(root, ".env"))
	layers, err := layersOf(root, overrides)
	if err != nil {
		return nil, err
	}
	for _, l := range layers {
		if err := c.apply(l); err != nil {
			return nil, err
		}
		c.Files = append(c.Files, l.path)
		c.preferEndpoints(l.name)
	}
	c.applyEnvironment(getenv)
	c.preferEndpoints("LLM_ENDPOINT")
	c.inheritModels()
	c.cleanPaths()
	return c, c.validate()
}

// Lookup returns a variable from the environment or, failing that, from .env.
func (c *Config) Lookup(name string) string { return cmp.Or(os.Getenv(name), c.dotenv[name]) }

const inDotenv = " in .env"

func (c *Config) applyEnvironment(getenv func(string) string) {
	// .env may be the application's own. Its model settings belong together, so
	// if the endpoint is not for mechanic, neither are the name and the key.
	endpoint := c.dotenv["LLM_ENDPOINT"]
	usable := endpoint == "" || Private(endpoint)
	if !usable && !c.Model.namesServer() && getenv("LLM_ENDPOINT") == "" {
		c.Notes = append(c.Notes, "LLM_ENDPOINT in .env is beyond this network and is not used; to send code there, set model.endpoint")
	}
	for _, v := range []struct {
		name, key string
		unset     bool
		set       func(string)
	}{
		{"LLM_ENDPOINT", "model.endpoint", !c.Model.namesServer(), func(s string) { c.Model.Endpoint = Literal(s) }},
		{"LLM_MODEL", "model.name", c.Model.Name == "", func(s string) { c.Model.Name = s }},
		{"LLM_API_KEY", "model.key", c.Model.Key.Raw == "", func(s string) { c.Model.Key = Expanded{Raw: "${LLM_API_KEY}", Value: s} }},
	} {
		if value := getenv(v.name); value != "" {
			v.set(value)
			c.places[v.key] = Place{Source: v.name}
		} else if value := c.dotenv[v.name]; value != "" && v.unset && usable {
			v.set(value)
			c.places[v.key] = Place{Source: v.name + inDotenv, project: true}
		}
	}
}

// Masker returns a masker that knows the project's secrets and the config's own.
func (c *Config) Masker() *secret.Masker {
	c = c.Whole()
	m := secret.New(c.Root, os.Environ())
	for _, model := range c.Models() {
		m.Learn(model.Key.Value)
		m.LearnVariable("url", model.Endpoint.Value)
	}
	m.Learn(c.Notify.Slack.Value)
	m.LearnVariable("url", c.Issues.API.Value)
	m.LearnVariable("url", c.Notify.Email.SMTP.Value)
	for _, p := range c.Probes {
		m.LearnVariable("url", p.URL.Value)
	}
	return m
}

// cleanPaths gives each file one spelling, since nodes chain by comparing them, and
// corrects paths that would otherwise match nothing.
func (c *Config) cleanPaths() {
	clean := func(path *string) {
		if *path != "" {
			*path = strings.TrimPrefix(filepath.Clean(*path), c.Root+"/")
		}
	}
	for i := range c.Nodes {
		n := &c.Nodes[i]
		clean(&n.Produces)
		for _, paths := range [][]string{n.Consumes, n.Generates, n.Owns} {
			for j := range paths {
				clean(&paths[j])
			}
		}
	}
	for i := range c.Repair.Roots {
		clean(&c.Repair.Roots[i])
	}
	for i, log := range c.Repair.Logs {
		if info, err := os.Stat(pathname.Abs(c.Root, log)); err == nil && info.IsDir() {
			c.Repair.Logs[i] = filepath.Join(log, "*.log")
		}
	}
	// A pattern's leading slash stands for the project, so a full path would match nothing.
	// Both readings stay, since a project in /app may have a folder app.
	for _, patterns := range []*[]string{&c.Protected, &c.Repair.Ignore} {
		for _, pattern := range *patterns {
			if rest, full := strings.CutPrefix(pattern, c.Root+"/"); full {
				*patterns = append(*patterns, "/"+rest)
			}
		}
	}
}

// Modified is when any of the layers was last written.
func (c *Config) Modified() (latest time.Time) {
	for _, path := range c.Files {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// layer is one file of settings, parsed.
type layer struct {
	path string
	name string // for messages
	text []byte
	tree hujson.Value
	// project marks a layer that came with the project, and so needs trust.
	project bool
}

// layersOf returns the project's layers, the weakest first.
func layersOf(root string, overrides *layer) ([]*layer, error) {
	read := func(path string) (*layer, error) { return readLayer(path, strings.TrimPrefix(path, root+"/")) }
	user, err := read(filepath.Join(UserDir(), "config.json"))
	if err != nil {
		return nil, err
	}
	project, err := read(filepath.Join(root, FileName))
	if err != nil {
		return nil, err
	}
	project.project = true
	layers := []*layer{user, project, overrides}
	for _, l := range []*layer{user, project} {
		path, place := l.extends()
		if path == "" {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, &Error{Place: place, At: "extends", Text: "cannot read " + path, Hint: "the path is relative to this file"}
		}
		extended, err := read(path)
		if err != nil {
			return nil, err
		}
		extended.project = l.project
		layers = []*layer{user, extended, project, overrides}
	}
	for _, l := range layers {
		if path, place := l.extends(); path != "" && l != user && l != project {
			return nil, &Error{Place: place, At: "extends", Text: "only your own config or the project's may extend another", Hint: "copy that file's settings here"}
		}
	}
	return layers, nil
}

// readLayer treats a missing file as empty.
func readLayer(path, name string) (*layer, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte("{}")
	} else if err != nil {
		return nil, &Error{Text: err.Error()}
	}
	return parseLayer(path, name, text)
}

func parseLayer(path, name string, text []byte) (l *layer, err error) {
	l = &layer{path: path, name: name, text: bom.Trim(text)}
	place := Place{Source: name}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return nil, &Error{Place: place, Text: "the file is UTF-16", Hint: "save it as UTF-8"}
	}
	if len(bytes.TrimSpace(l.text)) == 0 {
		return nil, &Error{Place: place, Text: "the file is empty", Hint: "write {} for no settings"}
	}
	// The newline ends a comment on the last line.
	if l.tree, err = hujson.Parse(slices.Concat(bytes.TrimSuffix(l.text, []byte("\n")), []byte("\n"))); err != nil {
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &place.Line, &place.Column)
		return nil, &Error{Place: place, Text: "not valid JSON: " + errors.Unwrap(err).Error()}
	}
	if l.tree.Value.Kind() != '{' {
		return nil, &Error{Place: l.place(l.tree), Text: "the settings must be an object in { }"}
	}
	return l, nil
}

// extends returns the path of the file that l extends, if it does, and where it says so.
func (l *layer) extends() (string, Place) {
	if v := l.tree.Find("/extends"); v != nil && v.Value.Kind() == '"' {
		if name := v.Value.(hujson.Literal).String(); name != "" {
			return pathname.Abs(filepath.Dir(l.path), name), l.place(*v)
		}
	}
	return "", Place{}
}

func (l *layer) place(v hujson.Value) Place {
	if l.name == overridesName && !l.project { // The user never edits this file, so a line number would not help.
		return Place{Source: l.name}
	}
	before := l.text[:min(v.StartOffset, len(l.text))]
	return Place{l.name, bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n'), l.project}
}
