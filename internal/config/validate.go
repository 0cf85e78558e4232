package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// probeKeys are the keys that each kind of probe reads, besides those all share.
var probeKeys = map[string][]string{
	"model":     {"optional"},
	"postgres":  {"url", "query", "min"},
	"freshness": {"path", "maxAge"},
	"queue":     {"path", "command", "stallAfter", "max"},
	"github":    {"url", "minRemaining", "optional"},
	"pm2":       {"apps", "optional"},
	"disk":      {"path", "maxPercent"},
	"memory":    {"path", "maxPercent"},
	"http":      {"url", "status", "contains", "maxLatency"},
	"command":   {"command"},
}

// choices are the values that a key may have, by the key's last name.
func choices(name string) []string {
	return map[string][]string{
		"api": {"ollama", "openai", "anthropic"}, "sandbox": {"on", "off"}, "minConfidence": {"low", "medium", "high"},
		"auto": {"syntax", "log", "type", "lint", "test"}, "watch": Default().Repair.Watch,
		"passes": Default().Improve.Passes, "kind": slices.Sorted(maps.Keys(probeKeys)), "edits": {"auto", "span", "blocks"},
	}[name]
}

// validator keeps the first error, so that the rules below read as a list.
type validator struct {
	*Config
	err error
}

func (v *validator) need(ok bool, key, text, hint string) {
	if !ok && v.err == nil {
		v.err = v.Wrong(key, text, hint)
	}
}

func (v *validator) atLeast(least, value int, key string) {
	v.need(value >= least, key, fmt.Sprintf("must be %d or more", least), "")
}

func (v *validator) positive(d Duration, key string) {
	v.need(d.Duration > 0, key, "must be longer than 0", "")
}

func (v *validator) oneOf(value, key string) {
	name, _, _ := strings.Cut(key[strings.LastIndexByte(key, '.')+1:], "[")
	known := choices(name)
	v.need(slices.Contains(known, value), key, fmt.Sprintf("%q is not one of %s", value, strings.Join(known, ", ")),
		didYouMean(value, known))
}

func (v *validator) local(path, key string) {
	v.need(filepath.IsLocal(path), key, fmt.Sprintf("%q is not inside the project", path), "")
}

func (v *validator) patterns(patterns []string, key string) {
	for i, pattern := range patterns {
		v.need(doublestar.ValidatePattern(pattern), fmt.Sprintf("%s[%d]", key, i), fmt.Sprintf("%q is not a valid pattern", pattern), "")
	}
}

// address never repeats the value, which may hold a password.
func (v *validator) address(e Expanded, key string, schemes ...string) {
	u, err := url.Parse(e.Value)
	v.need(e.Value == "" || err == nil && u.Host != "" && slices.Contains(schemes, u.Scheme),
		key, "must be a URL that starts with "+strings.Join(schemes, ":// or ")+"://", "")
}

func (c *Config) validate() error {
	v := &validator{Config: c}
	v.nodes()
	v.probes()
	for key, m := range c.Models() {
		v.model(*m, key)
	}
	v.reviewers()
	v.patterns(c.Protected, "protected")
	v.repair()
	v.oneOf(c.Gates.Sandbox, "gates.sandbox")
	v.positive(c.Gates.Timeout, "gates.timeout")
	v.issues()
	for i, pass := range c.Improve.Passes {
		v.oneOf(pass, fmt.Sprintf("improve.passes[%d]", i))
	}
	v.address(c.Notify.Slack, "notify.slack", "https", "http")
	if email := c.Notify.Email; email.SMTP.Raw != "" {
		v.address(email.SMTP, "notify.email.smtp", "smtp", "smtps")
		v.need(email.From != "" && len(email.To) > 0, "notify.email", `needs "from" and "to"`, "")
	}
	return v.err
}

func (v *validator) model(m Model, key string) {
	if m.API != "" {
		v.oneOf(m.API, key+".api")
	}
	v.oneOf(m.Edits, key+".edits")
	m.Endpoint.Value = WithScheme(m.Endpoint.Value)
	v.address(m.Endpoint, key+".endpoint", "http", "https")
	v.need(m.Temperature >= 0 && m.Temperature <= 2, key+".temperature", "must be from 0 to 2", "")
	v.need(m.Command == nil || len(m.Command) > 0 && m.Command[0] != "", key+".command", "must name a program", "")
	v.positive(m.Timeout, key+".timeout")
	v.atLeast(0, m.Context, key+".context")
	v.atLeast(1, m.Parallel, key+".parallel")
	v.atLeast(1, m.Candidates, key+".candidates")
}

func (v *validator) reviewers() {
	for i, reviewer := range v.Reviewers {
		first := slices.IndexFunc(v.Reviewers, func(other Model) bool { return other.identity() == reviewer.identity() })
		v.need(first == i, fmt.Sprintf("reviewers[%d]", i), fmt.Sprintf("is the same reviewer as reviewers[%d]", first),
			"one opinion would count twice: name another model or command")
	}
}

func (v *validator) repair() {
	r := v.Repair
	v.patterns(r.Ignore, "repair.ignore")
	v.patterns(r.Logs, "repair.logs")
	for i, root := range r.Roots {
		v.local(root, fmt.Sprintf("repair.roots[%d]", i))
	}
	for key, kinds := range map[string][]string{"auto": r.Auto, "watch": r.Watch} {
		for i, kind := range kinds {
			v.oneOf(kind, fmt.Sprintf("repair.%s[%d]", key, i))
		}
	}
	v.positive(r.Interval, "repair.interval")
	v.positive(r.VerifyTimeout, "repair.verifyTimeout")
	v.atLeast(0, r.MaxFixesPerRun, "repair.maxFixesPerRun")
	v.atLeast(1, r.MaxAttempts, "repair.maxAttempts")
}

