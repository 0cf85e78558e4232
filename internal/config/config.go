// Package config reads mechanic's settings from their layers. A wrong value is an
// error with its place, because the config holds commands and limits: a typo that
// was ignored would run without them.
package config

import (
	"strings"
	"time"

	"mechanic/internal/lang/toolchain"
)

// FileName is the project's own config.
const FileName = "contracts.config.json"

// Config is the settings in force for one project. Each key's help is what an editor shows for it.
type Config struct {
	Schema    string   `json:"$schema" help:"Where an editor finds this schema."`
	Extends   string   `json:"extends" help:"An organisation's config, relative to this file. The project's own settings win over it."`
	Nodes     []Node   `json:"nodes" help:"Each keeps the files it owns true to a contract."`
	Model     Model    `json:"model" help:"The model that proposes fixes."`
	Protected []string `json:"protected" help:"Gitignore-style patterns of files that are reported and never edited."`
	Repair    Repair   `json:"repair" help:"Syntax, type and lint errors, and failures in logs."`
	Probes    []Probe  `json:"probes" help:"Health probes. Without this key, the usual eleven."` // nil without the key
	Gates     Gates    `json:"gates" help:"The project's own checks: after each save, and for work on a branch."`
	Reviewers []Model  `json:"reviewers" help:"Two or more different models, which must all approve an improvement."`
	Issues    Issues   `json:"issues" help:"GitHub issues into pull requests."`
	Improve   Improve  `json:"improve" help:"Improvement runs."`
	Notify    Notify   `json:"notify" help:"Where notifications go."`
	Theme     string   `json:"theme" help:"The console's colours: dark, light, high-contrast, or a theme file's path."`

	// Root is the project's folder, with symbolic links resolved.
	Root string `json:"-"`
	// StateDir is where the project's history lives. Load does not create it.
	StateDir string `json:"-"`
	// Files are the layers, read or looked for.
	Files []string `json:"-"`
	// Notes say which settings were ignored, and why.
	Notes []string `json:"-"`
	// Withheld is what the project asks for and is not trusted with. The settings above lack it.
	Withheld []Permission `json:"-"`

	whole    *Config // with nothing withheld
	folder   folderID
	places   map[string]Place
	inherits map[string]bool // the keys of the models that use the main one's server
	dotenv   map[string]string
}

// Node keeps the files it owns true to the contract it consumes.
type Node struct {
	ID                   string   `json:"id" help:"The node's name. Its history is kept under it."`
	Project              string   `json:"project" help:"A name to show in place of the id."`
	Consumes             Paths    `json:"consumes" help:"The contract that it follows: a file, a folder, a glob, or a list of those."`
	ContractPath         []string `json:"contractPath" help:"The keys that lead to its part of the contract. With none, all of it."`
	Generate             string   `json:"generate" help:"A shell command that must run before the code can be fixed, such as sqlc generate."`
	Generates            Paths    `json:"generates" help:"The files, folders or globs that generate writes. They are restored and undone with the step, and never edited."`
	Owns                 []string `json:"owns" help:"Paths or globs that it may edit or create unattended."`
	Goal                 string   `json:"goal" help:"What the model is told the files are for."`
	Verify               string   `json:"verify" help:"A shell command that fails until the files match the contract."`
	VerifyTimeout        Duration `json:"verifyTimeout" help:"The time limit for verify, for generate and for the producer."`
	MaxReconcileAttempts int      `json:"maxReconcileAttempts" help:"The most attempts by the model in one step."`
	Producer             Producer `json:"producer" help:"A shell command or a Node function, run after verify passes."`
	Produces             string   `json:"produces" help:"The file that it produces, which another node may consume."`
}

// Producer is a Node function or, written as a string, a shell command.
type Producer struct {
	Module  string `json:"module" help:"A CommonJS or ES module."`
	Export  string `json:"export" help:"Its function, which is called with no arguments and writes the file itself."`
	Command string `json:"-"`
}

// Model says how to reach a model.
type Model struct {
	API         string   `json:"api" help:"The kind of server. With none, the server is asked."`
	Endpoint    Expanded `json:"endpoint" help:"A host and port, or a URL. With none, the usual local ports are tried."`
	Name        string   `json:"name" help:"The model to ask. With none, the loaded one."`
	Key         Expanded `json:"key" help:"The server's key, usually written ${VARIABLE}."`
	Command     []string `json:"command" help:"A program and its arguments, to ask in place of a server."`
	Edits       string   `json:"edits" help:"How it is asked for an edit: span, blocks, or auto, which asks a small model for spans."`
	Candidates  int      `json:"candidates" help:"The most diffs in one attempt. Another is asked for when one fails its rehearsal."`
	Temperature float64  `json:"temperature" help:"How varied its replies are, from 0 to 2."`
	Timeout     Duration `json:"timeout" help:"The time limit for a reply, from its first token."`
	Context     int      `json:"context" help:"The context's size in tokens. With 0, the server is asked."`
	Parallel    int      `json:"parallel" help:"How many calls the server takes at once."`
}

