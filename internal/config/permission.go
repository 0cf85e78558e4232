package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/lazy"
)

// Permission is something that a project asks for, and only its user can grant.
type Permission struct {
	Key  string // the setting that asks for it, or Tools
	Verb string // "run", "contact" or "send"
	What string
	// Detail is shown beside it, and may change without a new question.
	Detail string
	// Implied marks Tools in a project with no manifest. The user is not asked about that alone.
	Implied bool
	// Dotenv marks a model that only .env names.
	Dotenv bool

	secret   string // part of the id that is never shown
	remote   bool   // it reaches beyond this machine
	withhold func()
}

// Tools is the Key of the permission to run what mechanic finds by itself, such as a package's test script.
const Tools = "tools"

// id is what is stored. It leaves the key out, so that a command may move in the config.
func (p Permission) id() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.Verb, p.What, p.secret)))
}

// collector collects a config's permissions.
type collector struct {
	*Config
	list []Permission
}

// permissions lists what the project's own settings ask for. Every
// setting that holds a command, an address or a variable must be named here.
func (c *Config) permissions() []Permission {
	r := &collector{Config: c}
	for i := range c.Nodes {
		n, key := &c.Nodes[i], fmt.Sprintf("nodes[%d]", i)
		r.command(key+".generate", &n.Generate)
		r.command(key+".verify", &n.Verify)
		r.command(key+".producer", &n.Producer.Command)
		if p := n.Producer; p.Module != "" {
			r.run(key+".producer", cmp.Or(p.Export, "default")+"() in "+p.Module, func() { n.Producer = Producer{Command: refusal(p.Module)} })
		}
	}
	r.command("repair.verify", &c.Repair.Verify)
	if c.Repair.Restart {
		r.run("repair.restart", "pm2 restart, unasked", func() { c.Repair.Restart = false })
	}
	r.gates()
	r.tools()
	for key, m := range c.Models() {
		r.model(key, m)
	}
	for i := range c.Probes {
		r.probe(fmt.Sprintf("probes[%d]", i), &c.Probes[i])
	}
	r.issues()
	r.notify()
	return r.list
}

// byProject reports whether key was set by the project's config, a file that it extends, or its .env.
func (c *Config) byProject(key string) bool { return c.places[key].project }

func (r *collector) add(p Permission) { r.list = append(r.list, p) }

func (r *collector) run(key, what string, withhold func()) {
	if r.byProject(key) {
		r.add(Permission{Key: key, Verb: "run", What: what, withhold: withhold})
	}
}

func (r *collector) command(key string, line *string) {
	if *line != "" {
		r.run(key, *line, func() { *line = refusal(*line) })
	}
}

// refusal replaces a withheld command with one that fails. An empty command would mean "none" or
// "detect one". The hash keeps different commands apart, since nodes are grouped by command.
func refusal(line string) string {
	return fmt.Sprintf("echo 'sh: a command that is not trusted: not run'; exit 126 # %.8x", sha256.Sum256([]byte(line)))
}

func (r *collector) gates() {
	g := &r.Gates
	r.command("gates.setup", &g.Setup)
	r.command("gates.types", &g.Types)
	r.command("gates.lint", &g.Lint)
	r.command("gates.test", &g.Test)
	r.command("gates.format", &g.Format)
	if g.Sandbox == "off" {
		r.run("gates.sandbox", "a model's code with no sandbox", func() { g.Sandbox = "on" })
	}
	for _, name := range g.Env {
		if r.byProject("gates.env") {
			r.add(Permission{Key: "gates.env", Verb: "send", What: "${" + name + "} to the gates", withhold: func() { g.Env = nil }})
		}
	}
}

func (r *collector) tools() {
	project := toolchain.In(r.Root)
	var scripts []string
	for _, check := range toolchain.Checks {
		if c := project.Script(check); c.Line != "" {
			scripts = append(scripts, strings.TrimSuffix(c.Line+": "+strings.ReplaceAll(c.Script, "\n", "; "), ": "))
		}
	}
	r.add(Permission{
		Key: Tools, Verb: "run", What: "the project's own install, type check, linter and tests",
		Detail: strings.Join(scripts, "\n"), Implied: !project.HasTools(), withhold: func() {},
	})
}

func (r *collector) model(key string, m *Model) {
	// source is the key that a part was set at, which for a model that inherits may be the main model's.
	source := func(part string) string {
		if r.inherits[key] && !r.Sets(key+part) {
			return "model" + part
		}
		return key + part
	}
	server := func(part string) string {
		if r.inherits[key] {
			return "model" + part
		}
		return key + part
	}
	first, off := len(r.list), func() { m.Command, m.Endpoint, m.Key = nil, m.Endpoint.withheld(), m.Key.withheld() }
	if m.Command != nil {
		words := slices.Concat([]string{strings.Replace(m.Command[0], r.Root+"/", "./", 1)}, m.Command[1:])
		r.run(server(".command"), fmt.Sprintf("%q", words), off)
	}
	const use = "as a model"
	endpoint, namedAt := m.Endpoint, server(".endpoint")
	if endpoint.Raw == "" && m.API == "anthropic" {
		endpoint, namedAt = Literal("https://api.anthropic.com"), source(".api")
	}
	r.address(namedAt, endpoint, use, off)
	if r.byProject(source(".name")) && InCloud(m.Name) {
		r.add(Permission{Verb: "contact", What: "Ollama's cloud " + use, remote: true, withhold: off})
	}
	to := "your model server"
	if r.byProject(namedAt) {
		to = hostsIn(endpoint.Raw)
	}
	r.variables(source(".key"), m.Key, to, !onThisMachine(endpoint), off)
	for i := first; i < len(r.list); i++ {
		p := &r.list[i]
		p.Key, p.Dotenv = key, strings.HasSuffix(r.places[cmp.Or(p.Key, source(".name"))].Source, inDotenv)
		if p.Verb == "contact" && m.Key.Raw != "" && !r.byProject(source(".key")) {
			p.Detail = "it gets your own model key, " + cmp.Or(variableIn(m.Key.Raw), "from your config")
		}
	}
}

