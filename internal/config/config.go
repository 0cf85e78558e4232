// Package config reads mechanic's settings from their layers. A wrong value is an
// error with its place, because the config holds commands and limits: a typo that
// was ignored would run without them.
package config

import "time"

// FileName is the project's own config.
const FileName = "contracts.config.json"

// Config is the settings in force for one project.
type Config struct {
	Schema    string   `json:"$schema"`
	Extends   string   `json:"extends"`
	Nodes     []Node   `json:"nodes"`
	Model     Model    `json:"model"`
	Protected []string `json:"protected"`
	Repair    Repair   `json:"repair"`
	// Probes is nil when no layer has the key, which stands for the usual eleven.
	Probes    []Probe `json:"probes"`
	Gates     Gates   `json:"gates"`
	Reviewers []Model `json:"reviewers"`
	Issues    Issues  `json:"issues"`
	Improve   Improve `json:"improve"`
	Notify    Notify  `json:"notify"`
	// Theme is a built-in theme's name or a theme file's path.
	Theme string `json:"theme"`

	// Root is the project's folder, with symbolic links resolved.
	Root string `json:"-"`
	// StateDir is where the project's history lives. Load does not create it.
	StateDir string `json:"-"`
	// Files are the layers, read or looked for.
	Files []string `json:"-"`
	// Notes tell of settings that were passed over, and why.
	Notes []string `json:"-"`

	places  map[string]Place
	secrets []string
	dotenv  map[string]string
}

// Node keeps the files it owns true to the contract it consumes.
type Node struct {
	ID                   string   `json:"id"`
	Project              string   `json:"project"`
	Consumes             string   `json:"consumes"`
	ContractPath         []string `json:"contractPath"`
	Owns                 []string `json:"owns"`
	Goal                 string   `json:"goal"`
	Verify               string   `json:"verify"`
	VerifyTimeout        Duration `json:"verifyTimeout"`
	MaxReconcileAttempts int      `json:"maxReconcileAttempts"`
	Producer             Producer `json:"producer"`
	Produces             string   `json:"produces"`
}

// Producer is a Node function or, written as a string, a shell command.
type Producer struct {
	Module  string `json:"module"`
	Export  string `json:"export"`
	Command string `json:"-"`
}

// Model says how to reach a model.
type Model struct {
	// API is "ollama", "openai" or "anthropic". Empty means ask the server which it is.
	API         string   `json:"api"`
	Endpoint    Expanded `json:"endpoint"`
	Name        string   `json:"name"`
	Key         Expanded `json:"key"`
	Command     []string `json:"command"` // a program to ask, in place of a server
	Temperature float64  `json:"temperature"`
	Timeout     Duration `json:"timeout"`
	Context     int      `json:"context"`
	// Parallel is how many calls the server takes at once.
	Parallel int `json:"parallel"`
}

// Repair is the settings for syntax errors and failures in logs.
type Repair struct {
	Roots          []string `json:"roots"`
	Ignore         []string `json:"ignore"`
	Logs           []string `json:"logs"`
	Verify         string   `json:"verify"`
	VerifyTimeout  Duration `json:"verifyTimeout"`
	Auto           bool     `json:"auto"`
	Restart        bool     `json:"restart"`
	Interval       Duration `json:"interval"`
	MaxFixesPerRun int      `json:"maxFixesPerRun"`
	FileCooldown   Duration `json:"fileCooldown"`
	MaxAttempts    int      `json:"maxAttempts"`
	// Settle is how long a file must be still before it is touched unasked.
	Settle Duration `json:"settle"`
}