// Repair is the settings for syntax errors and failures in logs.
type Repair struct {
	Roots          []string `json:"roots" help:"The folders or files to check."`
	Ignore         []string `json:"ignore" help:"Gitignore-style patterns of files to leave out."`
	Logs           []string `json:"logs" help:"Paths or globs of logs to follow, besides PM2's. A folder stands for the .log files in it."`
	Verify         string   `json:"verify" help:"A shell command that must pass after a repair."`
	VerifyTimeout  Duration `json:"verifyTimeout" help:"The time limit for verify."`
	Auto           Kinds    `json:"auto" help:"The kinds to repair without asking, in the console and in serve. true stands for syntax and log."`
	Watch          []string `json:"watch" help:"The checks that follow each save, besides syntax."`
	Restart        bool     `json:"restart" help:"Restart a PM2 app after a verified fix."`
	Interval       Duration `json:"interval" help:"The time between repair cycles."`
	MaxFixesPerRun int      `json:"maxFixesPerRun" help:"The most unattended repairs in one run."`
	FileCooldown   Duration `json:"fileCooldown" help:"How long a file is spared unattended repairs after an attempt."`
	MaxAttempts    int      `json:"maxAttempts" help:"The most attempts by the model in one repair."`
	Settle         Duration `json:"settle" help:"How long a file must be still before it is touched unasked."`
}

// Probe is one health probe. Each kind reads its own keys; a zero value means the kind's default.
type Probe struct {
	Name     string   `json:"name" help:"The name to show. Its past is kept under it."`
	Kind     string   `json:"kind" help:"What it looks at, which decides the other keys it takes."`
	Every    Duration `json:"every,omitzero" help:"The time between runs."`
	Timeout  Duration `json:"timeout,omitzero" help:"How long to wait for an answer."`
	Optional bool     `json:"optional,omitzero" help:"For model, github and pm2: be off, not down, on a machine that has none."`

	URL          Expanded `json:"url,omitzero" help:"For http, postgres and github: where to ask."`
	Query        string   `json:"query,omitzero" help:"For postgres: one statement, run read-only."`
	Min          float64  `json:"min,omitzero" help:"For postgres: the least that the query's first value may be."`
	Path         Expanded `json:"path,omitzero" help:"For freshness, queue and disk: the file or folder. Freshness takes a glob too."`
	MaxAge       Duration `json:"maxAge,omitzero" help:"For freshness: how old the newest file may be."`
	Command      string   `json:"command,omitzero" help:"A shell command that exits 0 when all is well or, for queue, prints the depth."`
	StallAfter   Duration `json:"stallAfter,omitzero" help:"For queue: how long items may wait with none leaving."`
	Max          int      `json:"max,omitzero" help:"For queue: the most items that may wait."`
	MinRemaining int      `json:"minRemaining,omitzero" help:"For github: the fewest requests that may be left."`
	Apps         []string `json:"apps,omitzero" help:"For pm2: the apps that must be running. With none, all of them."`
	MaxPercent   float64  `json:"maxPercent,omitzero" help:"For disk and memory: how full it may be."`
	Status       int      `json:"status,omitzero" help:"For http: the status to expect. With none, any 2xx."`
	Contains     string   `json:"contains,omitzero" help:"For http: text that the answer must hold."`
	MaxLatency   Duration `json:"maxLatency,omitzero" help:"For http: how long the answer may take."`
}

// Gates are the checks for work on a branch.
type Gates struct {
	Setup   string   `json:"setup" help:"The command that installs dependencies. Detected if absent."`
	Types   string   `json:"types" help:"The command that checks types. Detected if absent."`
	Lint    string   `json:"lint" help:"The command that lints. Detected if absent."`
	Test    string   `json:"test" help:"The command that runs the tests. Detected if absent."`
	Format  string   `json:"format" help:"The command that formats code in place. Detected if absent."`
	Timeout Duration `json:"timeout" help:"The time limit for each command."`
	Sandbox string   `json:"sandbox" help:"Whether model-written code is kept from the network and your files."`
	Env     []string `json:"env" help:"The names of variables that the gates may see."`
	Copy    []string `json:"copy" help:"Ignored files, folders or globs to copy from your checkout."`
}