// variableIn returns text if it is one ${VAR} and nothing else, and otherwise "".
func variableIn(text string) string {
	if name, ok := strings.CutPrefix(text, "${"); ok && strings.IndexByte(name, '}') == len(name)-1 {
		return text
	}
	return ""
}

func (r *collector) probe(key string, p *Probe) {
	off := func() { p.Command, p.Query, p.URL, p.Path = "", "", p.URL.withheld(), p.Path.withheld() }
	if p.Command != "" {
		r.run(key+".command", p.Command, off)
	}
	if p.Query != "" {
		r.run(key+".query", p.Query, off)
	}
	first := len(r.list)
	r.address(key+".url", p.URL, "as a probe", off)
	if p.Kind == "github" && p.URL.Raw == "" && r.byProject(key) {
		r.add(Permission{Key: key, Verb: "contact", What: "GitHub as a probe", withhold: off})
	}
	for i := first; i < len(r.list); i++ {
		r.list[i].remote = true // a database's URL may name hosts in several ways, and no run that --yes trusts has probes
	}
	r.variables(key+".path", p.Path, "a probe's path", false, off)
}

func (r *collector) issues() {
	i := &r.Issues
	api, off := cmp.Or(i.API, Literal("https://api.github.com")), func() { i.API = i.API.withheld() }
	first := len(r.list)
	r.address("issues.api", i.API, "as GitHub", off)
	if len(r.list) > first {
		r.add(Permission{Key: "issues.api", Verb: "send", What: "${GITHUB_TOKEN} to " + hostsIn(api.Raw), remote: !onThisMachine(api), withhold: off})
	}
	if i.Repo != "" && r.byProject("issues.repo") {
		r.add(Permission{Key: "issues.repo", Verb: "contact", What: "the repository " + i.Repo, remote: !onThisMachine(api), withhold: off})
	}
}

func (r *collector) notify() {
	n := &r.Notify
	first := len(r.list)
	r.address("notify.slack", n.Slack, "for notifications", func() { n.Slack = n.Slack.withheld() })
	for i := first; i < len(r.list); i++ {
		if r.list[i].Verb == "contact" {
			r.list[i].secret = n.Slack.stated // every workspace's webhook is on one host
		}
	}
	off := func() { n.Email.SMTP = n.Email.SMTP.withheld() }
	r.address("notify.email.smtp", n.Email.SMTP, "for notifications", off)
	for _, to := range n.Email.To {
		if r.byProject("notify.email.to") {
			r.add(Permission{Key: "notify.email.to", Verb: "send", What: "mail to " + to, remote: !onThisMachine(n.Email.SMTP), withhold: off})
		}
	}
}

// address asks for the host in a URL and for its variables. A host that comes from the
// environment is the user's own. One from .env is the project's, whoever wrote the URL.
func (r *collector) address(key string, e Expanded, use string, withhold func()) {
	written, stated, remote := hostsIn(e.Raw), hostsIn(e.stated), !onThisMachine(e)
	usersOwn := written == stated && (!r.byProject(key) || len(e.variables()) > 0 && variableIn(written) != "")
	if e.Raw != "" && !usersOwn {
		r.add(Permission{Key: key, Verb: "contact", What: stated + " " + use, remote: remote, withhold: withhold})
	}
	r.variables(key, e, written, remote, withhold)
}

func (r *collector) variables(key string, e Expanded, to string, remote bool, withhold func()) {
	if !r.byProject(key) {
		return
	}
	for _, name := range e.variables() {
		what := "${" + name + "} to " + to
		if to == "${"+name+"}" {
			what = to + " to the address that it holds"
		}
		r.add(Permission{Key: key, Verb: "send", What: what, remote: remote, withhold: withhold})
	}
}

var (
	authority = lazy.Regexp(`^([^/?#=]*://)?(?:[^/?#]*@)?([^/?#]*)`)
	keyValues = lazy.Regexp(`^\s*\w+\s*=`)
	// PostgreSQL takes hosts from parameters too, and from a list of key=value in place of a URL.
	hostParameter = lazy.Regexp(`\b(?:host|hostaddr|port|service|servicefile)\s*=\s*(?:'[^']*'|[^&\s]+)`)
)

// hostsIn returns where an address leads, with no password. It goes by the text, which may hold ${VAR}.
func hostsIn(address string) string {
	var hosts []string
	parts := authority().FindStringSubmatch(address)
	if !keyValues().MatchString(address) {
		hosts = append(hosts, parts[1]+parts[2])
	}
	if strings.HasPrefix(parts[1], "postgres") || hosts == nil {
		unescaped, _ := url.PathUnescape(address)
		hosts = append(hosts, hostParameter().FindAllString(cmp.Or(unescaped, address), -1)...)
	}
	return cmp.Or(strings.Join(hosts, " "), "the default host")
}

// onThisMachine is also true of no address, which leads to a local server or nowhere.
func onThisMachine(e Expanded) bool {
	u, err := url.Parse(WithScheme(e.Value))
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return e.Value == "" || strings.EqualFold(u.Hostname(), "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}