func (v *validator) issues() {
	i := v.Issues
	owner, name, _ := strings.Cut(i.Repo, "/")
	v.need(i.Repo == "" || owner != "" && name != "" && !strings.Contains(name, "/"), "issues.repo", `must be written "owner/name"`, "")
	v.address(i.API, "issues.api", "https", "http")
	v.oneOf(i.MinConfidence, "issues.minConfidence")
	v.atLeast(0, i.MaxPerDay, "issues.maxPerDay")
	v.atLeast(1, i.MaxFiles, "issues.maxFiles")
	v.atLeast(1, i.MaxAddedLines, "issues.maxAddedLines")
	v.atLeast(1, i.MaxAttempts, "issues.maxAttempts")
	v.atLeast(0, i.MaxRounds, "issues.maxRounds")
	v.positive(i.Every, "issues.every")
}

func (v *validator) probes() {
	for i, p := range v.Probes {
		key := fmt.Sprintf("probes[%d]", i)
		v.need(p.Name != "", key, `needs a "name"`, "")
		first := slices.IndexFunc(v.Probes, func(other Probe) bool { return other.Name == p.Name })
		v.need(first == i, key+".name", fmt.Sprintf("%q is already the name of probes[%d]", p.Name, first), "")
		v.need(p.Kind != "", key, `needs a "kind"`, "one of "+strings.Join(choices("kind"), ", "))
		v.oneOf(p.Kind, key+".kind")
		own := append([]string{"name", "kind", "every", "timeout"}, probeKeys[p.Kind]...)
		for _, set := range slices.Sorted(maps.Keys(v.places)) {
			if name, ok := strings.CutPrefix(set, key+"."); ok && !strings.Contains(name, "[") {
				v.need(slices.Contains(own, name), set, "is not a key of a "+p.Kind+" probe", "it takes "+strings.Join(own, ", "))
			}
		}
		v.need(p.Command == "" || p.Path.Raw == "", key+".path", `cannot go with "command"`, "keep the one that gives the queue's depth")
		v.need(p.MaxPercent >= 0 && p.MaxPercent <= 100, key+".maxPercent", "must be from 0 to 100", "")
	}
}

func (v *validator) nodes() {
	for i, n := range v.Nodes {
		key := fmt.Sprintf("nodes[%d]", i)
		v.need(n.ID != "", key, `needs an "id"`, "")
		first := slices.IndexFunc(v.Nodes, func(other Node) bool { return other.ID == n.ID })
		v.need(first == i, key+".id", fmt.Sprintf("%q is already the id of nodes[%d]", n.ID, first), "give each node its own id: history is kept under it")
		v.need(len(n.Consumes) > 0 && !slices.Contains(n.Consumes, ""), key, `needs "consumes"`, "name the contract file it follows")
		v.need(len(n.Owns) > 0 || n.Generate != "", key, `needs "owns"`, "list the files it may edit")
		v.need(n.Generate != "" || len(n.Generates) == 0, key+".generates", `needs "generate"`, "name the command that writes them")
		v.inProject(n.Owns, key+".owns")
		v.inProject(n.Generates, key+".generates")
		v.positive(n.VerifyTimeout, key+".verifyTimeout")
		v.atLeast(1, n.MaxReconcileAttempts, key+".maxReconcileAttempts")
		v.producer(i, key)
	}
	for i := range v.Nodes {
		cycle := v.cycleThrough([]int{i}, map[int]bool{})
		v.need(cycle == "", fmt.Sprintf("nodes[%d].consumes", i), "the nodes form a cycle: "+cycle, "no node may depend on what it produces")
	}
}

// inProject checks a list of files that mechanic may write.
func (v *validator) inProject(patterns []string, key string) {
	for i, pattern := range patterns {
		v.local(pattern, fmt.Sprintf("%s[%d]", key, i))
	}
	v.patterns(patterns, key)
}

func (v *validator) producer(i int, key string) {
	n := v.Nodes[i]
	v.need(n.Producer.Export == "" || n.Producer.Module != "", key+".producer", `needs a "module"`, "")
	v.need(cmp.Or(n.Producer.Module, n.Producer.Command) == "" || n.Produces != "", key+".producer",
		`needs "produces"`, "name the file it writes, so that a failed step can restore it")
	if n.Produces != "" {
		v.local(n.Produces, key+".produces")
		first := slices.IndexFunc(v.Nodes, func(other Node) bool { return other.Produces == n.Produces })
		v.need(first == i, key+".produces", fmt.Sprintf("nodes[%d] produces %s already", first, n.Produces), "")
	}
}

// MakersOf returns the indexes of the nodes that produce or generate a node's contract, or part of it.
func (c *Config) MakersOf(consumer Node) (makers []int) {
	for i, n := range c.Nodes {
		// A generator may write beside its own input, as in a folder of .proto files.
		if n.Produces != "" && consumer.Consumes.Match(n.Produces) || !slices.Equal(n.Consumes, consumer.Consumes) && n.Generates.Overlaps(consumer.Consumes) {
			makers = append(makers, i)
		}
	}
	return makers
}

// cycleThrough names the nodes of a cycle that leads from the first of a chain of makers back to it, or returns "".
func (c *Config) cycleThrough(chain []int, seen map[int]bool) string {
	for _, maker := range c.MakersOf(c.Nodes[chain[len(chain)-1]]) {
		if maker == chain[0] {
			names := c.Nodes[maker].ID
			for _, i := range slices.Backward(chain) {
				names += " → " + c.Nodes[i].ID
			}
			return names
		} else if seen[maker] {
			continue
		}
		seen[maker] = true
		if cycle := c.cycleThrough(append(chain, maker), seen); cycle != "" {
			return cycle
		}
	}
	return ""
}