// Command returns the command that is set for one of toolchain.Checks, or "".
func (g Gates) Command(check toolchain.Check) string {
	return map[toolchain.Check]string{toolchain.Types: g.Types, toolchain.Lint: g.Lint, toolchain.Tests: g.Test}[check]
}

// GateKey is the key of that command.
func GateKey(check toolchain.Check) string {
	return "gates." + strings.Replace(check, toolchain.Tests, "test", 1)
}

// Issues is the settings for turning issues into pull requests.
type Issues struct {
	Repo          string   `json:"repo" help:"The repository, written owner/name. With none, origin's."`
	API           Expanded `json:"api" help:"The URL of GitHub's API, for GitHub Enterprise."`
	Base          string   `json:"base" help:"The branch that pull requests go into. With none, origin's default."`
	Triage        bool     `json:"triage" help:"Have serve take up labelled issues unasked."`
	DryRun        bool     `json:"dryRun" help:"Make every run a dry run."`
	MaxPerDay     int      `json:"maxPerDay" help:"The most issues to work on in any 24 hours."`
	MaxFiles      int      `json:"maxFiles" help:"The most files that a fix may change."`
	MaxAddedLines int      `json:"maxAddedLines" help:"The most lines that a fix may add."`
	MaxAttempts   int      `json:"maxAttempts" help:"The most tries at the test, and again at the fix."`
	MaxRounds     int      `json:"maxRounds" help:"The most times that one pull request is revised."`
	MinConfidence string   `json:"minConfidence" help:"The least confidence at which a pull request is opened."`
	Labels        []string `json:"labels" help:"An issue needs one of these, in any letter case."`
	Every         Duration `json:"every" help:"The time between polls."`
	Model         Model    `json:"model" help:"The model for issues, if not the main one."`
}

// Improve is the settings for improvement runs.
type Improve struct {
	Enabled     bool     `json:"enabled" help:"Have serve start a run each night."`
	At          Clock    `json:"at" help:"When the night begins, in local time."`
	Until       Clock    `json:"until" help:"When it ends."`
	Passes      []string `json:"passes" help:"What the model looks for."`
	Push        bool     `json:"push" help:"Push the branch to origin."`
	PullRequest bool     `json:"pullRequest" help:"Open one pull request for the branch."`
	Model       Model    `json:"model" help:"The model that scans, if not the main one."`
}

// Notify says where notifications go.
type Notify struct {
	Desktop bool     `json:"desktop" help:"Show notifications on the desktop."`
	Slack   Expanded `json:"slack" help:"The URL of an incoming webhook, usually written ${SLACK_WEBHOOK}."`
	Email   Email    `json:"email" help:"Send notifications by mail."`
}

// Email is an SMTP account and its recipients.
type Email struct {
	SMTP Expanded `json:"smtp" help:"The server and its login, as an smtp:// or smtps:// URL."`
	From string   `json:"from" help:"The sender's address."`
	To   []string `json:"to" help:"The recipients' addresses."`
}

// Default is the lowest layer.
func Default() *Config {
	c := &Config{
		Repair: Repair{
			Roots: []string{"."}, Watch: []string{"type", "lint", "test"}, VerifyTimeout: minutes(2), Interval: minutes(10), MaxFixesPerRun: 3,
			FileCooldown: minutes(6 * 60), MaxAttempts: 2, Settle: minutes(2),
		},
		Gates: Gates{Sandbox: "on", Timeout: minutes(10)},
		Issues: Issues{
			MaxPerDay: 3, MaxFiles: 5, MaxAddedLines: 500, MaxAttempts: 2, MaxRounds: 5, MinConfidence: "medium", Every: minutes(1),
			Labels: []string{"bug", "good first issue", "help wanted", "enhancement", "documentation"},
		},
		Improve: Improve{
			At: Clock{Hour: 22}, Until: Clock{Hour: 6}, Push: true,
			Passes: []string{"resilience", "efficiency", "dry"},
		},
		Notify: Notify{Desktop: true},
		places: map[string]Place{}, inherits: map[string]bool{},
	}
	c.Model.setDefaults()
	c.Issues.Model.setDefaults()
	c.Improve.Model.setDefaults()
	return c
}

// defaulted is an item of a list that has defaults of its own.
type defaulted interface{ setDefaults() }

func (m *Model) setDefaults() {
	m.Edits, m.Candidates, m.Temperature, m.Timeout, m.Parallel = "auto", 4, 0.1, minutes(2), 1
}
func (n *Node) setDefaults() { n.VerifyTimeout, n.MaxReconcileAttempts = minutes(2), 2 }

func minutes(n time.Duration) Duration { return Duration{n * time.Minute} }