// Probe is one health probe. Each kind reads its own keys; a zero value means the kind's default.
type Probe struct {
	Name    string   `json:"name"`
	Kind    string   `json:"kind"`
	Every   Duration `json:"every"`
	Timeout Duration `json:"timeout"`

	URL          Expanded `json:"url"`
	Query        string   `json:"query"`
	Min          float64  `json:"min"`
	Path         Expanded `json:"path"`
	MaxAge       Duration `json:"maxAge"`
	Command      string   `json:"command"`
	StallAfter   Duration `json:"stallAfter"`
	Max          int      `json:"max"`
	MinRemaining int      `json:"minRemaining"`
	Apps         []string `json:"apps"`
	MaxPercent   float64  `json:"maxPercent"`
	Status       int      `json:"status"`
	Contains     string   `json:"contains"`
	MaxLatency   Duration `json:"maxLatency"`
}

// Gates are the checks for work on a branch. An absent command is detected.
type Gates struct {
	Setup   string   `json:"setup"`
	Types   string   `json:"types"`
	Lint    string   `json:"lint"`
	Test    string   `json:"test"`
	Timeout Duration `json:"timeout"`
	Sandbox string   `json:"sandbox"`
	Env     []string `json:"env"`
	Copy    []string `json:"copy"`
}

// Issues is the settings for turning issues into pull requests.
type Issues struct {
	Repo          string   `json:"repo"`
	API           Expanded `json:"api"`
	Base          string   `json:"base"`
	Triage        bool     `json:"triage"`
	DryRun        bool     `json:"dryRun"`
	MaxPerDay     int      `json:"maxPerDay"`
	MaxFiles      int      `json:"maxFiles"`
	MaxAddedLines int      `json:"maxAddedLines"`
	MaxAttempts   int      `json:"maxAttempts"`
	MinConfidence string   `json:"minConfidence"`
	Labels        []string `json:"labels"`
	Every         Duration `json:"every"` // between polls
	// Model is the main model unless the config names another.
	Model Model `json:"model"`
}

// Improve is the settings for improvement runs.
type Improve struct {
	Enabled bool     `json:"enabled"`
	At      Clock    `json:"at"`
	Until   Clock    `json:"until"`
	Passes  []string `json:"passes"`
	Push    bool     `json:"push"`
	// Model is the main model unless the config names another.
	Model Model `json:"model"`
}

// Notify says where notifications go.
type Notify struct {
	Desktop bool     `json:"desktop"`
	Slack   Expanded `json:"slack"`
	Email   Email    `json:"email"`
}

// Email is an SMTP account and its recipients.
type Email struct {
	SMTP Expanded `json:"smtp"`
	From string   `json:"from"`
	To   []string `json:"to"`
}

// Default is the lowest layer.
func Default() *Config {
	c := &Config{
		Repair: Repair{
			Roots: []string{"."}, VerifyTimeout: minutes(2), Interval: minutes(10), MaxFixesPerRun: 3,
			FileCooldown: minutes(6 * 60), MaxAttempts: 2, Settle: minutes(2),
		},
		Gates: Gates{Sandbox: "on", Timeout: minutes(10)},
		Issues: Issues{
			MaxPerDay: 3, MaxFiles: 5, MaxAddedLines: 500, MaxAttempts: 2, MinConfidence: "medium", Every: minutes(1),
			Labels: []string{"bug", "good first issue", "help wanted", "enhancement", "documentation"},
		},
		Improve: Improve{
			At: Clock{Hour: 22}, Until: Clock{Hour: 6}, Push: true,
			Passes: []string{"resilience", "efficiency", "dry"},
		},
		Notify: Notify{Desktop: true},
		places: map[string]Place{},
	}
	c.Model.setDefaults()
	c.Issues.Model.setDefaults()
	c.Improve.Model.setDefaults()
	return c
}

// defaulted is an item of a list that has defaults of its own.
type defaulted interface{ setDefaults() }

func (m *Model) setDefaults() { m.Temperature, m.Timeout, m.Parallel = 0.1, minutes(2), 1 }
func (n *Node) setDefaults()  { n.VerifyTimeout, n.MaxReconcileAttempts = minutes(2), 2 }

func minutes(n time.Duration) Duration { return Duration{n * time.Minute} }
